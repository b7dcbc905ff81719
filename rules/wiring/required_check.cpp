#include <fmt/format.h>

#include "analysis/checks/failed_needs.h"
#include "analysis/checks/required_checks.h"
#include "analysis/checks/trials.h"
#include "analysis/example_events.h"
#include "base/wording.h"
#include "rules/registry.h"

namespace willrun::rules {
namespace {

std::string cure_for_hang(Attendance::Occasion occasion) {
  if (occasion == Attendance::Occasion::merge_queue) return "start its job on `merge_group` too";
  if (occasion == Attendance::Occasion::activity) {
    return "start its job on every pull request to the branch, or require a job that sums it up";
  }
  return "start the workflow on every pull request, skip its jobs with `if:`, and require one job that has "
         "`if: always()` and tests their results";
}

/// Finds what is wrong with one required check.
class RequiredCheckAudit {
 public:
  RequiredCheckAudit(const Analysis& repo, const std::vector<RequiredCheck>& all, const RequiredCheck& check,
                     CheckTrials& trials, Findings& out)
      : repo_(repo), all_(all), check_(check), trials_(trials), out_(out) {}

  void run() {
    if (check_.sources.empty()) return report_unknown_name();
    if (!check_.sources.front().certain) return;
    std::vector<JobRef> jobs;
    jobs.reserve(check_.sources.size());
    for (const CheckSource& source : check_.sources) jobs.push_back(source.job);
    report_hang(jobs);
    report_shared_name(jobs);
    for (const CheckSource& source : check_.sources) {
      if (source.reports_skip) report_failures(source.job);
    }
  }

 private:
  void report(Severity severity, Span span, std::string_view kind, std::string message, std::string help,
              std::vector<Evidence> evidence = {}) {
    if (check_.span && check_.span != span) {
      evidence.push_back({check_.span, fmt::format("`{}` is required on `{}`", check_.name, check_.branch)});
    }
    out_.push_back({.severity = severity,
                    .span = span,
                    .message = std::move(message),
                    .help = std::move(help),
                    .subjects = {check_.name},
                    .evidence = std::move(evidence),
                    .identity = fmt::format("{} {} {}", kind, check_.branch, check_.name)});
  }

  void report_unknown_name() {
    const auto workflows = repo_.graph().workflows();
    const auto is_refused = [&](const Workflow& workflow) { return !repo_.graph().runnable(workflow); };
    if (workflows.empty() || std::ranges::any_of(workflows, is_refused)) return;
    const Strings names = known_check_names(repo_);
    const auto expanded = std::ranges::find_if(names, [&](const std::string& name) {
      return name.starts_with(check_.name + " (") || name.starts_with(check_.name + " / ") ||
             name.ends_with(" / " + check_.name);
    });
    const std::string guess =
        expanded == names.end() ? did_you_mean(check_.name, names) : fmt::format("did you mean `{}`?", *expanded);
    report(guess.empty() ? Severity::note : Severity::warning,
           check_.span ? check_.span : Span::of(*workflows.front().file), "unknown",
           fmt::format("no job reports the required check `{}`", check_.name),
           guess.empty() ? "unless another app reports it, pull requests wait for it for ever" : guess);
  }

  void report_hang(std::span<const JobRef> jobs) {
    Attendance attendance = trials_.attendance(check_.name, jobs);
    if (attendance.reports != Verdict::no) return;
    const Span span = attendance.reasons.empty() ? jobs.front().job->span : attendance.reasons.front().span;
    report(Severity::warning, span, "pending",
           fmt::format("the required check `{}` stays pending for ever on {}", check_.name, attendance.when),
           cure_for_hang(attendance.occasion), std::move(attendance.reasons));
  }

  void report_shared_name(std::span<const JobRef> jobs) {
    std::vector<Evidence> places;
    for (const JobRef rival : trials_.rivals(check_.name, jobs)) {
      places.push_back({rival.job->span, fmt::format("`{}` reports it", rival.job->id)});
    }
    if (places.empty()) return;
    const Span span = places.back().span;
    const std::string message =
        fmt::format("{} report the required check `{}` on one pull request, so one's result can stand for another's",
                    counted(places.size(), "job"), check_.name);
    report(Severity::warning, span, "shared", message, "give each job a `name:` of its own, and require each",
           std::move(places));
  }

  bool is_required(const Job& job) const {
    return std::ranges::any_of(all_, [&](const RequiredCheck& check) {
      return check.branch == check_.branch &&
             std::ranges::any_of(check.sources, [&](const CheckSource& source) { return source.job.job == &job; });
    });
  }

  Strings unguarded(const std::vector<const Job*>& needs) const {
    Strings ids;
    for (const Job* need : needs) {
      if (!is_required(*need)) ids.push_back(need->id);
    }
    return ids;
  }

