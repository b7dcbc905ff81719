#pragma once

#include "analysis/reach.h"

namespace willrun {

class Analysis;

/// What a job's footprint leaves unsaid. A footprint lists the files that a job is known to use, and to call a start
/// needless we must also know that it uses no others.
struct HiddenReads {
  /// The first program or action that may read any file, as a linter does.
  std::optional<Evidence> open_reader;
  /// Whether it takes artifacts or a cache, and so may use what the jobs before it did.
  bool takes_results = false;
};

/// Follows the job's steps once more, on an ordinary pull request with unknown files.
HiddenReads find_hidden_reads(const Analysis& repo, const JobReach& job);

}  // namespace willrun
