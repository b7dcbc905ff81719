#pragma once

#include "analysis/analysis.h"

/// What is wrong in a workflow that does not run by itself costs its maintainer little.
namespace willrun::rules {

/// From the most to the least in use.
enum class Dormancy : std::uint8_t {
  live,
  /// Started by hand, with an environment or the right to publish. It has to work on the day that it is needed.
  release_by_hand,
  by_hand,
  /// No job can run.
  parked,
};

/// That of the workflow which holds the place, or of the busiest one that uses its file. `live` when none is known to.
Dormancy dormancy_at(const Analysis& repo, Span place);
/// Whether age is no reason for a warning there.
inline bool is_dormant(Dormancy dormancy) { return dormancy >= Dormancy::by_hand; }

/// Makes a note of the finding and names the reason, unless `dormancy` is `live`.
void demote(Finding& finding, Dormancy dormancy);
/// Does so for a warning whose rule allows it and whose places are all dormant.
void demote_if_dormant(const Analysis& repo, Finding& finding);
/// For `Rule::note_reasons`.
Table dormancy_reasons();

}  // namespace willrun::rules
