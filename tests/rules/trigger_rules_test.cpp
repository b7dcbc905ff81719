#include <fmt/format.h>

#include <array>

#include "support/catch.h"
#include "support/lint.h"

namespace willrun {
namespace {

/// `on` is line 1, `keys` line 2, and the first job line 4.
std::string triggered(std::string_view on, std::string_view keys, const Strings& jobs = {""}) {
  std::string text = fmt::format("on: {}\n{}\njobs:\n", on, keys);
  for (std::size_t index = 0; index < jobs.size(); ++index) {
    const std::string& job = jobs[index];
    text += fmt::format("  j{}: {{{}{}{}}}\n", index, job, job.empty() ? "" : ", ",
                        contains(job, "uses:") ? "secrets: inherit" : "runs-on: x, steps: [run: make]");
  }
  return text;
}

std::string in_group(std::string_view group, bool cancels = true) {
  return fmt::format("concurrency: {{group: '{}', cancel-in-progress: {}}}", group, cancels);
}

Strings trigger_lint(const rules::Rule& rule, const Strings& workflows, const std::string& branch = "main") {
  MemoryTree tree{{"a/x", ""}, {"a/deep/x", ""}, {"b/x", ""}, {"c/x", ""}, {"d/x", ""}};
  for (std::size_t index = 0; index < workflows.size(); ++index) {
    tree.add(fmt::format(".github/workflows/w{}.yml", index), workflows[index]);
  }
  REQUIRE(lint(tree, rules::invalid_workflow).empty());
  return lint(tree, rule, {.repository = "acme/app", .default_branch = branch});
}

Strings clashes_in(const Strings& workflows) { return trigger_lint(rules::concurrency_clash, workflows); }

TEST_CASE("a run cannot ask for the group that it holds", "[trigger-rules]") {
  const std::string own = in_group("${{ github.workflow }}", false);
  const std::string caller = triggered("push", own, {"uses: ./.github/workflows/w1.yml"});
  CHECK(clashes_in({caller, triggered("workflow_call", own)}) == Strings{"w1.yml:2: warning: ${{ github.workflow }}"});
  CHECK(clashes_in({caller, triggered("workflow_call", in_group("inner-${{ github.workflow }}"))}).empty());
  CHECK(clashes_in({triggered("push", "concurrency: x", {"concurrency: X"})}) == Strings{"w0.yml:4: warning: X"});
}

TEST_CASE("workflows clash when one event starts both and the group cancels", "[trigger-rules]") {
  const auto twice = [](std::string_view on, const std::string& keys) {
    return clashes_in({triggered(on, keys), triggered(on, keys)});
  };
  CHECK(twice("push", in_group("ci")) == Strings{"w1.yml:2: warning: ci"});
  CHECK(twice("push", in_group("ci", false)).empty());
  CHECK(twice("workflow_dispatch", in_group("ci")).empty());
  for (const char* part : {"github.workflow", "github.run_id", "vars.GROUP"}) {
    CHECK(twice("push", in_group(fmt::format("${{{{ {} }}}}", part))).empty());
  }
}

TEST_CASE("jobs and rows clash when they run side by side", "[trigger-rules]") {
  const auto jobs = [](const Strings& keys) { return clashes_in({triggered("push", "", keys)}); };
  CHECK(jobs({in_group("g"), in_group("g")}) == Strings{"w0.yml:5: warning: g"});
  CHECK(jobs({in_group("g"), "needs: j0, " + in_group("g")}).empty());
  CHECK(jobs({in_group("g"), "if: vars.ON, " + in_group("g")}).empty());
  const std::string two = "strategy: {matrix: {n: [1, 2]}}, ";
  CHECK(jobs({two + in_group("g")}).size() == 1);
  CHECK(jobs({two + in_group("g${{ matrix.n }}")}).empty());
  CHECK(jobs({two + "concurrency: g"}).empty());
  CHECK(jobs({"strategy: {matrix: {n: [1, 2, 3]}}, concurrency: g"}).size() == 1);
  CHECK(jobs({"strategy: {matrix: {n: [1, 2, 3]}}, concurrency: {group: g, queue: max}"}).empty());
  CHECK(jobs({"strategy: {max-parallel: 1, matrix: {n: [1, 2, 3]}}, " + in_group("g")}).empty());
}

TEST_CASE("pull requests clash in a group that does not tell them apart", "[trigger-rules]") {
  CHECK(clashes_in({triggered("pull_request_target", in_group("${{ github.ref }}"))}).size() == 1);
  CHECK(clashes_in({triggered("pull_request", in_group("${{ github.ref }}"))}).empty());
  CHECK(clashes_in({triggered("pull_request_target", in_group("${{ github.head_ref }}"))}).empty());
  CHECK(clashes_in({triggered("pull_request", in_group("staging", false))}).empty());
}

TEST_CASE("near copies of a path list drift by an entry that decides for a file", "[trigger-rules]") {
  const auto drift = [](std::string_view push, std::string_view pull, std::string_view key = "paths") {
    const std::string on = fmt::format("{{push: {{{0}: [{1}]}}, pull_request: {{{0}: [{2}]}}}}", key, push, pull);
    return trigger_lint(rules::trigger_drift, {triggered(on, "")});
  };
  CHECK(drift("a/**, b/**, c/**", "b/**, a/**") == Strings{"w0.yml:1: warning: c/**"});
  for (const char* harmless : {"a/deep/**", "gone/**", ".github/workflows/w0.yml"}) {
    CHECK(drift(fmt::format("a/**, b/**, {}", harmless), "b/**, a/**").empty());
  }
  CHECK(drift("a/**, b/**, c/**", "a/**, b/**, c/one, c/two").empty());
  CHECK(drift("a/**, b/**, c/**, d/**", "a/**").empty());
  CHECK(drift("a/**, b/**", "a/**, b/**, c/**", "paths-ignore") == Strings{"w0.yml:1: warning: c/**"});
  CHECK(drift("a/**, b/**, c/**", "a/**, b/**", "paths-ignore") == Strings{"w0.yml:1: note: c/**"});
}

TEST_CASE("the fix for drift appends to the pull request's list", "[trigger-rules]") {
  const MemoryTree tree{
      {".github/workflows/ci.yml", triggered("{push: {paths: [a, b, c/**]}, pull_request: {paths: [a, b]}}", "")},
      {"c/x", ""}};
  const Analysis repo = analyze(tree);
  const Findings findings = rules::run(repo, std::array{&rules::trigger_drift});
  REQUIRE(findings.size() == 1);
  REQUIRE(findings.front().fix.size() == 1);
  CHECK(findings.front().fix.front().replacement == ", c/**");
}

TEST_CASE("a branch is dead only in place of a known default branch", "[trigger-rules]") {
  const auto dead = [](std::string_view entries, const std::string& branch) {
    const std::string other = triggered("{push: {branches: [main]}}", "");
    return trigger_lint(rules::dead_branch,
                        {triggered(fmt::format("{{push: {{branches: [{}]}}}}", entries), ""), other}, branch);
  };
  CHECK(dead("master", "main") == Strings{"w0.yml:1: warning: master"});
  CHECK(dead("master", "").empty());
  CHECK(dead("master", "develop").empty());
  CHECK(dead("master, main", "main").empty());
  CHECK(dead("master, '!main'", "main").empty());
  CHECK(dead("release/**", "main").empty());
}

TEST_CASE("a trigger is idle when every job skips and none excludes it by name", "[trigger-rules]") {
  const auto idle = [](std::string_view on, std::string_view condition, std::string_view keys = {}) {
    return trigger_lint(rules::idle_trigger,
                        {triggered(on, keys, {fmt::format("if: \"{}\"", condition), "needs: j0"})});
  };
  CHECK(idle("[push, workflow_dispatch]", "github.event.head_commit") ==
        Strings{"w0.yml:1: warning: workflow_dispatch"});
  CHECK(idle("[push, workflow_dispatch]", "github.event.head_commit || vars.ON").empty());
  CHECK(idle("[push, merge_group]", "github.event_name != 'merge_group'").empty());
  CHECK(idle("[push, merge_group]", "github.event_name == 'push'") == Strings{"w0.yml:1: note: merge_group"});
  CHECK(idle("push", "github.event.pull_request.merged").empty());
  CHECK(idle("{pull_request: {types: [closed, labeled]}}", "github.event.pull_request.merged").empty());
  CHECK(idle("{pull_request: {types: [closed, opened]}}", "github.event.pull_request.merged").size() == 1);
  const std::string_view types = "{pull_request: {types: [opened, closed]}}";
  CHECK(idle(types, "github.event.action == 'opened'") == Strings{"w0.yml:1: warning: pull_request"});
  CHECK(idle(types, "github.event.action == 'opened'", in_group("${{ github.head_ref }}")).empty());
}

}  // namespace
}  // namespace willrun
