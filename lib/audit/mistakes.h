#pragma once

#include <vector>

#include "audit/stakes.h"

namespace willrun {

/// A finding and those that repeat it elsewhere, all of one rule and severity. People are shown this as one finding.
struct Mistake {
  const Finding* first = nullptr;
  /// In the order of their places.
  std::vector<const Finding*> copies;
  Harm harm = Harm::untidy;
};

using Mistakes = std::vector<Mistake>;

/// Each finding is in one mistake, which points into `findings`. The most pressing comes first: by severity, the
/// commits missed in a replay, the harm, what starts the workflow, and the number of places.
Mistakes ranked_mistakes(const Findings& findings, const Stakes& stakes = {});

/// The three errors or warnings to start with, from different rules where that does not mean mere tidying. There are
/// none when the whole list is short enough to take in.
std::vector<const Mistake*> most_worth_doing(const Mistakes& ranked);

}  // namespace willrun
