#pragma once

#include <set>

#include "analysis/analysis.h"
#include "analysis/reach.h"

namespace willrun::rules {

/// The signs that a test runs in a way that we did not follow, or is left out on purpose.
class OrphanDoubts {
 public:
  explicit OrphanDoubts(const Analysis& repo);

  bool excuse(std::string_view file) const;
  /// Whether CI's files name a folder together with its parent.
  bool names_folder(std::string_view folder) const;

 private:
  void take_text(const SourceFile& file, bool is_opaque);
  bool is_used_loosely(std::string_view file) const;
  bool is_named_nearby(std::string_view file) const;

  const Analysis& repo_;
  bool is_blind_ = false;
  std::set<std::string> blind_patterns_;
  /// Those that are no package's, by their path.
  TextMap<std::vector<const FileUse*>> uses_;
  std::vector<const SourceFile*> texts_;
  /// The words in those texts that could be a test's name.
  std::set<std::string_view> names_;
  /// The paths and wildcards that they give to a test runner.
  std::set<std::string_view> runner_arguments_;
  /// Scripts that start a test runner, and that we do not interpret.
  std::vector<const SourceFile*> drivers_;
  /// For each folder, the names of tests in its files, each with the files that have it.
  Memo<std::string, std::multimap<std::string_view, std::string_view>> named_in_folder_;
};

}  // namespace willrun::rules
