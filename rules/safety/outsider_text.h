#pragma once

#include <vector>

#include "expr/syntax.h"

namespace willrun {

/// A part of an event that people without write access can choose.
struct OutsiderText {
  enum class Shape : std::uint8_t { branch, line, lines };

  /// Below `github`; `*` stands for any item of a list, and `|` parts the names that may stand at one level.
  std::string_view path;
  /// As a noun, for messages.
  std::string_view what;
  Shape shape = Shape::line;
  /// Those that have it, separated by spaces.
  std::string_view events;
};

/// A context value that can end up in the text of an expression's result.
struct TextFlow {
  /// The part of the expression that selects it.
  const expr::Node* node = nullptr;
  /// In lower case; `*` stands for a filter or a computed index.
  Strings path;
  /// Whether it went through `toJSON`, which brings along all that is below it.
  bool whole = false;
  /// Whether the result is its JSON and nothing else.
  bool as_json = false;
};

/// Leaves out what is only tested or used as an index, and lists that would be printed as `Array`.
std::vector<TextFlow> text_flows(const expr::Node& expression);

std::vector<const OutsiderText*> outsider_texts_in(const TextFlow& flow);

}  // namespace willrun