  void report_failures(JobRef ref) {
    const auto event = any_pull_request(repo_.model(), *ref.workflow, check_.branch);
    if (!event) return;
    Run run(repo_.model(), *ref.workflow, *event);
    const NeedFailures failures = FailedNeeds(run).of(*ref.job);
    if (report_skip(*ref.job, failures) || report_ignored(*ref.job, failures)) return;
    if (sums_up_needs(*ref.job) && ref.job->condition.checks_status && failures.skipping.empty()) {
      report_jobs_left_out(ref);
    }
  }

  std::string passes_when(const Strings& ids) const {
    return fmt::format("the required check `{}` passes when {} fails", check_.name, quoted_list(ids, 3, "or"));
  }

  bool report_skip(const Job& job, const NeedFailures& failures) {
    const Strings ids = unguarded(failures.skipping);
    if (ids.empty()) return false;
    report(sums_up_needs(job) ? Severity::warning : Severity::note, job.span, "skipped",
           passes_when(ids) + ": its job is then skipped, which counts as success",
           "give the job `if: always()` and a step that fails unless `needs.*.result` are as they should be");
    return true;
  }

  bool report_ignored(const Job& job, const NeedFailures& failures) {
    const Strings ids = unguarded(failures.ignored);
    if (ids.empty()) return false;
    if (failures.only_through_skips) {
      report(Severity::warning, job.needs.front().span, "indirect",
             passes_when(ids) + ": the jobs in between are then skipped, which it accepts",
             fmt::format("add {} to `needs`, and test the result", quoted_list(ids)));
      return true;
    }
    // A job that tests some results may let the others through on purpose.
    const bool tests_none = failures.caught.empty() && failures.undecided.empty();
    report(tests_none && sums_up_needs(job) ? Severity::warning : Severity::note, job.span, "unread",
           passes_when(ids) + ": no step of its job fails then",
           "add a step that fails when `contains(needs.*.result, 'failure') || contains(needs.*.result, 'cancelled')`");
    return true;
  }

  void report_jobs_left_out(JobRef ref) {
    Event event = ordinary_pull_request();
    event.base = check_.branch;
    Simulation simulation(repo_.model(), std::move(event));
    Strings ids;
    std::vector<Evidence> places;
    for (const Job& other : ref.workflow->jobs) {
      if (is_required(other) || has(repo_.graph().ancestors(*ref.job), &other) ||
          has(repo_.graph().ancestors(other), ref.job) || simulation.verdict({ref.workflow, &other}) == Verdict::no) {
        continue;
      }
      ids.push_back(other.id);
      places.push_back({other.span, fmt::format("`{}` runs on pull requests, and is not required", other.id)});
    }
    if (ids.empty()) return;
    report(Severity::note, ref.job->needs.front().span, "left out", passes_when(ids) + ": its `needs` leave that out",
           "add each job that should block a merge to `needs`", std::move(places));
  }

  const Analysis& repo_;
  const std::vector<RequiredCheck>& all_;
  const RequiredCheck& check_;
  CheckTrials& trials_;
  Findings& out_;
};

void check_required_checks(const Analysis& repo, Findings& out) {
  const std::vector<RequiredCheck> checks = required_checks(repo);
  std::map<std::string, CheckTrials> by_branch;
  for (const RequiredCheck& check : checks) {
    const CheckTrials::Scope scope{.branch = check.branch, .merge_queue = check.merge_queue};
    CheckTrials& trials = by_branch.try_emplace(check.branch, repo, scope).first->second;
    RequiredCheckAudit(repo, checks, check, trials, out).run();
  }
}

}  // namespace

const Rule required_check{
    .name = "required-check",
    .summary = "A required check can hang, or pass although a job failed",
    .what =
        "Required checks come from the active rulesets exported to `.github/rulesets/*.json` and from the "
        "configuration. A warning for one that some pull request never gets: a path or branch filter, a missing "
        "activity type or `merge_group` trigger, a skipped matrix or call, or a name that just misses a job's. Also "
        "for a name that two jobs report on one pull request, and for a summary job that is skipped when a need fails, "
        "never looks at its needs' results, or accepts the skips that an earlier job's failure causes. A note for a "
        "job "
        "that the summary leaves out or lets fail, for an ordinary required job behind one that is not required, and "
        "for "
        "a name that no job comes near.",
    .why =
        "A check whose workflow does not start stays pending and blocks the merge. A job that is skipped counts as "
        "passed, even when it was skipped because another failed.",
    .fix =
        "Start the workflow on every pull request and skip its jobs with `if:`. Require one job that needs all the "
        "others, has `if: always()`, and fails unless their results are `success` or `skipped`.",
    .example = {{".github/rulesets/main.json", R"({
  "enforcement": "active",
  "conditions": {"ref_name": {"include": ["~DEFAULT_BRANCH"]}},
  "rules": [{"type": "required_status_checks", "parameters": {"required_status_checks": [{"context": "test"}]}}]
}
)"},
                {".github/workflows/ci.yml", R"(on:
  pull_request:
    paths-ignore: ['**.md']
jobs:
  test:
    runs-on: ubuntu-latest
    steps: [run: make test]
)"}},
    .check = check_required_checks};

}  // namespace willrun::rules
