#pragma once

#include <filesystem>
#include <string_view>

namespace willrun {

/// A file's new contents, beside it under another name until `commit`. A failure throws `Error` and leaves the folder
/// as it was. A file that exists keeps its mode.
class Replacement {
 public:
  explicit Replacement(std::filesystem::path target) : target_(std::move(target)) {}
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  ~Replacement();

  /// Without `durable`, a crash of the system may leave the new file damaged.
  void prepare(std::string_view text, bool durable = true);
  void commit();

 private:
  std::filesystem::path target_;
  std::filesystem::path draft_;
};

/// Whether we are the folder's owner. Root is not, and would leave files there that the owner cannot remove.
bool owns_folder(const std::filesystem::path& folder);

/// Makes or replaces the file that `target` leads to, in one step. A device or a pipe is written to as it is.
void write_atomically(const std::filesystem::path& target, std::string_view text);

}  // namespace willrun
