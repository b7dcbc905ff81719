#include "report/text/checks_text.h"

#include <fmt/format.h>

#include <set>

#include "base/lists.h"
#include "base/path.h"
#include "base/wording.h"
#include "report/screen.h"

namespace willrun::report {
namespace {

class ChecksPrinter {
 public:
  ChecksPrinter(const CheckList& list, TextStyle style) : list_(list), all_(style.all), screen_(style.colour) {}

  std::string print() && {
    if (list_.checks.empty()) {
      screen_.line(0, {{fmt::format("No workflow reports a check on a pull request to `{}`.", list_.branch)}});
      return screen_.take();
    }
    show_proposal();
    show_aggregators();
    show_uncovered();
    show_unsafe();
    if (all_) show_other_safe();
    const auto safe = std::ranges::count_if(list_.checks, &ListedCheck::safe);
    screen_.paragraph();
    screen_.line(0, {{fmt::format("{}, {} safe to require.", counted(list_.checks.size(), "check"), safe)},
                     {all_ ? "" : " `--all` lists each, with its reasons.", Tone::faint}});
    return screen_.take();
  }

 private:
  void heading(const std::string& text) {
    screen_.paragraph();
    screen_.line(0, {{text, Tone::strong}});
  }

  template <typename Items, typename Show>
  void show_some(const Items& items, std::size_t most, Show show) {
    const std::size_t shown = all_ ? items.size() : std::min(most, items.size());
    for (std::size_t index = 0; index < shown; ++index) show(items[index]);
    if (shown < items.size()) screen_.line(2, {{fmt::format("and {} more", items.size() - shown), Tone::faint}});
  }

  void show_reasons(std::span<const Evidence> why) {
    screen_.chain(4, all_ ? why : why.first(std::min<std::size_t>(2, why.size())));
  }

  void show_safe(const ListedCheck& check) {
    const std::string covers = check.covers.empty() ? "" : ", covers " + counted(check.covers.size(), "other job");
    screen_.line(2, {{check.name, Tone::green},
                     {fmt::format("  ({}{}{})", path::name(check.workflow), covers, check.required ? ", required" : ""),
                      Tone::faint}});
  }

  std::vector<const ListedCheck*> safe_checks(bool proposed) const {
    const std::set<std::string_view> names(list_.require.begin(), list_.require.end());
    std::vector<const ListedCheck*> checks;
    for (const ListedCheck& check : list_.checks) {
      if (check.safe() && names.contains(check.name) == proposed) checks.push_back(&check);
    }
    return checks;
  }

  void show_proposal() {
    if (list_.require.empty()) return heading(fmt::format("There is no check to require on `{}` yet.", list_.branch));
    heading(fmt::format("Require {} on `{}`:", counted(list_.require.size(), "check"), list_.branch));
    show_some(safe_checks(true), 12, [&](const ListedCheck* check) { show_safe(*check); });
  }

  void show_other_safe() {
    const auto checks = safe_checks(false);
    if (!checks.empty()) heading("Safe, but not needed:");
    for (const ListedCheck* check : checks) show_safe(*check);
  }

  void show_aggregator(const Aggregator& job) {
    const std::string file(path::name(job.workflow));
    heading(job.uncovered.empty()
                ? fmt::format("One check could stand for all of {}.", file)
                : fmt::format("No safe check covers {} of {}: {}.", counted(job.uncovered.size(), "job"), file,
                              quoted_list(job.uncovered, all_ ? job.uncovered.size() : 3)));
    if (!job.existing.empty()) {
      screen_.line(0, {{fmt::format("Make `{}` need and test each job that should block a merge, or:", job.existing)}});
    }
    screen_.line(
        0,
        {{fmt::format("Add this under `jobs:`, and require `{}` in place of the workflow's other checks.", job.name)}});
    screen_.paragraph();
    for (const std::string_view line : split_lines(job.yaml)) screen_.line(0, {{line, Tone::cyan}});
  }

  void show_aggregators() {
    std::vector<Aggregator> jobs = list_.aggregators;
    std::ranges::stable_sort(jobs, std::greater(), [](const Aggregator& job) { return job.uncovered.size(); });
    Strings others;
    for (const Aggregator& job : jobs) {
      if (all_ || &job == &jobs.front()) {
        show_aggregator(job);
      } else {
        others.emplace_back(path::name(job.workflow));
      }
    }
    screen_.paragraph();
    if (!others.empty()) screen_.line(0, {{fmt::format("`--all` prints such a job for {} too.", in_prose(others))}});
  }

  void show_uncovered() {
    if (list_.uncovered.empty()) return;
    heading(fmt::format("No check can cover {} that a pull request may not start:",
                        counted(list_.uncovered.size(), "workflow")));
    show_some(list_.uncovered, 3, [&](const UncoveredJobs& jobs) {
      screen_.line(2, {{path::name(jobs.workflow), Tone::yellow},
                       {fmt::format("  ({})", counted(jobs.ids.size(), "job")), Tone::faint}});
      show_reasons(jobs.why);
    });
  }

  /// What is required today comes first, then what looks like the check to require.
  int urgency(const ListedCheck& check) const {
    if (check.required) return 3;
    const auto is_it = [&](const Aggregator& job) {
      return job.workflow == check.workflow && job.existing == check.id;
    };
    if (std::ranges::any_of(list_.aggregators, is_it)) return 2;
    return std::ranges::count(list_.uncovered, check.workflow, &UncoveredJobs::workflow) == 0 ? 1 : 0;
  }

  void show_unsafe() {
    // Each is a run of checks that one job reports, and that have the same reasons.
    std::vector<std::vector<const ListedCheck*>> groups;
    for (const ListedCheck& check : list_.checks) {
      if (check.safe() || (!all_ && urgency(check) == 0)) continue;
      const ListedCheck* last = groups.empty() ? nullptr : groups.back().back();
      const bool alike = last && last->workflow == check.workflow && last->id == check.id &&
                         last->required == check.required && last->why == check.why;
      if (!alike) groups.emplace_back();
      groups.back().push_back(&check);
    }
    if (groups.empty()) return;
    std::ranges::stable_sort(groups, std::greater(), [&](const auto& group) {
      const ListedCheck& check = *group.front();
      // A check that hangs is soon noticed, and one that passes wrongly is not.
      return std::pair(urgency(check), is_one_of(check.reason, {"hides-failure", "shared-name"}));
    });
    heading("Not safe to require:");
    show_some(groups, 5, [&](const std::vector<const ListedCheck*>& group) {
      for (const ListedCheck* check : std::span(group).first(all_ ? group.size() : 1)) {
        const std::string more = all_ || group.size() == 1 ? "" : fmt::format(", and {} alike", group.size() - 1);
        screen_.line(2, {{check->name, check->reason == "unknown" ? Tone::yellow : Tone::red},
                         {fmt::format("  ({}{})", check->reason, more), Tone::faint},
                         {check->required ? "  required today" : "", Tone::red}});
      }
      show_reasons(group.front()->why);
    });
  }

  const CheckList& list_;
  bool all_;
  Screen screen_;
};

}  // namespace

std::string checks_text(const CheckList& list, TextStyle style) { return ChecksPrinter(list, style).print(); }

}  // namespace willrun::report
