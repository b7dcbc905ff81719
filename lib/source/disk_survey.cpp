#include "source/disk_survey.h"

#include <algorithm>

#include "base/path.h"

namespace willrun {

std::optional<Disk::Kind> DiskSurvey::kind(std::string_view file, Disk::Kind expected) {
  Folder& folder = listing(path::parent(file));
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

DiskSurvey::Folder& DiskSurvey::listing(std::string_view directory) {
  if (const auto known = folders_.find(directory); known != folders_.end()) return known->second;
  // From the top down, so that a deep path does not cost a deep recursion.
  for (std::size_t end = 0;; end = std::min(directory.find('/', end + 1), directory.size())) {
    const std::string_view next = directory.substr(0, end);
    if (!folders_.contains(next)) {
      const bool exists = next.empty() || kind(next, Disk::Kind::directory) == Disk::Kind::directory;
      Folder& folder = folders_[std::string(next)];
      folder.items = exists ? disk_.list(next) : std::vector<Disk::Item>();
      if (folder.items) folder.tracked.resize(folder.items->size());
    }
    if (end == directory.size()) return folders_.find(directory)->second;
  }
}

Strings DiskSurvey::others() {
  listing("");
  Strings paths;
  for (const auto& [directory, folder] : folders_) {
    for (std::size_t index = 0; index < folder.tracked.size(); ++index) {
      const std::string& name = (*folder.items)[index].name;
      if (!folder.tracked[index] && name != ".git") paths.push_back(path::join(directory, name));
    }
  }
  return paths;
}

}  // namespace willrun
