#include "views/checks.h"

#include <fmt/format.h>

#include <set>

#include "analysis/checks/failed_needs.h"
#include "analysis/checks/required_checks.h"
#include "analysis/checks/step_failure.h"
#include "analysis/checks/trials.h"
#include "base/wording.h"
#include "views/aggregator.h"

namespace willrun {
namespace {

/// A workflow on any pull request, with its checks.
struct CheckedWorkflow {
  CheckedWorkflow(const CiModel& model, const Workflow& workflow, Event any)
      : event(std::move(any)), run(model, workflow, event) {}

  Event event;
  Run run;
  std::vector<ShownCheck> checks;
};

/// Why a check is not safe; the reason is empty when it is.
struct Objection {
  std::string_view reason;
  std::vector<Evidence> why;
};

Objection objection(std::string_view reason, Span span, std::string text, const std::vector<Evidence>& evidence = {}) {
  Objection made{reason, {{span, std::move(text)}}};
  append(made.why, evidence);
  return made;
}

Objection absence(const Attendance& attendance, Span span) {
  if (attendance.reports == Verdict::yes) return {};
  if (attendance.reports == Verdict::no) {
    return objection("pending", span, "stays pending on " + attendance.when, attendance.reasons);
  }
  return objection("unknown", span, "cannot tell whether it reports on " + attendance.when, attendance.reasons);
}

Strings job_ids(const std::vector<const Job*>& jobs) {
  Strings ids;
  ids.reserve(jobs.size());
  for (const Job* job : jobs) ids.push_back(job->id);
  return ids;
}

/// Whether the check stands for work that should block a merge when it fails.
bool wants_cover(const ShownCheck& check) {
  return !check.only_skipped && check.path.back().runs() != Verdict::no && !is_allowed_to_fail(*check.path.back().job);
}

class CheckLister {
 public:
  explicit CheckLister(const Analysis& repo)
      : repo_(repo),
        list_{.branch = repo.settings().default_branch},
        required_(required_on_branch()),
        trials_(repo, {list_.branch, true, std::ranges::any_of(required_, &RequiredCheck::merge_queue)}) {}

  CheckList list() && {
    for (const Workflow& workflow : repo_.graph().workflows()) gather(workflow);
    for (CheckedWorkflow& workflow : workflows_) judge(workflow);
    return std::move(list_);
  }

 private:
  std::vector<RequiredCheck> required_on_branch() const {
    std::vector<RequiredCheck> checks = required_checks(repo_);
    std::erase_if(checks, [&](const RequiredCheck& check) { return check.branch != list_.branch; });
    return checks;
  }

  void gather(const Workflow& workflow) {
    auto event = any_pull_request(repo_.model(), workflow, list_.branch);
    if (!event) return;
    CheckedWorkflow& checked = workflows_.emplace_back(repo_.model(), workflow, std::move(*event));
    for (const Job& job : workflow.jobs) {
      std::set<std::pair<std::string, const Job*>> seen;
      for (ShownCheck& check : shown_checks(checked.run, job)) {
        if (!seen.emplace(check.name, check.path.back().job).second) continue;
        reporters_[check.name].push_back({{&workflow, &job}, check.path.back().job});
        taken_names_.push_back(check.name);
        checked.checks.push_back(std::move(check));
      }
    }
  }

  NeedFailures failures_of(JobInRun job) {
    return failed_needs_.try_emplace(job.run, *job.run).first->second.of(*job.job);
  }

  Objection name_objection(const ShownCheck& check) const {
    const Job& job = *check.path.back().job;
    if (check.only_skipped) return objection("pending", job.span, "the job has this name only when it is skipped");
    if (!is_known(check.name)) {
      return objection("unknown", job.span,
                       job.uses ? "cannot tell the names of the jobs that it calls" : "cannot tell all of the name");
    }
    std::vector<Evidence> others;
    for (const auto& [source, leaf] : reporters_.at(check.name)) {
      if (source.job == check.path.front().job && leaf == &job) continue;
      others.push_back({source.job->span, fmt::format("`{}` reports it too", source.job->id)});
    }
    if (others.empty()) return {};
    return objection("shared-name", job.span, "another job has the name, so one's result can stand for the other's",
                     others);
  }

  /// The trials have no label and are no drafts, so a name that hangs on such things is left in doubt here.
  static Objection circumstance_objection(const ShownCheck& check) {
    for (const JobInRun& step : check.path) {
      if (check.reports_skip && step == check.path.back()) break;
      const auto is_of_event = [](const std::string& unknown) { return unknown.starts_with("github.event"); };
      if (std::ranges::none_of(step.run->decision(*step.job).unknowns, is_of_event)) continue;
      return objection("unknown", step.job->span, "the job may be skipped, and then reports under another name",
                       step.run->explain(*step.job));
    }
    return {};
  }

