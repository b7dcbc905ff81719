#pragma once

#include <string>
#include <string_view>

namespace willrun::expr {

/// A decimal, `0x` or `0o` number, or `Infinity`. Blank text is 0, and any other is NaN.
double parse_number(std::string_view text);
std::string number_text(double number);

/// The upper case in which the language compares strings.
std::string fold_case(std::string_view text);

constexpr bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }
constexpr char fold_ascii(char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c; }

}  // namespace willrun::expr
