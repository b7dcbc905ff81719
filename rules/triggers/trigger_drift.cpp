#include <fmt/format.h>

#include <set>

#include "analysis/path_lists.h"
#include "base/wording.h"
#include "rules/registry.h"
#include "simulate/triggers.h"
#include "yaml/edits.h"

namespace willrun::rules {
namespace {

/// An entry that only one of two lists has, and a file on which they disagree because of it.
struct LoneEntry {
  const Pattern* pattern = nullptr;
  std::string_view file;
};

struct ListDifference {
  std::size_t shared = 0;
  /// With those that make no difference to any file.
  std::size_t unshared = 0;
  std::vector<LoneEntry> lone;
};

/// GitHub does not test the paths of a tag.
bool tests_paths(const Trigger& trigger) { return trigger.paths && (trigger.branches || !trigger.tags); }

ListDifference entries_beyond(const Filter& list, const Filter& other, const Workflow& workflow, const Tree& tree) {
  std::set<std::string_view> listed;
  for (const Pattern& pattern : other.patterns) listed.insert(pattern.text);
  ListDifference difference;
  for (const Pattern& pattern : list.patterns) {
    if (listed.contains(pattern.text)) {
      ++difference.shared;
      continue;
    }
    ++difference.unshared;
    const Verdict effect = verdict_of(list.ignores == pattern.negated);
    const std::string& prefix = pattern.glob.prefix();
    const auto entries = tree.entries();
    auto entry = std::ranges::lower_bound(entries, prefix, {}, &Entry::path);
    for (; entry != entries.end() && entry->path.starts_with(prefix); ++entry) {
      const std::string& file = entry->path;
      if (file == workflow.path() || pattern.glob.matches(file) != Verdict::yes) continue;
      if (admits(list, file) != effect || admits(other, file) != negate(effect)) continue;
      difference.lone.push_back({&pattern, file});
      break;
    }
  }
  return difference;
}

Finding drift_finding(const PathList& full, const PathList& lacking, const ListDifference& difference) {
  Finding finding{.severity = Severity::note, .span = lacking.span, .identity = lacking.name + full.name};
  bool only_adds = true;
  for (const auto& [pattern, file] : difference.lone) {
    const bool excludes = full.excludes(*pattern);
    const std::string& starts = (excludes ? lacking : full).trigger->event;
    const std::string& skips = (excludes ? full : lacking).trigger->event;
    // What only a push leaves out was already tested in its pull request.
    if (!excludes || skips != "push") finding.severity = Severity::warning;
    only_adds = only_adds && !excludes;
    finding.subjects.push_back(pattern->text);
    finding.evidence.push_back(
        {pattern->span,
         fmt::format("a change to `{}` starts the workflow on `{}`, but not on `{}`", file, starts, skips)});
  }
  finding.message = fmt::format("{} lacks {}, though it repeats {} other entries of {}", lacking.name,
                                quoted_list(finding.subjects), difference.shared, full.name);
  finding.help = "make the lists the same; a YAML anchor on one and its alias for the other keeps them so";
  // Order matters beside a `!`, and a push may publish, so those are for a person to decide.
  if (only_adds && lacking.trigger->event == "pull_request" && !lacking.ignores() && !lacking.node->alias &&
      lacking.node->is_sequence() && std::ranges::none_of(full.patterns, &Pattern::negated)) {
    if (auto edit = yaml::append_entries(*lacking.node, finding.subjects)) finding.fix.push_back(std::move(*edit));
  }
  return finding;
}

void compare_triggers(const Trigger& first, const Trigger& second, const Workflow& workflow, const Tree& tree,
                      Findings& out) {
  if (!tests_paths(first) || !tests_paths(second) || first.paths->ignores != second.paths->ignores) return;
  const ListDifference in_first = entries_beyond(*first.paths, *second.paths, workflow, tree);
  const ListDifference in_second = entries_beyond(*second.paths, *first.paths, workflow, tree);
  const bool near_copies = in_first.shared >= in_first.unshared + in_second.unshared &&
                           in_first.shared >= 2 * (in_first.lone.size() + in_second.lone.size());
  if (!near_copies) return;
  if (!in_first.lone.empty()) out.push_back(drift_finding(PathList::of(first), PathList::of(second), in_first));
  if (!in_second.lone.empty()) out.push_back(drift_finding(PathList::of(second), PathList::of(first), in_second));
}

void check_trigger_drift(const Analysis& repo, Findings& out) {
  for (const Workflow& workflow : repo.graph().workflows()) {
    if (!repo.graph().runnable(workflow)) continue;
    const std::span triggers(workflow.triggers);
    for (std::size_t later = 1; later < triggers.size(); ++later) {
      for (const Trigger& earlier : triggers.first(later)) {
        compare_triggers(earlier, triggers[later], workflow, repo.tree(), out);
      }
    }
  }
}

}  // namespace

const Rule trigger_drift{
    .name = "trigger-drift",
    .summary = "One workflow's path lists are near copies, and one lacks an entry",
    .what =
        "A warning when two triggers of a workflow share at least two path entries for each one that differs, and "
        "an entry that only one has decides whether a tracked file starts the workflow. Order, an entry that a wider "
        "one covers, and the workflow's own file make no difference. It is a note when only `push` excludes the file.",
    .why =
        "A change that skips the workflow as a pull request is first tested after it merges, or the other way round.",
    .fix =
        "Make the lists the same. `--fix` adds the entries to `pull_request.paths` when their order does not matter.",
    .example = {{".github/workflows/ci.yml", R"(on:
  push:
    paths: ['src/**', 'tests/**', 'data/**']
  pull_request:
    paths: ['src/**', 'tests/**']
jobs:
  test:
    runs-on: ubuntu-latest
    steps: [run: make test]
)"},
                {"src/app.c", ""},
                {"tests/app.c", ""},
                {"data/words.txt", ""}},
    .check = check_trigger_drift};

}  // namespace willrun::rules
