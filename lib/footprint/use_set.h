#pragma once

#include <cstdint>
#include <vector>

#include "footprint/footprint.h"

namespace willrun {

/// Gathers uses, and merges those of one file: the strongest gives the evidence, and the sites are united.
class UseSet {
 public:
  /// Adds a use, with its certainty held to `limit`. Returns the stored copy if that is now the best account of its
  /// file, so that the caller can extend its chains, and otherwise null.
  FileUse* add(const FileUse& use, Certainty limit = Certainty::certain);

  /// How many were added, merged ones included.
  std::size_t added() const { return added_; }

  std::vector<FileUse> sorted() &&;

 private:
  std::vector<FileUse> uses_;
  /// Indexes into `uses_`, by path.
  std::vector<std::uint32_t> order_;
  std::size_t added_ = 0;
};

}  // namespace willrun
