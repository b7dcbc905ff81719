#include <fmt/format.h>

#include "base/wording.h"
#include "rules/paths/orphan_tests.h"
#include "rules/registry.h"

namespace willrun::rules {
namespace {

void check_orphan_tests(const Analysis& repo, Findings& out) {
  std::map<std::pair<Span, bool>, std::pair<OrphanTest, Strings>> by_list;
  for (const Entry& entry : repo.tree().entries()) {
    const auto orphan = orphan_test_at(repo, entry.path);
    if (!orphan) continue;
    Strings& subjects =
        by_list.try_emplace({orphan->place, orphan->is_oversight}, *orphan, Strings()).first->second.second;
    if (subjects.empty() || subjects.back() != orphan->subject) subjects.push_back(orphan->subject);
  }
  for (const auto& [key, group] : by_list) {
    const auto& [list, subjects] = group;
    const std::string_view them = subjects.size() == 1 ? "it" : "them";
    out.push_back(
        {.severity = list.is_oversight ? Severity::warning : Severity::note,
         .span = list.place,
         .message =
             fmt::format("no job was found that runs {}, although `{}` names {} beside {}", quoted_list(subjects),
                         list.job.job->id, counted(list.listed.size(), "test path"), them),
         .help = fmt::format(
             "add {} here, or run the whole folder and leave tests out with an option such as `--ignore`", them),
         .subjects = subjects,
         .evidence = list.evidence});
  }
}

}  // namespace

const Rule orphan_test{
    .name = "orphan-test",
    .summary = "No job runs a test, although CI runs its neighbours",
    .what =
        "A test file or folder that no job runs under any event, while a job names others beside it. It is a warning "
        "when the list names at least three and CI runs at least three quarters of the folder's tests, and otherwise a "
        "note. A test is not reported when a workflow, CI script or test configuration names it, or when a job that "
        "willrun could not follow might run it.",
    .why = "A test that was never added to the list looks like coverage, and can fail for months unseen.",
    .fix = "Add it to the list. Better, run the whole folder and name the tests to leave out.",
    .example = {{".github/workflows/ci.yml", R"(on: pull_request
jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - run: pytest tests/test_cart.py tests/test_tax.py tests/test_user.py
)"},
                {"tests/test_cart.py", "def test_cart(): ...\n"},
                {"tests/test_refund.py", "def test_refund(): ...\n"},
                {"tests/test_tax.py", "def test_tax(): ...\n"},
                {"tests/test_user.py", "def test_user(): ...\n"}},
    .check = check_orphan_tests};

}  // namespace willrun::rules
