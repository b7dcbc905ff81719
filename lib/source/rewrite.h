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
};

/// A unified diff, which `git apply` takes in the root.
std::string as_patch(const std::vector<Rewrite>& files);

/// Replaces each file in one step and keeps its mode. Throws `Error`, before any is replaced, when one cannot be
/// written or no longer holds `before`.
void write_files(const std::filesystem::path& root, const std::vector<Rewrite>& files);

}  // namespace willrun
