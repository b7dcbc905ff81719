#include "report/printable.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <span>

#include "base/partial_text.h"

namespace willrun::report {
namespace {

struct CodeRange {
  char32_t first = 0;
  char32_t last = 0;
};

// Controls, line separators, and the marks that reorder the text around them.
constexpr auto obeyed_characters = std::to_array<CodeRange>(
    {{0x00, 0x1F}, {0x7F, 0x9F}, {0x061C, 0x061C}, {0x200E, 0x200F}, {0x2028, 0x202E}, {0x2066, 0x2069}});
// The main blocks of combining marks, and of East Asian characters and emoji. wcwidth() would vary with the locale.
constexpr auto zero_width_characters =
    std::to_array<CodeRange>({{0x0300, 0x036F}, {0x200B, 0x200D}, {0xFE00, 0xFE0F}, {0xFEFF, 0xFEFF}});
constexpr auto double_width_characters = std::to_array<CodeRange>({{0x1100, 0x115F},
                                                                   {0x2E80, 0xA4CF},
                                                                   {0xAC00, 0xD7A3},
                                                                   {0xF900, 0xFAFF},
                                                                   {0xFF01, 0xFF60},
                                                                   {0x1F300, 0x1FAFF},
                                                                   {0x20000, 0x3FFFD}});

bool is_among(char32_t code, std::span<const CodeRange> ranges) {
  return std::ranges::any_of(ranges, [&](CodeRange range) { return code >= range.first && code <= range.last; });
}

struct Character {
  char32_t code = 0;
  std::size_t bytes = 1;
};

/// Nothing for a sequence that is cut short, overlong, a surrogate or past Unicode's end.
std::optional<Character> first_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  const auto bytes = static_cast<std::size_t>(std::countl_one(lead));
  if (bytes == 0) return Character{lead, 1};
  if (bytes == 1 || bytes > 4 || bytes > text.size()) return std::nullopt;
  char32_t code = lead & (0x7FU >> bytes);
  for (const char byte : text.substr(1, bytes - 1)) {
    if ((byte & 0xC0) != 0x80) return std::nullopt;
    code = code << 6 | (byte & 0x3F);
  }
  constexpr std::array<char32_t, 3> smallest{0x80, 0x800, 0x10000};
  if (code < smallest.at(bytes - 2) || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF)) return std::nullopt;
  return Character{code, bytes};
}

std::string escape_for(char32_t code) {
  if (code == unknown_mark) return "…";
  if (code == '\t') return "    ";
  if (code == '\n') return "\\n";
  const auto number = static_cast<unsigned>(code);
  return code < 0x80 ? fmt::format("\\x{:02x}", number) : fmt::format("\\u{:04x}", number);
}

}  // namespace

std::string printable(std::string_view text) {
  std::string shown;
  shown.reserve(text.size());
  while (!text.empty()) {
    const std::optional<Character> character = first_character(text);
    if (!character) {
      shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
    } else if (is_among(character->code, obeyed_characters)) {
      shown += escape_for(character->code);
    } else {
      shown += text.substr(0, character->bytes);
    }
    text.remove_prefix(character ? character->bytes : 1);
  }
  return shown;
}

std::size_t printed_width(std::string_view text) {
  const std::string shown = printable(text);
  std::size_t width = 0;
  for (std::string_view rest = shown; !rest.empty();) {
    const Character character = first_character(rest).value();
    if (!is_among(character.code, zero_width_characters)) {
      width += is_among(character.code, double_width_characters) ? 2 : 1;
    }
    rest.remove_prefix(character.bytes);
  }
  return width;
}

std::string padded(std::string_view text, std::size_t width) {
  return std::string(text).append(width - std::min(width, printed_width(text)), ' ');
}

}  // namespace willrun::report
