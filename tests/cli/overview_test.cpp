#include "views/overview.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "analysis/example_events.h"
#include "analysis/reach.h"
#include "support/catch.h"
#include "support/command.h"
#include "support/lint.h"
#include "views/file_groups.h"

namespace willrun {
namespace {

/// One gate of each kind, and a label that a bot adds.
MemoryTree tree_with_every_gate() {
  return {
      {".github/workflows/filter.yml", "on:\n  pull_request:\n    paths: [src/**, '!**.md']\njobs:\n" +
                                           job_running("filtered", "bash ci/test.sh") +
                                           job_running("doubtful", "make", "if: vars.X == 'on'")},
      {".github/workflows/jobs.yml",
       R"(on: pull_request
jobs:
  changes:
    runs-on: ubuntu-latest
    outputs:
      web: ${{ steps.filter.outputs.web }}
      files: ${{ steps.diff.outputs.files }}
      python: ${{ steps.diff.outputs.python }}
    steps:
      - uses: actions/checkout@v7
      - id: filter
        uses: dorny/paths-filter@v3
        with:
          filters: "web: ['**/*.{js,css}']"
      - id: diff
        run: bash ci/diff.sh
)" + job_running("web", "make", "needs: changes\nif: needs.changes.outputs.web == 'true'") +
           job_running("docs", "make", "needs: changes\nif: contains(needs.changes.outputs.files, 'docs/')") +
           job_running("python", "make", "needs: changes\nif: needs.changes.outputs.python") +
           job_running("own", "make", "if: '!github.event.pull_request.head.repo.fork'")},
      {".github/workflows/npu.yml", "on:\n  push:\n    tags: [ciflow/npu/*]\n  schedule: [cron: 0 0 * * *]\njobs:\n" +
                                        job_running("npu", "pytest npu")},
      {".github/pytorch-probot.yml", "labeler_config: labeler.yml\n"},
      {".github/labeler.yml", "ciflow/npu: [npu/ops/**]\n"},
      {"ci/diff.sh", R"sh(echo "files=$(git diff --name-only origin/main... | xargs)" >> "$GITHUB_OUTPUT"
if git diff --name-only origin/main... | grep -qE '^tools/.*\.py$'; then echo python=true >> "$GITHUB_OUTPUT"; fi
)sh"},
      {"ci/test.sh", "make\n"},
      {"docs/a.txt", ""},
      {"lib/Docs/b.txt", ""},
      {"lib/a.c", ""},
      {"lib/b.c", ""},
      {"lib/tools/a.py", ""},
      {"npu/ops/add.c", ""},
      {"npu/test_add.py", ""},
      {"src/README.md", ""},
      {"src/a.c", ""},
      {"src/a.js", ""},
      {"tools/a.py", ""},
      {"tools/a.py.in", ""}};
}

TEST_CASE("the path index agrees with simulating each file", "[overview]") {
  const MemoryTree tree = tree_with_every_gate();
  const Analysis repo = analyze(tree);
  const PathIndex index = make_path_index(repo);
  std::map<std::string_view, std::string> started;
  std::map<std::string_view, std::string> used;
  for (const PathIndex::File& file : index.files) {
    CAPTURE(file.path);
    Simulation simulation(repo.model(), ordinary_pull_request().changing({{std::string(file.path)}}));
    std::vector<Verdict> verdicts;
    for (const JobReach* job : repo.reach().jobs()) {
      verdicts.push_back(simulation.verdict(job->job));
      if (verdicts.back() == Verdict::yes) started[file.path] += job->job.job->id + " ";
    }
    CHECK(index.effects[file.effect].starts == verdicts);
    for (const std::size_t use : index.use_sets[file.use_set]) {
      used[file.path] +=
          fmt::format("{} {}", repo.reach().jobs()[index.uses[use].job]->job.job->id, index.uses[use].kind);
    }
  }
  CHECK(started["src/a.js"] == "filtered changes web own ");
  CHECK(started["lib/Docs/b.txt"] == "changes docs own ");
  CHECK(started["tools/a.py"] == "changes python own ");
  CHECK(started["npu/ops/add.c"] == "changes own npu ");
  CHECK(used["ci/test.sh"] == "filtered executes");
  CHECK(used["npu/test_add.py"] == "npu tests");

  const FileGroups groups = group_files(repo);
  const auto group_of = [&](const char* file) { return groups.group_of[tree.find(file) - tree.entries().data()]; };
  CHECK(group_of("lib/a.c") == group_of("lib/b.c"));
}

TEST_CASE("the event table tells some paths from unknown", "[overview]") {
  const MemoryTree tree = tree_with_every_gate();
  const Analysis repo = analyze(tree);
  const EventTable table = make_overview(repo).events;
  Strings rows;
  for (const EventTable::Row& row : table.rows) {
    std::string& text = rows.emplace_back(row.id + ":");
    for (const EventTable::Cell& cell : row.cells) text += fmt::format(" {}", name_of(cell.starts));
    for (const auto& [label, cell] : row.labels) text += fmt::format(", {} {}", label, name_of(cell.starts));
  }
  CHECK(table.events == Strings{"Pull request", "From a fork", "Push to main", "Schedule"});
  CHECK(rows == Strings{"filtered: some some never never", "doubtful: unknown unknown never never",
                        "changes: always always never never", "web: some some never never",
                        "docs: some some never never", "python: some some never never", "own: always never never never",
                        "npu: some some never always, ciflow/npu always"});
}

TEST_CASE("some paths comes with the entries of each kind of gate", "[overview]") {
  const MemoryTree tree = tree_with_every_gate();
  const Analysis repo = analyze(tree);
  std::map<std::string, std::string> reasons;
  const EventTable table = make_overview(repo).events;
  for (const EventTable::Row& row : table.rows) {
    for (const Evidence& reason : row.cells.front().why) reasons[row.id] += reason.text + "; ";
  }
  CHECK(reasons["filtered"] == "`pull_request.paths` lists `src/**` and `!**.md`; ");
  CHECK(contains(reasons["web"], "the filter `web` lists `**/*.{js,css}`"));
  CHECK(contains(reasons["docs"], "searches the changed files for `docs/`"));
  CHECK(contains(reasons["python"], "this step decides from the changed files"));
  CHECK(contains(reasons["npu"], "`ciflow/npu` for `npu/ops/**`"));
  for (const char* job : {"web", "docs", "python"}) CHECK_FALSE(contains(reasons[job], "unknown"));
  CHECK(contains(reasons["doubtful"], "`vars.X` is unknown"));
}

void write_linked_workflows(const Scratch& folder) {
  folder.write(".github/workflows/ci.yml", "name: CI\non:\n  pull_request:\n    paths: [src/**]\njobs:\n" +
                                               job_running("build", "make") +
                                               "  test:\n    needs: build\n    uses: ./.github/workflows/test.yml\n");
  folder.write(".github/workflows/test.yml", "on: workflow_call\njobs:\n" + job_running("end", "make", "if: vars.X"));
  folder.write(".github/workflows/after.yml",
               "on:\n  workflow_run:\n    workflows: [CI]\njobs:\n" + job_running("post", "make"));
  folder.write(".github/workflows/<b>\"`#&\\.yml", "on: push\njobs:\n" + job_running("other", "make"));
}

TEST_CASE("graph draws needs, calls and workflow_run", "[overview]") {
  const Scratch folder;
  write_linked_workflows(folder);
  const auto graph = [&](Strings arguments) {
    arguments.insert(arguments.begin(), "graph");
    return run_willrun(folder.path(), arguments);
  };
  CHECK(graph({"ci.yml", "--format", "mermaid"}).output == R"(flowchart LR
  subgraph f0 ["after.yml"]
    w0(["on workflow_run"])
    w0j0["post"]
  end
  subgraph f1 ["ci.yml"]
    w1(["on pull_request"])
    w1j0["build"]
    w1j1["test"]
  end
  subgraph f2 ["test.yml"]
    w2(["on workflow_call"])
    w2j0["end"]
  end
  w1 == workflow_run ==> w0
  w0 --- w0j0
  w1 --- w1j0
  w1j0 --> w1j1
  w1j1 -. calls .-> w2
  w2 --- w2j0
)");
  CHECK(contains(graph({"--format", "mermaid"}).output, R"(["#60;b#62;#34;#96;#35;#38;#92;#8288;.yml"])"));
  CHECK(contains(graph({}).output, R"(label="<b>\"`#&amp;\\.yml";)"));
  CHECK(contains(graph({"ci.yml", "--changed", "README"}).output, R"dot(w1j0 [label="build\n(will not start)")dot"));

  const auto planned = nlohmann::json::parse(graph({"ci.yml", "--format", "json", "--changed", "src/a.c"}).output);
  CHECK(planned["workflows"][0]["follows"][0] == ".github/workflows/ci.yml");
  CHECK(planned["workflows"][1]["jobs"][1] == nlohmann::json::parse(R"({"id": "test", "name": "", "line": 12,
      "needs": ["build"], "calls": ".github/workflows/test.yml", "runs": "yes"})"));
  CHECK(planned["workflows"][2]["starts"] == "yes");
  CHECK(planned["workflows"][2]["jobs"][0]["runs"] == "maybe");
  CHECK(graph({"cj.yml"}).errors == "willrun: unknown workflow `cj.yml`; did you mean `ci.yml`?\n");
}

TEST_CASE("report writes one page, in which repository text is data", "[overview]") {
  const Scratch folder;
  write_linked_workflows(folder);
  CHECK(run_willrun(folder.path(), {"report", "-o", "audit.html"}).status == 0);
  const std::string page = folder.read("audit.html");
  CHECK(contains(page, "default-src 'none'"));
  CHECK(contains(page, R"(workflows/\u003cb>\"`#&\\.yml)"));
  CHECK_FALSE(contains(page, "<b>"));
  const CommandResult failed = run_willrun(folder.path(), {"report", "-o", "no/such/audit.html"});
  CHECK(failed.status == 2);
  CHECK(contains(failed.errors, "No such file or directory"));
}

TEST_CASE("check --history counts the commits that a gate would have missed", "[overview]") {
  const ScratchRepository folder;
  for (const char* name : {"a", "b"}) {
    folder.write(fmt::format(".github/workflows/{}.yml", name),
                 fmt::format("on:\n  pull_request:\n    paths: [{}/**, .github/**]\njobs:\n{}", name,
                             job_running(name, fmt::format("bash ci/{}.sh", name))));
  }
  folder.write(".github/workflows/npu.yml",
               "on:\n  push:\n    tags: [ciflow/npu/*]\njobs:\n" + job_running("npu", "pytest npu"));
  int edits = 0;
  const auto change = [&](const Strings& files) {
    for (const std::string& file : files) folder.write(file, fmt::format("cmake --build {}\n", ++edits));
    folder.commit(join(files, " "));
  };
  change({"a/x", "b/x", "ci/a.sh", "ci/b.sh", "npu/test_x.py"});
  change({"ci/a.sh"});
  change({"ci/b.sh"});
  change({"ci/b.sh", "b/x"});
  change({"npu/notes.txt"});
  folder.git({"checkout", "--quiet", "-b", "topic"});
  change({"ci/b.sh"});
  change({"ci/b.sh", "npu/test_new.py"});
  folder.git({"checkout", "--quiet", "main"});
  folder.git({"merge", "--quiet", "--no-ff", "-m", "merge", "topic"});

  const auto counts = [](const CommandResult& result) {
    Strings lines;
    const auto audit = nlohmann::json::parse(result.output);
    for (const auto& finding : audit["findings"]) {
      if (!finding.contains("history")) continue;
      const auto& history = finding["history"];
      lines.push_back(fmt::format("{}: {} of {} in {}", finding["subjects"][0].get<std::string>(),
                                  history["missed"].dump(), history["changed"].dump(), history["commits"].dump()));
    }
    return lines;
  };
  CHECK(counts(run_willrun(folder.path(), {"check", "--history", "5", "--format", "json"})) ==
        Strings{"ci/b.sh: 2 of 3 in 5", "ci/a.sh: 1 of 1 in 5", "npu: 1 of 1 in 5"});
  const std::string text = run_willrun(folder.path(), {"check", "--history", "50"}).output;
  CHECK(contains(text, "history: 2 of the last 6 commits changed these files without starting the job; 2 more did"));
  CHECK(contains(text, " 2024-03-05 merge\n"));
  CHECK(contains(text, "Replayed 6 commits against today's gates, the whole history."));

  const Scratch clone;
  clone.git({"clone", "--quiet", "--depth=2", "file://" + folder.path().string(), "."});
  const CommandResult shallow = run_willrun(clone.path(), {"check", "--history", "50", "--format", "json"});
  CHECK(counts(shallow) == Strings{"ci/b.sh: 1 of 1 in 2", "npu: 1 of 1 in 2", "ci/a.sh: 0 of 0 in 2"});
  CHECK(contains(shallow.errors, "this shallow clone has only 2 commits"));
  for (const char* count : {"0", "-1", "many", "100001"}) {
    CHECK(run_willrun(folder.path(), {"check", "--history", count}).status == 2);
  }
}

}  // namespace
}  // namespace willrun
