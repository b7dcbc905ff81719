#pragma once

#include "analysis/analysis.h"
#include "analysis/omissions.h"

namespace willrun::rules {

/// A reason why an omission is only a note.
struct NoteReason {
  /// Shown in JSON, so it never changes.
  std::string_view name;
  Demotion::Kind kind = Demotion::Kind::cost;
  /// A clause for the evidence and the documentation; `{}` stands for what `find` gives.
  std::string_view wording;
  /// Nothing when the reason does not hold. Null for one that is found by comparing omissions with each other.
  std::optional<std::string> (*find)(const Analysis& repo, const GateOmission& omission) = nullptr;
};

/// The first that holds is the one that is given.
std::span<const NoteReason> note_reasons();
const NoteReason& note_reason(std::string_view name);

/// The entry that excludes the file, if it is left out by one rather than for want of one.
const Pattern* exclusion_of(const GateOmission& omission);

/// "`job` in pull.yml"
std::string job_phrase(JobRef job);

}  // namespace willrun::rules
