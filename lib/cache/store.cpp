#include "cache/store.h"

#include <algorithm>
#include <stdexcept>

#include "base/limits.h"
#include "cache/record.h"
#include "os/atomic_write.h"
#include "os/file_stamp.h"
#include "source/disk.h"

namespace willrun::cache {

namespace fs = std::filesystem;

Store::Store(fs::path folder) : folder_(std::move(folder)), program_(folder_.empty() ? "" : program_stamp()) {
  if (program_.empty()) folder_.clear();
}

std::string Store::get(std::string_view key) const {
  if (!owns_folder(folder_)) return "";
  try {
    const std::string file = Disk(folder_).read({digest(key)}).text;
    const auto fields = fields_of(file);
    const bool is_sound =
        fields.size() == 4 && fields[0] == program_ && fields[1] == key && fields[2] == digest(fields[3]);
    return std::string(is_sound ? fields[3] : "");
  } catch (const std::runtime_error&) {
    return "";
  }
}

void Store::put(std::string_view key, std::string_view value) const {
  if (!owns_folder(folder_.parent_path())) return;
  const std::string file = record_of({program_, key, digest(value), value});
  if (file.size() > limits::file_bytes) return;
  try {
    fs::create_directory(folder_);
    if (!owns_folder(folder_)) return;
    // Whatever is in the way goes, such as a link or a file that is read-only.
    fs::remove_all(folder_ / digest(key));
    Replacement replacement(folder_ / digest(key));
    replacement.prepare(file, false);
    replacement.commit();
    make_room();
  } catch (const std::runtime_error&) {
    // The next run works the answer out again.
    return;
  }
}

void Store::make_room() const {
  std::vector<std::pair<fs::file_time_type, fs::path>> newest_first;
  std::error_code gone;
  for (const fs::directory_entry& file : fs::directory_iterator(folder_)) {
    newest_first.emplace_back(file.last_write_time(gone), file.path());
  }
  std::ranges::sort(newest_first, std::greater());
  std::uintmax_t bytes = 0;
  for (std::size_t index = 0; index < newest_first.size(); ++index) {
    const fs::path& file = newest_first[index].second;
    const std::uintmax_t size = fs::file_size(file, gone);
    if (!gone) bytes += size;
    if (index >= limits::cache_files || bytes > limits::cache_bytes) fs::remove(file, gone);
  }
}

}  // namespace willrun::cache
