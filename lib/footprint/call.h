#pragma once

#include <optional>

#include "base/source_file.h"
#include "base/text.h"

namespace willrun {

/// A command, or an action's inputs, as the tools see them.
struct Call {
  Strings words;
  /// Absolute, on the runner; may be unknown.
  std::string directory;
  Span span;
  bool certain = true;

  /// The same call from its word `first` on, as a launcher passes it.
  Call from(std::size_t first) const;
  /// The value of the last of these space-separated options, given as `-f x` or `--file=x`.
  std::optional<std::string> option(std::string_view names) const;
  Strings options(std::string_view names) const;
  /// Those after the program that are no option, nor the value of one of `valued_options`.
  Strings operands(std::string_view valued_options = {}) const;
};

}  // namespace willrun
