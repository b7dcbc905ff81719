#include <fmt/format.h>

#include "support/catch.h"
#include "support/lint.h"

namespace willrun {
namespace {

using TypedRows = std::vector<std::pair<std::string, std::string>>;

constexpr const char* typed_path = ".github/workflows/ci.yml";

/// `key` is on line 6, and `step` on line 10, between the steps `first` and `last`.
std::string typed_workflow(std::string_view step, std::string_view key = "name: Build") {
  return fmt::format(
      R"(on: {{workflow_dispatch: {{inputs: {{dry: {{type: boolean}}, wait: {{type: number}}, tag: {{}}}}}}}}
jobs:
  build:
    strategy: {{matrix: {{os: [a], flags: [[x]], cc: [{{exe: gcc}}], mixed: [a, [b]], pr: "${{{{ github.event.prs.*.id }}}}",
      include: [{{slow: true}}, {{none: null}}, {{pool: {{group: big}}}}]}}}}
    {}
    {}
    steps:
      - {{id: first, run: make}}
      - {}
      - {{id: last, run: make}}
)",
      key, key.starts_with("runs-on") ? "" : "runs-on: ubuntu-latest", step);
}

std::string echoing(std::string_view expression) { return fmt::format("run: echo ${{{{ {} }}}}", expression); }

Strings found_on_line(int line, const std::string& finding) {
  return finding.empty() ? Strings{} : Strings{fmt::format("ci.yml:{}: {}", line, finding)};
}

}  // namespace

TEST_CASE("undefined-reference knows the properties of contexts", "[rules][types]") {
  for (const auto& [expression, finding] : TypedRows{
           {"github.Run_Attempt", ""},
           {"github.run_atempt", "warning: run_atempt"},
           {"github.run_atempt || 1", "note: run_atempt"},
           {"github.step_summary", ""},
           {"github.weather", "note: weather"},
           {"github.pull_request", "warning: pull_request"},
           {"github.event.run_atempt", ""},
           {"runner.tmp", "warning: tmp"},
           {"job.workflow_sha", ""},
           {"job.services.db.ports[5432]", ""},
           {"job.services.db.port", "warning: port"},
           {"strategy.matrix.os", "warning: matrix"},
           {"join(steps.*.outcome)", ""},
           {"join(steps.*.outcom)", "warning: outcom"},
           {"steps.first.outcome", ""},
           {"steps.last.outcome", "warning: last"},
           {"vars.MY_GITHUB_URL", ""},
           {"vars.GITHUB_URL", "warning: GITHUB_URL"},
           {"vars.my-url", "warning: my-url"},
           {R"(fromJSON('{"a":{"b":1}}').a.b)", ""},
           {R"(fromJSON('{"a":{"b":1}}').a.c)", "warning: c"},
       }) {
    INFO(expression);
    const MemoryTree tree{{typed_path, typed_workflow(echoing(expression))}};
    CHECK(lint(tree, rules::undefined_reference) == found_on_line(10, finding));
    CHECK(lint(tree, rules::type_mismatch).empty());
  }
}

TEST_CASE("undefined-reference allows for post steps and reads keys", "[rules][types]") {
  const auto found = [](std::string_view step, std::string_view key = "name: Build") {
    return lint(MemoryTree{{typed_path, typed_workflow(step, key)}}, rules::undefined_reference);
  };
  CHECK(found("{uses: a/b@v1, with: {key: '${{ steps.last.outputs.key }}'}}") == found_on_line(10, "note: last"));
  CHECK(found("{uses: a/b@v1, if: steps.last.outputs.key}") == found_on_line(10, "warning: last"));
  CHECK(found("run: make", "outputs: {key: '${{ steps.last.outputs.key }}'}").empty());
  CHECK(found("{run: make, env: {'ON_${{ runner.oss }}': 1}}") == found_on_line(10, "warning: oss"));
}

