#include <fmt/core.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <list>
#include <system_error>

#include "base/error.h"
#include "source/disk.h"
#include "source/rewrite.h"

namespace willrun {
namespace {

/// A file's new contents, beside it under another name until `commit`.
class Replacement {
 public:
  explicit Replacement(std::filesystem::path target) : target_(std::move(target)) {}
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  ~Replacement() {
    if (!draft_.empty()) unlink(draft_.c_str());
  }

  void prepare(std::string_view text) {
    struct stat status {};
    // A rename would replace a file that is read-only on purpose.
    require(stat(target_.c_str(), &status) == 0 && access(target_.c_str(), W_OK) == 0);
    std::string name = target_.parent_path() / ".willrun-XXXXXX";
    const Descriptor file(mkstemp(name.data()));
    require(static_cast<bool>(file));
    draft_ = std::move(name);
    while (!text.empty()) {
      const ssize_t count = write(file.number(), text.data(), text.size());
      require(count > 0);
      text.remove_prefix(static_cast<std::size_t>(count));
    }
    // Only root may give a file away, as it must when a container mends a user's checkout.
    require(geteuid() != 0 || fchown(file.number(), status.st_uid, status.st_gid) == 0);
    require(fchmod(file.number(), status.st_mode & ALLPERMS) == 0 && fsync(file.number()) == 0);
  }

  void commit() {
    require(std::rename(draft_.c_str(), target_.c_str()) == 0);
    draft_.clear();
  }

 private:
  void require(bool succeeded) const {
    if (succeeded) return;
    throw Error(fmt::format("cannot write {}: {}", target_.string(), std::generic_category().message(errno)));
  }

  std::filesystem::path target_;
  std::string draft_;
};

}  // namespace

void write_files(const std::filesystem::path& root, const std::vector<Rewrite>& files) {
  const Disk disk(root);
  std::list<Replacement> replacements;
  for (const Rewrite& file : files) {
    // This follows no symlink, so it also shows that the file lies under the root.
    const EntryContents now = disk.read({.path = file.path});
    if (!now.problem.empty()) throw Error(fmt::format("cannot fix {}: {}", file.path, now.problem));
    if (now.text != file.before) throw Error(fmt::format("{} changed while it was analyzed; run again", file.path));
    replacements.emplace_back(root / file.path).prepare(file.after);
  }
  for (Replacement& replacement : replacements) replacement.commit();
}

}  // namespace willrun
