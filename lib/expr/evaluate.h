#pragma once

#include <span>
#include <string>

#include "expr/syntax.h"

namespace willrun::expr {

/// Supplies what an expression reads from outside. Operands that short-circuiting skips are never asked for.
class Context {
 public:
  virtual ~Context() = default;

  virtual Value lookup(const Reference& reference) = 0;
  /// The status functions and `hashFiles`, by lower-case name.
  virtual Value call(std::string_view function, std::span<const Value> arguments) = 0;
};

struct Result {
  /// Unknown after an error.
  Value value;
  /// Set only when GitHub would certainly fail: not for an operand that an unknown might skip.
  std::string error;
};

/// Whatever the unknowns turn out to be, the real result agrees with all that this one claims.
Result evaluate(const Node& expression, Context& context);
/// A template that is one hole and nothing else gives that hole's value, of any type; any other gives a string.
Result evaluate(const Template& text, Context& context);

}  // namespace willrun::expr
