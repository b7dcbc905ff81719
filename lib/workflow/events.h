#pragma once

#include <string_view>

namespace willrun {

/// What GitHub's workflow syntax says of one event.
struct EventSyntax {
  std::string_view name;
  /// Its activity types. Empty when it has none, and for `repository_dispatch`, which takes any.
  std::string_view types;
  /// The keys that it takes.
  std::string_view keys = "types";
};

/// Null for an event that GitHub does not have.
const EventSyntax* event_syntax(std::string_view name);
/// Separated by spaces.
std::string_view event_names();

}  // namespace willrun
