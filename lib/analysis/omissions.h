#pragma once

#include <vector>

#include "analysis/reach.h"

namespace willrun {

class Analysis;

/// What the jobs that do start make of a file.
struct Coverage {
  /// One that runs or installs the file, or else names it in a script; null when no job was found.
  const JobReach* job = nullptr;
  bool only_mentioned = false;
  /// When there is such a job: the sites that the omitted job certainly reaches and no started job may.
  Sites left;
};

/// A file that a gated job uses, where a change to that file alone does not start the job.
struct Omission {
  const JobReach* job = nullptr;
  const Route* route = nullptr;
  const FileUse* use = nullptr;
  /// The file, or the use's own path for a folder that is read as a whole.
  std::string file;
  /// All that block it, the workflow's path filter first.
  Gates gates;
  /// Set when the filter blocks it, but a label that is added automatically starts the job after all.
  std::optional<Evidence> automatic_label;
  /// Not worked out for a push.
  Coverage coverage;

  bool is_for_push() const { return route->event.name == "push"; }
};

/// In the order of jobs, then routes, then files.
std::vector<Omission> find_omissions(const Analysis& repo);

/// The coverage of `use` by the other jobs that a simulated pull request may start.
Coverage coverage_of(const Analysis& repo, Simulation& pull_request, const JobReach& job, const FileUse& use,
                     const std::string& file);

/// Whether a workflow's pull request filter picks a tier of tests rather than a component: it leaves out the
/// workflow's own file, and a ciflow label starts the workflow.
bool is_tier(const Analysis& repo, const Workflow& workflow, const Trigger& trigger);

}  // namespace willrun
