#include <fmt/format.h>

#include "support/catch.h"
#include "support/lint.h"

namespace willrun {
namespace {

/// `jobs` has one job on each line, the first on line 3.
std::string one_line_jobs(std::string_view on, const Strings& jobs) {
  return fmt::format("on: {}\njobs:\n  {}\n", on, join(jobs, "\n  "));
}

std::string one_line_job(std::string_view id, std::string_view steps, std::string_view keys = "name: x") {
  return fmt::format("{}: {{{}, runs-on: x, steps: [{}]}}", id, keys, steps);
}

Strings lint_jobs(const rules::Rule& rule, std::string_view on, const Strings& jobs) {
  const MemoryTree tree{{".github/workflows/ci.yml", one_line_jobs(on, jobs)}, {"pins/a.lock", ""}};
  REQUIRE(lint(tree, rules::invalid_workflow).empty());
  return lint(tree, rule);
}

Strings lint_call(const rules::Rule& rule, std::string_view call_keys, const std::string& called_job) {
  const std::string call = fmt::format("call: {{{}, uses: ./.github/workflows/inner.yml}}", call_keys);
  return lint(MemoryTree{{".github/workflows/ci.yml", one_line_jobs("push", {call})},
                         {".github/workflows/inner.yml", one_line_jobs("workflow_call", {called_job})}},
              rule);
}

}  // namespace

TEST_CASE("A matrix key must be in some row", "[silent-wiring]") {
  const auto with = [](const std::string& matrix,
                       std::string_view step = "{uses: a/b@v1, with: {v: '${{ matrix.go }}'}}") {
    return lint_jobs(rules::undefined_reference, "push",
                     {one_line_job("a", step, "strategy: {matrix: " + matrix + "}")});
  };
  CHECK(with("{system: [a]}") == Lines{"ci.yml:3: warning: go"});
  CHECK(with("{system: [a]}", "run: 'make ${{ matrix.go }}'") == Lines{"ci.yml:3: note: go"});
  CHECK(with("{system: [a, b], include: [{system: b, go: 1}]}").empty());
  CHECK(with("{system: [a], include: '${{ fromJSON(vars.MORE) }}'}").empty());
}

TEST_CASE("An artifact must come from an earlier job", "[silent-wiring]") {
  const auto with = [](std::string_view upload, std::string_view keys) {
    return lint_jobs(rules::undefined_reference, "push",
                     {one_line_job("a", upload, "strategy: {matrix: {n: [1, 2]}}"),
                      one_line_job("b", "{uses: actions/download-artifact@v8, with: {name: log-2}}", keys)});
  };
  const char* per_row = "{uses: actions/upload-artifact@v7, with: {name: 'log-${{ matrix.n }}', path: log}}";
  CHECK(with(per_row, "needs: a").empty());
  CHECK(with(per_row, "name: b") == Lines{"ci.yml:4: warning: log-2"});
  CHECK(with("{uses: actions/upload-artifact@v7, with: {path: log}}", "needs: a") == Lines{"ci.yml:4: warning: log-2"});
  CHECK(with("uses: acme/package@v1", "needs: a").empty());
}

TEST_CASE("A secret reaches a called workflow only when it is passed", "[silent-wiring]") {
  const char* step = "run: 'sign ${{ secrets.KEY }} ${{ secrets.GITHUB_TOKEN }}'";
  CHECK(lint_call(rules::undefined_reference, "name: x", one_line_job("a", step)) ==
        Lines{"inner.yml:3: warning: KEY"});
  CHECK(lint_call(rules::undefined_reference, "secrets: inherit", one_line_job("a", step)).empty());
  CHECK(lint_call(rules::undefined_reference, "name: x", one_line_job("a", step, "environment: live")).empty());
}

TEST_CASE("A scheduled run gets no dispatch default", "[silent-wiring]") {
  const auto with = [](std::string_view step) {
    return lint_jobs(rules::undefined_reference,
                     "{schedule: [cron: '0 3 * * *'], workflow_dispatch: {inputs: {depth: {default: full}}}}",
                     {one_line_job("a", step)});
  };
  CHECK(with("{if: inputs.depth == 'full', run: make}") == Lines{"ci.yml:3: warning: depth"});
  CHECK(with("run: 'scan --depth ${{ inputs.depth }}'") == Lines{"ci.yml:3: warning: depth"});
  CHECK(with("{if: inputs.depth != 'quick', run: make}").empty());
  CHECK(with("run: 'scan --depth ${{ inputs.depth || 9 }}'").empty());
}

TEST_CASE("A step may wait for a value that the matrix lacks", "[silent-wiring]") {
  const auto with = [](const std::string& condition) {
    return lint_jobs(rules::constant_condition, "push",
                     {one_line_job("a", "{run: make, if: " + condition + "}", "strategy: {matrix: {jdk: [21, 25]}}")});
  };
  CHECK(with("matrix.jdk == 17") == Lines{"ci.yml:3: warning: a"});
  CHECK(with("matrix.jdk == 17 || matrix.jdk == 21") == Lines{"ci.yml:3: note: a"});
  CHECK(with("matrix.jdk == '21'").empty());
  const std::string parked = job_running("a", "make", "strategy:\n  matrix:\n    jdk:\n      - 21\n      # - 17");
  const MemoryTree tree{{".github/workflows/ci.yml", "on: push\njobs:\n" + parked + "        if: matrix.jdk == 17\n"}};
  CHECK(lint(tree, rules::constant_condition) == Lines{"ci.yml:14: note: a"});
}

TEST_CASE("A cache key must hash some file", "[silent-wiring]") {
  const auto with = [](const std::string& pattern, const std::string& earlier = "uses: actions/checkout@v7") {
    const std::string cache = "{uses: actions/cache@v5, with: {key: \"${{ hashFiles('" + pattern + "') }}\"}}";
    return lint_jobs(rules::dead_path, "push", {one_line_job("a", earlier + ", " + cache)});
  };
  const char* nested = "{uses: actions/checkout@v7, with: {path: src}}";
  CHECK(with("pins/{a,b}.lock") == Lines{"ci.yml:3: warning: pins/{a,b}.lock"});
  CHECK(with("pins/a.lock", nested) == Lines{"ci.yml:3: warning: pins/a.lock"});
  CHECK(with("src/pins/a.lock", nested).empty());
  CHECK(with("./pins").empty());
  CHECK(with("b.lock", "uses: actions/checkout@v7, run: make") == Lines{"ci.yml:3: note: b.lock"});
  CHECK(with("b.lock", "uses: actions/checkout@v7, run: touch b.lock").empty());
}

TEST_CASE("A call must grant what the called jobs ask for", "[silent-wiring]") {
  const auto with = [](std::string_view grant) {
    return lint_call(rules::invalid_workflow, grant, one_line_job("a", "run: make", "permissions: {issues: write}"));
  };
  CHECK(with("permissions: {issues: read}") == Lines{"ci.yml:3: error: "});
  CHECK(with("permissions: read-all") == Lines{"ci.yml:3: error: "});
  CHECK(with("permissions: {issues: write}").empty());
  CHECK(with("permissions: write-all").empty());
  CHECK(with("name: x").empty());
}

TEST_CASE("A draft guard needs ready_for_review", "[silent-wiring]") {
  const Strings guarded{one_line_job("a", "run: make", "if: '!github.event.pull_request.draft'")};
  CHECK(lint_jobs(rules::label_wiring, "pull_request", guarded) == Lines{"ci.yml:1: warning: ready_for_review"});
  CHECK(lint_jobs(rules::label_wiring, "{pull_request: {types: [opened, ready_for_review]}}", guarded).empty());
  CHECK(lint_jobs(rules::label_wiring, "pull_request",
                  {one_line_job("a", "run: make", "if: github.event.pull_request.draft")})
            .empty());
}

TEST_CASE("Ignoring every tag leaves a push no ref", "[silent-wiring]") {
  const Strings jobs{one_line_job("a", "run: make")};
  CHECK(lint_jobs(rules::job_never_runs, "{push: {tags-ignore: ['**']}}", jobs) == Lines{"ci.yml:3: warning: a"});
  CHECK(lint_jobs(rules::job_never_runs, "{push: {tags-ignore: ['v*']}}", jobs).empty());
  CHECK(lint_jobs(rules::job_never_runs, "{push: {tags-ignore: ['**'], branches: [main]}}", jobs).empty());
}

TEST_CASE("A step for a system that the matrix lacks is only a note", "[silent-wiring]") {
  const auto for_runner = [](std::string_view runner) {
    const std::string job = fmt::format(
        "a: {{strategy: {{matrix: {{os: [ubuntu-24.04]}}}}, runs-on: '${{{{ matrix.os }}}}', steps: [{{if: matrix.os "
        "== '{}', run: make}}]}}",
        runner);
    return lint_jobs(rules::constant_condition, "push", {job});
  };
  CHECK(for_runner("macos-15") == Lines{"ci.yml:3: note: a"});
  CHECK(for_runner("ubuntu-22.04") == Lines{"ci.yml:3: warning: a"});
}

}  // namespace willrun
