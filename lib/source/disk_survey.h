#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "source/disk.h"

namespace willrun {

/// What is on disk at the paths that git tracks, and what else lies beside them. Listing each folder once is several
/// times cheaper than asking about each file.
class DiskSurvey {
 public:
  /// Lists the folders of the tracked files, on all cores.
  DiskSurvey(const Disk& disk, const std::vector<std::string_view>& tracked);

  /// Nothing when the path is absent. In a folder that we may not list, it is taken to be as `expected`.
  std::optional<Disk::Kind> kind(std::string_view file, Disk::Kind expected);

  /// The files and folders that lie beside those that were asked about: all that could be, or hold, an untracked file.
  Strings others() const;

 private:
  struct Folder {
    /// Nothing when we may not list it.
    std::optional<std::vector<Disk::Item>> items;
    std::vector<bool> tracked;
  };

  Folder list(std::string_view directory) const;

  const Disk& disk_;
  TextMap<Folder> folders_;
  /// Files are asked about in order, so most are in the folder of the one before.
  TextMap<Folder>::value_type* latest_ = nullptr;
};

}  // namespace willrun
