#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "os/interrupts.h"

namespace willrun {

/// A new folder that only this user can enter. It is removed with this object, also when the user presses Ctrl-C.
class TemporaryFolder {
 public:
  /// Throws `Error` when it cannot be made, as does `write`.
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  /// Absolute. Its name cannot be foreseen.
  const std::filesystem::path& path() const { return path_; }
  void write(const std::string& name, std::string_view text) const;

 private:
  DeferredInterrupts interrupts_;
  std::filesystem::path path_;
};

}  // namespace willrun
