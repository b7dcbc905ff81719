#include <fmt/format.h>

#include "analysis/checks/required_checks.h"
#include "support/catch.h"
#include "support/lint.h"

namespace willrun {
namespace {

constexpr const char* wired_path = ".github/workflows/ci.yml";

/// One line of YAML, so that line numbers are easy to count.
std::string wired_job(std::string_view id, std::string_view keys = {}, std::string_view steps = "run: make") {
  return fmt::format("  {}: {{{}{}runs-on: x, steps: [{}]}}\n", id, keys, keys.empty() ? "" : ", ", steps);
}

std::string wired_if(std::string_view condition) { return fmt::format("if: \"{}\"", condition); }

/// The first job is on line 3.
std::string wired_workflow(std::string_view on, std::string_view jobs) {
  return fmt::format("on: {}\njobs:\n{}", on, jobs);
}

Strings wiring_lint(const rules::Rule& rule, std::string_view on, std::string_view jobs) {
  const MemoryTree tree{{wired_path, wired_workflow(on, jobs)}};
  REQUIRE(lint(tree, rules::invalid_workflow).empty());
  return lint(tree, rule, {.repository = "acme/app", .default_branch = "main"});
}

std::string wired_detector() {
  return wired_job("detect", "outputs: {web: '${{ steps.diff.outputs.web }}'}",
                   "{id: diff, uses: dorny/paths-filter@v4, with: {filters: 'web: [web/**]'}}");
}

std::string ruleset_requiring(std::string_view check, std::string_view more_rules = {},
                              std::string_view enforcement = "active") {
  return fmt::format(
      R"({{"enforcement": "{}", "conditions": {{"ref_name": {{"include": ["~DEFAULT_BRANCH"]}}}}, "rules": [{}
{{"type": "required_status_checks", "parameters": {{"required_status_checks": [{{"context": "{}"}}]}}}}]}})",
      enforcement, more_rules, check);
}

}  // namespace

TEST_CASE("job-never-runs needs a no under every event", "[rules][wiring]") {
  struct Row {
    const char* on;
    const char* condition;
    const char* severity;
  };
  for (const Row& row : std::vector<Row>{
           {"pull_request", "github.event_name == 'push'", "warning"},
           {"[pull_request, push]", "github.event_name == 'push'", ""},
           {"{push: {branches: [main]}}", "startsWith(github.ref, 'refs/tags/')", "warning"},
           {"{push: {tags: ['v*']}}", "github.ref_name == 'v2'", ""},
           {"{push: {branches: ['release/*']}}", "github.ref == 'refs/heads/main'", "warning"},
           {"pull_request", "github.event.pull_request.merged", "warning"},
           {"{pull_request: {types: [closed]}}", "github.event.pull_request.merged", ""},
           {"pull_request", "github.event.pull_request.draft && github.event.number == 7", ""},
           {"pull_request", "contains(github.event.pull_request.labels.*.name, 'x') && vars.ON", ""},
           {"{schedule: [cron: '0 1 * * *']}", "github.event.schedule == '0 2 * * *'", "warning"},
           {"push", "false", "note"},
           {"push", "vars.ON && false", "note"},
           {"push", "github.repository == 'other/app'", "note"},
           {"push", "github.repository == 'acme/app' && github.event_name == 'schedule'", "warning"},
           {"{workflow_call: {inputs: {go: {type: boolean}}}}", "inputs.go", ""},
           {"workflow_dispatch", "inputs.missing", ""},
           {"push", "github.ref == 'main'", ""},
       }) {
    INFO(row.on << " " << row.condition);
    const Strings expected = *row.severity ? Strings{fmt::format("ci.yml:3: {}: a", row.severity)} : Strings{};
    CHECK(wiring_lint(rules::job_never_runs, row.on, wired_job("a", wired_if(row.condition))) == expected);
  }
}

TEST_CASE("job-never-runs follows needs and reports a cause once", "[rules][wiring]") {
  const auto never = [](const std::string& jobs) {
    return wiring_lint(rules::job_never_runs, "[push, pull_request]", jobs);
  };
  const std::string apart =
      wired_job("a", wired_if("github.event_name == 'push'")) + wired_job("b", wired_if("github.event_name != 'push'"));
  CHECK(never(apart + wired_job("c", "needs: [a, b]") + wired_job("d", "needs: c")) == Strings{"ci.yml:5: warning: c"});
  CHECK(never(apart + wired_job("c", "needs: [a, b], if: always()")).empty());
  CHECK(never(wired_job("a") + wired_job("b", "needs: a, if: failure()")).empty());
  CHECK(never(wired_job("a") + wired_job("b", "needs: a, if: always() && needs.a.result == 'failure'")).empty());
  CHECK(never(wired_job("a") + wired_job("b", "needs: a, if: needs.a.result == 'failure'")) ==
        Strings{"ci.yml:4: warning: b"});
  const std::string undecided = wired_job("a", "outputs: {go: \"${{ vars.X == 'y' }}\"}");
  CHECK(never(undecided + wired_job("b", "needs: a, if: needs.a.outputs.go == 'true'")).empty());
  const std::string misspelt = wired_job("a", "outputs: {go: '${{ steps.gone.outputs.go }}'}");
  CHECK(never(misspelt + wired_job("b", "needs: a, if: needs.a.outputs.go == 'true'")).empty());
}

