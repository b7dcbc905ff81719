#pragma once

#include <vector>

#include "audit/mistakes.h"
#include "base/date.h"
#include "base/finding.h"

namespace willrun {

/// How far back `--history` went.
struct HistoryExtent {
  std::size_t asked = 0;
  std::size_t commits = 0;
  /// Whether a shallow clone is why there were no more.
  bool shallow = false;
};

/// The result of `check`, narrowed to what the user asked to see. Every format starts from this.
struct Audit {
  Date as_of;
  /// One for each place. People are shown `mistakes`.
  Findings findings;
  /// The places that could not be followed.
  std::vector<Evidence> unknowns;
  /// How many notes were left out of `findings`.
  std::size_t hidden_notes = 0;
  std::size_t workflows = 0;
  std::optional<HistoryExtent> history;
  /// Why findings that may be new are among the unknowns instead; empty when none is.
  std::string withheld;
  Stakes stakes;

  Mistakes mistakes() const { return ranked_mistakes(findings, stakes); }
};

}  // namespace willrun
