#include "graph/job_graph.h"

#include <fmt/format.h>

#include "base/path.h"
#include "source/memory_tree.h"
#include "support/catch.h"

namespace willrun {
namespace {

Lines graph_problems(const JobGraph& graph) {
  Lines lines;
  for (const Workflow& workflow : graph.workflows()) {
    for (const Problem& problem : workflow.problems) {
      if (problem.severity == Severity::note) continue;
      lines.push_back(fmt::format("{}: {}", path::stem(workflow.path()), problem.message));
    }
  }
  return lines;
}

Lines ids_of_jobs(std::span<const Job* const> jobs) {
  Lines ids;
  for (const Job* job : jobs) ids.push_back(job->id);
  return ids;
}

std::string workflow_calling(std::string_view name, std::string_view arguments = {}) {
  return fmt::format("on: workflow_call\njobs: {{call: {{uses: ./.github/workflows/{}.yml, {}}}}}\n", name, arguments);
}

}  // namespace

TEST_CASE("needs are linked ignoring case, and ancestors come in order", "[graph]") {
  const MemoryTree tree{{".github/workflows/a.yml", R"(on: push
jobs:
  ship: {runs-on: x, needs: [Test, build]}
  test: {runs-on: x, needs: build}
  build: {runs-on: x, needs: fetch}
  fetch: {runs-on: x}
)"},
                        {".github/workflows/parts/b.yml", "not a workflow"}};
  const JobGraph graph(tree);
  REQUIRE(graph.workflows().size() == 1);
  const Workflow& workflow = graph.workflows().front();
  CHECK(graph.runnable(workflow));
  CHECK(ids_of_jobs(graph.needs(workflow.jobs[0])) == Lines{"test", "build"});
  CHECK(ids_of_jobs(graph.ancestors(workflow.jobs[0])) == Lines{"fetch", "build", "test"});
}

TEST_CASE("unknown needs and cycles are errors", "[graph]") {
  const MemoryTree tree{{".github/workflows/a.yml", R"(on: push
jobs:
  build: {runs-on: x, needs: test}
  test: {runs-on: x, needs: build}
  ship: {runs-on: x, needs: [biuld, ship]}
)"}};
  const JobGraph graph(tree);
  CHECK(graph_problems(graph) == Lines{"a: `ship` needs `biuld`, which is not a job of this workflow",
                                       "a: `needs` has a cycle: `build` and `test` wait for each other",
                                       "a: `needs` has a cycle: `ship` needs itself"});
  CHECK(graph.workflows().front().problems.at(0).help == "did you mean `build`?");
  CHECK_FALSE(graph.runnable(graph.workflows().front()));
}

TEST_CASE("a call is checked against its callee", "[graph]") {
  const std::vector<std::pair<std::string, Lines>> cases{
      {workflow_calling("lib", "with: {OS: x}, secrets: inherit"), {}},
      {workflow_calling("lib", "secrets: {key: x}"), {"a: `lib.yml` requires the input `os`"}},
      {workflow_calling("lib", "with: {os: x}"), {"a: `lib.yml` requires the secret `key`"}},
      {workflow_calling("lib", "with: {os: x, cpu: y}, secrets: {key: x, pin: y}"),
       {"a: `lib.yml` declares no input `cpu`", "a: `lib.yml` declares no secret `pin`"}},
      {workflow_calling("gone"), {"a: `.github/workflows/gone.yml` does not exist"}},
      {workflow_calling("plain"), {"a: `.github/workflows/plain.yml` cannot be called"}},
      {workflow_calling("parts/lib"), {"a: `.github/workflows/parts/lib.yml` is not a workflow"}},
      {workflow_calling("a"), {"a: this workflow calls itself"}},
  };
  for (const auto& [text, problems] : cases) {
    const MemoryTree tree{{".github/workflows/a.yml", text},
                          {".github/workflows/plain.yml", "on: push\njobs: {j: {runs-on: x}}\n"},
                          {".github/workflows/lib.yml", R"(on:
  workflow_call:
    inputs: {os: {type: string, required: true, default: linux}}
    secrets: {key: {required: true}}
jobs: {j: {runs-on: x}}
)"}};
    const JobGraph graph(tree);
    CHECK(graph_problems(graph) == problems);
    CHECK(graph.runnable(graph.workflows().front()) == problems.empty());
  }
}

TEST_CASE("the caller of a broken workflow has no problem of its own", "[graph]") {
  const MemoryTree tree{{".github/workflows/a.yml", workflow_calling("b")},
                        {".github/workflows/b.yml", workflow_calling("c")},
                        {".github/workflows/c.yml", workflow_calling("b")}};
  const JobGraph graph(tree);
  CHECK(graph_problems(graph) == Lines{"b: the call of `c.yml` loops back to this workflow",
                                       "c: the call of `b.yml` loops back to this workflow"});
  const Workflow& first = graph.workflows().front();
  CHECK_FALSE(graph.runnable(first));
  CHECK(graph.callee(first.jobs[0]) == graph.workflow(".github/workflows/b.yml"));
  CHECK(graph.callers(graph.workflows()[1]).size() == 2);
}

TEST_CASE("calls nest ten levels deep and no more", "[graph]") {
  MemoryTree tree{{".github/workflows/w1.yml", "on: workflow_call\njobs: {j: {runs-on: x}}\n"}};
  for (int level = 2; level <= 12; ++level) {
    tree.add(fmt::format(".github/workflows/w{}.yml", level), workflow_calling(fmt::format("w{}", level - 1)));
  }
  CHECK(graph_problems(JobGraph(tree)) == Lines{"w11: this call nests workflows more than 10 levels deep"});
}

TEST_CASE("followers and actions are found by name", "[graph]") {
  const MemoryTree tree{
      {".github/workflows/after.yml", "on: {workflow_run: {workflows: ['Test *', C++]}}\njobs: {j: {runs-on: x}}\n"},
      {".github/workflows/b.yml", "name: Test docs\non: push\njobs: {j: {runs-on: x}}\n"},
      {".github/workflows/c.yml", "name: C++\non: push\njobs: {j: {runs-on: x}}\n"},
      {"tools/action.yaml", "runs: {using: node24, main: index.js}\n"}};
  const JobGraph graph(tree);
  Lines followed;
  for (const Workflow* workflow : graph.followed_by(graph.workflows().front())) followed.push_back(workflow->name);
  CHECK(followed == Lines{"Test docs", "C++"});
  CHECK(graph.action("tools")->runtime.text == "node24");
  CHECK(graph.action("") == nullptr);
}

}  // namespace willrun
