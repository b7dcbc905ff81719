#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace willrun {

/// New contents for a file of the repository.
struct Rewrite {
  std::string path;
  std::string before;
  std::string after;
  bool is_new = false;
};

/// A unified diff, which `git apply` takes in the root.
std::string as_patch(const std::vector<Rewrite>& files);

/// A file as it is on disk, with `after` yet to be changed; a new one when nothing is there. Throws `Error`.
Rewrite rewrite_of(const std::filesystem::path& root, const std::string& path);

/// Makes or replaces each file in one step and keeps its mode. Throws `Error`, before any is replaced, when one cannot
/// be written or no longer holds `before`.
void write_files(const std::filesystem::path& root, const std::vector<Rewrite>& files);

}  // namespace willrun
