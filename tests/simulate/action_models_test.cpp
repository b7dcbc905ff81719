#include <fmt/format.h>

#include "simulate/ci_model.h"
#include "support/catch.h"
#include "support/lint.h"

namespace willrun {
namespace {

/// A repository whose one job has the given step. `top` goes before `jobs:`.
MemoryTree tree_with_step(std::string_view uses, std::string_view with, std::string_view top = {}) {
  return {{".github/workflows/ci.yml",
           fmt::format("on: pull_request_target\n{}\njobs:\n  a: {{runs-on: x, steps: [{{uses: {}, with: {{{}}}}}]}}\n",
                       top, uses, with)},
          {"lists/one.txt", "# sources\r\nlib/\r\n"},
          {"lists/two.txt", "app/**\n"}};
}

/// An output's text; `?` when it is unknown, `unset`, or the doubt about the step.
std::string detector_says(std::string_view uses, std::string_view with, std::string_view output, const Change& change) {
  const MemoryTree tree = tree_with_step(uses, with);
  const Analysis repo = analyze(tree);
  const ChangeDetector& detector =
      repo.model().change_detector(repo.graph().workflows().front().jobs.at(0).steps.at(0));
  REQUIRE(detector.understood == !detector.doubt);
  if (detector.doubt) return fmt::format("doubt at {}", detector.doubt->span.text());
  if (!detector.has_output(output)) return "unset";
  const expr::Value value = detector.output(output, &change).value;
  return value.is_known() ? value.text() : "?";
}

struct DetectorRow {
  const char* with;
  const char* output;
  Change change;
  const char* expected;
  const char* version = nullptr;
};

void check_detector_rows(std::string_view action, const char* newest, const std::vector<DetectorRow>& rows) {
  for (const DetectorRow& row : rows) {
    const std::string uses = fmt::format("{}@{}", action, row.version ? row.version : newest);
    INFO(uses << " with " << row.with << ": " << row.output);
    CHECK(detector_says(uses, row.with, row.output, row.change) == row.expected);
  }
}

/// The labels, with `?` after each that is not certain, and then the text that a doubt points at.
std::string labeler_says(const MemoryTree& tree, const Change& change) {
  const Analysis repo = analyze(tree);
  REQUIRE(repo.model().labelers().size() == 1);
  const Labeler& labeler = repo.model().labelers().front();
  Strings words;
  for (const AddedLabel& label : labels_for(labeler, Event{.base = "main"}.changing(change))) {
    words.push_back(label.name + (label.added == Verdict::yes ? "" : "?"));
  }
  if (labeler.doubt) words.push_back(fmt::format("doubt at {}", labeler.doubt->span.text()));
  return join(words, " ");
}

}  // namespace

TEST_CASE("changed-files reads patterns as the action does", "[models]") {
  const Change lib{{"lib/a.c"}};
  check_detector_rows("tj-actions/changed-files", "v47",
                      {
                          {"files: 'app/**;lib/**', files_separator: ;", "any_changed", lib, "true"},
                          {"files: 'app/**; lib/**', files_separator: ;", "any_changed", lib, "false"},
                          {"files: 'app/**; lib/**', files_separator: '; '", "any_changed", lib, "true"},
                          {"files: lib/", "any_changed", lib, "true"},
                          {"files: lib/", "any_changed", lib, "false", "v41.1.2"},
                          {"files_yaml: 'c: [lib/]'", "c_any_changed", lib, "false"},
                          {"files_yaml: 'c: [lib/**]'", "c_any_changed", lib, "true"},
                          {"files_yaml: 'c: [lib/**]'", "any_changed", lib, "unset"},
                          {"files_yaml: 'c: [app/**]', files: lib/**", "any_changed", lib, "true"},
                          {"files_yaml: 'c: [app/**]', files: lib/**", "changed_keys", lib, ""},
                          {"files_yaml: 'c: [lib/**]', files_ignore_yaml: 'c: lib/a.c'", "c_any_changed", lib, "false"},
                          {R"(files: "!lib/**\n**")", "any_changed", lib, "false"},
                          {R"(files_yaml: 'c: ["!lib/**", "**"]')", "c_any_changed", lib, "true"},
                          {R"(files: "!app/**")", "any_changed", lib, "true"},
                          {R"(files: "# all but\n!app/**")", "any_changed", lib, "false"},
                          {"files_from_source_file: 'lists/two.txt+lists/one.txt', files_from_source_file_separator: +",
                           "any_changed", lib, "true"},
                          {"files: lib/**", "any_changed", {{"lib/é.c"}}, "?"},
                          {"files: lib/**, quotepath: false", "any_changed", {{"lib/é.c"}}, "true"},
                      });
}

TEST_CASE("changed-files shapes outputs as the action does", "[models]") {
  const Change three{{"lib/x/a.c"}, {"lib/b.c", ChangeKind::added}, {"top.c"}};
  const Change rename{{"lib/new.c", ChangeKind::renamed, "lib/old.c"}};
  check_detector_rows("tj-actions/changed-files", "v47",
                      {
                          {"", "all_changed_files", three, "lib/b.c lib/x/a.c top.c"},
                          {"dir_names: true", "all_changed_files", three, "lib lib/x ."},
                          {"dir_names: true, dir_names_max_depth: 1", "all_changed_files_count", three, "2"},
                          {"dir_names: true, dir_names_exclude_current_dir: true", "any_changed", {{"top.c"}}, "false"},
                          {"json: true", "added_files", three, R"([\"lib/b.c\"])"},
                          {"json: true, escape_json: false", "added_files", three, R"(["lib/b.c"])"},
                          {"matrix: true", "added_files", three, R"(["lib/b.c"])"},
                          {"separator: '|'", "modified_files", three, R"(lib/x/a.c\|top.c)"},
                          {"separator: '|', safe_output: false", "modified_files", three, "lib/x/a.c|top.c"},
                          {"", "only_changed", three, "false"},
                          {"files: '**'", "only_changed", three, "true"},
                          {"files: lib/**", "other_changed_files", three, "top.c"},
                          {"", "any_changed", three, "true"},
                          {"", "any_changed", three, "false", "v42"},
                          {"", "any_change", three, "unset"},
                          {"", "any_change", three, "?", "main"},
                          {"", "type_changed_files", three, "?"},
                          {"", "any_deleted", rename, "false"},
                          {"output_renamed_files_as_deleted_and_added: true", "deleted_files", rename, "lib/old.c"},
                      });
}

TEST_CASE("an input of changed-files that is not modelled raises a doubt", "[models]") {
  const Change one{{"a.c"}};
  check_detector_rows("tj-actions/changed-files", "v47",
                      {
                          {"fetch_depth: 3, exclude_symlinks: false", "any_changed", one, "true"},
                          {"exclude_symlinks: true", "any_changed", one, "doubt at exclude_symlinks"},
                          {"from_the_future: 1", "any_changed", one, "doubt at from_the_future"},
                          {"base_sha: '${{ github.event.before }}'", "any_changed", one, "true"},
                          {"base_sha: '${{ steps.green.outputs.sha }}'", "any_changed", one, "doubt at base_sha"},
                          {"json: '${{ vars.JSON }}'", "any_changed", one, "doubt at json"},
                          {"files_from_source_file: gone", "any_changed", one, "doubt at files_from_source_file"},
                      });
}

TEST_CASE("paths-filter reads rules and writes outputs as the action does", "[models]") {
  constexpr const char* every = R"(predicate-quantifier: every, filters: 'c: [modified: [app/**, lib/**], "!**/*.h"]')";
  const Change lib{{"lib/a.c"}};
  const Change spaced{{"a b.c"}, {"d.c"}};
  check_detector_rows(
      "dorny/paths-filter", "v4",
      {
          {every, "c", lib, "true"},
          {every, "c", {{"lib/a.h"}}, "false"},
          {every, "c", {{"lib/a.c", ChangeKind::added}}, "false"},
          {every, "c", {{"lib/a.h"}}, "true", "v3.0.1"},
          {"predicate-quantifier: every, filters: 'c: [modified: app/**, modified: lib/**]'", "c", lib, "false"},
          {"predicate-quantifier: all, filters: 'c: a'", "c", lib, "doubt at predicate-quantifier"},
          {"filters: 'c: [unmodified: lib/**]'", "c", lib, "false"},
          {"filters: '{c: lib/**, c_count: app/**}'", "c_count", lib, "false"},
          {"filters: '{c_count: app/**, c: lib/**}'", "c_count", lib, "1"},
          {"filters: '{C: lib/**, d: app/**}'", "changes", lib, R"(["C"])"},
          {"filters: 'c: lib/**'", "d", lib, "unset"},
          {R"(list-files: CSV, filters: 'c: "*"')", "c_files", spaced, R"("a b.c",d.c)"},
          {R"(list-files: shell, filters: 'c: "*"')", "c_files", spaced, "'a b.c' d.c"},
          {R"(list-files: escape, filters: 'c: "*"')", "c_files", spaced, R"(a\ b.c d.c)"},
          {"base: dev, filters: 'c: lib/**'", "c", lib, "true"},
          {"base: HEAD, filters: 'c: lib/**'", "c", lib, "doubt at base"},
          {"ref: dev, filters: 'c: lib/**'", "c", lib, "doubt at ref"},
          {"working-directory: sub, filters: 'c: lib/**'", "c", lib, "doubt at working-directory"},
      });
}

TEST_CASE("actions/labeler reads its configuration as its version does", "[models]") {
  struct Row {
    const char* version;
    std::string rules;
    const char* expected;
    const char* with = "";
  };
  const std::string by_file = "c: [changed-files: [any-glob-to-any-file: lib/*]]\n";
  const std::string more = "d: [changed-files: [any-glob-to-any-file: lib/*]]\nb: [base-branch: main]\n";
  for (const Row& row : std::vector<Row>{
           {"v7", by_file, "c"},
           {"v7", "c: [changed-files: {any-glob-to-any-file: lib/*}]", ""},
           {"v7", "c: [all: [changed-files: {any-glob-to-any-file: x}]]", ""},
           {"v7", "c: [all: [changed-files: {any-glob-to-any-file: x}, base-branch: main]]", "c"},
           {"v7", "c: [typo: x]", ""},
           {"v7", by_file + "d: [lib/*]", "doubt at lib/*"},
           {"v7", by_file + "d: [changed-files: [typo: x]]", "doubt at typo: x"},
           {"v4", "c: [lib/*]\nd: [app/*]", "c"},
           {"v4", "c: [changed-files: [any-glob-to-any-file: app/*]]", "c"},
           {"0123abc", "c: [lib/*]\nd: [app/*]", "c"},
           {"0123abc", by_file, "c"},
           {"v7", fmt::format("max-files-changed: 2\n{}{}", by_file, more), "c d b"},
           {"v7", fmt::format("max-files-changed: 1\n{}{}", by_file, more), "b"},
           {"v5", "max-files-changed: 2\n" + by_file, "doubt at 2"},
           {"v7", fmt::format("changed-files-labels-limit: 2\n{}{}", by_file, more), "c d b"},
           {"v7", fmt::format("changed-files-labels-limit: 1\n{}{}", by_file, more), "b"},
           {"v7", by_file, "c", "sync-labels: true, pr-number: '${{ github.event.number }}'"},
           {"v7", by_file, "c? doubt at pr-number", "pr-number: 7"},
           {"v7", by_file, "c? doubt at dot", "dot: '${{ vars.DOT }}'"},
           {"v7", by_file, "doubt at configuration-path", "configuration-path: gone.yml"},
       }) {
    INFO(row.version << " " << row.rules << " " << row.with);
    MemoryTree tree = tree_with_step(fmt::format("actions/labeler@{}", row.version), row.with);
    tree.add(".github/labeler.yml", row.rules);
    CHECK(labeler_says(tree, {{"lib/a.c"}, {"lib/b.c"}}) == row.expected);
  }
}

TEST_CASE("the inputs of actions/labeler may be expressions", "[models]") {
  constexpr const char* rules = "c: [changed-files: [any-glob-to-any-file: lib/*]]";
  for (const bool dot : {false, true}) {
    MemoryTree tree = tree_with_step("actions/labeler@v7", "configuration-path: '${{ env.AT }}', dot: '${{ env.DOT }}'",
                                     fmt::format("env: {{AT: own.yml, DOT: {}}}", dot));
    tree.add("own.yml", rules);
    CHECK(labeler_says(tree, {{"lib/.a"}}) == (dot ? "c" : ""));
  }
  const MemoryTree called{
      {".github/workflows/a.yml",
       "on: pull_request_target\njobs: {a: {uses: ./.github/workflows/b.yml, with: {at: own.yml}}}"},
      {".github/workflows/b.yml",
       "on: {workflow_call: {inputs: {at: {type: string}}}}\njobs: {b: {runs-on: x, steps: [{uses: actions/labeler@v7, "
       "with: {configuration-path: '${{ inputs.at }}'}}]}}"},
      {"own.yml", rules}};
  CHECK(labeler_says(called, {{"lib/a"}}) == "c");
}

}  // namespace willrun
