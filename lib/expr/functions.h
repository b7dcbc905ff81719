#pragma once

#include <span>
#include <string_view>

#include "expr/evaluate.h"

namespace willrun::expr {

struct Function {
  enum class Kind : std::uint8_t { pure, choice, status, hash_files };

  /// As GitHub's manual spells it.
  std::string_view name;
  std::size_t fewest_arguments = 0;
  std::size_t most_arguments = 0;
  Kind kind = Kind::pure;
  /// Set for pure functions.
  Result (*apply)(std::span<const Value> arguments) = nullptr;
};

std::span<const Function> all_functions();
/// Ignores case. Null when there is no such function.
const Function* find_function(std::string_view name);

/// GitHub evaluates the arguments after the first only when it needs them. Whether it is sure to need this one.
bool surely_evaluates(std::string_view function, const Value& first, std::size_t position);

/// The failure for text past `limits::value_bytes`.
Result oversized_text();

}  // namespace willrun::expr
