#include "workflow/load.h"

#include <fmt/format.h>

#include "base/partial_text.h"
#include "support/catch.h"
#include "workflow/fields.h"
#include "workflow/matrix.h"

namespace willrun {
namespace {

/// Each as its severity and the text that it points at.
Lines workflow_complaints(const std::string& text) {
  const SourceFile file("w.yml", text);
  Lines lines;
  for (const Problem& problem : load_workflow(file).problems) {
    lines.push_back(fmt::format("{} {}", name_of(problem.severity), problem.span.text()));
  }
  return lines;
}

std::string workflow_on(std::string_view events) {
  return fmt::format("on: {}\njobs: {{a: {{runs-on: x}}}}\n", events);
}

std::string workflow_with_job(std::string_view lines) {
  return fmt::format("on: push\njobs:\n  a:\n    runs-on: x\n    {}\n", replace_all(lines, "\n", "\n    "));
}

std::string workflow_with_step(std::string_view step) { return workflow_with_job(fmt::format("steps:\n- {}", step)); }

struct NothingKnown final : expr::Context {
  expr::Value lookup(const expr::Reference& /*reference*/) override { return expr::Value::unknown(); }
  expr::Value call(std::string_view /*function*/, std::span<const expr::Value> /*arguments*/) override { return {}; }
};

Matrix matrix_written(std::string_view matrix) {
  const SourceFile file("w.yml", workflow_with_job(fmt::format("strategy:\n  matrix: {}", matrix)));
  NothingKnown context;
  return expand_matrix(evaluate(load_workflow(file).jobs.at(0).strategy["matrix"], context));
}

Lines matrix_labels(std::string_view matrix) {
  Lines labels;
  for (const MatrixRow& row : matrix_written(matrix).rows) {
    labels.push_back(replace_all(row.label, unknown_text, "?") + (row.certain ? "" : " (maybe)"));
  }
  return labels;
}

}  // namespace

TEST_CASE("a workflow is read into typed parts", "[workflow]") {
  const SourceFile file("w.yml", R"(name: Build
on:
  push: {branches: main, paths-ignore: ['docs/**', '!docs/api/**'], tags: }
  schedule: [{cron: '0 4 * * 1', timezone: Europe/Oslo}]
  workflow_call:
    inputs: {level: {type: number, required: true, default: 3}}
    outputs: {tag: {value: '${{ jobs.build.outputs.tag }}'}}
jobs:
  build:
    if: always()
    runs-on: linux
    steps:
      - uses: Some/Tools/setup@v2
      - parallel:
          - {id: first, run: 'make ${{ inputs.level }}'}
          - uses: $/tools/lint/
      - wait: first
        timeout-minutes: ${{ vars.minutes }}
  ship: {needs: build, uses: ./.github/workflows/ship.yml, secrets: inherit}
)");
  const Workflow workflow = load_workflow(file);
  REQUIRE(workflow.problems.size() == 1);
  CHECK(contains(workflow.problems[0].message, "the default of `level` is never used"));
  CHECK(workflow.name == "Build");
  const Trigger& push = *workflow.trigger("push");
  CHECK(push.branches->patterns.at(0).text == "main");
  CHECK(push.paths->ignores);
  CHECK(push.paths->patterns.at(1).negated);
  CHECK_FALSE(push.tags);
  CHECK(workflow.trigger("schedule")->crons.at(0).text == "0 4 * * 1");
  CHECK(workflow.trigger("workflow_call")->inputs.at(0).required);
  CHECK(workflow.trigger("workflow_call")->outputs["TAG"].content.holes.size() == 1);

  const Job& build = *workflow.job("BUILD");
  CHECK(build.condition.checks_status);
  REQUIRE(build.steps.size() == 4);
  CHECK(build.steps[0].uses->remote_name() == "some/tools/setup");
  CHECK(build.steps[2].uses->kind == Uses::Kind::same_repository);
  CHECK(build.steps[2].uses->path == "tools/lint");
  CHECK(workflow.job("ship")->index == 1);
  CHECK(workflow.job("ship")->uses->path == ".github/workflows/ship.yml");

  Lines expressions;
  for_each_expression(build, [&](const expr::Node& root, const yaml::Node& scalar) {
    expressions.emplace_back(scalar.scalar.locate(root.offset, root.length).text());
  });
  CHECK(expressions == Lines{"always()", "inputs.level", "vars.minutes"});
}

TEST_CASE("what GitHub refuses is an error, and an unknown name a warning", "[workflow]") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "error "},
      {"on: push\n", "error "},
      {"on: push\njobs: {}\n", "error jobs"},
      {"on: push\njobs: {1st: {runs-on: x}}\n", "error 1st"},
      {"on: push\njobs: {a: {steps: [{run: make}]}}\n", "error a"},
      {"on: push\njobs: {a: {uses: o/r/.github/workflows/w.yml@v1, env: {A: b}}}\n", "error env"},
      {"on: push\njobs: {a: {run-on: x}}\n", "warning run-on"},
      {workflow_on("[]"), "error on"},
      {workflow_on("[pull-request]"), "warning pull-request"},
      {workflow_on("{push: {path: [a]}}"), "warning path"},
      {workflow_on("{push: {paths: [a], paths-ignore: [b]}}"), "error paths-ignore"},
      {workflow_on("{push: {paths: ['src/[a']}}"), "error 'src/[a'"},
      {workflow_on("{schedule: [{cron: '@daily'}]}"), "error '@daily'"},
      {workflow_on("{workflow_call: {inputs: {untyped: {}}}}"), "error untyped"},
      {workflow_with_job("env: [A]"), "error [A]"},
      {workflow_with_job("strategy: {matrix: {os: []}}"), "error os"},
      {workflow_with_step("name: idle"), "error name"},
      {workflow_with_step("{run: make, uses: a/b@v1}"), "error uses"},
      {workflow_with_step("uses: actions/checkout"), "error actions/checkout"},
      {workflow_with_step("{uses: a/b@v1, with: {list: [1]}}"), "error [1]"},
      {workflow_with_step("{id: x, run: a}\n- {id: X, run: b}"), "error X"},
      {workflow_with_step("run: echo ${{ github.sha }} " + std::string(30'000, 'x')), "error ${{ github.sha }}"},
      {workflow_with_step("future: step"), "warning future"},
  };
  for (const auto& [text, complaint] : cases) CHECK(workflow_complaints(text) == Lines{complaint});

  const SourceFile file("w.yml", workflow_with_job("need: b"));
  const Workflow misspelt = load_workflow(file);
  CHECK(misspelt.valid());
  CHECK(misspelt.problems.at(0).help == "did you mean `needs`?");
}

TEST_CASE("an expression may use only the contexts of its place", "[workflow]") {
  const std::vector<std::pair<std::string, bool>> cases{
      {workflow_with_job("if: matrix.os"), false},
      {workflow_with_job("if: needs.b.result =="), false},
      {workflow_with_job("name: ${{ matrix.os }}"), true},
      {workflow_with_job("container:\n  image: ${{ env.IMAGE }}"), false},
      {workflow_with_job("container:\n  image: x\n  credentials:\n    password: ${{ secrets.KEY }}"), true},
      {workflow_with_job("environment:\n  name: x\n  url: ${{ steps.ship.outputs.url }}"), true},
      {workflow_with_step("if: secrets.KEY\n  run: make"), false},
      {workflow_with_step("run: make ${{ secrets.KEY }} ${{ hashFiles('a') }}"), true},
  };
  for (const auto& [text, accepted] : cases) {
    CAPTURE(text);
    CHECK(workflow_complaints(text).size() == (accepted ? 0 : 1));
  }
}

TEST_CASE("odd but accepted workflows get no complaint", "[workflow]") {
  for (const std::string& text : {
           workflow_on("{push: {branches: ['a b~^:']}, pull_request: }"),
           workflow_on("{workflow_dispatch: {inputs: {x: {type: choice, options: [a], default: '${{ b }}'}}}}"),

           workflow_on("{workflow_run: {workflows: [C++]}}"),
           workflow_with_job("if: True"),
           workflow_with_job("snapshot: image\nconcurrency: {group: g, queue: max}\ncache-mode: read"),
           workflow_with_step("run: echo " + std::string(30'000, 'x')),
       }) {
    CHECK(workflow_complaints(text).empty());
  }
}

TEST_CASE("an action loads whatever else it holds", "[workflow]") {
  const SourceFile file("action.yml", R"(novelty: 1
inputs: {token: {default: '${{ github.token }}'}}
outputs: {set: {value: '${{ steps.a.outputs.b }}'}, unset: {description: none}}
runs:
  using: composite
  post: dist/post.js
  image: docker://alpine
  steps: [{run: make, shell: '${{ inputs.shell }}'}]
)");
  const Action action = load_action(file);
  CHECK(action.problems.empty());
  CHECK(action.runtime.text == "composite");
  CHECK(action.inputs.at(0).default_value.content.holes.size() == 1);
  CHECK(action.outputs["unset"].node->is_null());
  CHECK(action.steps.at(0).shell.content.holes.size() == 1);
  REQUIRE(action.entry_files.size() == 1);
  CHECK(action.entry_files[0].text == "dist/post.js");
}

TEST_CASE("a matrix expands in GitHub's order", "[workflow]") {
  CHECK(matrix_labels("{os: [a, b], v: [3.10, '3.10']}") == Lines{"a, 3.1", "a, 3.10", "b, 3.1", "b, 3.10"});
  CHECK(matrix_labels("{os: [a, b], v: [1, 2], exclude: [{os: A, v: '2'}]}") == Lines{"a, 1", "b, 1", "b, 2"});
  CHECK(matrix_labels("{m: [{os: a, n: 1}, {os: b, n: 2}], exclude: [{m: {os: a}}]}") == Lines{"b, 2"});
  CHECK(matrix_labels("{os: [a, b], exclude: [{os: b}], include: [{os: b, x: 1}, {x: 2}]}") == Lines{"a", "b, 1"});
  CHECK(matrix_labels("{include: [{os: a}, {os: a, x: 1}]}") == Lines{"a", "a, 1"});

  const Matrix merged = matrix_written("{os: [a, b], include: [{x: 1}, {os: b, x: 2}]}");
  CHECK(merged.rows.at(0).values.member("x").text() == "1");
  CHECK(merged.rows.at(1).values.member("x").text() == "2");
}

TEST_CASE("unknown parts of a matrix stay unknown", "[workflow]") {
  CHECK(matrix_labels("${{ vars.all }}") == Lines{"?"});
  CHECK(matrix_labels("{os: [a, b], v: '${{ vars.list }}'}") == Lines{"a, ?", "b, ?"});
  CHECK(matrix_labels("{os: [a], exclude: [{os: '${{ vars.skip }}'}]}") == Lines{"a (maybe)"});
  CHECK(matrix_labels("{os: [a], include: '${{ vars.more }}'}") == Lines{"a", "? (maybe)"});
}

TEST_CASE("a matrix that GitHub refuses says why", "[workflow]") {
  const auto grid = [](int axes, std::string_view rest = {}) {
    std::string text;
    for (int i = 0; i < axes; ++i) text += fmt::format("k{}: [0, 1], ", i);
    return matrix_written(fmt::format("{{{}{}}}", text, rest));
  };
  CHECK(grid(8).rows.size() == 256);
  CHECK(grid(9, "exclude: [{k0: 1}]").rows.size() == 256);
  CHECK(grid(9, "exclude: '${{ vars.skip }}'").error.empty());
  CHECK(grid(8, "include: [{k0: 2}]").error == "the matrix makes more than 256 jobs");
  CHECK(grid(80).error == "the matrix makes more than 256 jobs");
  CHECK(grid(0).error == "the matrix has no keys and no `include` entries");
  CHECK(grid(1, "exclude: [{os: a}]").error == "`exclude` names `os`, which is not a key of the matrix");
  CHECK(grid(1, "include: [{}]").error == "each entry of `include` must be a mapping with at least one key");
}

}  // namespace willrun
