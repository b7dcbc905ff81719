#include "views/cost_filters.h"

#include "analysis/path_lists.h"
#include "base/limits.h"

namespace willrun {
namespace {

/// Drops what a folder takes in, and then puts folders in place of their contents, the fullest first, until the list
/// is short enough to keep by hand.
PathSet shortened(PathSet paths) {
  constexpr std::size_t most_entries = 20;
  for (;;) {
    PathSet outermost;
    std::map<std::string_view, std::size_t> children;
    for (const std::string& path : paths) {
      const std::string_view folder = enclosing_folder(path);
      if (takes_in(paths, folder)) continue;
      outermost.insert(path);
      if (!folder.empty()) ++children[folder];
    }
    if (outermost.size() <= most_entries || children.empty()) return outermost;
    const auto rank = [](const auto& each) { return std::pair(each.second, each.first.size()); };
    outermost.emplace(std::ranges::max_element(children, {}, rank)->first);
    paths = std::move(outermost);
  }
}

/// Tries filters on one workflow's history.
class FilterTrial {
 public:
  FilterTrial(const JobGraph& graph, const ReplayedWorkflow& replay, const std::vector<RequiredJob>& required)
      : graph_(graph), replay_(replay), workflow_(replay.workflow), required_(required) {}

  std::optional<FilterProposal> for_workflow() const {
    const auto follows = [&](const Workflow& other) { return has(graph_.followed_by(other), &workflow_); };
    // What follows the workflow would stop with it.
    if (std::ranges::any_of(graph_.workflows(), follows)) return std::nullopt;
    FilterProposal proposal;
    for (const Trigger& trigger : workflow_.triggers) {
      if (!is_one_of(trigger.event, {"pull_request", "pull_request_target"})) continue;
      proposal.events.push_back(trigger.event);
      proposal.replaces = proposal.replaces || trigger.paths;
      if (!proposal.span) proposal.span = trigger.span;
    }
    if (proposal.events.empty()) return std::nullopt;
    return tried(std::move(proposal), stopped_with(nullptr));
  }

  std::optional<FilterProposal> for_job(const Job& job) const {
    if (!replay_.scopes.of({&workflow_, &job}).is_judged()) return std::nullopt;
    return tried({.job = job.id, .span = job.span}, stopped_with(&job));
  }

  bool ever_starts(const Job& job) const {
    return std::ranges::any_of(replay_.starts, [&](auto& jobs) { return (*jobs)[job.index].starts != Verdict::no; });
  }

 private:
  /// The job and those that need it, or all jobs. One that waits for a label counts too.
  std::vector<const Job*> stopped_with(const Job* gated) const {
    std::vector<const Job*> jobs;
    for (const Job& job : workflow_.jobs) {
      const bool is_behind = !gated || &job == gated || has(graph_.ancestors(job), gated);
      if (is_behind && (ever_starts(job) || replay_.scopes.has_pull_request_route({&workflow_, &job})))
        jobs.push_back(&job);
    }
    return jobs;
  }

  std::optional<FilterProposal> tried(FilterProposal proposal, const std::vector<const Job*>& jobs) const {
    PathSet paths;
    for (const Job* job : jobs) {
      const JobScope& scope = replay_.scopes.of({&workflow_, job});
      if (scope.doubt) return std::nullopt;
      paths.insert(scope.paths.begin(), scope.paths.end());
    }
    Trigger trigger;
    Filter& filter = trigger.paths.emplace();
    const PathList dialect{.trigger = proposal.job.empty() ? &trigger : nullptr};
    for (const std::string& path : shortened(std::move(paths))) {
      const std::string entry = dialect.entry_for(path);
      filter.patterns.push_back({.text = entry, .glob = dialect.glob(entry)});
      proposal.paths.push_back(entry);
    }
    for (std::size_t commit = 0; commit < replay_.starts.size(); ++commit) {
      if (!count_commit(proposal, jobs, commit, lets_through(proposal, filter, commit))) return std::nullopt;
    }
    if (proposal.saved_runs == 0) return std::nullopt;
    proposal.workflow = workflow_.path();
    add_hanging_checks(proposal, jobs);
    return proposal;
  }

  Verdict lets_through(const FilterProposal& proposal, const Filter& filter, std::size_t commit) const {
    const Change& change = replay_.history.commits[commit].second;
    const auto first =
        std::ranges::find_if(change, [&](auto& file) { return admits(filter, file.path) == Verdict::yes; });
    if (first == change.end()) return Verdict::no;
    const bool is_tested = !proposal.job.empty() || std::cmp_less(first - change.begin(), limits::filtered_files);
    return is_tested ? Verdict::yes : Verdict::maybe;
  }

  /// False when the filter fails on this commit.
  bool count_commit(FilterProposal& proposal, const std::vector<const Job*>& jobs, std::size_t commit,
                    Verdict passes) const {
    if (replay_.history.commits[commit].second.empty()) return true;
    const bool is_gate = !proposal.job.empty();
    bool started = false;
    for (const Job* job : jobs) {
      const JobStart& start = replay_.start(*job, commit);
      if (start.starts == Verdict::no) continue;
      started = true;
      const bool serves_others = replay_.scopes.of({&workflow_, job}).serves_others;
      const bool is_needed = !serves_others && !replay_.is_needless(*job, commit);
      if (is_needed && passes != Verdict::yes) return false;
      if (start.starts != Verdict::yes) continue;
      if (is_needed) ++proposal.kept_starts;
      const bool runs_anyway = is_gate ? job->id != proposal.job && job->condition.checks_status : start.indirect;
      if (passes != Verdict::no || runs_anyway) continue;
      ++proposal.saved_starts;
      proposal.saved_runs += start.tally->runs;
      add_unique(proposal.jobs, job->id);
    }
    // In place of a filter it must be narrower, or it could start more than it saves.
    return !proposal.replaces || started || passes == Verdict::no;
  }

  void add_hanging_checks(FilterProposal& proposal, const std::vector<const Job*>& jobs) const {
    for (const RequiredJob& each : required_) {
      if (each.workflow != workflow_.path()) continue;
      if (proposal.job.empty() || (!each.reports_skip && has(jobs, workflow_.job(each.id))))
        add_unique(proposal.hanging_checks, each.check);
    }
  }

  const JobGraph& graph_;
  const ReplayedWorkflow& replay_;
  const Workflow& workflow_;
  const std::vector<RequiredJob>& required_;
};

}  // namespace

bool ReplayedWorkflow::is_needless(const Job& job, std::size_t commit) const {
  const JobScope& scope = scopes.of({&workflow, &job});
  const Change& change = history.commits[commit].second;
  return scope.is_judged() && !change.empty() &&
         std::ranges::none_of(change, [&](const ChangedFile& file) { return takes_in(scope.paths, file.path); });
}

std::vector<FilterProposal> propose_filters(const JobGraph& graph, const ReplayedWorkflow& replay,
                                            const std::vector<RequiredJob>& required) {
  const FilterTrial trial(graph, replay, required);
  if (auto whole = trial.for_workflow()) return {std::move(*whole)};
  std::vector<FilterProposal> proposals;
  for (const Job& job : replay.workflow.jobs) {
    auto proposal = trial.ever_starts(job) ? trial.for_job(job) : std::nullopt;
    if (proposal) proposals.push_back(std::move(*proposal));
  }
  return proposals;
}

}  // namespace willrun
