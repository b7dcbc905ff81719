#pragma once

#include <atomic>
#include <optional>

#include "base/finding.h"

namespace willrun {

class Analysis;

/// Runs on one kind of machine.
struct RunnerUse {
  /// `linux`, `windows` or `macos` for GitHub's standard runners, `custom` for any other, or `unknown`.
  std::string_view runner_class;
  std::size_t runs = 0;
  Strings labels;
};

/// What one top-level job cost over the replayed commits.
struct JobCost {
  std::string workflow;
  std::string id;
  Span span;
  /// The commits that start it, and those that may. Only the first have runs.
  std::size_t starts = 0;
  std::size_t maybe = 0;
  /// Its starts times its matrix rows, with the jobs that it calls.
  std::size_t runs = 0;
  /// False when `runs` is only the least that it can be.
  bool exact = true;
  /// The starts for which no changed file is one that it may use, and their runs.
  std::size_t needless = 0;
  std::size_t needless_runs = 0;
  /// Why no start is called needless, when we cannot tell what it uses.
  std::optional<Evidence> unjudged;
  /// The most used first.
  std::vector<RunnerUse> runners;
};

/// A filter that saves starts, and loses no needed one among the replayed commits.
struct FilterProposal {
  std::string workflow;
  /// The job to gate; empty for `paths` on the workflow's `events`.
  std::string job;
  Strings events;
  Span span;
  /// Whether it takes the place of a path filter.
  bool replaces = false;
  Strings paths;
  /// The jobs whose starts it saves.
  Strings jobs;
  std::size_t saved_starts = 0;
  std::size_t saved_runs = 0;
  /// The needed starts, all of which it lets through.
  std::size_t kept_starts = 0;
  /// The required checks that would stay pending when it stops a run.
  Strings hanging_checks;
};

/// Past commits, each replayed as a pull request against today's workflows.
struct Cost {
  std::size_t asked = 0;
  std::size_t commits = 0;
  /// Whether a shallow clone is why there were no more.
  bool shallow = false;
  /// The most runs first.
  std::vector<JobCost> jobs;
  /// The greatest saving first.
  std::vector<FilterProposal> proposals;

  std::size_t total(std::size_t JobCost::*count) const;
};

/// A required check, and a top-level job that reports it.
struct RequiredJob {
  std::string check;
  std::string workflow;
  std::string id;
  /// Whether the check has that name when the job is skipped too.
  bool reports_skip = true;
};

/// Leaves `asked` to the caller. `done` counts the commits, for another thread to watch.
Cost make_cost(const Analysis& repo, const History& history, const std::vector<RequiredJob>& required,
               std::atomic<std::size_t>& done);

}  // namespace willrun
