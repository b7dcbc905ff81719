#include "workflow/shapes.h"

#include <fmt/format.h>

#include "support/catch.h"
#include "support/lint.h"

namespace willrun {
namespace {

constexpr const char* shaped_path = ".github/workflows/ci.yml";

/// What a rule says about a workflow, each finding as its severity and the text that it points at.
Lines marked_by(const rules::Rule& rule, const std::string& text) {
  MemoryTree tree;
  tree.add(shaped_path, text);
  tree.add(".github/workflows/typed.yml", R"(on:
  workflow_call:
    inputs: {dry: {type: boolean}, tries: {type: number}, tag: {type: string}}
jobs: {a: {runs-on: x, steps: [run: make]}}
)");
  Findings findings;
  rule.check(analyze(tree), findings);
  Lines lines;
  for (const Finding& finding : findings) {
    lines.push_back(fmt::format("{} {}", name_of(finding.severity), finding.span.text()));
  }
  return lines;
}

/// A template with one `@`, a value for it that draws the complaint, and the nearest one that draws none.
struct ShapeCase {
  std::string_view place;
  std::string_view wrong;
  std::string_view complaint;
  std::string_view right;
};

void check_shape_cases(std::string_view job, std::initializer_list<ShapeCase> cases,
                       const rules::Rule& rule = rules::invalid_workflow) {
  for (const ShapeCase& each : cases) {
    const auto with = [&](std::string_view value) {
      const std::string keys = replace_all(each.place, "@", value);
      return marked_by(rule, fmt::format("on: push\njobs:\n  a: {{{}}}\n", replace_all(job, "@", keys)));
    };
    CAPTURE(each.place, each.wrong);
    CHECK(with(each.wrong) == Lines{std::string(each.complaint)});
    CHECK(with(each.right).empty());
  }
}

constexpr std::string_view job_with_keys = "runs-on: ubuntu-latest, steps: [run: make], @";
constexpr std::string_view job_with_step_keys = "runs-on: ubuntu-latest, steps: [{run: make, @}]";

}  // namespace

TEST_CASE("the table of shapes names only shapes that it has", "[workflow][shapes]") {
  for (const schema::Shape& shape : schema::shapes) {
    for (const std::string_view list : {shape.items, shape.values, shape.keys}) {
      for (const std::string_view entry : split_words(list)) {
        const std::string_view name = split_words(entry, ":!").back();
        CHECK(std::ranges::count(schema::shapes, name, &schema::Shape::name) == 1);
      }
    }
  }
}

TEST_CASE("the values of a job have types", "[workflow][shapes]") {
  check_shape_cases(job_with_keys,
                    {{"timeout-minutes: @", "'20'", "error '20'", "20"},
                     {"timeout-minutes: @", "-1", "warning -1", "'${{ fromJSON(vars.limit) }}'"},
                     {"strategy: {max-parallel: @}", "2.5", "note 2.5", "2"},
                     {"continue-on-error: @", "yes", "error yes", "True"},
                     {"permissions: @", "read", "error read", "{}"},
                     {"permissions: {checks: @}", "Write", "error Write", "write"},
                     {"permissions: {models: @}", "write", "warning write", "read"},
                     {"concurrency: {@}", "queue: max", "error concurrency", "group: g"},
                     {"environment: {@: x}", "url", "error environment", "name"},
                     {"env: @", "", "error env", "{A: }"},
                     {"env: @", "\"${{ 'A' }}\"", "error \"${{ 'A' }}\"", "'${{ fromJSON(vars.all) }}'"},
                     {"env: {'${{ @ }}': a}", "steps.b", "error steps", "insert"},
                     {"outputs: @", "'${{ vars.all }}'", "error '${{ vars.all }}'", "{b: '${{ vars.b }}'}"},
                     {"services: {db: {image: x, volumes: [@]}}", "''", "error ''", "data"},
                     {"snapshot: {image-name: i, if: @}", "env.A", "error env", "vars.A"}});
  check_shape_cases("steps: [run: make], runs-on: @",
                    {{"{group: @}", "team/big", "error team/big", "org/big"}, {"@", "[]", "note runs-on", "[x]"}});
  check_shape_cases(job_with_step_keys, {{"id: @", "__own", "error __own", "_own"},
                                         {"env: @", "{}", "note env", "{A: b}"},
                                         {"id: b}, {wait: @", "c", "warning c", "b"},
                                         {"name: @", "!!int ten", "error !!int", "!!int 10"},
                                         {"name: @ '1'", "!!float", "error !!float", "!!str"},
                                         {"name: @ x", "!!binary", "error !!binary", "!<tag:yaml.org,2002:str>"},
                                         {"name: &n x, id: @", "b", "note &n", "*n "}});
}

TEST_CASE("a container needs an image and whole credentials", "[workflow][shapes]") {
  check_shape_cases(job_with_keys, {{"container: {@: x}", "options", "error container", "image"},
                                    {"container: {@: '${{ vars.x }}'}", "options", "warning container", "image"},
                                    {"services: {db: {image: x, ports: @}}", "80", "error 80", "[80]"},
                                    {"container: {image: x, credentials: {username: u@}}", "", "warning credentials",
                                     ", password: p"}});
}

TEST_CASE("the faults of a matrix are reported where they are written", "[workflow][shapes]") {
  check_shape_cases("runs-on: x, steps: [run: make], strategy: {matrix: {@}}",
                    {{"v: [3.1, 3.9, @]", "3.10", "warning 3.10", "'3.10'"},
                     {"v: [1, @]", "1", "note 1", "'${{ vars.v }}'"},
                     {"v: [1, 2], exclude: [{@: 1}]", "w", "error w", "V"},
                     {"v: [{a: 1, b: 2}, 3], exclude: [{v: @}]", "{a: 2}", "note {a: 2}", "{a: 1}"},
                     {"v: ['${{ vars.v }}'], exclude: [{@: 1}]", "w", "warning w", "v"},
                     {"v: [1], include: [@]", "w", "error w", "'${{ fromJSON(vars.w) }}'"}});
}

TEST_CASE("what fails only once a job runs is no error", "[workflow][shapes]") {
  check_shape_cases(job_with_step_keys, {{"shell: @", "zsh", "warning zsh", "'zsh {0}'"},
                                         {"shell: @", "bash -e", "warning bash -e", "Bash"},
                                         {"shell: @", "cmd", "warning cmd", "pwsh"},
                                         {"env: {@: c}", "A=B", "warning A=B", "A_B"}});
  check_shape_cases("defaults: {run: {shell: powershell}}, steps: [run: a, run: b], @",
                    {{"runs-on: @", "macos-15", "warning powershell", "self-hosted"}});
  check_shape_cases("runs-on: x@", {{"@", "", "warning a", ", steps: [run: make]"}});
  CHECK(marked_by(rules::invalid_workflow, "on: push\njobs:\n" + job_running("a", "make") +
                                               job_running("b", "make", "needs: [a, A]")) == Lines{"note A"});
}

TEST_CASE("a call passes values of the declared types", "[workflow][shapes]") {
  check_shape_cases("uses: ./.github/workflows/typed.yml, with: {tag: 1, @}",
                    {{"dry: @", "'true'", "error 'true'", "true"},
                     {"tries: @", "many", "error many", "'${{ fromJSON(vars.tries) }}'"}});
}

TEST_CASE("a recursive alias leaves the rest of the file checked", "[workflow][shapes]") {
  CHECK(marked_by(rules::invalid_workflow,
                  "on: push\njobs:\n  a: &a\n    env: *a\n    runs-on: ''\n    steps: [run: make]\n") ==
        Lines{"error *a", "error runs-on"});
}

TEST_CASE("a condition that reads nothing is a note", "[workflow][shapes]") {
  check_shape_cases(job_with_step_keys,
                    {{"if: @", "false", "note false", "always()"},
                     {"if: @", "1 < 2", "note 1 < 2", "hashFiles('a')"},
                     {"if: '${{ vars.go }}@'", " ", "note '${{ vars.go }} '", ""},
                     {"if: '${{ vars.go }}@'", " x ", "warning ${{ vars.go }} x", ""}},
                    rules::constant_condition);
}

}  // namespace willrun
