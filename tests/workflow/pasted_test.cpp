#include <fmt/format.h>

#include "support/catch.h"
#include "workflow/load.h"

namespace willrun {
namespace {

/// The problems of a sound workflow after one replacement, each as `line: message`.
std::string problems_after(std::string_view from, std::string_view to) {
  constexpr std::string_view sound = R"(on: push
jobs:
  one:
    runs-on: linux
    steps:
      - run: |
          echo text
        if: github.ref == 'x'
)";
  const SourceFile file("ci.yml", replace_all(sound, from, to));
  Strings lines;
  for (const Problem& problem : load_workflow(file).problems) {
    lines.push_back(fmt::format("{}: {}", problem.span.line(), problem.message));
  }
  return join(lines, "\n");
}

}  // namespace

TEST_CASE("a pasted character that breaks a workflow is named", "[edges]") {
  using Catch::Matchers::StartsWith;
  CHECK_THAT(problems_after("on: push", "on:\u00A0push"), StartsWith("1: this is a no-break space"));
  CHECK_THAT(problems_after("  ", "\u00A0\u00A0"), StartsWith("3: this is a no-break space"));
  CHECK_THAT(problems_after("jobs:", "jobs: \u00A0"), StartsWith("2: this is a no-break space"));
  CHECK_THAT(problems_after("jobs", "\u200Bjobs"), StartsWith("2: this is a zero-width space"));
  CHECK_THAT(problems_after("runs-on", "runs\u2011on"), StartsWith("4: this is a no-break hyphen"));
  CHECK_THAT(problems_after("- run", "\u2013 run"), StartsWith("6: this is an en dash"));
  CHECK_THAT(problems_after("'x'", "\u2018x\u2019"), StartsWith("8: ") && holds_text("a typographic quote"));
  CHECK_THAT(problems_after("on: push", "```yaml\non: push"), StartsWith("1: this is a Markdown code fence"));
}

TEST_CASE("a pasted character in a value is not blamed", "[edges]") {
  CHECK(problems_after("echo text", "echo\u00A0\u201Ctext\u201D").empty());
  CHECK(problems_after("echo text\n        if", "\u2013 text\n        iff") == "8: unknown key `iff` in a step");
}

TEST_CASE("`drives` is a permission", "[edges]") {
  CHECK(problems_after("jobs:", "permissions: {drives: read}\njobs:").empty());
  CHECK_THAT(problems_after("jobs:", "permissions: {drive: read}\njobs:"), holds_text("unknown key `drive`"));
}

}  // namespace willrun
