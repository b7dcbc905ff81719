#pragma once

#include <span>

#include "rules/paths/dead_entries.h"

namespace willrun::rules {

/// A reason why a dead entry is only a note.
struct DeadReason {
  /// Shown in JSON, so it never changes.
  std::string_view name;
  /// A clause for the evidence and the documentation.
  std::string_view wording;
  bool (*holds)(const Analysis& repo, const DeadEntry& dead) = nullptr;
};

std::span<const DeadReason> dead_reasons();

/// The first that holds; null for a warning.
const DeadReason* reason_for_note(const Analysis& repo, const DeadEntry& dead);

}  // namespace willrun::rules
