#include "source/disk_survey.h"

#include <algorithm>

#include "base/path.h"
#include "os/thread_pool.h"

namespace willrun {

DiskSurvey::DiskSurvey(const Disk& disk, const std::vector<std::string_view>& tracked) : disk_(disk) {
  std::vector<std::pair<const std::string, Folder>*> unlisted{&*folders_.try_emplace("").first};
  std::string_view previous;
  for (const std::string_view file : tracked) {
    if (path::parent(file) == previous) continue;
    previous = path::parent(file);
    for (std::string_view folder = previous; !folders_.contains(folder); folder = path::parent(folder)) {
      unlisted.push_back(&*folders_.try_emplace(std::string(folder)).first);
    }
  }
  parallel_for(unlisted.size(), [&](std::size_t index) { unlisted[index]->second = list(unlisted[index]->first); });
  for (const auto* folder : unlisted) kind(folder->first, Disk::Kind::directory);
}

DiskSurvey::Folder DiskSurvey::list(std::string_view directory) const {
  Folder folder{disk_.list(directory)};
  if (folder.items) folder.tracked.resize(folder.items->size());
  return folder;
}

std::optional<Disk::Kind> DiskSurvey::kind(std::string_view file, Disk::Kind expected) {
  const std::string_view directory = path::parent(file);
  if (!latest_ || latest_->first != directory) {
    const auto listed = folders_.find(directory);
    latest_ = &*(listed != folders_.end() ? listed : folders_.emplace(directory, list(directory)).first);
  }
  Folder& folder = latest_->second;
  if (!folder.items) return expected;
  const std::string_view name = path::name(file);
  const auto item = std::ranges::partition_point(*folder.items, [&](const Disk::Item& one) { return one.name < name; });
  if (item == folder.items->end() || item->name != name) return std::nullopt;
  // A folder where a file was, or the reverse, is new.
  if ((item->kind == Disk::Kind::directory) == (expected == Disk::Kind::directory)) {
    folder.tracked[static_cast<std::size_t>(item - folder.items->begin())] = true;
  }
  return item->kind;
}

Strings DiskSurvey::others() const {
  Strings paths;
  for (const auto& [directory, folder] : folders_) {
    for (std::size_t index = 0; folder.items && index < folder.items->size(); ++index) {
      const std::string& name = (*folder.items)[index].name;
      if (!folder.tracked[index] && name != ".git") paths.push_back(path::join(directory, name));
    }
  }
  return paths;
}

}  // namespace willrun
