#pragma once

#include <map>
#include <vector>

#include "simulate/run.h"

namespace willrun {

/// What becomes of a job when one of its needs, at any depth, fails. Each list holds such needs.
struct NeedFailures {
  /// The job fails too.
  std::vector<const Job*> caught;
  /// It is skipped, which counts as success.
  std::vector<const Job*> skipping;
  /// It is there to sum them up, and passes.
  std::vector<const Job*> ignored;
  std::vector<const Job*> undecided;
  /// Whether none of the ignored is a direct need, so that the job never sees their results.
  bool only_through_skips = true;
};

/// Whether the job is there to sum up its needs, and does no work of its own.
bool sums_up_needs(const Job& job);

/// Follows the failure of one job at a time through a run, in which the jobs that do not need it succeed. A job that
/// does its own work whatever happened is in none of the lists, and neither is a need that cannot fail.
class FailedNeeds {
 public:
  explicit FailedNeeds(Run& run) : run_(run) {}

  NeedFailures of(const Job& job);

  struct Fate {
    Verdict runs = Verdict::yes;
    /// Given that it runs.
    Verdict fails = Verdict::no;
  };
  /// Of the failed job and of those that need it.
  using Fates = std::map<const Job*, Fate>;

 private:
  Fate fate_after(const Job& failed, const Job& job);

  Run& run_;
  std::map<const Job*, Fates> fates_;
};

}  // namespace willrun
