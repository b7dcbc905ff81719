#include "source/disk.h"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <system_error>

#include "base/error.h"
#include "base/limits.h"
#include "base/path.h"
#include "base/text.h"
#include "os/open_folder.h"

namespace willrun {
namespace {

EntryContents system_problem() {
  return {.problem = fmt::format("it cannot be opened ({})", to_lower(std::generic_category().message(errno)))};
}

Disk::Kind kind_of_item(DIR* stream, const dirent& item) {
  auto mode = static_cast<mode_t>(DTTOIF(item.d_type));
  struct stat status {};
  if (item.d_type == DT_UNKNOWN && fstatat(dirfd(stream), item.d_name, &status, AT_SYMLINK_NOFOLLOW) == 0) {
    mode = status.st_mode;
  }
  if (S_ISREG(mode)) return Disk::Kind::file;
  if (S_ISDIR(mode)) return Disk::Kind::directory;
  return S_ISLNK(mode) ? Disk::Kind::symlink : Disk::Kind::special;
}

EntryContents read_link(const Descriptor& directory, const std::string& name) {
  std::string target(PATH_MAX, '\0');
  const ssize_t size = readlinkat(directory.number(), name.c_str(), target.data(), target.size());
  if (size < 0) return system_problem();
  return {.text = target.substr(0, static_cast<std::size_t>(size))};
}

EntryContents read_regular_file(const Descriptor& directory, const std::string& name) {
  // Without O_NONBLOCK, opening a FIFO waits for a writer.
  const Descriptor file(openat(directory.number(), name.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  struct stat status {};
  if (!file || fstat(file.number(), &status) != 0) return system_problem();
  if (!S_ISREG(status.st_mode)) return {.problem = "it is not a regular file"};
  const auto size = static_cast<std::size_t>(status.st_size);
  if (size > limits::file_bytes) return EntryContents::too_large();
  std::string text(size, '\0');
  for (std::size_t filled = 0; filled < text.size();) {
    const ssize_t count = read(file.number(), text.data() + filled, text.size() - filled);
    if (count < 0) return system_problem();
    if (count == 0) text.resize(filled);
    filled += static_cast<std::size_t>(count);
  }
  return {.text = std::move(text)};
}

}  // namespace

Disk::Disk(const std::filesystem::path& root) : root_(open(root.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
  if (!root_) throw Error(fmt::format("cannot open {}: {}", root.string(), std::generic_category().message(errno)));
}

std::optional<std::vector<Disk::Item>> Disk::list(std::string_view directory) const {
  std::vector<Item> items;
  Descriptor opened = open_folder_beneath(root_, directory);
  if (!opened && errno == EACCES) return std::nullopt;
  DIR* stream = fdopendir(opened.release());
  if (!stream) return items;
  while (const dirent* item = readdir(stream)) {
    const std::string_view name = item->d_name;
    if (name != "." && name != "..") items.push_back({std::string(name), kind_of_item(stream, *item)});
  }
  closedir(stream);
  std::sort(items.begin(), items.end(), [](const Item& left, const Item& right) { return left.name < right.name; });
  return items;
}

EntryContents Disk::read(const Entry& entry) const {
  const Descriptor directory = open_folder_beneath(root_, path::parent(entry.path));
  if (!directory) return system_problem();
  const std::string name(path::name(entry.path));
  return entry.kind == EntryKind::symlink ? read_link(directory, name) : read_regular_file(directory, name);
}

}  // namespace willrun
