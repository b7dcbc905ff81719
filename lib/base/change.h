#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace willrun {

enum class ChangeKind : std::uint8_t { added, modified, deleted, renamed };

struct ChangedFile {
  std::string path;
  ChangeKind kind = ChangeKind::modified;
  /// The path before a rename.
  std::string old_path;

  bool operator==(const ChangedFile&) const = default;
};

using Change = std::vector<ChangedFile>;

}  // namespace willrun
