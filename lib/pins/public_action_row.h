#pragma once

#include <string_view>

namespace willrun::pins::tables {

/// One action over all its majors. Lists are separated by spaces. A name that only some majors have is followed by
/// them, as in `token:1,3-5`, and `*` stands for names of the user's own.
struct PublicActionRow {
  std::string_view name;
  std::string_view snapshot;
  /// For each major, its newest release and that release's `runs.using`, as in `4.2.2:node20`. A final `+` marks one
  /// that still gets releases.
  std::string_view releases;
  std::string_view inputs;
  std::string_view required;
  std::string_view deprecated;
  std::string_view outputs;
};

}  // namespace willrun::pins::tables
