#pragma once

#include <string>
#include <string_view>

#include "yaml/node.h"

/// yaml-cpp says only where a node starts. These read the text from there to find the rest.
namespace willrun::yaml {

/// A NUL past the end.
constexpr char character_at(std::string_view text, std::size_t offset) {
  return offset < text.size() ? text[offset] : '\0';
}

/// Skips whitespace and comments.
std::size_t skip_blank(std::string_view text, std::size_t from);
/// Skips a node's anchor and tag.
std::size_t skip_properties(std::string_view text, std::size_t from);
/// The next whitespace or flow indicator.
std::size_t word_end(std::string_view text, std::size_t from);
std::size_t line_end(std::string_view text, std::size_t from);
/// `npos` when the quote at `opening` is never closed.
std::size_t closing_quote(std::string_view text, std::size_t opening);

struct PlacedScalar {
  Node node;
  /// Just past it in the source's text.
  std::size_t end = 0;
};

/// Aligns `value` with the scalar that is written at `begin`.
PlacedScalar place_scalar(const Excerpt& source, std::size_t begin, const std::string& value);

}  // namespace willrun::yaml
