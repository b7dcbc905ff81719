#include "analysis/plan.h"

#include "analysis/analysis.h"
#include "analysis/gaps.h"
#include "base/limits.h"
#include "base/partial_text.h"
#include "simulate/check_names.h"

namespace willrun {
namespace {

JobPlan plan_job(const JobGraph& graph, const Job& job, Run* run, Verdict limit, std::size_t& budget);

/// Over a matrix of calls, a called job gets the best of its verdicts.
std::vector<JobPlan> plan_called_jobs(const JobGraph& graph, const Job& caller, Run* run, Verdict limit,
                                      std::size_t& budget) {
  const Workflow* callee = graph.callee(caller);
  std::vector<JobPlan> jobs;
  if (!callee || !graph.runnable(*callee)) return jobs;
  for (const Job& job : callee->jobs) {
    if (budget == 0) break;
    --budget;
    const Instance* best = nullptr;
    const auto verdict = [&](const Instance& instance) {
      return both(instance.row.certain ? Verdict::yes : Verdict::maybe, instance.callee->decision(job).runs);
    };
    for (const Instance& instance : run&& limit != Verdict::no ? run->instances(caller) : std::span<const Instance>()) {
      if (instance.callee && (!best || verdict(instance) > verdict(*best))) best = &instance;
    }
    jobs.push_back(plan_job(graph, job, best ? best->callee.get() : nullptr, limit, budget));
  }
  return jobs;
}

/// `run` is null when the workflow does not start, and `limit` is the verdict of whatever starts it.
JobPlan plan_job(const JobGraph& graph, const Job& job, Run* run, Verdict limit, std::size_t& budget) {
  JobPlan plan{.id = job.id, .span = job.span};
  if (run) {
    plan.runs = both(limit, run->decision(job).runs);
    plan.why = run->explain(job);
    if (plan.runs == Verdict::maybe) plan.unknowns = run->decision(job).unknowns;
    for (const std::string& name : check_names(*run, job)) plan.checks.push_back(replace_all(name, unknown_text, "…"));
  }
  plan.jobs = plan_called_jobs(graph, job, run, plan.runs, budget);
  return plan;
}

WorkflowPlan plan_workflow(const JobGraph& graph, const Workflow& workflow, Simulation& simulation) {
  WorkflowPlan plan{.file = workflow.path(),
                    .name = workflow.name,
                    .starts = simulation.verdict(workflow),
                    .listens = !simulation.starts(workflow).empty(),
                    .why = simulation.explain(workflow)};
  std::size_t budget = limits::job_instances;
  for (const Job& job : workflow.jobs) {
    const Start* start = simulation.best_start({&workflow, &job});
    const Verdict starts = start ? start->trigger.starts : Verdict::no;
    JobPlan& planned = plan.jobs.emplace_back(plan_job(graph, job, start ? start->run.get() : nullptr, starts, budget));
    if (planned.runs == Verdict::no) continue;
    if (start->cause) planned.why.push_back(*start->cause);
    if (starts == Verdict::maybe && !start->cause) planned.why.push_back(start->trigger.reason);
  }
  return plan;
}

}  // namespace

Plan make_plan(const Analysis& repo, const Event& event) {
  Simulation simulation(repo.simulator(), event);
  Plan plan{.event = simulation.event(), .labels = simulation.labels()};
  for (const AddedLabel& label : simulation.added_labels()) plan.automatic_labels.push_back(label.reason);
  for (const Workflow& workflow : repo.graph().workflows()) {
    if (!workflow.only_called()) plan.workflows.push_back(plan_workflow(repo.graph(), workflow, simulation));
  }
  find_gaps(repo, simulation, plan);
  return plan;
}

}  // namespace willrun
