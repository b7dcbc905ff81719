#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/excerpt.h"

namespace willrun::yaml {

struct Pair;

/// A YAML value with its exact place. Aliases are expanded, and their nodes keep the places of the anchored ones.
struct Node {
  enum class Kind : std::uint8_t { null, scalar, sequence, mapping };
  enum class Style : std::uint8_t { plain, single_quoted, double_quoted, literal, folded, block, flow };

  Kind kind = Kind::null;
  Style style = Style::plain;
  /// The value as written, with its quotes, brackets or `|` header, and without its anchor or a trailing comment.
  /// A value that is left out has an empty span just after its `:` or `-`.
  Span span;
  /// Where the `*alias` stands, if this node is the expansion of one.
  Span alias;
  /// A scalar's value, which can locate any part of itself.
  Excerpt scalar;
  std::vector<Node> items;
  std::vector<Pair> pairs;

  bool is_null() const { return kind == Kind::null; }
  bool is_scalar() const { return kind == Kind::scalar; }
  bool is_sequence() const { return kind == Kind::sequence; }
  bool is_mapping() const { return kind == Kind::mapping; }
  /// Empty for anything but a scalar.
  const std::string& text() const { return scalar.text(); }

  /// Null when this is no mapping or lacks the key.
  const Pair* pair(std::string_view key) const;
  const Node* find(std::string_view key) const;
  /// A null node when the key is absent, so that look-ups can be chained.
  const Node& operator[](std::string_view key) const;
  /// A sequence's items, a scalar as a list of one, and otherwise nothing.
  std::span<const Node> as_list() const;
};

/// The key is always a scalar.
struct Pair {
  Node key;
  Node value;
};

}  // namespace willrun::yaml
