#include <fmt/format.h>

#include "analysis/reach.h"
#include "support/catch.h"
#include "support/lint.h"
#include "views/who.h"

namespace willrun {
namespace {

constexpr const char* traced_workflow = ".github/workflows/ci.yml";

/// The first job's uses, other than its own workflow: `kind path`, with a mark when the use is not certain.
Lines traced_uses(const Tree& tree, Settings settings = {}) {
  const Analysis repo = analyze(tree, std::move(settings));
  const Workflow& workflow = *repo.graph().workflow(traced_workflow);
  REQUIRE(workflow.problems.empty());
  Lines lines;
  for (const FileUse& use : repo.reach().of(workflow).jobs.front().footprint.uses) {
    if (use.path == traced_workflow) continue;
    const std::string doubt = use.certainty == Certainty::certain ? "" : fmt::format(" ({})", name_of(use.certainty));
    lines.push_back(fmt::format("{} {}{}", name_of(use.kind), use.path, doubt));
  }
  return lines;
}

Lines uses_of_command(MemoryTree& tree, std::string_view command, Settings settings = {}) {
  tree.add(traced_workflow, "on: pull_request\njobs:\n" + job_running("a", command));
  return traced_uses(tree, std::move(settings));
}

Lines uses_of_job(MemoryTree& tree, const std::string& job) {
  tree.add(traced_workflow, "on: pull_request\njobs:\n  a:\n" + job);
  return traced_uses(tree);
}

}  // namespace

TEST_CASE("scripts are followed through variables, folders and symlinks", "[footprint]") {
  MemoryTree tree{{"ci/main.sh", R"sh(here=$(dirname "${BASH_SOURCE[0]}")
source "$here/lib.sh"
case $1 in
  gpu) setup_gpu ;;
  *) bash "$here/cpu.sh" ;;
esac)sh"},
                  {"ci/lib.sh", "setup_gpu() { (cd gpu && ./setup.sh); }\nunused() { bash ci/cpu.sh; }\n"},
                  {"ci/cpu.sh", ""},
                  {"gpu/setup.sh", ""}};
  SECTION("only the branch that the arguments allow") {
    CHECK(uses_of_command(tree, "bash ci/main.sh gpu") ==
          Lines{"sources ci/lib.sh", "executes ci/main.sh", "executes gpu/setup.sh"});
  }
  SECTION("both branches under an unknown") {
    CHECK(uses_of_command(tree, "bash ci/main.sh \"$KIND\"") == Lines{"executes ci/cpu.sh (conditional)",
                                                                      "sources ci/lib.sh", "executes ci/main.sh",
                                                                      "executes gpu/setup.sh (conditional)"});
  }
  SECTION("a symlink leads to its target") {
    tree.add_symlink("tools", "ci");
    CHECK(uses_of_command(tree, "bash tools/cpu.sh") == Lines{"executes ci/cpu.sh"});
  }
  SECTION("an unknown prefix is a guess") {
    CHECK(uses_of_command(tree, "bash $ROOT/ci/cpu.sh") == Lines{"executes ci/cpu.sh (guessed)"});
  }
  SECTION("git names the root") {
    CHECK(uses_of_command(tree, "cd gpu; bash $(git rev-parse --show-toplevel)/ci/cpu.sh") ==
          Lines{"executes ci/cpu.sh"});
  }
}

TEST_CASE("a script's run is shared only when it inherits the same", "[footprint]") {
  MemoryTree tree{
      {"ci/outer.sh", "bash ci/pick.sh\n"}, {"ci/pick.sh", "bash ci/$KIND.sh\n"}, {"ci/a.sh", ""}, {"ci/b.sh", ""}};
  CHECK(uses_of_command(tree, "KIND=a bash ci/outer.sh\nKIND=a bash ci/outer.sh\nKIND=b bash ci/outer.sh") ==
        Lines{"executes ci/a.sh", "executes ci/b.sh", "executes ci/outer.sh", "executes ci/pick.sh"});
}

