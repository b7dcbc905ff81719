#include <fmt/format.h>

#include "base/lists.h"
#include "base/wording.h"
#include "rules/registry.h"
#include "simulate/triggers.h"

namespace willrun::rules {
namespace {

/// A repository has one of these. Beside a default branch such as `develop`, it is where releases go.
bool is_trunk_name(std::string_view branch) { return is_listed(branch, "main master trunk"); }

const Pattern* entry_in_place_of(const std::string& branch, const Trigger& trigger) {
  // A list that matches the branch at all either takes it or leaves it out on purpose.
  if (!trigger.branches || trigger.branches->ignores || deciding_pattern(trigger.branches->patterns, branch)) {
    return nullptr;
  }
  const std::vector<Pattern>& patterns = trigger.branches->patterns;
  const auto found = std::ranges::find_if(patterns, [](const Pattern& entry) { return is_trunk_name(entry.text); });
  return found == patterns.end() ? nullptr : &*found;
}

void check_dead_branches(const Analysis& repo, Findings& out) {
  const std::string& branch = repo.settings().default_branch;
  if (!repo.knows_default_branch() || !is_trunk_name(branch)) return;
  for (const Workflow& workflow : repo.graph().workflows()) {
    if (!repo.graph().runnable(workflow)) continue;
    Finding finding;
    Strings events;
    for (const Trigger& trigger : workflow.triggers) {
      const Pattern* entry = entry_in_place_of(branch, trigger);
      if (!entry) continue;
      if (events.empty()) finding.span = entry->span;
      events.push_back(trigger.event);
      add_unique(finding.subjects, entry->text);
      finding.evidence.push_back({entry->span, fmt::format("`{}.branches` has `{}`, and no entry for `{}`",
                                                           trigger.event, entry->text, branch)});
    }
    if (events.empty()) continue;
    finding.identity = finding.subjects.front();
    finding.message = fmt::format("the default branch is `{}`, but the workflow waits for {} on {}", branch,
                                  quoted_list(events), quoted_list(finding.subjects));
    finding.help = fmt::format(
        "name `{0}` in the filter; if `{0}` is no longer the default branch, run `git remote set-head origin --auto` "
        "or correct `default-branch` in the configuration",
        branch);
    out.push_back(std::move(finding));
  }
}

}  // namespace

const Rule dead_branch{
    .name = "dead-branch",
    .summary = "A branch filter names another branch in place of the default one",
    .what =
        "A warning for a `branches` list that has one of `main`, `master` and `trunk`, and misses the default branch, "
        "which is another of the three. The default branch must come from the configuration, the event or git: a "
        "guess from the workflows makes no finding.",
    .why = "After a branch is renamed or a workflow is copied, the workflow stops starting, and nothing fails.",
    .fix =
        "Name the default branch in the filter. There is no automatic fix, since the other branch may still be in use.",
    .example = {{".github/workflows/ci.yml", R"(on:
  push:
    branches: [master]
jobs:
  test:
    runs-on: ubuntu-latest
    steps: [run: make test]
)"},
                {".github/willrun.yml", "default-branch: main\n"}},
    .check = check_dead_branches};

}  // namespace willrun::rules
