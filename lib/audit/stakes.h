#pragma once

#include <set>

#include "base/finding.h"

namespace willrun {

class Analysis;

/// What a mistake does, from the most to the least pressing.
enum class Harm : std::uint8_t {
  refused,
  shut_down,
  /// A job fails whenever it comes to that step.
  fails,
  /// A job fails or can be abused on some runs.
  hazard,
  /// A check does not run, or cannot fail, and nothing says so.
  unchecked,
  /// It works, but not as it was meant to, or not for ever.
  astray,
  untidy,
};

/// What starts a workflow, or one that calls it; the most frequent first.
enum class Exposure : std::uint8_t { changes, other_events, by_hand };

/// What ranking has to know of a repository beyond the findings themselves.
class Stakes {
 public:
  /// Knows no repository, and so goes by the rule alone.
  Stakes() = default;
  Stakes(const Analysis& repo, const Findings& findings);

  Harm harm_of(const Finding& finding) const;
  /// That of its own workflow, or else the highest in its evidence.
  Exposure exposure_of(const Finding& finding) const;

 private:
  TextMap<Exposure> workflows_;
  /// The pins that are retired or old, but still work.
  std::set<Span> working_pins_;
};

}  // namespace willrun
