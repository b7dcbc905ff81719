#include "expr/lexer.h"

#include <fmt/format.h>

#include <cmath>

#include "base/wording.h"
#include "expr/convert.h"

namespace willrun::expr {
namespace {

/// GitHub skips it like any other space.
constexpr std::string_view no_break_space = "\xC2\xA0";

[[noreturn]] void refuse(const Token& token, std::string message, std::string help) {
  SyntaxError error = error_at(token.offset, token.text.size(), std::move(message), std::move(help));
  error.kind = SyntaxError::Kind::lexing;
  throw SyntaxError(std::move(error));
}

std::size_t blank_length(std::string_view rest) {
  if (!rest.empty() && is_space(rest[0])) return 1;
  return rest.starts_with(no_break_space) ? no_break_space.size() : 0;
}

std::string_view leading_word(std::string_view rest, bool with_dots) {
  std::size_t length = 1;
  for (; length < rest.size() && blank_length(rest.substr(length)) == 0; ++length) {
    if (contains("()[],!<>=&|", rest[length]) || (rest[length] == '.' && !with_dots)) break;
  }
  return rest.substr(0, length);
}

Token read_quoted(std::string_view rest, std::size_t offset) {
  for (auto at = rest.find('\'', 1); at != rest.npos; at = rest.find('\'', at + 2)) {
    if (rest.substr(at, 2) != "''") return {Token::Kind::string, offset, rest.substr(0, at + 1)};
  }
  refuse({.offset = offset, .text = rest}, "this string has no closing quote",
         "close it with `'`, and write a quote inside it as `''`");
}

[[noreturn]] void refuse_word(Token token, std::string_view rest) {
  const char first = rest[0];
  if (first == '"') {
    if (const auto close = rest.find('"', 1); close != rest.npos) token.text = rest.substr(0, close + 1);
    refuse(token, "strings in an expression take single quotes",
           fmt::format("write `'{}'`", replace_all(abbreviated(trim(token.text, "\"")), "'", "''")));
  }
  std::string help = "if it is text, put it in single quotes";
  if (contains("=&|", first)) {
    help = fmt::format("write `{0}{0}`", first);
  } else if (rest.starts_with("${{")) {
    help = "expressions do not nest: remove the inner `${{ }}`";
  } else if (token.text == "?" || token.text == ":") {
    help = "to choose between values, write `case(test, this, that)`";
  } else if (is_one_of(token.text, {"+", "-", "/", "%"})) {
    help = "expressions have no arithmetic; to join text, use `format`";
  }
  refuse(token, fmt::format("`{}` is not a name, a number or an operator", abbreviated(token.text)), std::move(help));
}

}  // namespace

SyntaxError error_at(std::size_t offset, std::size_t length, std::string message, std::string help) {
  return {.offset = static_cast<std::uint32_t>(offset),
          .length = static_cast<std::uint32_t>(length),
          .message = std::move(message),
          .help = std::move(help)};
}

Token read_token(std::string_view text, std::size_t from, bool value_may_start) {
  while (const std::size_t blank = blank_length(text.substr(from))) from += blank;
  const std::string_view rest = text.substr(from);
  if (rest.empty()) return {.offset = from};
  const char first = rest[0];
  if (first == '\'') return read_quoted(rest, from);
  const bool is_number = is_digit(first) || first == '-' || first == '+' || (first == '.' && value_may_start);
  if (!is_number && !is_letter(first)) {
    const std::string_view pair = rest.substr(0, 2);
    if (is_one_of(pair, {"==", "!=", "<=", ">=", "&&", "||"})) return {Token::Kind::symbol, from, pair};
    if (contains("()[],.*!<>", first)) return {Token::Kind::symbol, from, rest.substr(0, 1)};
  }
  const Token token{is_number ? Token::Kind::number : Token::Kind::name, from, leading_word(rest, is_number)};
  const auto is_name_character = [](char c) { return is_word_character(c) || c == '-'; };
  if (is_number ? std::isnan(parse_number(token.text)) : !std::ranges::all_of(token.text, is_name_character)) {
    refuse_word(token, rest);
  }
  return token;
}

}  // namespace willrun::expr
