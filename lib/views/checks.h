#pragma once

#include <string>
#include <vector>

#include "analysis/analysis.h"

namespace willrun {

/// A name that a pull request can show, and the top-level job that reports it.
struct ListedCheck {
  /// May be partly unknown.
  std::string name;
  std::string workflow;
  std::string id;
  /// Whether it is required today.
  bool required = false;
  /// For a safe check: the workflow's other jobs whose failure fails it.
  Strings covers;
  /// `pending`, `hides-failure`, `shared-name` or `unknown`; empty when the check is safe to require.
  std::string_view reason;
  /// The first states the reason, and the rest are its evidence.
  std::vector<Evidence> why;

  bool safe() const { return reason.empty(); }
};

/// A job to add to a workflow, so that one check stands for all its jobs.
struct Aggregator {
  std::string workflow;
  /// Both its id and its check's name.
  std::string name;
  Strings needs;
  std::string yaml;
  /// The needs that no safe check covers today.
  Strings uncovered;
  /// The id of a job that already sums up a part of the workflow, and could take the rest instead; or empty.
  std::string existing;
};

/// Jobs that no check can cover, since their workflow does not start on every pull request.
struct UncoveredJobs {
  std::string workflow;
  Strings ids;
  std::vector<Evidence> why;
};

/// The answer to "which checks should I require?", as docs/checks.md describes it.
struct CheckList {
  std::string branch;
  Strings require;
  std::vector<ListedCheck> checks;
  std::vector<Aggregator> aggregators;
  std::vector<UncoveredJobs> uncovered;
};

CheckList make_check_list(const Analysis& repo);

}  // namespace willrun