TEST_CASE("constant-condition knows the types of values", "[rules][wiring]") {
  constexpr const char* on = "{workflow_dispatch: {inputs: {flag: {type: boolean}, word: {type: string}}}}";
  for (const auto& [condition, severity] : std::vector<std::pair<std::string, std::string>>{
           {"${{ inputs.flag }} && ${{ inputs.word }}", "warning"},
           {"${{ inputs.flag && inputs.word }}", ""},
           {"inputs.word == 'a' || 'b'", "warning"},
           {"(inputs.word || 'b') == 'a'", ""},
           {"inputs.flag == 'true'", "warning"},
           {"inputs.flag == 'true' || inputs.flag == true", "note"},
           {"inputs.word == 'true'", ""},
           {"github.event.inputs.flag", "warning"},
           {"github.event.inputs.flag == true", "warning"},
           {"github.event.inputs.flag == 'true'", ""},
           {"!inputs.word == 'a'", "warning"},
           {"needs.detect.outputs.web", "warning"},
           {"needs.detect.outputs.web == 'true'", ""},
           {"needs.detect.outputs.web && fromJSON(needs.detect.outputs.web)", ""},
           {"needs.detect.result == 'failed'", "warning"},
           {"github.ref == 'refs/tags/v*'", "warning"},
           {"github.event_name != 'pull-request'", "warning"},
           {"${{ inputs.missing }} == 'a'", ""},
           {"false", "note"},
       }) {
    INFO(condition);
    const std::string jobs = wired_detector() + wired_job("a", "needs: detect, " + wired_if(condition));
    CHECK(wiring_lint(rules::constant_condition, on, jobs) ==
          (severity.empty() ? Strings{} : Strings{fmt::format("ci.yml:4: {}: a", severity)}));
  }
}

TEST_CASE("undefined-reference names what is missing", "[rules][wiring]") {
  for (const auto& [expression, finding] : std::vector<std::pair<std::string, std::string>>{
           {"needs.detect.outputs.WEB", ""},
           {"needs.detect.outputs.webb", "warning: webb"},
           {"needs.detect.output.web", "warning: output"},
           {"needs.other.result", "warning: other"},
           {"inputs.level", ""},
           {"inputs.levle", "warning: levle"},
           {"github.event.inputs.levle", "warning: levle"},
           {"inputs.levle || 1", "note: levle"},
           {"inputs.levle == 1 || vars.X", "warning: levle"},
           {"steps.diff.outputs.docs_count", ""},
           {"steps.diff.outputs.doc", "warning: doc"},
           {"steps.dif.outputs.docs", "warning: dif"},
           {"steps.local.outputs.version", ""},
           {"steps.local.outputs.release", "warning: release"},
       }) {
    INFO(expression);
    const std::string steps =
        "{id: diff, uses: dorny/paths-filter@v4, with: {filters: 'docs: [docs/**]'}}, {id: local, uses: ./setup}, "
        "run: 'echo ${{ " +
        expression + " }}'";
    const MemoryTree tree{
        {wired_path, wired_workflow("{workflow_dispatch: {inputs: {level: {type: string}}}}",
                                    wired_detector() + wired_job("other") + wired_job("a", "needs: detect", steps))},
        {"setup/action.yml", "outputs: {version: {value: '1'}}\nruns: {using: composite, steps: [uses: a/b@v1]}"}};
    CHECK(lint(tree, rules::undefined_reference) == (finding.empty() ? Strings{} : Strings{"ci.yml:5: " + finding}));
  }
}

TEST_CASE("undefined-reference suggests the nearest workflow name", "[rules][wiring]") {
  const MemoryTree tree{
      {wired_path, "name: Unit tests\n" + wired_workflow("push", wired_job("a"))},
      {".github/workflows/after.yml",
       wired_workflow("{workflow_run: {workflows: [Unit test, 'Unit *', pages-build-deployment]}}", wired_job("a"))}};
  CHECK(lint(tree, rules::undefined_reference) == Strings{"after.yml:1: warning: Unit test"});
  CHECK(contains(lint_text(tree, rules::undefined_reference), "did you mean `Unit tests`?"));
}

