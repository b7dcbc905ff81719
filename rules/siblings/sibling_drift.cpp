#include <fmt/format.h>

#include <map>

#include "base/lists.h"
#include "base/wording.h"
#include "rules/dormancy.h"
#include "rules/registry.h"
#include "rules/siblings/sibling_checks.h"

namespace willrun::rules {
namespace {

/// A finding has a fix only if that mends all of it. Entries for the end of one list become one edit.
void merge_fixes(std::vector<Edit>& fix, const std::vector<Edit>& more) {
  if (more.empty()) fix.clear();
  if (fix.empty()) return;
  for (const Edit& edit : more) {
    const auto same = std::ranges::find(fix, edit.span, &Edit::span);
    if (same == fix.end()) {
      fix.push_back(edit);
    } else if (*same != edit) {
      same->replacement += edit.replacement;
    }
  }
}

/// The first difference leads, and the others become its evidence.
Finding merge_differences(Findings differences) {
  Finding merged = std::move(differences.front());
  Strings helps{merged.help};
  for (Finding& other : std::span(differences).subspan(1)) {
    merged.evidence.push_back({other.span, std::move(other.message)});
    add_all_unique(merged.subjects, other.subjects);
    add_unique(helps, std::move(other.help));
    merge_fixes(merged.fix, other.fix);
  }
  if (differences.size() > 1)
    merged.message += fmt::format(" (and {})", counted(differences.size() - 1, "more difference"));
  merged.help = join(helps, "; ");
  // Mending one of several differences must not make the rest look new.
  merged.identity = name_of(merged.severity);
  return merged;
}

void check_sibling_drift(const Analysis& repo, Findings& out) {
  Findings differences;
  for (const Family& family : families_of(repo)) {
    check_family_leftovers(repo, family, differences);
    check_family_probes(family, differences);
    check_family_versions(family, differences);
  }
  for (const Workflow& workflow : repo.graph().workflows()) {
    if (repo.graph().runnable(workflow)) check_sibling_jobs(repo.graph(), workflow, differences);
  }
  check_sync_tags(repo.graph(), differences);

  std::map<std::pair<std::string_view, Severity>, Findings> by_file;
  for (Finding& finding : differences) by_file[{finding.span.path(), finding.severity}].push_back(std::move(finding));
  for (auto& [key, findings] : by_file) out.push_back(merge_differences(std::move(findings)));
}

}  // namespace

std::string share_of_siblings(std::size_t agreeing, std::size_t peers, std::string_view siblings) {
  if (agreeing < peers) return fmt::format("{} of the {} {}", agreeing, peers, siblings);
  return peers == 2 ? fmt::format("both {}", siblings) : fmt::format("all {} {}", peers, siblings);
}

const Rule sibling_drift{
    .name = "sibling-drift",
    .summary = "A workflow or job differs from its siblings",
    .what =
        "Siblings are three or more workflows whose main work is to call one local workflow, or whose file names "
        "start or end alike and that share their main work: a called workflow, the script that their jobs end with, or "
        "most of the steps that other workflows lack. The `families` setting "
        "declares others. Each is simulated on pushes, the schedule, the merge queue, labels, a fork, and changes to "
        "its own file, its own folder and the files that the family shares. A workflow is reported when it does not "
        "run where 75% of its siblings do.\n\n"
        "That is a warning when its branch or tag filter leaves out what three or more siblings run on, or when it "
        "is otherwise a copy of them. It is a note when it looks like a choice: an `if:`, an exclusion, a comment "
        "that names the missing entry, or a missing trigger in a workflow that differs in other ways too. A filter "
        "entry or a version that all the others share is a note as well. Runners, timeouts, cron times and other "
        "inputs are never compared.\n\n"
        "It warns of a leftover from copying: a path or label with a sibling's name in it, where the workflow lacks "
        "its own counterpart, at least half of the others name theirs, and none of them shares this one.\n\n"
        "Within a workflow, it warns of a job that is selected by another name than its own, where the other jobs "
        "test for theirs, and notes a job without the filter or the `needs` entry that 75% of the jobs calling the "
        "same workflow have. It warns of jobs that pass the same `sync-tag` input and differ in more than their "
        "conditions, names, `needs` and choice of tests.",
    .why =
        "Such workflows start as copies, and a later change reaches all but one. Nothing fails: the forgotten one "
        "just runs less often than everyone believes.",
    .fix =
        "Add what the finding names; `willrun check --fix` adds a missing branch or own folder. If the difference is "
        "meant, suppress "
        "the finding; for a trigger, a comment "
        "under `on:` that names the missing branch, tag or event makes it a note.",
    .example = {{".github/workflows/test-cpu.yml", R"(on:
  push: {branches: [main, release/*]}
jobs:
  cpu: {uses: ./.github/workflows/_test.yml}
)"},
                {".github/workflows/test-gpu.yml", R"(on:
  push: {branches: [main, release/*]}
jobs:
  gpu: {uses: ./.github/workflows/_test.yml}
)"},
                {".github/workflows/test-npu.yml", R"(on:
  push: {branches: [release/*]}
jobs:
  npu: {uses: ./.github/workflows/_test.yml}
)"},
                {".github/workflows/_test.yml", R"(on: workflow_call
jobs:
  test:
    runs-on: ubuntu-latest
    steps: [run: make test]
)"}},
    .check = check_sibling_drift,
    .note_reasons = dormancy_reasons};

}  // namespace willrun::rules
