#pragma once

#include <string>
#include <vector>

#include "analysis/analysis.h"

namespace willrun {

/// A top-level job that reports a check, itself or through the workflow that it calls.
struct CheckSource {
  JobRef job;
  /// False when a part of the job's name is unknown, so that it only may be the one.
  bool certain = true;
  /// Whether the check has that name when the job is skipped too. A matrix row or a called job has not.
  bool reports_skip = true;
};

/// A check that must pass before a pull request can merge.
struct RequiredCheck {
  std::string name;
  /// Where a ruleset names it; nowhere for one from the configuration.
  Span span;
  /// The default branch if the check protects it, and otherwise another that it protects.
  std::string branch;
  bool merge_queue = false;
  /// Empty when no job has the name.
  std::vector<CheckSource> sources;
};

/// Those of the active rulesets exported to .github/rulesets, then those of the configuration. A check that a ruleset
/// expects from another app than GitHub Actions is left out.
std::vector<RequiredCheck> required_checks(const Analysis& repo);

/// Whether a job of the workflow may report a required check. A path filter would then leave that check pending.
bool has_required_check(const Analysis& repo, const Workflow& workflow);

/// The name of every check that a pull request's jobs could report, where we know all of it.
Strings known_check_names(const Analysis& repo);

}  // namespace willrun
