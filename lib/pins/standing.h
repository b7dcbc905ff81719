#pragma once

#include <map>
#include <set>

#include "pins/pins.h"

namespace willrun::pins {

/// How a surveyed place is listed when no name is asked for, from least to most.
enum class Standing : std::uint8_t {
  /// A range or a label, which is no place even when the name is asked for.
  none,
  /// In a file that CI does not use, or at a command that does not show the version.
  on_request,
  /// Listed beside another place of the same version: a lock file's entry, or a value with a doubtful name.
  supporting,
  /// Enough to have its version listed.
  firm,
};

class Standings {
 public:
  /// `project` is the repository's name, without its owner.
  Standings(const Inventory& inventory, std::string_view project);

  Standing of(const Pin& pin);

 private:
  /// How a file's text uses names.
  struct Usage {
    /// The keys of the names that it writes other than in a version's variable.
    std::set<std::string> names;
    /// For each variable that it reads, whether it does so only in absolute paths.
    std::map<std::string_view, bool> only_in_paths;
  };

  bool is_locked(const SourceFile& file);
  bool is_doubtful(const Pin& pin, std::string_view line);
  const Usage& usage_in(const SourceFile& file);

  std::string project_;
  std::set<std::string_view> used_files_;
  /// The keys of the names that a command, an address or a registry's own notation gives.
  std::set<std::string> sure_names_;
  std::map<const SourceFile*, bool> locks_;
  std::map<const SourceFile*, Usage> usages_;
};

}  // namespace willrun::pins
