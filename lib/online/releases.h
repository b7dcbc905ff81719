#pragma once

#include "base/version.h"
#include "online/online.h"

namespace willrun::online {

/// A version that an index lists. There may be one for each of its files.
struct Release {
  std::string version;
  bool yanked = false;
  /// Why it was yanked, if its publisher said.
  std::string note;

  auto operator<=>(const Release&) const = default;
};

using Releases = std::vector<Release>;

/// What a full list says of a version. `source` is who gave the list.
Answer look_up(const Question& question, const Releases& releases, Scheme scheme, std::string_view source);

/// The latest that is neither yanked nor a pre-release, if it lies past the version or its series; else empty.
std::string newer_release(const Question& question, const Releases& releases, Scheme scheme);

}  // namespace willrun::online