TEST_CASE("undefined-reference checks variables only against a list", "[rules][types]") {
  const MemoryTree tree{{typed_path, typed_workflow(echoing("vars.region"))}};
  CHECK(lint(tree, rules::undefined_reference).empty());
  CHECK(lint(tree, rules::undefined_reference, {.variables = Strings{"REGION"}}).empty());
  CHECK(lint(tree, rules::undefined_reference, {.variables = Strings{}}) == found_on_line(10, "warning: region"));
  CHECK(contains(lint_text(tree, rules::undefined_reference, {.variables = Strings{"REGIONS"}}), "mean `REGIONS`?"));
}

TEST_CASE("undefined-reference notes a secret that a shared workflow does not declare", "[rules][types]") {
  const auto found = [](std::string_view call, std::string_view secret) {
    const std::string job = job_running("a", fmt::format("login ${{{{ secrets.{} }}}}", secret));
    return lint(MemoryTree{{typed_path, fmt::format("on: {{workflow_call: {}}}\njobs:\n{}", call, job)}},
                rules::undefined_reference);
  };
  CHECK(found("{secrets: {key: {}}}", "keys") == found_on_line(8, "note: keys"));
  CHECK(found("{secrets: {key: {}}}", "KEY").empty());
  CHECK(found("{}", "keys").empty());
}

