#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/text.h"
#include "expr/value.h"

namespace willrun::expr {

/// A context and the fixed names after it, as in `needs.build.outputs['tag']`.
struct Reference {
  /// In lower case, the context first. It ends before a `*` or a computed index.
  Strings path;
  /// The path joined with dots.
  std::string key;
  /// The same, in the case it was written in.
  std::string spelling;
};

struct Node {
  enum class Kind : std::uint8_t {
    literal,
    reference,
    /// `operands[0][operands[1]]`; also a `.name` that does not continue a reference.
    index,
    /// `operands[0].*`
    wildcard,
    call,
    logical_not,
    /// Chains are flat: `a && b && c` has three operands.
    logical_and,
    logical_or,
    equal,
    not_equal,
    less,
    less_equal,
    greater,
    greater_equal,
  };

  Kind kind = Kind::literal;
  /// Bytes in the parsed text.
  std::uint32_t offset = 0;
  std::uint32_t length = 0;
  Value value;
  Reference reference;
  /// In lower case.
  std::string function;
  std::vector<Node> operands;
};

/// Calls `visit` on a node and all below it, parents first.
void walk(const Node& node, const std::function<void(const Node&)>& visit);
/// Whether `success()`, `failure()`, `always()` or `cancelled()` occurs anywhere.
bool calls_status_function(const Node& node);

/// The names that an expression may use at its place in a workflow.
struct Vocabulary {
  /// Separated by spaces, in lower case.
  std::string_view contexts;
  bool status_functions = false;
  bool hash_files = false;
};

struct SyntaxError {
  enum class Kind : std::uint8_t { lexing, parsing };

  Kind kind = Kind::parsing;
  std::uint32_t offset = 0;
  std::uint32_t length = 0;
  std::string message;
  std::string help;
};

struct Parsed {
  Node root;
  std::optional<SyntaxError> error;
};

/// A bare expression, without `${{ }}`. An empty one is null.
Parsed parse(std::string_view text, const Vocabulary& vocabulary);

/// Text with `${{ }}` holes. All offsets, those of the nodes too, count from the start of the text.
struct Template {
  struct Hole {
    /// From `${{` to `}}`, both included.
    std::uint32_t offset = 0;
    std::uint32_t length = 0;
    Node expression;
  };

  /// Points into the text that was parsed, which must outlive the template.
  std::string_view text;
  std::vector<Hole> holes;
  std::optional<SyntaxError> error;
};

Template parse_template(std::string_view text, const Vocabulary& vocabulary);

/// An `if:`, bare or in `${{ }}`, with surrounding whitespace ignored. Text mixed with holes becomes the `format`
/// call that GitHub makes of it, spanning the whole text. A blank condition is `success()`.
Parsed parse_condition(std::string_view text, const Vocabulary& vocabulary);

}  // namespace willrun::expr
