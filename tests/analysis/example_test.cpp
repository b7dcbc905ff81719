#include <fmt/format.h>

#include "source/directory_tree.h"
#include "support/catch.h"
#include "support/lint.h"
#include "views/plan.h"

namespace willrun {
namespace {

std::unique_ptr<Tree> example_tree() { return directory_tree(WILLRUN_SOURCE_DIR "/testdata/backends"); }

Lines described_gaps(const std::vector<ChangeGap>& gaps) {
  Lines lines;
  for (const ChangeGap& gap : gaps)
    lines.push_back(fmt::format("{} {} {}", gap.file, gap.jobs->at(0).id, join(gap.labels, " ")));
  return lines;
}

}  // namespace

TEST_CASE("the example repository has one warning of each central rule", "[analysis]") {
  const auto tree = example_tree();
  const Analysis repo = analyze(*tree);
  Lines warnings;
  for (const Finding& finding : rules::run(repo, rules::all())) {
    if (finding.severity != Severity::note) warnings.push_back(finding.rule + " " + join(finding.subjects, " "));
  }
  CHECK(warnings == Lines{"sibling-drift test-npu", "missing-path ci/setup-npu.sh ci/test-backend.sh",
                          "label-only-job models", "stale-pin npu-sdk"});
}

TEST_CASE("a plan names the gaps, and hints at tests beside a changed source", "[analysis]") {
  const auto tree = example_tree();
  const Analysis repo = analyze(*tree);
  const Event event = Event().changing({{"models/tests/test_new.py", ChangeKind::added},
                                        {"models/tiny.py", ChangeKind::added},
                                        {"ci/setup-npu.sh"},
                                        {"core/tests/test_core.py"}});
  SECTION("without a label") {
    const Plan plan = make_plan(repo, event);
    CHECK(described_gaps(plan.gaps) ==
          Lines{"models/tests/test_new.py models ciflow/trunk", "ci/setup-npu.sh test-npu "});
    CHECK(described_gaps(plan.hints) == Lines{"models/tiny.py models ciflow/trunk"});
  }
  SECTION("with it") {
    Event labelled = event;
    labelled.labels = {"ciflow/trunk"};
    const Plan plan = make_plan(repo, labelled);
    CHECK(described_gaps(plan.gaps) == Lines{"ci/setup-npu.sh test-npu "});
    CHECK(plan.hints.empty());
  }
}

}  // namespace willrun
