#include <fmt/format.h>

#include <list>

#include "base/error.h"
#include "base/text.h"
#include "os/atomic_write.h"
#include "source/disk.h"
#include "source/rewrite.h"

namespace willrun {

namespace {

namespace fs = std::filesystem;

/// A folder on the way that is a symlink could lead out of the root.
bool is_vacant(const fs::path& root, const std::string& file) {
  fs::path place = root;
  for (const std::string_view segment : split(file, '/')) {
    const fs::file_status status = fs::symlink_status(place /= segment);
    if (!fs::is_directory(status)) return !fs::exists(status);
  }
  return false;
}

}  // namespace

Rewrite rewrite_of(const fs::path& root, const std::string& path) {
  if (is_vacant(root, path)) return {.path = path, .is_new = true};
  // This follows no symlink, so it also shows that the file lies under the root.
  const EntryContents now = Disk(root).read({.path = path});
  if (!now.problem.empty()) throw Error(fmt::format("cannot change {}: {}", path, now.problem));
  return {path, now.text, now.text};
}

void write_files(const fs::path& root, const std::vector<Rewrite>& files) {
  std::list<Replacement> replacements;
  for (const Rewrite& file : files) {
    const Rewrite now = rewrite_of(root, file.path);
    if (now.is_new != file.is_new || now.before != file.before)
      throw Error(fmt::format("{} changed while it was analyzed, or git ignores it; run again", file.path));
    if (file.is_new) fs::create_directories((root / file.path).parent_path());
    replacements.emplace_back(root / file.path).prepare(file.after);
  }
  for (Replacement& replacement : replacements) replacement.commit();
}

}  // namespace willrun
