#include "views/cost.h"

#include "analysis/analysis.h"
#include "base/regex.h"
#include "os/thread_pool.h"
#include "views/cost_filters.h"

namespace willrun {
namespace {

std::string_view runner_class_of(const Strings& labels) {
  static const Regex standard(R"((?i)(ubuntu|windows|macos)-(latest|slim|[\d.]+)(-arm|-intel|-vs\d+)?)");
  if (labels.empty()) return "unknown";
  if (labels.size() > 1 || !standard.matches_whole(labels.front())) return "custom";
  const std::string system = to_lower(before(labels.front(), '-'));
  if (system == "ubuntu") return "linux";
  return system == "windows" ? "windows" : "macos";
}

std::vector<RunnerUse> by_runner_class(const std::map<Strings, std::size_t>& by_labels) {
  std::vector<RunnerUse> uses;
  for (const auto& [labels, runs] : by_labels) {
    const std::string_view name = runner_class_of(labels);
    auto use = std::ranges::find(uses, name, &RunnerUse::runner_class);
    if (use == uses.end()) use = uses.insert(use, RunnerUse{name});
    use->runs += runs;
    add_all_unique(use->labels, labels);
  }
  std::ranges::stable_sort(uses, std::greater(), &RunnerUse::runs);
  return uses;
}

JobCost cost_of_job(const ReplayedWorkflow& replay, const Job& job) {
  JobCost cost{.workflow = replay.workflow.path(), .id = job.id, .span = job.span};
  std::map<const RunTally*, std::size_t> tallies;
  for (std::size_t commit = 0; commit < replay.starts.size(); ++commit) {
    const JobStart& start = replay.start(job, commit);
    if (start.starts == Verdict::maybe) ++cost.maybe;
    if (start.starts != Verdict::yes) continue;
    ++cost.starts;
    ++tallies[start.tally.get()];
    cost.runs += start.tally->runs;
    if (!replay.is_needless(job, commit)) continue;
    ++cost.needless;
    cost.needless_runs += start.tally->runs;
  }
  std::map<Strings, std::size_t> by_labels;
  cost.exact = cost.maybe == 0;
  for (const auto& [tally, times] : tallies) {
    cost.exact = cost.exact && tally->exact;
    for (const auto& [labels, runs] : tally->by_runner) by_labels[labels] += runs * times;
  }
  cost.runners = by_runner_class(by_labels);
  if (cost.starts == 0) return cost;
  const JobScope& scope = replay.scopes.of({&replay.workflow, &job});
  cost.unjudged = scope.doubt;
  if (!scope.doubt && scope.serves_others) cost.unjudged = Evidence{job.span, "this job chooses or sums up others"};
  return cost;
}

/// Those that a pull request can start, itself or through a tag or another workflow.
std::vector<const Workflow*> workflows_to_replay(const JobGraph& graph) {
  std::vector<const Workflow*> found;
  const auto listens = [](const Trigger& trigger) {
    return is_listed(trigger.event, "pull_request pull_request_target push workflow_run");
  };
  for (const Workflow& workflow : graph.workflows()) {
    if (graph.runnable(workflow) && std::ranges::any_of(workflow.triggers, listens)) found.push_back(&workflow);
  }
  return found;
}

}  // namespace

std::size_t Cost::total(std::size_t JobCost::*count) const {
  std::size_t sum = 0;
  for (const JobCost& job : jobs) sum += job.*count;
  return sum;
}

Cost make_cost(const Analysis& repo, const History& history, const std::vector<RequiredJob>& required,
               std::atomic<std::size_t>& done) {
  const std::vector<const Workflow*> workflows = workflows_to_replay(repo.graph());
  const std::vector<WorkflowStarts> starts = replay_starts(repo, workflows, history, done);
  const JobScopes scopes(repo);
  std::vector<Cost> parts(workflows.size());
  parallel_for(workflows.size(), [&](std::size_t index) {
    const ReplayedWorkflow replay{*workflows[index], history, starts[index], scopes};
    for (const Job& job : replay.workflow.jobs) {
      JobCost cost = cost_of_job(replay, job);
      if (cost.starts + cost.maybe > 0) parts[index].jobs.push_back(std::move(cost));
    }
    if (parts[index].total(&JobCost::needless) > 0)
      parts[index].proposals = propose_filters(repo.graph(), replay, required);
  });
  Cost cost{.commits = history.commits.size(), .shallow = history.cut_short};
  for (const Cost& part : parts) {
    append(cost.jobs, part.jobs);
    append(cost.proposals, part.proposals);
  }
  std::ranges::stable_sort(cost.jobs, std::greater(),
                           [](const JobCost& job) { return std::tuple(job.runs, job.starts, job.maybe); });
  std::ranges::stable_sort(cost.proposals, std::greater(), &FilterProposal::saved_runs);
  return cost;
}

}  // namespace willrun
