#pragma once

#include "analysis/analysis.h"
#include "analysis/path_lists.h"

namespace willrun::rules {

struct DeadReason;

/// An entry of a path list that matches no tracked file.
struct DeadEntry {
  PathList list;
  const Pattern* pattern = nullptr;
  /// The patterns that it most likely stands for, without any `!`.
  Strings meant;
  /// Why its spelling fails; empty when its files have moved or gone.
  std::string cause;
  /// Whether other entries already cover what it means.
  bool redundant = false;
  /// Whether it is misspelt, or nearly names a file that the workflow uses.
  bool is_mistaken = false;
  /// Why it is only a note; null for a warning.
  const DeadReason* demotion = nullptr;

  bool is_harmless() const { return demotion != nullptr; }
};

/// In the order of workflows, lists and entries.
const std::vector<DeadEntry>& dead_entries(const Analysis& repo);

/// `dir/*` beside an entry that chooses among the subfolders of `dir` does mean only the files directly in it.
bool is_for_loose_files(const PathList& list, const Pattern& entry);

}  // namespace willrun::rules
