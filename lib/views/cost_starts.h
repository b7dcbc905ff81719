#pragma once

#include <atomic>
#include <map>

#include "analysis/reach.h"

namespace willrun {

class Analysis;

/// The runs that one start of a job comes to.
struct RunTally {
  /// By the runner's labels, which are empty when they are unknown.
  std::map<Strings, std::size_t> by_runner;
  std::size_t runs = 0;
  bool exact = true;
};

/// How one job fares with one commit.
struct JobStart {
  Verdict starts = Verdict::no;
  /// Whether a label's tag or another workflow starts it, which no path filter stops.
  bool indirect = false;
  /// Null unless it surely starts.
  std::shared_ptr<const RunTally> tally;
};

/// For each commit, the jobs in the order of `Workflow::jobs`. Commits that fare alike share their list.
using WorkflowStarts = std::vector<std::shared_ptr<const std::vector<JobStart>>>;

/// Replays each commit as an ordinary pull request. There is one result for each of `workflows`.
std::vector<WorkflowStarts> replay_starts(const Analysis& repo, const std::vector<const Workflow*>& workflows,
                                          const History& history, std::atomic<std::size_t>& done);

}  // namespace willrun