TEST_CASE("required-check finds checks that hang or hide a failure", "[rules][wiring]") {
  struct Row {
    const char* on;
    std::string jobs;
    const char* check;
    const char* finding;
  };
  const std::string test = wired_job("test");
  const std::string matrix = "strategy: {matrix: {os: [linux]}}";
  const std::string verdict = "{if: \"contains(needs.*.result, 'failure')\", run: exit 1}";
  for (const Row& row : std::vector<Row>{
           {"pull_request", test, "test", ""},
           {"push", test, "test", ""},
           {"{push: {branches: [main]}}", test, "test", "ci.yml:1: warning: test"},
           {"{pull_request: {paths: ['src/**']}}", test, "test", "ci.yml:1: warning: test"},
           {"{pull_request: {types: [opened]}}", test, "test", "ci.yml:1: warning: test"},
           {"pull_request", wired_job("test", "if: false"), "test", ""},
           {"pull_request", test, "tests", "main.json:2: warning: tests"},
           {"pull_request", test, "coverage/patch", "main.json:2: note: coverage/patch"},
           {"pull_request", wired_job("test", matrix), "test (linux)", ""},
           {"pull_request", wired_job("test", matrix), "test", "main.json:2: warning: test"},
           {"pull_request",
            wired_detector() + wired_job("test", matrix + ", needs: detect, if: needs.detect.outputs.web == 'true'"),
            "test (linux)", "ci.yml:4: warning: test (linux)"},
           {"pull_request", test + wired_job("all", "needs: test"), "all", "ci.yml:4: warning: all"},
           {"pull_request", test + wired_job("all", "needs: test, if: always()", "run: echo ok"), "all",
            "ci.yml:4: warning: all"},
           {"pull_request", test + wired_job("all", "needs: test, if: always()", verdict), "all", ""},
           {"pull_request", test + wired_job("all", "needs: test, if: always()", verdict) + wired_job("lint"), "all",
            "ci.yml:4: note: all"},
       }) {
    INFO(row.on << "\n" << row.jobs << row.check);
    const MemoryTree tree{{wired_path, wired_workflow(row.on, row.jobs)},
                          {".github/rulesets/main.json", ruleset_requiring(row.check)}};
    CHECK(lint(tree, rules::required_check) == (*row.finding ? Strings{row.finding} : Strings{}));
  }
}

TEST_CASE("required checks come from active rulesets and the configuration", "[rules][wiring]") {
  MemoryTree tree{{wired_path, wired_workflow("{pull_request: {paths: ['src/**']}}", wired_job("test"))}};
  SECTION("the configuration") {
    const Analysis repo = analyze(tree, {.required_checks = {"test"}});
    CHECK(has_required_check(repo, repo.graph().workflows().front()));
  }
  SECTION("a ruleset that is only evaluated") {
    tree.add(".github/rulesets/main.json", ruleset_requiring("test", "", "evaluate"));
    const Analysis repo = analyze(tree);
    CHECK_FALSE(has_required_check(repo, repo.graph().workflows().front()));
  }
  SECTION("a twin workflow reports the check for the other files") {
    tree.add(".github/workflows/twin.yml",
             wired_workflow("{pull_request: {paths-ignore: ['src/**']}}", wired_job("test")));
    CHECK(lint(tree, rules::required_check, {.required_checks = {"test"}}).empty());
  }
  SECTION("a merge queue") {
    tree.add(wired_path, wired_workflow("pull_request", wired_job("test")));
    tree.add(".github/rulesets/main.json", ruleset_requiring("test", R"({"type": "merge_queue"},)"));
    CHECK(contains(lint_text(tree, rules::required_check), "stays pending for ever on the merge queue"));
  }
}

TEST_CASE("label-wiring compares tags with the bot's list", "[rules][wiring]") {
  MemoryTree tree{
      {wired_path, wired_workflow("{push: {tags: [ciflow/gpu/*, ciflow/new/*, ciflow/bare]}}", wired_job("a"))}};
  SECTION("without a list, only the pattern is wrong") {
    CHECK(lint(tree, rules::label_wiring) == Strings{"ci.yml:1: warning: ciflow/bare"});
  }
  SECTION("both directions") {
    tree.add(".github/pytorch-probot.yml", "ciflow_push_tags: [ciflow/gpu, ciflow/old]\nlabeler_config: labeler.yml");
    tree.add(".github/labeler.yml", "ciflow/auto: ['src/**']");
    CHECK(lint(tree, rules::label_wiring) ==
          Strings{"labeler.yml:1: warning: ciflow/auto", "pytorch-probot.yml:1: note: ciflow/old",
                  "ci.yml:1: warning: ciflow/new", "ci.yml:1: warning: ciflow/bare"});
  }
  SECTION("another prefix") { CHECK(lint(tree, rules::label_wiring, {.label_prefix = "run/"}).empty()); }
}

TEST_CASE("label-wiring wants `labeled` where a label starts a job", "[rules][wiring]") {
  const std::string labelled = "contains(github.event.pull_request.labels.*.name, 'soak')";
  const auto wiring = [](const char* on, const std::string& condition, const char* steps = "run: make") {
    return wiring_lint(rules::label_wiring, on, wired_job("a", wired_if(condition), steps));
  };
  CHECK(wiring("pull_request", labelled) == Strings{"ci.yml:1: warning: soak"});
  CHECK(wiring("{pull_request: {types: [opened, labeled]}}", labelled).empty());
  CHECK(wiring("{pull_request: {types: [closed]}}", labelled).empty());
  CHECK(wiring("pull_request", "!" + labelled).empty());
  CHECK(wiring("pull_request", labelled, "run: echo approved").empty());
  CHECK(wiring("pull_request", "vars.ALL || github.event.label.name == 'soak'") == Strings{"ci.yml:3: warning: soak"});
}

}  // namespace willrun
