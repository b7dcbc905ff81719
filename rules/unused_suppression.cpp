#include <array>

#include "rules/policy.h"

namespace willrun::rules {
namespace {

/// Only `review` knows what was hidden, so it does the work and never calls this.
void check_suppressions(const Analysis& repo, Findings& out) {
  out = review(repo, {}, std::array{&unused_suppression});
}

}  // namespace

const Rule unused_suppression{
    .name = "unused-suppression",
    .summary = "A suppression hides nothing",
    .what =
        "A warning for a `# willrun: ignore[RULE]` comment, or an entry of the configuration's `ignore`, that hides "
        "no finding, and for a comment that names no rule or an unknown one. Comments are looked for in workflows, "
        "and in the actions and shell scripts that jobs reach. A suppression is left alone when its rule is off, or "
        "when `--rule` names other rules beside this one and leaves it out.",
    .why = "It misleads the reader today, and it will hide a real finding on that line tomorrow.",
    .fix = "Delete it, correct the rule's name, or move it to the line that the finding points at.",
    .example = {{".github/workflows/ci.yml", R"(on:
  pull_request:
    paths:
      - .github/workflows/ci.yml
      - src/**  # willrun: ignore[dead-path] the sources arrive with the next import
jobs:
  test:
    runs-on: ubuntu-latest
    steps: [run: make test]
)"},
                {"src/main.c", ""}},
    .check = check_suppressions};

}  // namespace willrun::rules