TEST_CASE("a step's run is shared only between rows that give it the same", "[footprint]") {
  MemoryTree tree{{"ci/a.sh", ""}, {"ci/b.sh", ""}, {"ci/pick.sh", "echo \"$(bash ci/$KIND.sh)\"\n"}};
  const Lines uses = uses_of_job(tree, R"(    runs-on: ubuntu-latest
    strategy: {matrix: {kind: [a, b], size: [1, 2, 3]}}
    env: {KIND: "${{ matrix.kind }}"}
    steps:
      - uses: actions/checkout@v7
      - run: touch ${{ matrix.size }}
      - run: bash ci/pick.sh
)");
  CHECK(uses == Lines{"executes ci/a.sh", "executes ci/b.sh", "executes ci/pick.sh"});
}

TEST_CASE("an assignment reaches a child only where the variable came from the environment", "[footprint]") {
  const MemoryTree tree{
      {"ci/run.sh", "bash ci/$SUITE.sh\n"},
      {"ci/unit.sh", ""},
      {"ci/action.yml", "runs: {using: composite, steps: [{shell: bash, run: SUITE=unit; bash ci/run.sh}]}"},
      {traced_workflow, R"(on: pull_request
jobs:
  plain: {runs-on: ubuntu-latest, steps: [uses: actions/checkout@v7, uses: ./ci]}
  declared: {runs-on: ubuntu-latest, env: {SUITE: none}, steps: [uses: actions/checkout@v7, uses: ./ci]}
)"}};
  const Analysis repo = analyze(tree);
  const std::vector<JobUse> users = repo.reach().users("ci/unit.sh");
  REQUIRE(users.size() == 1);
  CHECK(users.front().job->job.job->id == "declared");
}

TEST_CASE("a function is gone with the step that defined it", "[footprint]") {
  MemoryTree tree{{"ci/stamp.sh", "date\n"}};
  uses_of_job(tree, R"(    runs-on: ubuntu-latest
    steps: [uses: actions/checkout@v7, run: "date() { make; }", run: bash ci/stamp.sh]
)");
  const Analysis repo = analyze(tree);
  CHECK(repo.reach().users("ci/stamp.sh").at(0).use->possible_sites.empty());
}

TEST_CASE("a function that may have many bodies is followed into the latest", "[footprint]") {
  MemoryTree tree;
  std::string script;
  for (int index = 100; index < 140; ++index) {
    tree.add(fmt::format("ci/{}.sh", index));
    script += fmt::format("if grep -q x log; then f() {{ bash ci/{}.sh; }}; fi\n", index);
  }
  const Lines uses = uses_of_command(tree, script + "f");
  REQUIRE(uses.size() == 16);
  CHECK(uses.back() == "executes ci/139.sh (conditional)");
}

TEST_CASE("checkouts decide where paths lead", "[footprint]") {
  MemoryTree tree{{"ci/x.sh", ""}};
  const auto job = [](std::string_view with, std::string_view command) {
    return fmt::format(
        "    runs-on: ubuntu-latest\n    steps:\n      - uses: actions/checkout@v7\n        with: {{{}}}\n"
        "      - run: {}\n",
        with, command);
  };
  SECTION("a path") { CHECK(uses_of_job(tree, job("path: src", "bash src/ci/x.sh")) == Lines{"executes ci/x.sh"}); }
  SECTION("beside that path") { CHECK(uses_of_job(tree, job("path: src", "bash ci/x.sh")).empty()); }
  SECTION("another repository") { CHECK(uses_of_job(tree, job("repository: other/one", "bash ci/x.sh")).empty()); }
  SECTION("a fixed ref") {
    CHECK(uses_of_job(tree, job("ref: v1", "bash ci/x.sh")) == Lines{"executes ci/x.sh (guessed)"});
  }
}

TEST_CASE("a checkout of the ref that a caller passes is ours only if that is the commit under test", "[footprint]") {
  MemoryTree tree{{"ci/x.sh", ""}, {".github/workflows/called.yml", R"(on:
  workflow_call: {inputs: {ref: {type: string, default: main}}}
jobs:
  b:
    runs-on: ubuntu-latest
    steps: [{uses: actions/checkout@v7, with: {ref: '${{ inputs.ref }}'}}, run: bash ci/x.sh]
)"}};
  const std::string call = "    uses: ./.github/workflows/called.yml\n";
  SECTION("the default") { CHECK(uses_of_job(tree, call).back() == "executes ci/x.sh (guessed)"); }
  SECTION("the event's commit") {
    CHECK(uses_of_job(tree, call + "    with: {ref: '${{ github.sha }}'}\n").back() == "executes ci/x.sh");
  }
}

TEST_CASE("actions and script inputs are followed", "[footprint]") {
  MemoryTree tree{{"ci/a.sh", ""}, {"ci/b.sh", ""}, {".nvmrc", "24"}};
  const std::string start = "    runs-on: ubuntu-latest\n    steps:\n      - uses: actions/checkout@v7\n";
  SECTION("a composite action with an input") {
    tree.add("act/action.yml", R"(inputs: {name: {default: a}}
runs: {using: composite, steps: [{shell: bash, run: 'bash ${{ github.action_path }}/../ci/${{ inputs.name }}.sh'}]})");
    CHECK(uses_of_job(tree, start + "      - {uses: ./act, with: {name: b}}\n") ==
          Lines{"executes act/action.yml", "executes ci/b.sh"});
  }
  SECTION("a JavaScript action") {
    tree.add("act/action.yml", "runs: {using: node24, main: dist/index.js}");
    tree.add("act/dist/index.js");
    CHECK(uses_of_job(tree, start + "      - uses: $/act\n") ==
          Lines{"executes act/action.yml", "executes act/dist/index.js"});
  }
  SECTION("files named in inputs and hashFiles") {
    CHECK(uses_of_job(tree, start + R"(      - {uses: actions/setup-node@v7, with: {node-version-file: .nvmrc}}
      - {uses: actions/cache@v5, with: {path: ci/b.sh, key: "${{ hashFiles('ci/a.*') }}"}}
)") == Lines{"installs .nvmrc", "reads ci/a.sh"});
  }
  SECTION("a remote workflow's script over a matrix") {
    CHECK(uses_of_job(tree, R"(    strategy: {matrix: {name: [a, b]}}
    uses: pytorch/test-infra/.github/workflows/linux_job_v2.yml@main
    with: {script: 'source ci/${{ matrix.name }}.sh'}
)") == Lines{"sources ci/a.sh", "sources ci/b.sh"});
  }
  SECTION("PowerShell") {
    tree.add("ci/win.ps1", "# ci/b.sh\n& \"$PSScriptRoot\\inner.bat\"\nif ($x) { bash ci/a.sh }\n");
    tree.add("ci/inner.bat");
    CHECK(uses_of_job(tree,
                      "    runs-on: windows-latest\n    steps:\n      - uses: actions/checkout@v7\n"
                      "      - run: .\\ci\\win.ps1 -Fast\n") ==
          Lines{"executes ci/a.sh (conditional)", "executes ci/inner.bat", "executes ci/win.ps1"});
  }
}

TEST_CASE("Python's tools name their files", "[footprint]") {
  MemoryTree tree{{"requirements/dev.txt", "-r base.txt\nruff\n"},
                  {"requirements/base.txt", ""},
                  {"pyproject.toml", ""},
                  {"uv.lock", ""},
                  {"pkg/tool.py", ""},
                  {"tests/test_a.py", ""},
                  {"tests/slow/test_b.py", ""}};
  const auto [command, expected] = GENERATE(table<std::string, Lines>({
      {"pip install -r requirements/dev.txt", {"installs requirements/base.txt", "installs requirements/dev.txt"}},
      {"python3 -m pip install -e '.[dev]'", {"builds pyproject.toml", "installs pyproject.toml"}},
      {"pip install pkg", {}},
      {"python -m pkg.tool", {"executes pkg/tool.py"}},
      {"uv run --with x pytest tests/test_a.py::one",
       {"installs pyproject.toml", "builds pyproject.toml", "tests tests/test_a.py", "installs uv.lock"}},
      {"python -m unittest tests.slow.test_b.Case", {"tests tests/slow/test_b.py"}},
      {"python -m unittest discover -s tests/slow", {"tests tests/slow/"}},
      {"pytest $TESTS", {}},
      {"rm pkg/tool.py; echo pyproject.toml", {}},
  }));
  CAPTURE(command);
  CHECK(uses_of_command(tree, command) == expected);
}

TEST_CASE("a test root takes in new tests, less those that are ignored", "[footprint]") {
  const std::string settings =
      GENERATE("testpaths = tests\naddopts = --ignore=tests/slow", "addopts =\n  tests\n  --ignore tests/slow");
  const MemoryTree tree{{"pytest.ini", "[pytest]\n" + settings},
                        {"tests/slow/test_b.py", ""},
                        {traced_workflow, "on: pull_request\njobs:\n" + job_running("a", "pytest -q")}};
  const Analysis repo = analyze(tree);
  CHECK(who_uses(repo, "tests/test_new.py").jobs.size() == 1);
  CHECK(who_uses(repo, "tests/helper.py").jobs.empty());
  CHECK(who_uses(repo, "tests/slow/test_b.py").jobs.empty());
  CHECK(who_uses(repo, "other/test_new.py").jobs.empty());
}

TEST_CASE("build tools lead to their manifests and recipes", "[footprint]") {
  MemoryTree tree{
      {"Makefile", "DIR := ci\ncheck: lint\n\t@bash $(DIR)/a.sh\nlint:\n\tbash ci/b.sh\nother:\n\tbash ci/c.sh\n"},
      {"web/package.json", R"({"scripts": {"test": "node check.js", "other": "bash ../ci/c.sh"}})"},
      {"web/check.js", ""},
      {"web/yarn.lock", ""},
      {"Cargo.lock", ""},
      {"crate/Cargo.toml", ""},
      {"image/Dockerfile", "FROM base\nCOPY ci/a.sh \\\n  /opt/\n"},
      {"ci/a.sh", ""},
      {"ci/b.sh", ""},
      {"ci/c.sh", ""}};
  const auto [command, expected] = GENERATE(table<std::string, Lines>({
      {"make -j 4", {"executes Makefile", "executes ci/a.sh", "executes ci/b.sh"}},
      {"make other", {"executes Makefile", "executes ci/c.sh"}},
      {"yarn --cwd web", {"installs web/package.json", "installs web/yarn.lock"}},
      {"cd web && npm test", {"builds web/", "builds web/", "executes web/check.js", "executes web/package.json"}},
      {"cd web && npm install -g left-pad", {}},
      {"cargo +nightly test --manifest-path crate/Cargo.toml", {"installs Cargo.lock", "installs crate/Cargo.toml"}},
      {"cd crate && cargo install ripgrep", {}},
      {"docker build -t x -f image/Dockerfile .", {"reads ci/a.sh", "executes image/Dockerfile"}},
      {"docker run --rm -v $PWD:/src -w /src img bash ci/c.sh", {"executes ci/c.sh"}},
  }));
  CAPTURE(command);
  CHECK(uses_of_command(tree, command) == expected);
}

TEST_CASE("the configuration adds tools", "[footprint]") {
  MemoryTree tree{{"forge.toml", ""}};
  CHECK(uses_of_command(tree, "forge all", {.tools = {{.command = "forge", .installs = {"forge.toml"}}}}) ==
        Lines{"installs forge.toml"});
}

}  // namespace willrun
