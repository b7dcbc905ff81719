#include <fmt/format.h>

#include "support/catch.h"
#include "support/command.h"
#include "support/lint.h"
#include "views/checks.h"

namespace willrun {
namespace {

constexpr const char* checked_path = ".github/workflows/ci.yml";
constexpr const char* checked_other_path = ".github/workflows/other.yml";
constexpr const char* fails_on_failure = "{if: \"contains(needs.*.result, 'failure')\", run: exit 1}";

std::string checked_job(std::string_view id, std::string_view keys = {},
                        std::string_view steps = "{uses: actions/checkout@v7}, {run: make}") {
  return fmt::format("  {}: {{{}{}runs-on: x, steps: [{}]}}\n", id, keys, keys.empty() ? "" : ", ", steps);
}

std::string checked_workflow(std::string_view jobs, std::string_view on = "pull_request") {
  return fmt::format("on: {}\njobs:\n{}", on, jobs);
}

/// Each check as `name: reason`, or its bare name when it is safe.
Strings check_verdicts(const Tree& tree) {
  REQUIRE(lint(tree, rules::invalid_workflow).empty());
  const Analysis repo = analyze(tree, {.repository = "acme/app", .default_branch = "main"});
  Strings verdicts;
  for (const ListedCheck& check : make_check_list(repo).checks) {
    verdicts.push_back(check.safe() ? check.name : fmt::format("{}: {}", check.name, check.reason));
  }
  return verdicts;
}

}  // namespace

TEST_CASE("a check is safe only if every pull request gets it", "[checks]") {
  const std::string rows = "strategy: {matrix: {os: [a, b]}}";
  const std::string own_branch = "if: '!github.event.pull_request.head.repo.fork'";
  struct Row {
    const char* on;
    std::string keys;
    Strings verdicts;
  };
  for (const Row& row : std::vector<Row>{
           {"pull_request", "", {"t"}},
           {"[push, pull_request]", "", {"t"}},
           {"push", "", {"t: pending"}},
           {"{push: {branches: [main]}}", "", {}},
           {"{push: {tags: ['ciflow/gpu/*']}}", "", {"t: pending"}},
           {"{pull_request: {paths: ['src/**']}}", "", {"t: pending"}},
           {"{pull_request: {paths-ignore: ['rare/**']}}", "", {"t: unknown"}},
           {"{pull_request: {types: [opened]}}", "", {"t: pending"}},
           {"pull_request", own_branch, {"t"}},
           {"pull_request", "if: github.event_name == 'push'", {"t: hides-failure"}},
           {"pull_request", rows, {"t (a)", "t (b)"}},
           {"pull_request", join({rows, own_branch}, ", "), {"t (a): pending", "t (b): pending", "t: pending"}},
           {"pull_request",
            rows + ", if: '!github.event.pull_request.draft'",
            {"t (a): unknown", "t (b): unknown", "t: pending"}},
           {"pull_request", "name: 'on ${{ vars.OS }}'", {"on \x01: unknown"}},
       }) {
    INFO(row.on << " " << row.keys);
    CHECK(check_verdicts(MemoryTree{{checked_path, checked_workflow(checked_job("t", row.keys), row.on)}}) ==
          row.verdicts);
  }
}

TEST_CASE("a summary job is safe only if it fails with each need", "[checks]") {
  const auto with_results = [](std::string_view script) {
    return fmt::format(
        "{{env: {{A: '${{{{ needs.a.result }}}}', B: '${{{{ needs.b.result }}}}', "
        "ALL: '${{{{ toJSON(needs) }}}}'}}, run: \"{}\"}}",
        script);
  };
  const std::string green = "{uses: re-actors/alls-green@v1, with: {jobs: '${{ toJSON(needs) }}'";
  for (const auto& [steps, verdict] : std::vector<std::pair<std::string, std::string>>{
           {fails_on_failure, "all"},
           {"run: echo done", "all: hides-failure"},
           {"{if: failure(), run: exit 1}", "all: hides-failure"},
           {"{if: needs.a.result == 'failure', run: exit 1}", "all: hides-failure"},
           {"{run: exit 1, continue-on-error: true}", "all: hides-failure"},
           {with_results(R"(test $A = success\ntest $B = success\necho ok)"), "all"},
           {with_results(R"(for r in $A $B; do [ $r = success ]; done)"), "all"},
           {with_results(R"(if [[ $A != success || $B != success ]]; then\n exit 1\nfi\necho ok)"), "all"},
           {with_results(R"(test $A = success || true\ntest $B = success)"), "all: hides-failure"},
           {with_results(R"(x=$(echo \"$ALL\" | jq -r 'to_entries[] | select(.value.result != \"success\") | .key'))"
                         R"(\ntest -z \"$x\")"),
            "all"},
           {with_results(R"(./judge $A $B\necho ok)"), "all: unknown"},
           {green + "}}", "all"},
           {green + ", allowed-failures: b}}", "all: hides-failure"},
           {"uses: someone/judge@v1", "all: unknown"},
       }) {
    INFO(steps);
    const std::string jobs =
        checked_job("a") + checked_job("b") + checked_job("all", "needs: [a, b], if: always()", steps);
    CHECK(check_verdicts(MemoryTree{{checked_path, checked_workflow(jobs)}}) == Strings{"a", "b", verdict});
  }
}

TEST_CASE("a failure that only skips a summary job's needs gets through", "[checks]") {
  const auto tree = [](std::string_view needs) {
    const std::string summary = checked_job("all", fmt::format("needs: {}, if: always()", needs), fails_on_failure);
    return MemoryTree{{checked_path, checked_workflow(checked_job("a") + checked_job("b", "needs: a") + summary)}};
  };
  CHECK(check_verdicts(tree("b")) == Strings{"a", "b: hides-failure", "all: hides-failure"});
  CHECK(check_verdicts(tree("[a, b]")) == Strings{"a", "b: hides-failure", "all"});
  CHECK(lint(tree("b"), rules::required_check, {.required_checks = {"all"}}) == Strings{"ci.yml:5: warning: all"});
  CHECK(lint(tree("b"), rules::required_check, {.required_checks = {"all", "a"}}).empty());
  CHECK(lint(tree("[a, b]"), rules::required_check, {.required_checks = {"all"}}).empty());
}

TEST_CASE("the checks of a called workflow are judged one by one", "[checks]") {
  const MemoryTree tree{
      {checked_path, checked_workflow("  call: {uses: ./.github/workflows/other.yml}\n"
                                      "  far: {uses: some/one/.github/workflows/x.yml@v1}\n")},
      {checked_other_path, checked_workflow(checked_job("a") + checked_job("b", "needs: a"), "workflow_call")}};
  CHECK(check_verdicts(tree) == Strings{"call / a", "call / b: hides-failure", "far / \x01: unknown"});
}

TEST_CASE("two jobs with one check name are not safe, and are reported when it is required", "[checks]") {
  MemoryTree tree{{checked_path, checked_workflow(checked_job("a", "name: Tests"))},
                  {checked_other_path, checked_workflow(checked_job("b", "name: Tests"))}};
  CHECK(check_verdicts(tree) == Strings{"Tests: shared-name", "Tests: shared-name"});
  CHECK(lint(tree, rules::required_check, {.required_checks = {"Tests"}}) == Strings{"other.yml:3: warning: Tests"});
  CHECK(lint(tree, rules::required_check).empty());
  tree.add(checked_other_path, checked_workflow(checked_job("b", "name: Tests"), "{push: {branches: [main]}}"));
  CHECK(check_verdicts(tree) == Strings{"Tests"});
  CHECK(lint(tree, rules::required_check, {.required_checks = {"Tests"}}).empty());
}

TEST_CASE("the proposed aggregator, once pasted, is the one check to require", "[checks]") {
  const std::string workflow = checked_workflow(checked_job("ci-passed") + checked_job("'null'", "needs: ci-passed") +
                                                checked_job("deploy", "if: github.event_name == 'push'"));
  MemoryTree tree{{checked_path, workflow},
                  {checked_other_path, checked_workflow(checked_job("site"), "{pull_request: {paths: [docs/**]}}")}};
  const CheckList before = make_check_list(analyze(tree));
  CHECK(before.require == Strings{"ci-passed"});
  REQUIRE(before.aggregators.size() == 1);
  CHECK(before.aggregators[0].needs == Strings{"ci-passed", "null"});
  CHECK(before.aggregators[0].uncovered == Strings{"null"});
  REQUIRE(before.uncovered.size() == 1);
  CHECK(before.uncovered[0].ids == Strings{"site"});

  tree.add(checked_path, workflow + before.aggregators[0].yaml);
  const CheckList after = make_check_list(analyze(tree));
  CHECK(after.require == Strings{"ci-passed-2"});
  CHECK(after.aggregators.empty());
}

TEST_CASE("checks opens with what to require, and keeps names as text", "[checks]") {
  const ScratchRepository repository;
  repository.write(checked_path,
                   checked_workflow(checked_job("a", R"(name: "a\e[2J")") + checked_job("b", "needs: a")));
  const CommandResult text = run_willrun(repository.path(), {"checks"});
  CHECK(text.status == 0);
  CHECK(text.output.starts_with("Require 1 check on `main`:\n  a\\x1b[2J"));
  CHECK(contains(text.output, "ci.yml:4: passes when `a` fails"));
  CHECK(
      contains(run_willrun(repository.path(), {"checks", "--format", "json"}).output, R"("reason": "hides-failure")"));
}

}  // namespace willrun