  static Objection failure_objection(const ShownCheck& check, const NeedFailures& failures) {
    const JobInRun& leaf = check.path.back();
    const auto about = [&](std::string_view reason, std::string_view lead, const std::vector<const Job*>& needs,
                           std::string_view cause) {
      return objection(reason, leaf.job->span,
                       fmt::format("{} when {} fails{}", lead, quoted_list(job_ids(needs), 3, "or"), cause));
    };
    if (leaf.runs() == Verdict::no) {
      return objection("hides-failure", leaf.job->span, "always passes, since the job is skipped on pull requests",
                       leaf.run->explain(*leaf.job));
    }
    // A matrix row that is skipped does not report, and so blocks the merge.
    if (check.reports_skip && !failures.skipping.empty()) {
      return about("hides-failure", "passes", failures.skipping, ": the job is then skipped, which counts as success");
    }
    if (!failures.ignored.empty()) {
      return about("hides-failure", "passes", failures.ignored,
                   failures.only_through_skips ? ": the jobs in between are then skipped, which it accepts"
                                               : ": no step of the job fails then");
    }
    if (failures.undecided.empty() || (!check.reports_skip && !sums_up_needs(*leaf.job))) return {};
    return about("unknown", "cannot tell whether it fails", failures.undecided, "");
  }

  Objection first_objection(const ShownCheck& check, const Attendance& starts, const NeedFailures& failures) {
    const JobRef source{&check.path.front().run->workflow(), check.path.front().job};
    Objection found = starts.reports == Verdict::no ? absence(starts, source.job->span) : name_objection(check);
    if (found.reason.empty()) found = absence(trials_.attendance(check.name, {&source, 1}), source.job->span);
    if (found.reason.empty()) found = failure_objection(check, failures);
    return found.reason.empty() ? circumstance_objection(check) : found;
  }

  void judge(CheckedWorkflow& checked) {
    const Workflow& workflow = checked.run.workflow();
    const Attendance starts = trials_.attendance(workflow);
    const std::size_t first = list_.checks.size();
    std::set<std::pair<const Run*, const Job*>> covered;
    std::pair<std::size_t, std::string> widest_summary;
    for (const ShownCheck& check : checked.checks) {
      const JobInRun& leaf = check.path.back();
      const NeedFailures failures = starts.reports == Verdict::no ? NeedFailures() : failures_of(leaf);
      Objection found = first_objection(check, starts, failures);
      const bool is_top = check.path.size() == 1;
      if (is_top && failures.caught.size() > widest_summary.first)
        widest_summary = {failures.caught.size(), leaf.job->id};
      const bool safe = found.reason.empty();
      for (const Job* need : failures.caught) {
        if (safe) covered.emplace(leaf.run, need);
      }
      list_.checks.push_back({.name = check.name,
                              .workflow = workflow.path(),
                              .id = check.path.front().job->id,
                              .required = std::ranges::count(required_, check.name, &RequiredCheck::name) > 0,
                              .covers = safe && is_top ? job_ids(failures.caught) : Strings(),
                              .reason = found.reason,
                              .why = std::move(found.why)});
    }
    // A safe check that covers another covers all that the other does, so those that none covers are the fewest.
    const auto is_covered = [&](const JobInRun& step) { return covered.contains({step.run, step.job}); };
    const std::size_t required_before = list_.require.size();
    Aggregator aggregator{.workflow = workflow.path(), .existing = widest_summary.second};
    for (std::size_t index = 0; index < checked.checks.size(); ++index) {
      const ShownCheck& check = checked.checks[index];
      const ListedCheck& listed = list_.checks[first + index];
      if (!wants_cover(check)) continue;
      add_unique(aggregator.needs, listed.id);
      if (std::ranges::any_of(check.path, is_covered)) continue;
      if (listed.safe()) list_.require.push_back(listed.name);
      if (!listed.safe()) add_unique(aggregator.uncovered, listed.id);
    }
    if (aggregator.uncovered.empty() && list_.require.size() <= required_before + 1) return;
    propose(workflow, starts, std::move(aggregator));
  }

  void propose(const Workflow& workflow, const Attendance& starts, Aggregator aggregator) {
    if (starts.reports != Verdict::yes) {
      list_.uncovered.push_back({workflow.path(), std::move(aggregator.uncovered), absence(starts, workflow.on).why});
      return;
    }
    aggregator.name = aggregator_name(workflow, taken_names_);
    aggregator.yaml = aggregator_yaml(workflow, aggregator.name, aggregator.needs);
    taken_names_.push_back(aggregator.name);
    list_.aggregators.push_back(std::move(aggregator));
  }

  const Analysis& repo_;
  CheckList list_;
  std::vector<RequiredCheck> required_;
  CheckTrials trials_;
  std::deque<CheckedWorkflow> workflows_;
  /// By name: each top-level job that has it, with the job that reports.
  TextMap<std::vector<std::pair<JobRef, const Job*>>> reporters_;
  Strings taken_names_;
  std::map<const Run*, FailedNeeds> failed_needs_;
};

}  // namespace

CheckList make_check_list(const Analysis& repo) { return CheckLister(repo).list(); }

}  // namespace willrun
