#pragma once

#include <optional>
#include <vector>

#include "analysis/labels.h"
#include "footprint/footprints.h"
#include "footprint/imports/imports.h"
#include "simulate/simulation.h"

namespace willrun {

/// An example of an event that can start a job, with the changed files left unknown.
struct Route {
  Event event;
  /// Whether the job starts whatever files change.
  bool always = false;
  /// Whether the changed files have a say.
  bool gated = false;
  /// Whether nothing but the workflow's path filter stands between the event and the job.
  bool only_path_filter = false;
  /// The job's own, and those of its needs.
  Gates job_gates;
  /// What else we would have to know to be sure that some change starts it.
  Strings unknowns;
  const Trigger* trigger = nullptr;
  /// What the job uses when it starts this way.
  Footprint footprint;
};

/// The ways in which one top-level job starts, and what it uses.
struct JobReach {
  JobRef job;
  /// A pull request's own event, with ordinary labels if the job needs them.
  std::optional<Route> pull_request;
  /// A pull request with a ciflow label. Only for a job that a plain pull request does not always start.
  std::optional<Route> ciflow;
  /// A push of a branch. Only for a job that such a push starts for some changed files and not for others.
  std::optional<Route> push;
  /// Whether every push of a pull request's own branch may start it.
  bool on_any_branch = false;
  /// Whether any event at all may start it.
  bool may_run = false;
  /// Under all the events that may start it; if there is none, what it would use.
  Footprint footprint;
};

struct WorkflowReach {
  std::vector<LabelUse> labels;
  /// In the order of `Workflow::jobs`; empty for a workflow that is not runnable.
  std::vector<JobReach> jobs;
};

struct JobUse {
  const JobReach* job = nullptr;
  const FileUse* use = nullptr;
};

/// Which events reach which jobs, and which jobs reach which files. Safe to share between threads.
class Reach {
 public:
  Reach(const CiModel& model, const Footprints& footprints)
      : model_(model), footprints_(footprints), imports_(footprints.catalog()) {}

  const WorkflowReach& of(const Workflow& workflow) const;
  const JobReach& of(JobRef job) const { return of(*job.workflow).jobs[job.job->index]; }
  /// The top-level jobs of all workflows, and those of a reusable workflow that nothing here calls.
  const std::vector<const JobReach*>& jobs() const;

  /// Each job that uses a file under some event, with its strongest use. The file need not exist.
  std::vector<JobUse> users(std::string_view file) const;
  /// As `users`, and also those whose scripts and tests import the file, which takes reading them all.
  std::vector<JobUse> users_and_importers(std::string_view file) const;
  /// `footprint` is that of a job or a route.
  const std::vector<FileUse>& imports_of(const Footprint& footprint) const;
  const Imports& imports() const { return imports_; }
  /// Each job that runs an uninterpreted script which names or imports the file, with its use of that script.
  std::vector<JobUse> mentioners(std::string_view file) const;

  /// The fewest labels, and then those that start the fewest jobs, with which a pull request starts one of `jobs`.
  /// Empty when none can. Labels that would stop one of `to_keep` come last.
  Strings labels_to_start(const Event& pull_request, std::span<const JobRef> jobs,
                          std::span<const JobRef> to_keep = {}) const;

 private:
  using Index = TextMap<std::vector<JobUse>>;

  std::size_t jobs_started_by(const std::string& label) const;

  const CiModel& model_;
  const Footprints& footprints_;
  Memo<const Workflow*, WorkflowReach> workflows_;
  Lazy<std::vector<const JobReach*>> jobs_;
  Lazy<Index> users_;
  Imports imports_;
  Memo<const Footprint*, std::vector<FileUse>> imported_;
  Lazy<Index> importers_;
  /// The uses of scripts that may name other files, by the script.
  Lazy<std::map<const SourceFile*, std::vector<JobUse>>> opaque_scripts_;
  Memo<std::string, std::size_t> label_costs_;
};

}  // namespace willrun
