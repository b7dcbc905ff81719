#include <fmt/format.h>

#include <array>

#include "base/lists.h"
#include "siblings/families.h"
#include "support/catch.h"
#include "support/lint.h"

namespace willrun {
namespace {

void add_backend(MemoryTree& tree, std::string_view name, std::string_view triggers) {
  tree.add(fmt::format(".github/workflows/test-{}.yml", name),
           fmt::format("on:\n{}\njobs:\n  {}: {{uses: ./.github/workflows/_test.yml}}\n",
                       replace_all(triggers, "NAME", name), name));
  tree.add(fmt::format("backends/{}/ops.c", name), "");
}

/// Three backends with the usual triggers, and `npu` with its own.
void add_backends(MemoryTree& tree, std::string_view usual, std::string_view odd) {
  tree.add(".github/workflows/_test.yml", "on: workflow_call\njobs:\n" + job_running("test", "bash ci/test.sh"));
  tree.add("ci/test.sh", "echo testing\n");
  tree.add("harness/run.py", "");
  for (const char* name : {"cpu", "dsp", "gpu"}) add_backend(tree, name, usual);
  add_backend(tree, "npu", odd);
}

Strings one_or_none(std::string_view finding) { return finding.empty() ? Strings() : Strings{std::string(finding)}; }

}  // namespace

TEST_CASE("sibling-drift weighs what a workflow does not run on", "[rules][siblings]") {
  const char* pushes = "  push: {branches: [main, release/*]}";
  const char* nightly = "  push:\n  schedule: [cron: '0 2 * * *']";
  const char* gated = "  pull_request: {paths: [backends/NAME/**, harness/**]}";
  const std::vector<std::array<const char*, 4>> cases{
      {pushes, "  push: {branches: [release/*]}", "test-npu.yml:2: warning: npu", "add `main` to `branches`"},
      {pushes, "  push: {branches: [main]}", "test-npu.yml:2: warning: npu", "add `release/*` to `branches`"},
      {pushes, "  push: {branches: [release/*]} # main is too busy", "test-npu.yml:2: note: npu", "all 3 siblings"},
      {pushes, "  push: {branches-ignore: [main]}", "test-npu.yml:2: note: npu", "take `main` out"},
      {pushes, "  push: {branches: [master]}", "test-npu.yml:2: warning: npu", "add `main`"},
      {pushes, "  push: {branches: [stable/*]}", "test-npu.yml:2: note: npu", "add `main`"},
      {pushes, "  push:", "", ""},
      {nightly, "  push:", "test-npu.yml:1: warning: npu", "add `schedule` under `on:`"},
      {nightly, "  pull_request:", "test-npu.yml:1: note: npu", "1 more difference"},
      {nightly, "  push:\n  schedule: [cron: '0 5 * * 1']", "", ""},
      {gated, "  pull_request: {paths: [backends/npu/**]}", "test-npu.yml:2: note: npu", "add `harness/**`"},
      {gated, "  pull_request: {paths: [backends/gpu/**, harness/**]}", "test-npu.yml:2: warning: npu",
       "add `backends/npu/**`"},
      {gated, "  pull_request: {paths: [backends/npu/**, '**.py']}", "", ""},
  };
  for (const auto& [usual, odd, finding, says] : cases) {
    INFO(odd);
    MemoryTree tree;
    add_backends(tree, usual, odd);
    CHECK(lint(tree, rules::sibling_drift) == one_or_none(finding));
    CHECK(contains(lint_text(tree, rules::sibling_drift), says));
  }
}

TEST_CASE("families are found or declared, and have a table", "[rules][siblings]") {
  MemoryTree tree;
  add_backends(tree, "  push:", "  push: {branches: [next]}");
  tree.add(".github/workflows/docs.yml", "on: push\njobs:\n" + job_running("docs", "mkdocs build"));
  tree.add(".github/workflows/lint.yml", "on: push\njobs:\n" + job_running("lint", "ruff check"));
  const Analysis repo = analyze(tree, {.default_branch = "main", .families = {{"docs.yml", "l*"}}});
  const std::vector<Family> families = families_of(repo);
  REQUIRE(families.size() == 2);
  CHECK(families[0].name == "docs and others");
  const Family& family = families[1];
  CHECK(family.name == "test-*");
  CHECK(family.members[3].directory == "backends/npu");
  CHECK(family_table(family).rows == std::vector<Strings>{{"workflow", "push main"},
                                                          {"test-cpu.yml", "yes"},
                                                          {"test-dsp.yml", "yes"},
                                                          {"test-gpu.yml", "yes"},
                                                          {"test-npu.yml", "no"}});
  CHECK(family_table(family, {0}, &family.members[3]).marked_row == 4U);
}

TEST_CASE("sibling-drift notes a version that one sibling lacks", "[rules][siblings]") {
  MemoryTree tree;
  for (const std::string_view name : {"a", "b", "c"}) {
    tree.add(fmt::format(".github/workflows/build-{}.yml", name),
             fmt::format("on: push\nenv:\n  SDK_VERSION: {}\njobs:\n{}", name == "b" ? 1 : 2,
                         job_running(name, "ninja all")));
  }
  CHECK(lint(tree, rules::sibling_drift) == Strings{"build-b.yml:3: note: b"});
}

TEST_CASE("sibling-drift compares the jobs of a workflow", "[rules][siblings]") {
  const auto selected = [](std::string_view name) {
    return fmt::format("needs: pick, if: \"contains(needs.pick.outputs.names, ' {} ')\"", name);
  };
  const std::vector<std::array<std::string, 3>> cases{
      {selected("noble"), "", ""},
      {selected("jammy"), "pull.yml:7: warning: noble", "test for `' noble '`"},
      {selected("arm"), "pull.yml:7: warning: noble", "another job's name"},
      {"needs: pick", "pull.yml:7: note: noble", "does not test the outputs of `pick`"},
      {"name: Noble", "pull.yml:7: note: noble", "does not test the outputs of `pick`"},
      {"needs: arm", "", ""},
  };
  for (const auto& [keys, finding, says] : cases) {
    INFO(keys);
    std::string text = "on: push\njobs:\n  pick: {uses: o/r/.github/workflows/pick.yml@v1}\n";
    for (const std::string_view id : {"arm", "asan", "gcc", "noble"}) {
      text +=
          fmt::format("  {}: {{uses: o/r/.github/workflows/b.yml@v1, {}}}\n", id, id == "noble" ? keys : selected(id));
    }
    MemoryTree tree;
    tree.add(".github/workflows/pull.yml", text);
    CHECK(lint(tree, rules::sibling_drift) == one_or_none(finding));
    CHECK(contains(lint_text(tree, rules::sibling_drift), says));
  }
}

TEST_CASE("sibling-drift compares jobs that share a sync-tag", "[rules][siblings]") {
  const std::vector<std::array<const char*, 2>> cases{
      {"with: {sync-tag: t, cc: gcc, test-matrix: x}, if: github.ref_type == 'tag'", ""},
      {"with: {sync-tag: t, cc: clang}", "trunk.yml:3: warning: build"},
      {"with: {sync-tag: t}", "trunk.yml:3: warning: build"},
      {"with: {sync-tag: t, cc: gcc}, name: Other", "trunk.yml:3: note: build"},
      {"with: {sync-tag: u, cc: clang}", ""},
  };
  const auto workflow = [](std::string_view keys) {
    return fmt::format("on: push\njobs:\n  build: {{uses: o/r/.github/workflows/b.yml@v1, {}}}\n", keys);
  };
  for (const auto& [keys, finding] : cases) {
    INFO(keys);
    MemoryTree tree;
    tree.add(".github/workflows/pull.yml", workflow("with: {sync-tag: t, cc: gcc}"));
    tree.add(".github/workflows/trunk.yml", workflow(keys));
    CHECK(lint(tree, rules::sibling_drift) == one_or_none(finding));
  }
}

TEST_CASE("no-path-filter proposes a filter unless a check is required", "[rules][siblings]") {
  MemoryTree tree;
  add_backends(tree, "  pull_request: {paths: [backends/NAME/**, harness/**]}", "  pull_request:");
  CHECK(lint(tree, rules::no_path_filter) == Strings{"test-npu.yml:2: warning: npu"});
  CHECK(contains(lint_text(tree, rules::no_path_filter),
                 "`backends/npu/**`, `.github/workflows/test-npu.yml`, `harness/**`, `.github/workflows/_test.yml` "
                 "and `ci/test.sh`"));
  CHECK(lint(tree, rules::no_path_filter, {.required_checks = {"npu / test"}}).empty());

  MemoryTree loosely_gated;
  add_backends(loosely_gated, "  pull_request: {paths-ignore: [docs/**]}", "  pull_request:");
  CHECK(lint(loosely_gated, rules::no_path_filter) == Strings{"test-npu.yml:2: note: npu"});
}

TEST_CASE("missing-shard wants each shard once", "[rules][siblings]") {
  const auto matrix = [](std::string_view rows) { return fmt::format("strategy: {{matrix: {{{}}}}}", rows); };
  const std::vector<std::array<std::string, 3>> cases{
      {matrix("shard: [1, 2], num_shards: [2], os: [a, b]"), "", ""},
      {matrix("shard: [0, 1], num_shards: [2]"), "", ""},
      {matrix("shard: [1, 2], shardTotal: [3]"), "warning", "lacks shard 3 of 3"},
      {matrix("shard: [1/3, 3/3]"), "warning", "lacks shard 2 of 3"},
      {matrix("shard: [1, 2, 3], num_shards: [2]"), "warning", "the extra shard 3"},
      {matrix("shard: '${{ fromJSON(vars.S) }}', num_shards: [2]"), "", ""},
      {matrix("include: [{shard: 1/2, runner: big}, {shard: 2/2, runner: small}]"), "", ""},
      {matrix("include: [{shard: 1/2, config: a}, {shard: 2/2, config: b}]"), "warning", "`config: b`"},
      {matrix("shard: [1/2, 2/2], os: [a, b], exclude: [{os: b, shard: 2/2}]"), "note", "`os: b`"},
      {R"(with: {m: '{include: [{shard: "1/2", on: "${{ vars.P }}"}, {shard: "1/2", on: "${{ vars.P }}"},]}'})",
       "warning", "lacks shard 2 and repeats shard 1"},
      {matrix("shard: [1/2]") + "\n  rest:\n    uses: o/r/.github/workflows/b.yml@v1\n    " + matrix("shard: [2/2]"),
       "", ""},
  };
  for (const auto& [keys, severity, says] : cases) {
    INFO(keys);
    MemoryTree tree;
    tree.add(".github/workflows/t.yml",
             "on: push\njobs:\n  test:\n    uses: o/r/.github/workflows/b.yml@v1\n    " + keys);
    Strings found = lint(tree, rules::missing_shard);
    sort_unique(found);
    CHECK(found == one_or_none(severity.empty() ? "" : fmt::format("t.yml:5: {}: test", severity)));
    CHECK(contains(lint_text(tree, rules::missing_shard), says));
  }
}

}  // namespace willrun
