#include "base/text.h"

#include <charconv>

namespace willrun {
namespace {

constexpr char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
constexpr char upper(char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c; }

}  // namespace

bool is_listed(std::string_view word, std::string_view words) {
  if (word.empty()) return false;
  for (std::size_t at = words.find(word[0]); at != words.npos; at = words.find(word[0], at + 1)) {
    const std::size_t end = at + word.size();
    if (end > words.size()) break;
    const bool whole = (at == 0 || words[at - 1] == ' ') && (end == words.size() || words[end] == ' ');
    if (whole && words.substr(at, word.size()) == word) return !contains(word, ' ');
  }
  return false;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (auto end = text.find(separator); end != text.npos; end = text.find(separator)) {
    pieces.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  pieces.push_back(text);
  return pieces;
}

std::vector<std::string_view> split_words(std::string_view text, const CharacterSet& separators) {
  std::vector<std::string_view> words;
  for (std::size_t start = separators.skip(text); start < text.size();) {
    const std::size_t end = separators.find(text, start);
    words.push_back(text.substr(start, end - start));
    start = separators.skip(text, end);
  }
  return words;
}

std::vector<std::string_view> split_lines(std::string_view text) {
  auto lines = split(text, '\n');
  if (lines.back().empty()) lines.pop_back();
  return lines;
}

std::size_t continued_line_end(std::string_view text, std::size_t start) {
  std::size_t end = text.find('\n', start);
  while (end != text.npos && end > start && text[end - 1] == '\\') end = text.find('\n', end + 1);
  return std::min(end, text.size());
}

std::string join(const Strings& pieces, std::string_view separator) {
  std::string text;
  for (const std::string& piece : pieces) {
    if (&piece != &pieces.front()) text += separator;
    text += piece;
  }
  return text;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (auto at = text.find(from); !from.empty() && at != text.npos; at = text.find(from)) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

std::string to_lower(std::string_view text) {
  std::string result(text);
  std::ranges::transform(result, result.begin(), lower);
  return result;
}

std::string to_upper(std::string_view text) {
  std::string result(text);
  std::ranges::transform(result, result.begin(), upper);
  return result;
}

bool equal_ignoring_case(std::string_view left, std::string_view right) {
  return std::ranges::equal(left, right, {}, lower, lower);
}

std::optional<long long> parse_integer(std::string_view text) {
  long long number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

std::size_t character_count(std::string_view utf8) {
  std::size_t count = 0;
  int awaited = 0;
  for (const unsigned char byte : utf8) {
    // A continuation byte that continues nothing is a character of some older encoding.
    if (std::countl_one(byte) == 1 && awaited > 0) {
      --awaited;
    } else {
      awaited = std::countl_one(byte) - 1;
      ++count;
    }
  }
  return count;
}

}  // namespace willrun
