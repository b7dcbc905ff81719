#pragma once

#include <optional>

#include "expr/syntax.h"

namespace willrun {

struct UnknownProperty {
  std::string name;
  std::string cause;
  std::string help;
  /// Whether GitHub may have added it since our table was made.
  bool may_be_new = false;
};

/// What this node reads but cannot find, in `github`, `runner`, `job`, `strategy` or `vars`, after `needs.*` or
/// `steps.*`, or in JSON that the expression writes out. `variables` are those that the repository lists.
std::optional<UnknownProperty> unknown_property(const expr::Node& node, const std::optional<Strings>& variables);

/// One part of a reference's path, in the case it was written in.
std::string written_part(const expr::Reference& reference, std::size_t index);

}  // namespace willrun
