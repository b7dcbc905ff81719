#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/source_file.h"
#include "base/text.h"

namespace willrun {

class Analysis;

namespace pins {
struct Pin;
}

struct PinUser {
  std::string workflow;
  std::string id;

  bool operator==(const PinUser&) const = default;
  bool operator<(const PinUser& other) const {
    return workflow == other.workflow ? id < other.id : workflow < other.workflow;
  }
};

/// A line on which a version, or a part of one, is written.
struct PinPlace {
  Span span;
  /// The line, without its indentation.
  std::string text;
  /// Top-level jobs, sorted. Empty when none was found to use it.
  std::vector<PinUser> jobs;
};

struct PinnedVersion {
  std::string version;
  /// Only a nightly's version tells its age.
  std::optional<int> age_days;
  /// What has become of a retired runner, action or runtime, as a predicate.
  std::string fate;
  /// Sorted by file and line.
  std::vector<PinPlace> places;
  /// They belong to the analysis. Their kinds may differ, as when a package is also downloaded.
  std::vector<const pins::Pin*> pins;
};

struct PinnedThing {
  std::string name;
  /// `package`, `runtime`, `download`, `repository`, `tool`, `hook`, `image`, `action` or `runner`.
  std::string_view kind;
  /// A package's: `python`, `npm`, `cargo` or `go`.
  std::string_view ecosystem;
  /// The newest first.
  std::vector<PinnedVersion> versions;
};

/// Sorted by name.
using PinList = std::vector<PinnedThing>;

/// Without names, what CI surely pins by hand. With them, all that has one of the names, whatever its case and its `-`,
/// `_` and `.`; the last part of a name with slashes counts too. Throws `Error` for a name that nothing has.
PinList make_pin_list(const Analysis& repo, const Strings& names = {});

}  // namespace willrun
