#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "base/version.h"

/// What widely used actions declare in their action.yml. scripts/derive-actions makes the table.
namespace willrun::pins {

/// One major version of a public action. Names are in lower case.
struct PublicAction {
  long long major_version = 0;
  /// The day of the newest commit that the table has seen, as `2026-07-20`.
  std::string_view snapshot;
  /// The newest release of this major on that day, without a `v`.
  std::string_view newest;
  /// Its `runs.using`. Earlier releases of the major may have had another.
  std::string_view runtime;
  /// Whether this major may have had releases since.
  bool maintained = false;
  /// Those of any release.
  Strings inputs;
  Strings outputs;
  /// The inputs that every release requires and has no default for.
  Strings required;
  /// The inputs that the newest release marks so.
  Strings deprecated;
  /// Whether it is made to take, or to set, names of the user's own.
  bool any_input = false;
  bool any_output = false;

  /// Whether the ref of that version has moved, or may move, on to the newest release.
  bool is_newest(const Version& version) const;
};

/// The version that a ref such as `v4`, `4.1.2`, `v2.x` or `release/v1` stands for; nothing for a commit, a
/// pre-release or another branch.
std::optional<Version> version_of_ref(std::string_view ref);

/// `name` is `owner/name` or `owner/name/path`. Nothing for an action or major that the table lacks, nor for a version
/// that is newer than the table.
std::optional<PublicAction> public_action(std::string_view name, const Version& version);
/// Each major that the table has, oldest first.
std::vector<PublicAction> public_action_majors(std::string_view name);

}  // namespace willrun::pins
