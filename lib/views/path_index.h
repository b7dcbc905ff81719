#pragma once

#include <string>
#include <vector>

#include "base/finding.h"
#include "base/verdict.h"

namespace willrun {

class Analysis;

/// For every file of the repository, the jobs that use it and those that a change to it starts. Most files share their
/// answers with many others, so each answer is stored once. Jobs are numbered as in `Reach::jobs`.
struct PathIndex {
  struct Use {
    std::size_t job = 0;
    std::string_view kind;
    std::string_view certainty;
    std::vector<Evidence> evidence;
  };

  /// What an ordinary pull request that modifies only one file does.
  struct Effect {
    /// For each job.
    std::vector<Verdict> starts;
    /// Those that are added automatically.
    Strings labels;

    auto operator<=>(const Effect&) const = default;
  };

  struct File {
    std::string_view path;
    std::size_t effect = 0;
    std::size_t use_set = 0;
  };

  /// Sorted by path.
  std::vector<File> files;
  /// Each symlink that stays in the repository, and where it leads in the end.
  std::vector<std::pair<std::string_view, std::string>> links;
  std::vector<Effect> effects;
  /// Indexes into `uses`.
  std::vector<std::vector<std::size_t>> use_sets;
  std::vector<Use> uses;
};

PathIndex make_path_index(const Analysis& repo);

}  // namespace willrun
