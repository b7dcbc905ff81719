#include <fmt/format.h>

#include <array>

#include "support/catch.h"
#include "support/lint.h"

namespace willrun {
namespace {

constexpr const char* gated_workflow = ".github/workflows/gpu.yml";

/// Its filter is on line 3.
std::string filtered_by(std::string_view filter, std::string_view command) {
  return fmt::format("on:\n  pull_request:\n    {}\njobs:\n{}", filter, job_running("gpu", command));
}

std::string with_own_filter(std::string_view command) {
  return filtered_by("paths: ['gpu/**', .github/workflows/gpu.yml]", command);
}

/// The workflow after the fix of the rule's first finding.
std::string after_first_fix(const Tree& tree, const rules::Rule& rule) {
  const Analysis repo = analyze(tree);
  std::vector<Edit> edits = rules::run(repo, std::array{&rule}).at(0).fix;
  std::ranges::sort(edits, std::greater(), [](const Edit& edit) { return edit.span.offset; });
  std::string text = tree.read(gated_workflow)->text();
  for (const Edit& edit : edits) text.replace(edit.span.offset, edit.span.length, edit.replacement);
  return text;
}

}  // namespace

TEST_CASE("missing-path weighs a script by the commands that other jobs reach", "[rules]") {
  MemoryTree tree{{gated_workflow, with_own_filter("bash ci/deps.sh gpu")},
                  {"ci/deps.sh", "echo start\nif [ $1 = gpu ]; then\n  pip install cuda\nfi\npip install numpy\n"},
                  {"gpu/kernel.cu", ""}};
  const auto add_other_job = [&](std::string_view command) {
    tree.add(".github/workflows/pull.yml", "on: pull_request\njobs:\n" + job_running("unit", command));
  };
  SECTION("no other job runs it") { CHECK(lint(tree, rules::missing_path) == Lines{"gpu.yml:3: warning: ci/deps.sh"}); }
  SECTION("another job takes another branch") {
    add_other_job("bash ci/deps.sh cpu");
    CHECK(lint(tree, rules::missing_path) == Lines{"gpu.yml:3: warning: ci/deps.sh"});
    CHECK(contains(lint_text(tree, rules::missing_path), "ci/deps.sh:3: no job"));
  }
  SECTION("another job may take the same branch") {
    add_other_job("bash ci/deps.sh $KIND");
    CHECK(lint(tree, rules::missing_path) == Lines{"gpu.yml:3: note: ci/deps.sh"});
  }
  SECTION("a linter's reading is no cover") {
    add_other_job("shellcheck ci/deps.sh");
    CHECK(lint(tree, rules::missing_path) == Lines{"gpu.yml:3: warning: ci/deps.sh"});
  }
}

TEST_CASE("missing-path tells deliberate exclusions from accidents", "[rules]") {
  const auto [filter, expected] = GENERATE(table<std::string, Lines>({
      {"paths: ['**']", {}},
      {"paths-ignore: ['**.sh']", {}},
      {"paths: ['**', '!ci/run.sh']", {}},
      {"paths-ignore: ['ci/**']", {"gpu.yml:3: warning: ci/run.sh"}},
      {"paths-ignore: ['.github/**']", {"gpu.yml:3: note: .github/workflows/gpu.yml"}},
      {"paths: ['ci/**']", {"gpu.yml:3: warning: .github/workflows/gpu.yml"}},
      {"paths: ['ci/**']  # Slow, so only for scripts", {"gpu.yml:3: warning: .github/workflows/gpu.yml"}},
  }));
  CAPTURE(filter);
  const MemoryTree tree{{gated_workflow, filtered_by(filter, "bash ci/run.sh")}, {"ci/run.sh", "make\n"}};
  CHECK(lint(tree, rules::missing_path) == expected);
}

TEST_CASE("missing-path keeps doubtful uses as notes", "[rules]") {
  const auto [command, expected] = GENERATE(table<std::string, std::string>({
      {"pytest tests", "warning: tests/"},
      {"cat data.json", "note: data.json"},
      {"if probe; then python tools/gen.py; fi", "note: tools/gen.py"},
      {"git diff --name-only main... > list; python tools/gen.py", "note: tools/gen.py"},
      {"python $ROOT/tools/gen.py", "note: tools/gen.py"},
      {"bash gpu/run.sh", "note: tools/gen.py"},
  }));
  const MemoryTree tree{{gated_workflow, with_own_filter(command)},
                        {"tests/test_a.py", ""},
                        {"data.json", ""},
                        {"tools/gen.py", ""},
                        {"gpu/run.sh", "python tools/gen.py"}};
  CHECK(lint(tree, rules::missing_path) == Lines{"gpu.yml:3: " + expected});
}

TEST_CASE("missing-path warns of lock files, and notes what a tool reads in passing", "[rules]") {
  const MemoryTree tree{{gated_workflow, with_own_filter("cargo test\nmake lint")},
                        {"Cargo.toml", ""},
                        {"Cargo.lock", ""},
                        {"Makefile", "lint:\n\truff check\n"},
                        {"gpu/lib.rs", ""}};
  CHECK(lint(tree, rules::missing_path) ==
        Lines{"gpu.yml:3: warning: Cargo.lock Cargo.toml", "gpu.yml:3: note: Makefile"});
}

TEST_CASE("missing-path notes a scheduled workflow that lists only itself", "[rules]") {
  const std::string filter = "paths: [.github/workflows/gpu.yml]\n  schedule: [cron: 0 2 * * *]";
  const MemoryTree tree{{gated_workflow, filtered_by(filter, "bash ci/run.sh")}, {"ci/run.sh", "make\n"}};
  CHECK(lint(tree, rules::missing_path) == Lines{"gpu.yml:3: note: ci/run.sh"});
}

TEST_CASE("missing-path notes an action that many workflows use", "[rules]") {
  const std::string steps = "      - uses: ./setup\n";
  MemoryTree tree{{gated_workflow, with_own_filter("make") + steps},
                  {"setup/action.yml", "runs: {using: composite, steps: []}"}};
  const int others = GENERATE(2, 3);
  for (int index = 0; index < others; ++index) {
    tree.add(fmt::format(".github/workflows/{}.yml", index), "on: release\njobs:\n" + job_running("a", "make") + steps);
  }
  CHECK(lint(tree, rules::missing_path) ==
        Lines{fmt::format("gpu.yml:3: {}: setup/action.yml", others == 2 ? "warning" : "note")});
}

TEST_CASE("missing-path warns once when many gates leave out the same commands", "[rules]") {
  MemoryTree tree{{"ci/run.sh", "make\n"}};
  for (const char name : std::string_view("abcd")) {
    tree.add(fmt::format(".github/workflows/{}.yml", name), filtered_by("paths: ['.github/**']", "bash ci/run.sh"));
  }
  CHECK(lint(tree, rules::missing_path) == Lines{"a.yml:3: warning: ci/run.sh", "b.yml:3: note: ci/run.sh",
                                                 "c.yml:3: note: ci/run.sh", "d.yml:3: note: ci/run.sh"});
}

TEST_CASE("missing-path mends the path filter and the job's gate together", "[rules]") {
  const std::string start = R"(on:
  pull_request:
    paths:
      - ".github/**"  # ours
)";
  const std::string detector = R"yaml(jobs:
  changes:
    runs-on: ubuntu-latest
    outputs: {gpu: '${{ steps.diff.outputs.gpu }}', files: '${{ steps.list.outputs.files }}'}
    steps:
      - id: list
        run: echo "files=$(git diff --name-only origin/main... | xargs)" >> $GITHUB_OUTPUT
      - id: diff
        uses: dorny/paths-filter@v4
        with:
          filters: |
            gpu:
              - .github/**
)yaml";
  const auto job = [](const std::string& condition) {
    return job_running("gpu", "bash ci/run.sh", "needs: changes\nif: " + condition);
  };
  const std::string added = "      - \"ci/run.sh\"\n";
  MemoryTree tree{{"ci/run.sh", "make\n"}};
  SECTION("a change-detection filter") {
    const std::string gated = job("needs.changes.outputs.gpu == 'true'");
    tree.add(gated_workflow, start + detector + gated);
    CHECK(after_first_fix(tree, rules::missing_path) ==
          start + added + detector + "              - ci/run.sh\n" + gated);
  }
  SECTION("the conditions of a job and of the one that it needs") {
    const std::string test = "contains(needs.changes.outputs.files, '.github/')";
    const std::string added_test = "contains(needs.changes.outputs.files, 'ci/run.sh') || ";
    const auto jobs = [](const std::string& condition) {
      return job_running("build", "make", "needs: changes\nif: " + condition) +
             job_running("gpu", "bash ci/run.sh", "needs: [changes, build]\nif: " + condition);
    };
    tree.add(gated_workflow, start + detector + jobs(test));
    CHECK(after_first_fix(tree, rules::missing_path) == start + added + detector + jobs(added_test + test));
  }
  SECTION("a condition on the list of files") {
    const std::string test = "contains(needs.changes.outputs.files, '.github/')";
    tree.add(gated_workflow, start + detector + job(test));
    CHECK(after_first_fix(tree, rules::missing_path) ==
          start + added + detector + job("contains(needs.changes.outputs.files, 'ci/run.sh') || " + test));
  }
}

TEST_CASE("dead-path names the cause and spares entries listed in advance", "[rules]") {
  const auto [entry, severity, mended] = GENERATE(table<std::string, std::string, std::string>({
      {"./src/**", "warning", "'src/**'"},
      {"/src", "warning", "'src/**'"},
      {"src/*.{c,h}", "warning", "'src/*.c', 'src/*.h'"},
      {"vendor/lib/**", "warning", "'vendor/lib'"},
      {"source/**", "warning", ""},
      {"setup.cfg", "note", ""},
      {"src/*.rs", "note", ""},
      {"!src/gone/**", "note", ""},
  }));
  const auto workflow = [](const std::string& list) {
    return filtered_by(fmt::format("paths: [docs/a.md, {}]", list), "make");
  };
  MemoryTree tree{{gated_workflow, workflow("'" + entry + "'")}, {"src/a.c", ""}, {"src/a.h", ""}, {"docs/a.md", ""}};
  tree.add_submodule("vendor/lib");
  CHECK(lint(tree, rules::dead_path) == Lines{fmt::format("gpu.yml:3: {}: {}", severity, entry)});
  CHECK(after_first_fix(tree, rules::dead_path) == workflow(mended.empty() ? "'" + entry + "'" : mended));
}

TEST_CASE("ineffective-filter finds exclusions that exclude nothing", "[rules]") {
  const auto [filter, expected] = GENERATE(table<std::string, Lines>({
      {"paths: ['!src/doc/**', 'src/**']", {"gpu.yml:3: warning: !src/doc/**"}},
      {"paths: ['src/**', '!src/doc/**']", {}},
      {"paths: ['**', '!src/**', 'src/doc/**']", {}},
      {"paths: ['!src/doc/**']", {"gpu.yml:3: warning: !src/doc/**"}},
      {"paths-ignore: ['src/**', '!src/a.c']", {"gpu.yml:3: note: !src/a.c"}},
  }));
  CAPTURE(filter);
  const MemoryTree tree{{gated_workflow, filtered_by(filter, "make")}, {"src/a.c", ""}, {"src/doc/a.md", ""}};
  CHECK(lint(tree, rules::ineffective_filter) == expected);
}

TEST_CASE("missing-script spares files that may be made or fetched", "[rules]") {
  const auto [command, expected] = GENERATE(table<std::string, Lines>({
      {"bash ci/gone.sh", {"gpu.yml:10: warning: ci/gone.sh"}},
      {"if [ -f ci/gone.sh ]; then bash ci/gone.sh; fi", {"gpu.yml:10: note: ci/gone.sh"}},
      {"curl -o ci/gone.sh $URL; bash ci/gone.sh", {}},
      {"echo true > ci/gone.sh; bash ci/gone.sh", {}},
      {"source ci/local.env.sh", {}},
      {"source build/env.sh", {}},
  }));
  CAPTURE(command);
  const MemoryTree tree{{gated_workflow, with_own_filter(command)}, {"ci/other.sh", ""}, {".gitignore", "*.env.sh\n"}};
  CHECK(lint(tree, rules::missing_script) == expected);
}

TEST_CASE("orphan-script spares scripts that are reached or named", "[rules]") {
  const MemoryTree tree{{gated_workflow, with_own_filter("python ci/main.py")},
                        {"ci/main.py", "import helper\n"},
                        {"ci/helper.py", ""},
                        {"ci/forgotten.sh", ""}};
  CHECK(lint(tree, rules::orphan_script) == Lines{"forgotten.sh:1: note: ci/forgotten.sh"});
}

TEST_CASE("label-only-job warns when nothing else exercises a job's own files", "[rules]") {
  const std::string triggers = GENERATE("", "  pull_request:\n    paths: ['ci/**']\n");
  const std::string place = triggers.empty() ? "gpu.yml:1: " : "gpu.yml:3: ";
  MemoryTree tree{{gated_workflow, "on:\n" + triggers + "  push:\n    tags: ['ciflow/gpu/*']\njobs:\n" +
                                       job_running("gpu", "pytest gpu")},
                  {"gpu/test_a.py", ""}};
  SECTION("alone") {
    CHECK(lint(tree, rules::label_only_job) == Lines{place + "warning: gpu"});
    CHECK(contains(lint_text(tree, rules::label_only_job), "`ciflow/gpu`"));
  }
  SECTION("another job runs the tests") {
    tree.add(".github/workflows/pull.yml", "on: pull_request\njobs:\n" + job_running("unit", "pytest"));
    CHECK(lint(tree, rules::label_only_job) == Lines{place + "note: gpu"});
  }
  SECTION("a labeler adds the label") {
    tree.add(".github/labeler.yml", "ciflow/gpu:\n- changed-files:\n  - any-glob-to-any-file: 'gpu/**'\n");
    tree.add(".github/workflows/label.yml",
             "on: pull_request_target\njobs:\n  label: {runs-on: x, steps: [uses: actions/labeler@v7]}\n");
    CHECK(lint(tree, rules::label_only_job) == Lines{place + "note: gpu"});
  }
}

TEST_CASE("label-only-job does not go by the words of a comment", "[rules]") {
  const MemoryTree tree{
      {gated_workflow, "# Label only: the machines are scarce.\non:\n  push:\n    tags: ['ciflow/gpu/*']\njobs:\n" +
                           job_running("gpu", "pytest gpu")},
      {"gpu/test_a.py", ""}};
  CHECK(lint(tree, rules::label_only_job) == Lines{"gpu.yml:2: warning: gpu"});
}

TEST_CASE("label-only-job spares scarce machines an edit to their launcher", "[rules]") {
  const auto [runner, severity] =
      GENERATE(table<std::string, std::string>({{"ubuntu-latest", "warning"}, {"gpu-8x", "note"}}));
  const std::string job = replace_all(job_running("gpu", "bash gpu/run.sh"), "ubuntu-latest", runner);
  const MemoryTree tree{{gated_workflow, "on:\n  push:\n    tags: ['ciflow/gpu/*']\njobs:\n" + job},
                        {"gpu/run.sh", "make\n"}};
  CHECK(lint(tree, rules::label_only_job) == Lines{"gpu.yml:1: " + severity + ": gpu"});
}

TEST_CASE("label-only-job notes opt-in labels and fork guards, but no opt-out label", "[rules]") {
  const auto [condition, expected] = GENERATE(table<std::string, Lines>({
      {"contains(github.event.pull_request.labels.*.name, 'soak')", {"gpu.yml:2: note: gpu"}},
      {"${{ !contains(github.event.pull_request.labels.*.name, 'skip') }}", {}},
      {"github.event_name == 'push' || !github.event.pull_request.head.repo.fork", {"gpu.yml:2: note: gpu"}},
  }));
  const std::string tags = contains(condition, "fork") ? "  push:\n    tags: ['ciflow/gpu/*']\n" : "";
  const MemoryTree tree{
      {gated_workflow, "on:\n  pull_request:\n" + tags + "jobs:\n" + job_running("gpu", "make", "if: " + condition)}};
  CHECK(lint(tree, rules::label_only_job) == expected);
}

TEST_CASE("a change filter may take all files but some", "[rules]") {
  const auto with = [](const std::string& entries) {
    MemoryTree tree{{"docs/a.md", ""}, {"docs/conf.py", ""}, {"src/a.c", ""}};
    tree.add(gated_workflow,
             "on: pull_request\njobs:\n  pick:\n    runs-on: x\n    steps:\n"
             "      - uses: dorny/paths-filter@v3\n        with:\n          filters: \"code: [" +
                 entries + "]\"\n");
    return lint(tree, rules::ineffective_filter).size();
  };
  CHECK(with("'!docs/**', 'docs/conf.py'") == 0);
  CHECK(with("'!docs/**', 'src/**'") == 1);
  CHECK(with("'!docs/**', '!src/**'") == 1);
}

TEST_CASE("a runner whose label has the word win does not run bash", "[rules]") {
  const auto on_runner = [](std::string_view label) {
    const std::string job = replace_all(job_running("a", R"(python ci\test.py)"), "ubuntu-latest", label);
    return lint(MemoryTree{{gated_workflow, "on: push\njobs:\n" + job}, {"ci/test.py", ""}}, rules::missing_script);
  };
  CHECK(on_runner("[self-hosted, pool=ml-win11-arm]").empty());
  CHECK(on_runner("[self-hosted, pool=ml-darwin-arm]").size() == 1);
}

}  // namespace willrun
