#pragma once

#include <optional>
#include <string>
#include <vector>

#include "simulate/run.h"

namespace willrun {

struct JobInRun {
  Run* run = nullptr;
  const Job* job = nullptr;

  Verdict runs() const { return run->decision(*job).runs; }
  bool operator==(const JobInRun&) const = default;
};

/// A name under which a job reports in a started run.
struct ShownCheck {
  /// May be partly unknown.
  std::string name;
  /// The top-level job, then those that it calls, down to the one that reports.
  std::vector<JobInRun> path;
  Verdict shows = Verdict::yes;
  /// Whether the last job has this name when it is skipped. A matrix row has not.
  bool reports_skip = true;
  /// Whether it has the name only then, as a matrix or a call has its bare name.
  bool only_skipped = false;
};

/// All that a job may report, whether it runs or is skipped.
std::vector<ShownCheck> shown_checks(Run& run, const Job& job);

/// Stands for every open pull request to `branch`, as the event through which the workflow would see it. Nothing
/// when the workflow's checks never show on one.
std::optional<Event> any_pull_request(const CiModel& model, const Workflow& workflow, const std::string& branch);

}  // namespace willrun
