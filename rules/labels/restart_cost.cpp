#include "rules/labels/restart_cost.h"

#include <fmt/format.h>

#include "analysis/example_events.h"
#include "analysis/job_roles.h"
#include "base/wording.h"
#include "rules/triggers/group_claims.h"
#include "simulate/run.h"
#include "workflow/fields.h"

namespace willrun::rules {
namespace {

struct RestartReason {
  std::string_view name;
  std::string_view verb;
  /// The most jobs to which this may happen for the advice to be worth following.
  std::size_t bearable;
};

constexpr RestartReason restarting{"restarts-other-jobs", "restart", 5};
constexpr RestartReason cancelling{"cancels-other-jobs", "cancel and restart", 1};

/// With each row of a matrix, and the jobs of called workflows.
std::size_t work_started(Run& run) {
  std::size_t count = 0;
  for (const Job* job : working_jobs(run.model().graph(), run.workflow())) {
    if (only_prints(*job) || run.decision(*job).runs == Verdict::no) continue;
    for (const Instance& instance : run.instances(*job)) count += instance.callee ? work_started(*instance.callee) : 1;
  }
  return count;
}

bool cancels_earlier_run(Run& run) {
  const Field* concurrency = concurrency_in(run.workflow().other_fields);
  if (!concurrency || !(*concurrency)["cancel-in-progress"]) return false;
  JobContext context(run, run.workflow().jobs.front());
  return evaluate((*concurrency)["cancel-in-progress"], context).truthy() == Verdict::yes;
}

}  // namespace

void weigh_restarts(const CiModel& model, const Workflow& workflow, const Trigger& trigger, Finding& finding) {
  Event event = ordinary_pull_request();
  event.name = trigger.event;
  event.action = "labeled";
  event.added_label = "an unrelated label";
  event.labels = {event.added_label};
  event = model.completed(std::move(event));
  Run run(model, workflow, event);
  const RestartReason& reason = cancels_earlier_run(run) ? cancelling : restarting;
  const std::size_t jobs = work_started(run);
  if (jobs <= reason.bearable) return;
  finding.severity = Severity::note;
  for (const std::string& label : finding.subjects) finding.demotions.push_back({label, reason.name});
  finding.evidence.push_back({.text = fmt::format("only a note: with `labeled`, any label would {} up to {}",
                                                  reason.verb, counted(jobs, "other job"))});
  finding.help = "push after adding the label, or move its jobs to a workflow of their own that has the type `labeled`";
}

Table restart_reasons() {
  Table table{.rows = {{"Reason", "Kind", "Says"}}};
  for (const RestartReason& reason : {restarting, cancelling}) {
    table.rows.push_back({fmt::format("`{}`", reason.name), "cost",
                          fmt::format("with `labeled`, any label would {} more than {}", reason.verb,
                                      counted(reason.bearable, "other job"))});
  }
  return table;
}

}  // namespace willrun::rules
