#include "os/atomic_write.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdio>
#include <random>
#include <system_error>

#include "base/error.h"
#include "os/descriptor.h"

namespace willrun {
namespace {

void require_written(bool succeeded, const std::filesystem::path& target) {
  if (succeeded) return;
  const std::string reason = std::generic_category().message(errno);
  throw Error(fmt::format("cannot write {}: {}", target.string(), reason));
}

bool write_whole(const Descriptor& file, std::string_view text) {
  while (!text.empty()) {
    const ssize_t count = write(file.number(), text.data(), text.size());
    if (count <= 0) return false;
    text.remove_prefix(static_cast<std::size_t>(count));
  }
  return true;
}

}  // namespace

Replacement::~Replacement() {
  if (!draft_.empty()) unlink(draft_.c_str());
}

void Replacement::prepare(std::string_view text, bool durable) {
  struct stat status {};
  const bool exists = stat(target_.c_str(), &status) == 0;
  // A rename would replace a file that is read-only on purpose.
  require_written(exists ? access(target_.c_str(), W_OK) == 0 : errno == ENOENT, target_);
  // mkstemp would not let the umask decide the mode of a new file.
  std::filesystem::path name = target_.parent_path() / fmt::format(".willrun-{:08x}", std::random_device()());
  const Descriptor file(open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? 0600 : 0666));
  require_written(static_cast<bool>(file), target_);
  draft_ = std::move(name);
  require_written(write_whole(file, text), target_);
  if (exists) {
    // Only root may give a file away, as it must when a container mends a user's checkout.
    require_written(geteuid() != 0 || fchown(file.number(), status.st_uid, status.st_gid) == 0, target_);
    require_written(fchmod(file.number(), status.st_mode & 07777) == 0, target_);
  }
  require_written(!durable || fsync(file.number()) == 0, target_);
}

void Replacement::commit() {
  require_written(std::rename(draft_.c_str(), target_.c_str()) == 0, target_);
  draft_.clear();
}

bool owns_folder(const std::filesystem::path& folder) {
  struct stat status {};
  return lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid();
}

void write_atomically(const std::filesystem::path& target, std::string_view text) {
  struct stat status {};
  const bool exists = stat(target.c_str(), &status) == 0;
  if (exists && !S_ISREG(status.st_mode)) {
    const Descriptor stream(open(target.c_str(), O_WRONLY | O_CLOEXEC));
    require_written(stream && write_whole(stream, text), target);
    return;
  }
  Replacement replacement(exists ? std::filesystem::canonical(target) : target);
  replacement.prepare(text);
  replacement.commit();
}

}  // namespace willrun
