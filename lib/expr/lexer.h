#pragma once

#include <string>
#include <string_view>

#include "expr/syntax.h"

namespace willrun::expr {

struct Token {
  enum class Kind : std::uint8_t { end, name, number, string, symbol };

  Kind kind = Kind::end;
  std::size_t offset = 0;
  /// As written; a string has its quotes.
  std::string_view text;

  std::size_t end() const { return offset + text.size(); }
};

/// The first token at or after `from`. Where a value may start, a dot starts a number. Throws `SyntaxError`.
Token read_token(std::string_view text, std::size_t from, bool value_may_start);

SyntaxError error_at(std::size_t offset, std::size_t length, std::string message, std::string help = "");

}  // namespace willrun::expr
