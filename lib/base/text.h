#pragma once

#include <algorithm>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace willrun {

using Strings = std::vector<std::string>;

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr std::string_view whitespace = " \t\r\n";

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
constexpr bool is_word_character(char c) { return is_letter(c) || is_digit(c) || c == '_'; }
constexpr bool is_space(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }

constexpr bool contains(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }
constexpr bool contains(std::string_view text, char c) { return text.find(c) != text.npos; }
constexpr bool contains_any(std::string_view text, std::string_view characters) {
  return text.find_first_of(characters) != text.npos;
}
constexpr bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::find(choices.begin(), choices.end(), text) != choices.end();
}
/// Whether `word` is among the space-separated `words`, the form that lists take in our tables.
bool is_listed(std::string_view word, std::string_view words);

std::string_view trim(std::string_view text, std::string_view characters = whitespace);
std::string_view without_prefix(std::string_view text, std::string_view prefix);
std::string_view without_suffix(std::string_view text, std::string_view suffix);
/// The whole text when there is no separator.
std::string_view before(std::string_view text, char separator);
/// Empty when there is no separator.
std::string_view after(std::string_view text, char separator);

/// Keeps empty pieces.
std::vector<std::string_view> split(std::string_view text, char separator);
/// Drops empty pieces.
std::vector<std::string_view> split_words(std::string_view text, std::string_view separators = whitespace);
/// A final line end does not start another line.
std::vector<std::string_view> split_lines(std::string_view text);
std::string join(const Strings& pieces, std::string_view separator);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

/// ASCII only, as in GitHub's names and keys.
std::string to_lower(std::string_view text);
std::string to_upper(std::string_view text);
bool equal_ignoring_case(std::string_view left, std::string_view right);

std::optional<long long> parse_integer(std::string_view text);
std::size_t character_count(std::string_view utf8);

struct TextHash {
  using is_transparent = void;
  std::size_t operator()(std::string_view text) const { return std::hash<std::string_view>{}(text); }
};

/// Can be searched with a `string_view`. Its order is arbitrary, so output must not follow it.
template <typename T>
using TextMap = std::unordered_map<std::string, T, TextHash, std::equal_to<>>;

}  // namespace willrun
