#include "glob/wildcard.h"

#include <array>

#include "base/text.h"
#include "glob/glob.h"

namespace willrun {
namespace {

/// Each with the ends of its ranges, in pairs.
constexpr std::array<std::pair<std::string_view, std::string_view>, 13> named_classes = {{
    {"[:alnum:]", "09AZaz"},
    {"[:alpha:]", "AZaz"},
    {"[:blank:]", "  \t\t"},
    {"[:cntrl:]", "\x01\x1F\x7F\x7F"},
    {"[:digit:]", "09"},
    {"[:graph:]", "!~"},
    {"[:lower:]", "az"},
    {"[:print:]", " ~"},
    {"[:punct:]", "!/:@[`{~"},
    {"[:space:]", "  \t\r"},
    {"[:upper:]", "AZ"},
    {"[:word:]", "09AZaz__"},
    {"[:xdigit:]", "09AFaf"},
}};

bool take_named_class(std::string_view& rest, CharacterClass& result) {
  for (const auto& [name, ends] : named_classes) {
    if (!rest.starts_with(name)) continue;
    for (std::size_t i = 0; i < ends.size(); i += 2)
      result.ranges.emplace_back(ends.substr(i, 1), ends.substr(i + 1, 1));
    rest.remove_prefix(name.size());
    return true;
  }
  return false;
}

std::string_view take_quotable_character(std::string_view& rest) {
  if (rest.size() > 1 && rest[0] == '\\') rest.remove_prefix(1);
  const std::string_view character = first_character(rest);
  rest.remove_prefix(character.size());
  return character;
}

bool starts_with_class_name(std::string_view pattern) {
  return std::ranges::any_of(named_classes, [&](const auto& named) { return pattern.starts_with(named.first); });
}

/// Takes one element other than `*` from the pattern, and says whether it allows the character.
/// `unclosed` is the length of the pattern from its first `[` that proved never to be closed.
bool take_element(std::string_view& pattern, std::string_view character, std::size_t& unclosed) {
  if (pattern[0] == '?') {
    pattern.remove_prefix(1);
    return true;
  }
  // The search from that one passed over no `]` that could close a later one, except in a name such as `[:alpha:]`.
  if (pattern[0] == '[' &&
      (pattern.size() > unclosed || (pattern.starts_with("[:") && starts_with_class_name(pattern)))) {
    if (const auto members = read_character_class(pattern)) {
      pattern.remove_prefix(members->length);
      return members->holds(character);
    }
    unclosed = pattern.size();
  }
  return take_quotable_character(pattern) == character;
}

}  // namespace

std::string_view first_character(std::string_view text) {
  std::size_t length = 1;
  while (length < text.size() && (static_cast<unsigned char>(text[length]) & 0xC0) == 0x80) ++length;
  return text.substr(0, length);
}

bool CharacterClass::holds(std::string_view character) const {
  const auto covers = [&](const Range& range) { return range.first <= character && character <= range.second; };
  return std::ranges::any_of(ranges, covers) != negated;
}

std::optional<CharacterClass> read_character_class(std::string_view pattern) {
  if (!contains(pattern, ']')) return std::nullopt;
  CharacterClass result{.negated = pattern[1] == '!' || pattern[1] == '^'};
  std::string_view rest = pattern.substr(result.negated ? 2 : 1);
  while (!rest.empty()) {
    if (rest[0] == ']' && !result.ranges.empty()) {
      result.length = pattern.size() - rest.size() + 1;
      return result;
    }
    if (take_named_class(rest, result)) continue;
    const std::string_view first = take_quotable_character(rest);
    const bool is_range = rest.size() > 1 && rest[0] == '-' && rest[1] != ']';
    if (is_range) rest.remove_prefix(1);
    result.ranges.emplace_back(first, is_range ? take_quotable_character(rest) : first);
  }
  return std::nullopt;
}

bool wildcard_match(std::string_view pattern, std::string_view text) {
  // Most texts fail on the plain end of the pattern, as for `*_test.py`.
  constexpr CharacterSet special("*?[]\\");
  for (std::size_t back = 1; back <= pattern.size() && !special(pattern[pattern.size() - back]); ++back) {
    if (back > text.size() || text[text.size() - back] != pattern[pattern.size() - back]) return false;
  }
  const auto is_plain = [&](char c) { return !special(c) && static_cast<unsigned char>(c) < 0x80; };
  // Only the latest `*` ever needs to take more, since it can cover whatever an earlier one could.
  std::optional<std::string_view> after_star;
  std::string_view retry_text;
  std::size_t unclosed = 0;
  while (!text.empty()) {
    if (pattern.starts_with('*')) {
      pattern.remove_prefix(1);
      // As in `*.py`.
      if (!contains_any(pattern, "*?[\\")) return text.ends_with(pattern);
      after_star = pattern;
      retry_text = text;
    } else if (!pattern.empty() && pattern[0] == text[0] && is_word_character(text[0])) {
      pattern.remove_prefix(1);
      text.remove_prefix(1);
    } else if (const auto character = first_character(text);
               !pattern.empty() && take_element(pattern, character, unclosed)) {
      text.remove_prefix(character.size());
    } else if (after_star) {
      retry_text.remove_prefix(first_character(retry_text).size());
      pattern = *after_star;
      if (is_plain(pattern[0])) retry_text.remove_prefix(std::min(retry_text.find(pattern[0]), retry_text.size()));
      text = retry_text;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*') == pattern.npos;
}

}  // namespace willrun
