#include "rules/dormancy.h"

#include <fmt/format.h>

#include <array>

#include "base/path.h"
#include "siblings/families.h"
#include "support/catch.h"
#include "support/one_workflow.h"

namespace willrun {
namespace {

void add_workflow_on(MemoryTree& tree, std::string_view name, std::string_view on, const std::string& jobs) {
  tree.add(fmt::format(".github/workflows/{}.yml", name), fmt::format("on: {}\njobs:\n{}", on, jobs));
}

/// Each finding as `file: severity`, and then its reason.
Strings weighed(const Tree& tree, const rules::Rule& rule) {
  const Analysis repo = analyze(tree, {.default_branch = "main"});
  Strings lines;
  for (const Finding& finding : rules::run(repo, std::array{&rule})) {
    lines.push_back(fmt::format("{}: {}", path::stem(finding.span.path()), name_of(finding.severity)));
    if (!finding.demotions.empty()) lines.back() += fmt::format(" {}", finding.demotions.front().reason);
  }
  return lines;
}

std::string on_retired_runner(std::string_view keys = "name: A") {
  return fmt::format("  a: {{{}, runs-on: macos-11, steps: [run: make]}}\n", keys);
}

}  // namespace

TEST_CASE("a retired runner is a note where nothing runs by itself", "[rules][dormancy]") {
  const std::vector<std::array<const char*, 3>> cases{
      {"push", "name: A", "warning"},
      {"push", "if: false", "note parked-workflow"},
      {"{push: {branches-ignore: ['**']}}", "name: A", "note parked-workflow"},
      {"workflow_dispatch", "name: A", "note started-by-hand"},
      {"[push, workflow_dispatch]", "name: A", "warning"},
      {"[push, workflow_dispatch]", "if: github.event_name != 'push'", "note started-by-hand"},
      {"{workflow_dispatch: {}, push: {paths: [.github/workflows/a.yml]}}", "name: A", "note started-by-hand"},
      {"{workflow_dispatch: {}, push: {paths: [labels.yml]}}", "name: A", "warning"},
      {"workflow_dispatch", "environment: store", "warning"},
      {"workflow_dispatch", "permissions: {contents: write}", "warning"},
      {"workflow_dispatch", "permissions: {contents: read}", "note started-by-hand"},
      {"workflow_call", "name: A", "warning"},
  };
  for (const auto& [on, keys, expected] : cases) {
    CAPTURE(on, keys);
    MemoryTree tree;
    add_workflow_on(tree, "a", on, on_retired_runner(keys));
    CHECK(weighed(tree, rules::stale_pin) == Strings{fmt::format("a: {}", expected)});
  }
}

TEST_CASE("a workflow or script is as live as what starts it", "[rules][dormancy]") {
  MemoryTree tree;
  std::string starter;
  SECTION("a call") {
    add_workflow_on(tree, "a", "workflow_call", on_retired_runner());
    starter = "  b: {uses: ./.github/workflows/a.yml}\n";
  }
  SECTION("a script") {
    tree.add("a.sh", "pip install kit==1.dev20240101\n");
    starter = job_running("b", "bash a.sh");
  }
  add_workflow_on(tree, "b", "workflow_dispatch", starter);
  CHECK(weighed(tree, rules::stale_pin) == Strings{"a: note started-by-hand"});
  add_workflow_on(tree, "c", "push", starter);
  CHECK(weighed(tree, rules::stale_pin) == Strings{"a: warning"});
}

TEST_CASE("a workflow that another dispatches is live", "[rules][dormancy]") {
  MemoryTree tree;
  add_workflow_on(tree, "a", "workflow_dispatch", on_retired_runner());
  add_workflow_on(tree, "b", "push", job_running("b", "gh workflow run a.yml"));
  CHECK(weighed(tree, rules::stale_pin) == Strings{"a: warning"});
}

TEST_CASE("a finding with a live place stands there", "[rules][dormancy]") {
  MemoryTree tree;
  add_workflow_on(tree, "a", "workflow_dispatch", on_retired_runner());
  add_workflow_on(tree, "b", "push", on_retired_runner());
  CHECK(weighed(tree, rules::stale_pin) == Strings{"b: warning"});

  const Analysis repo = analyze(tree);
  const auto workflows = repo.graph().workflows();
  Finding repeated{.rule = "dead-path", .span = workflows[0].on, .evidence = {{workflows[1].on, "also here"}}};
  rules::demote_if_dormant(repo, repeated);
  CHECK(repeated.severity == Severity::warning);
  CHECK(repeated.span == workflows[1].on);
}

TEST_CASE("a parked workflow keeps its errors and the reason why nothing runs", "[rules][dormancy]") {
  MemoryTree tree{{"lib/a.c", ""}};
  const char* filtered = "{pull_request: {paths: ['./lib/**']}}";
  add_workflow_on(tree, "a", filtered, job_running("a", "make", "if: github.event_name == 'release'"));
  add_workflow_on(tree, "b", filtered, job_running("b", "make"));
  add_workflow_on(tree, "c", "workflow_dispatch", job_running("c", "make", "needs: absent"));
  add_workflow_on(tree, "d", "workflow_dispatch", job_running("d", "make ${{ inputs.absent }}"));
  CHECK(weighed(tree, rules::dead_path) == Strings{"a: note parked-workflow", "b: warning"});
  CHECK(weighed(tree, rules::job_never_runs) == Strings{"a: warning"});
  CHECK(weighed(tree, rules::invalid_workflow) == Strings{"c: error"});
  CHECK(weighed(tree, rules::undefined_reference) == Strings{"d: warning"});
}

TEST_CASE("stale-pin counts the places of the version that it names", "[rules][dormancy]") {
  const auto text_for = [](const Strings& versions) {
    std::string job = "  a:\n    runs-on: ubuntu-latest\n    steps:\n";
    for (const std::string& version : versions) job += fmt::format("      - uses: actions/checkout@{}\n", version);
    MemoryTree tree;
    add_workflow_on(tree, "a", "push", job);
    return lint_text(tree, rules::stale_pin);
  };
  CHECK(contains(text_for({"v2", "v2", "v2"}), "(1 of 3 places)"));
  CHECK(contains(text_for({"v2", "v2", "v3"}), "(1 of 2 places; another version in 1 more place)"));
  CHECK(contains(text_for({"v2", "v3", "v3"}), "(another version in 2 more places)"));
}

TEST_CASE("a missing labeled type is a note when every label would restart much", "[rules][dormancy]") {
  const auto beside = [](const std::string& others, std::string_view concurrency = {}) {
    MemoryTree tree;
    const char* waits = "if: contains(github.event.pull_request.labels.*.name, 'fuzz')";
    add_workflow_on(tree, "a", "pull_request", job_running("fuzz", "make", waits) + others + std::string(concurrency));
    return join(weighed(tree, rules::label_wiring), "\n");
  };
  const std::string wide = "strategy: {matrix: {n: [1, 2, 3, 4, 5, 6]}}";
  const std::string two = job_running("b", "make") + job_running("c", "make");
  CHECK(beside(two) == "a: warning");
  CHECK(beside(job_running("b", "make", wide)) == "a: note restarts-other-jobs");
  CHECK(beside(job_running("b", "make", wide + "\nif: github.event.action != 'labeled'")) == "a: warning");
  CHECK(beside(two, "concurrency: {group: g, cancel-in-progress: true}\n") == "a: note cancels-other-jobs");
  CHECK(beside(two, "concurrency: {group: g, cancel-in-progress: false}\n") == "a: warning");
  CHECK(beside("", "concurrency: {group: g, cancel-in-progress: true}\n") == "a: warning");
}

TEST_CASE("only a job's condition sees an indirect need", "[rules][dormancy]") {
  const std::string chain =
      "  a: {runs-on: ubuntu-latest, outputs: {os: bsd}, steps: [run: make]}\n" + job_running("b", "make", "needs: a");
  const std::string reads = "if: needs.a.outputs.os == 'bsd'";
  MemoryTree tree;
  SECTION("in the condition") {
    const OneWorkflow ci(tree, chain + job_running("c", "make", "needs: b\n" + reads) +
                                   job_running("d", "make", "needs: b\nif: needs.a.outputs.os != 'bsd'"));
    CHECK(ci.verdict("c") == Verdict::yes);
    CHECK(ci.verdict("d") == Verdict::no);
    CHECK(weighed(tree, rules::undefined_reference).empty());
  }
  SECTION("not in an output") {
    const std::string passes_on = job_running("c", "make", "needs: b\noutputs: {os: '${{ needs.a.outputs.os }}'}");
    const OneWorkflow ci(tree,
                         chain + passes_on + job_running("d", "make", "needs: c\nif: needs.c.outputs.os == 'bsd'"));
    CHECK(ci.verdict("d") == Verdict::no);
    CHECK(weighed(tree, rules::undefined_reference) == Strings{"ci: warning"});
  }
  SECTION("nor a job that is no ancestor") {
    const OneWorkflow ci(tree, chain + job_running("c", "make", reads));
    CHECK(ci.verdict("c") == Verdict::no);
    CHECK(weighed(tree, rules::undefined_reference) == Strings{"ci: warning"});
  }
}

TEST_CASE("namesakes are a family only when they share their work", "[rules][dormancy]") {
  const auto families_when = [](const Strings& steps, bool with_outsiders = false) {
    MemoryTree tree{{"ci/shared.sh", "date\n"}};
    const auto add = [&](const std::string& name, std::string_view tool) {
      std::string job = "  a:\n    runs-on: ubuntu-latest\n    steps:\n      - uses: actions/checkout@v7\n";
      for (const std::string& step : steps) job += fmt::format("      - run: {}\n", replace_all(step, "TOOL", tool));
      add_workflow_on(tree, name, "push", job);
    };
    add("make-a", "cargo");
    add("make-b", "gradle");
    add("make-c", "swift");
    if (with_outsiders) {
      add("lint", "ruff");
      add("docs", "hugo");
    }
    return families_of(analyze(tree)).size();
  };
  CHECK(families_when({"bash ci/shared.sh", "TOOL fetch", "TOOL build"}) == 0);
  CHECK(families_when({"TOOL fetch", "TOOL build", "bash ci/shared.sh TOOL"}) == 1);
  CHECK(families_when({"conan install", "cmake --build out", "TOOL build"}) == 1);
  CHECK(families_when({"conan install", "cmake --build out", "TOOL build"}, true) == 0);
}

}  // namespace willrun
