#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "os/descriptor.h"
#include "source/tree.h"

namespace willrun {

/// A folder on disk. No symlink below it is ever followed, whatever has changed since it was listed.
class Disk {
 public:
  /// `special` is a FIFO, a socket or a device.
  enum class Kind : std::uint8_t { file, symlink, directory, special };

  struct Item {
    std::string name;
    Kind kind = Kind::file;
  };

  /// Throws `Error` when the folder cannot be opened.
  explicit Disk(const std::filesystem::path& root);

  /// Sorted by name; empty when `directory` is not one, and nothing when we may not list it.
  std::optional<std::vector<Item>> list(std::string_view directory) const;
  EntryContents read(const Entry& entry) const;

 private:
  Descriptor root_;
};

}  // namespace willrun