TEST_CASE("expressions are checked in a workflow that GitHub refuses", "[rules][types]") {
  const MemoryTree tree{{typed_path, R"(on: {workflow_call: {inputs: [level]}}
jobs:
  a:
    runs-on: ubuntu-latest
    steps:
      - run: echo ${{ inputs.level }}
      - run: echo ${{ github.shaa }}
      - run: echo ${{ runner }}
)"}};
  REQUIRE_FALSE(lint(tree, rules::invalid_workflow).empty());
  CHECK(lint(tree, rules::undefined_reference) == found_on_line(7, "warning: shaa"));
  CHECK(lint(tree, rules::type_mismatch) == found_on_line(8, "warning: runner"));
}

TEST_CASE("type-mismatch follows types through an expression", "[rules][types]") {
  for (const auto& [expression, finding] : TypedRows{
           {"github.actor.login", "warning: github.actor.login"},
           {"matrix.os.name || matrix.os", "note: matrix.os.name"},
           {"steps.first.outputs.json.key", "warning: steps.first.outputs.json.key"},
           {"fromJSON(steps.first.outputs.json).key", ""},
           {"join(inputs.tag.*)", "warning: inputs.tag.*"},
           {"matrix.flags.x", "warning: matrix.flags.x"},
           {"matrix.flags[0]", ""},
           {"env[inputs.dry]", "warning: env[inputs.dry]"},
           {R"(fromJSON('{"true":1}')[inputs.dry])", ""},
           {"matrix.flags", "warning: matrix.flags"},
           {"inputs.dry && matrix.cc || matrix.flags", "warning: inputs.dry && matrix.cc || matrix.flags"},
           {"matrix.cc && matrix.cc.exe", ""},
           {"matrix.mixed", ""},
           {"matrix.pr", ""},
           {"matrix.none", "note: matrix.none"},
           {"github.event.prs.*.id", "warning: github.event.prs.*.id"},
           {"toJSON(matrix)", ""},
           {"startsWith(matrix.flags, 'x')", "warning: matrix.flags"},
           {"contains(matrix.flags, 'x')", ""},
           {"contains(matrix.cc, 'x')", "warning: matrix.cc"},
           {"case(inputs.tag, 1, 2)", "warning: inputs.tag"},
           {"case(inputs.dry, 1, 2)", ""},
           {"fromJSON('[1')", "warning: fromJSON('[1')"},
           {"format('{1}', 1)", "warning: format('{1}', 1)"},
           {"format('{0}{{1}}', 1, 2)", "note: 2"},
           {"format('{1}{0}', 1, 2)", ""},
           {"matrix.cc == 'gcc'", "warning: matrix.cc == 'gcc'"},
           {"matrix.pool != ''", ""},
           {"matrix.cc == matrix.cc", ""},
           {"inputs.dry > 5", "warning: inputs.dry > 5"},
           {"inputs.dry > 0", "note: inputs.dry > 0"},
           {"inputs.wait > '5'", ""},
           {"inputs.dry == 'true'", "warning: inputs.dry == 'true'"},
           {"inputs.dry == 'true' || inputs.dry", "note: inputs.dry == 'true'"},
           {"github.event.inputs.dry == 'true'", ""},
       }) {
    INFO(expression);
    const MemoryTree tree{{typed_path, typed_workflow(echoing(expression))}};
    CHECK(lint(tree, rules::type_mismatch) == found_on_line(10, finding));
    CHECK(lint(tree, rules::undefined_reference).empty());
  }
}

TEST_CASE("type-mismatch compares a whole value with what its key takes", "[rules][types]") {
  for (const auto& [key, finding] : TypedRows{
           {"timeout-minutes: ${{ inputs.tag }}", "warning: inputs.tag"},
           {"timeout-minutes: ${{ inputs.dry && 5 || inputs.wait }}", ""},
           {"timeout-minutes: ${{ fromJSON(inputs.tag) }}", ""},
           {"continue-on-error: ${{ matrix.os }}", "warning: matrix.os"},
           {"continue-on-error: ${{ matrix.slow }}", ""},
           {"env: ${{ matrix.os }}", "warning: matrix.os"},
           {"env: ${{ matrix.cc }}", ""},
           {"env: {CC: '${{ matrix.cc }}'}", "warning: matrix.cc"},
           {"env: {DRY: '${{ inputs.dry }}'}", ""},
           {"services: {db: {image: x, ports: '${{ matrix.os }}'}}", "warning: matrix.os"},
           {"services: {db: {image: x, ports: '${{ matrix.flags }}'}}", ""},
           {"runs-on: ${{ matrix.cc }}", "warning: matrix.cc"},
           {"runs-on: ${{ matrix.pool }}", ""},
           {"runs-on: [a, '${{ matrix.flags }}']", ""},
           {"name: Build ${{ matrix.flags }}", "note: matrix.flags"},
       }) {
    INFO(key);
    CHECK(lint(MemoryTree{{typed_path, typed_workflow("run: make", key)}}, rules::type_mismatch) ==
          found_on_line(6, finding));
  }
}

TEST_CASE("type-mismatch leaves a boolean in a condition to constant-condition", "[rules][types]") {
  const MemoryTree tree{{typed_path, typed_workflow("{run: make, if: inputs.dry == 'true'}")}};
  CHECK(lint(tree, rules::type_mismatch).empty());
  CHECK(lint(tree, rules::constant_condition).size() == 1);
}

TEST_CASE("a wrong type in a condition gives one finding", "[rules][types]") {
  const MemoryTree tree{
      {typed_path, typed_workflow("{run: make, if: matrix.cc == 'gcc'}", "if: github.repository.owner == 'acme'")}};
  CHECK(lint(tree, rules::type_mismatch) == found_on_line(6, "warning: github.repository.owner"));
  CHECK(lint(tree, rules::constant_condition) == found_on_line(10, "warning: build"));
  CHECK(lint(tree, rules::job_never_runs).empty());
}

TEST_CASE("type-mismatch checks calls of local workflows and composite actions", "[rules][types]") {
  const MemoryTree tree{{typed_path, R"(on: push
jobs:
  text: {uses: ./.github/workflows/called.yml, with: {dry: '${{ vars.DRY }}'}}
  boolean: {uses: ./.github/workflows/called.yml, with: {dry: '${{ !vars.DRY }}'}}
)"},
                        {".github/workflows/called.yml", R"(on: {workflow_call: {inputs: {dry: {type: boolean}}}}
jobs: {a: {runs-on: ubuntu-latest, steps: [uses: ./setup]}}
)"},
                        {"setup/action.yml", R"(inputs: {soft: {}}
runs:
  using: composite
  steps:
    - {run: make, shell: sh, continue-on-error: '${{ inputs.soft }}'}
    - {run: make, shell: sh, continue-on-error: '${{ fromJSON(inputs.soft) }}'}
)"}};
  CHECK_THAT(
      lint(tree, rules::type_mismatch),
      Catch::Matchers::UnorderedEquals(Strings{"ci.yml:3: warning: vars.DRY", "action.yml:5: warning: inputs.soft"}));
}

}  // namespace willrun
