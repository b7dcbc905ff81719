#pragma once

#include <algorithm>
#include <bit>
#include <cstring>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/character_set.h"

namespace willrun {

using Strings = std::vector<std::string>;

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr std::string_view whitespace = " \t\r\n";
constexpr CharacterSet blanks = whitespace;

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
constexpr bool is_word_character(char c) { return is_letter(c) || is_digit(c) || c == '_'; }
constexpr bool is_space(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }

constexpr bool contains(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }
constexpr bool contains(std::string_view text, char c) { return text.find(c) != text.npos; }
constexpr bool contains_any(std::string_view text, const CharacterSet& characters) {
  return characters.find(text) < text.size();
}
constexpr bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::find(choices.begin(), choices.end(), text) != choices.end();
}
/// Whether `word` is among the space-separated `words`, the form that lists take in our tables.
bool is_listed(std::string_view word, std::string_view words);

constexpr std::string_view trim(std::string_view text, const CharacterSet& characters = blanks) {
  text.remove_prefix(characters.skip(text));
  while (!text.empty() && characters(text.back())) text.remove_suffix(1);
  return text;
}
constexpr std::string_view without_prefix(std::string_view text, std::string_view prefix) {
  return text.starts_with(prefix) ? text.substr(prefix.size()) : text;
}
constexpr std::string_view without_suffix(std::string_view text, std::string_view suffix) {
  return text.ends_with(suffix) ? text.substr(0, text.size() - suffix.size()) : text;
}
/// The whole text when there is no separator.
constexpr std::string_view before(std::string_view text, char separator) {
  return text.substr(0, text.find(separator));
}
/// Empty when there is no separator.
constexpr std::string_view after(std::string_view text, char separator) {
  const auto at = text.find(separator);
  return text.substr(at == text.npos ? text.size() : at + 1);
}

/// Keeps empty pieces.
std::vector<std::string_view> split(std::string_view text, char separator);
/// Drops empty pieces.
std::vector<std::string_view> split_words(std::string_view text, const CharacterSet& separators = blanks);
/// A final line end does not start another line.
std::vector<std::string_view> split_lines(std::string_view text);
/// Where the line that starts at `start` ends, together with the lines that a final backslash joins to it.
std::size_t continued_line_end(std::string_view text, std::size_t start);
std::string join(const Strings& pieces, std::string_view separator);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

/// ASCII only, as in GitHub's names and keys.
std::string to_lower(std::string_view text);
std::string to_upper(std::string_view text);
bool equal_ignoring_case(std::string_view left, std::string_view right);

std::optional<long long> parse_integer(std::string_view text);
std::size_t character_count(std::string_view utf8);

/// Inline, because the interpreter hashes several short names for each command.
struct TextHash {
  using is_transparent = void;
  std::size_t operator()(std::string_view text) const {
    constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
    std::uint64_t hash = text.size();
    std::uint64_t word = 0;
    for (; text.size() >= sizeof word; text.remove_prefix(sizeof word)) {
      std::memcpy(&word, text.data(), sizeof word);
      hash = std::rotl((hash ^ word) * golden_ratio, 29);
    }
    for (const unsigned char byte : text) word = word << 8U | byte;
    return std::rotl((hash ^ word) * golden_ratio, 29);
  }
};

/// Can be searched with a `string_view`. Its order is arbitrary, so output must not follow it.
template <typename T>
using TextMap = std::unordered_map<std::string, T, TextHash, std::equal_to<>>;

}  // namespace willrun
