#include "expr/parser.h"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "base/limits.h"
#include "base/wording.h"
#include "expr/convert.h"
#include "expr/functions.h"
#include "expr/lexer.h"

namespace willrun::expr {
namespace {

constexpr std::string_view all_contexts = "github env vars job jobs steps runner secrets strategy matrix needs inputs";

struct BinaryOperator {
  std::string_view symbol;
  Node::Kind kind;
  int precedence;
};

constexpr std::array<BinaryOperator, 8> binary_operators = {{
    {"||", Node::Kind::logical_or, 1},
    {"&&", Node::Kind::logical_and, 2},
    {"==", Node::Kind::equal, 3},
    {"!=", Node::Kind::not_equal, 3},
    {"<", Node::Kind::less, 4},
    {"<=", Node::Kind::less_equal, 4},
    {">", Node::Kind::greater, 4},
    {">=", Node::Kind::greater_equal, 4},
}};

[[noreturn]] void reject(const Token& token, std::string message, std::string help) {
  throw error_at(token.offset, token.text.size(), std::move(message), std::move(help));
}

std::optional<Value> literal_value(const Token& token) {
  const std::string_view text = token.text;
  if (token.kind == Token::Kind::string) return Value::string(replace_all(text.substr(1, text.size() - 2), "''", "'"));
  if (token.kind == Token::Kind::number || text == "NaN" || text == "Infinity")
    return Value::number(parse_number(text));
  if (text == "true" || text == "false") return Value::boolean(text == "true");
  return text == "null" ? std::optional(Value()) : std::nullopt;
}

void extend(Reference& reference, std::string_view name) {
  const std::string_view dot = reference.path.empty() ? "" : ".";
  reference.path.push_back(to_lower(name));
  reference.key.append(dot).append(reference.path.back());
  reference.spelling.append(dot).append(name);
}

void check_context(const Token& name, const Vocabulary& vocabulary) {
  const std::string context = to_lower(name.text);
  if (is_listed(context, vocabulary.contexts)) return;
  const auto words = split_words(vocabulary.contexts);
  const Strings available(words.begin(), words.end());
  if (is_listed(context, all_contexts)) {
    reject(name, fmt::format("the `{}` context is not available here", context),
           available.empty() ? "no context is" : "here you can use " + quoted_list(available, available.size()));
  }
  std::string help = did_you_mean(name.text, available);
  if (is_one_of(context, {"true", "false", "null"})) {
    help = fmt::format("write `{}` in lower case", context);
  } else if (const Function* function = find_function(context)) {
    help = fmt::format("to call the function, write `{}()`", function->name);
  } else if (help.empty()) {
    help = "if it is text, put it in single quotes";
  }
  reject(name, fmt::format("there is no context named `{}`", abbreviated(name.text)), std::move(help));
}

const Function& checked_function(const Token& name, const Vocabulary& vocabulary) {
  const Function* function = find_function(name.text);
  if (!function) {
    Strings names;
    for (const Function& known : all_functions()) names.emplace_back(known.name);
    const std::string guess = did_you_mean(name.text, names);
    reject(name, fmt::format("there is no function named `{}`", abbreviated(name.text)),
           guess.empty() ? "the functions are " + quoted_list(names, names.size()) : guess);
  }
  const bool is_status = function->kind == Function::Kind::status;
  if (is_status ? !vocabulary.status_functions
                : function->kind == Function::Kind::hash_files && !vocabulary.hash_files) {
    reject(name, fmt::format("`{}()` is not available here", function->name),
           is_status ? "call it in the `if` of a job or a step" : "call it in a step");
  }
  return *function;
}

void check_argument_count(const Token& name, const Function& function, std::size_t count) {
  const bool too_few = count < function.fewest_arguments;
  if (too_few || count > function.most_arguments) {
    std::string_view bound = too_few ? "at least " : "at most ";
    if (function.fewest_arguments == function.most_arguments) bound = "";
    reject(name,
           fmt::format("`{}` takes {}{}, but is given {}", function.name, bound,
                       counted(too_few ? function.fewest_arguments : function.most_arguments, "argument"), count),
           too_few ? "add what is missing" : "remove the rest");
  }
  if (function.kind == Function::Kind::choice && count % 2 == 0) {
    reject(name, "`case` takes pairs of a test and a value, and then a default",
           "add the default as the last argument");
  }
}

/// A node with its depth as GitHub counts it, where each name in a reference is a level.
struct Subtree {
  Node node;
  int depth = 1;

  void adopt(Subtree child) {
    const bool is_chain = node.kind == Node::Kind::logical_and || node.kind == Node::Kind::logical_or;
    if (is_chain && child.node.kind == node.kind) {
      depth = std::max(depth, child.depth);
      std::ranges::move(child.node.operands, std::back_inserter(node.operands));
    } else {
      depth = std::max(depth, child.depth + 1);
      node.operands.push_back(std::move(child.node));
    }
  }

  /// Makes this the first operand of a new node.
  void wrap(Node::Kind kind) {
    Subtree parent{.node = {.kind = kind}};
    parent.node.operands.reserve(2);
    parent.adopt(std::move(*this));
    *this = std::move(parent);
  }
};

class Parser {
 public:
  Parser(std::string_view text, std::size_t start, const Vocabulary& vocabulary)
      : text_(text), vocabulary_(vocabulary), next_(read_token(text, start, true)) {}

  Node parse_all() {
    if (next_.kind == Token::Kind::end) return {};
    Subtree tree = parse_binary(1);
    if (next_.kind != Token::Kind::end) reject_next("an operator");
    return std::move(tree.node);
  }

 private:
  Token advance() {
    last_ = next_;
    const bool value_may_start = last_.kind == Token::Kind::symbol && !contains(")]*.", last_.text[0]);
    next_ = read_token(text_, last_.end(), value_may_start);
    return last_;
  }

  bool accept(std::string_view symbol) {
    if (next_.text != symbol) return false;
    advance();
    return true;
  }

  void expect(std::string_view symbol) {
    if (!accept(symbol)) reject_next(fmt::format("`{}`", symbol));
  }

  [[noreturn]] void reject_next(std::string_view wanted) const {
    if (next_.kind == Token::Kind::end) {
      reject(last_, fmt::format("the expression ends after `{}`", abbreviated(last_.text)),
             fmt::format("add {}", wanted));
    }
    std::string help = fmt::format("put {} before it, or remove it", wanted);
    if (equal_ignoring_case(next_.text, "and")) help = "write `&&`";
    if (equal_ignoring_case(next_.text, "or")) help = "write `||`";
    reject(next_, fmt::format("expected {}, but found `{}`", wanted, abbreviated(next_.text)), std::move(help));
  }

  [[noreturn]] void reject_depth(int limit) const {
    reject(last_, fmt::format("the expression nests more than {} levels deep", limit), "split it into smaller ones");
  }

  /// Gives the tree the text from `start` to the last token read.
  void finish(Subtree& tree, std::size_t start) const {
    if (tree.depth > limits::expression_depth) reject_depth(limits::expression_depth);
    tree.node.offset = static_cast<std::uint32_t>(start);
    tree.node.length = static_cast<std::uint32_t>(last_.end() - start);
  }

  Subtree parse_bracketed() {
    if (++brackets_ > limits::expression_brackets) reject_depth(limits::expression_brackets);
    Subtree tree = parse_binary(1);
    --brackets_;
    return tree;
  }

  Subtree parse_binary(int precedence) {
    const std::size_t start = next_.offset;
    Subtree tree = parse_negation();
    while (true) {
      const auto found = std::ranges::find(binary_operators, next_.text, &BinaryOperator::symbol);
      if (found == binary_operators.end() || found->precedence < precedence) return tree;
      advance();
      const bool is_logical = found->kind == Node::Kind::logical_and || found->kind == Node::Kind::logical_or;
      if (!is_logical || tree.node.kind != found->kind) tree.wrap(found->kind);
      tree.adopt(parse_binary(found->precedence + 1));
      finish(tree, start);
    }
  }

  Subtree parse_negation() {
    std::vector<std::size_t> starts;
    while (accept("!")) starts.push_back(last_.offset);
    Subtree tree = parse_accesses();
    for (; !starts.empty(); starts.pop_back()) {
      tree.wrap(Node::Kind::logical_not);
      finish(tree, starts.back());
    }
    return tree;
  }

  Subtree parse_accesses() {
    const std::size_t start = next_.offset;
    Subtree tree = parse_primary();
    while (accept(".") || accept("[")) {
      const bool in_brackets = last_.text == "[";
      if (accept("*")) {
        tree.wrap(Node::Kind::wildcard);
      } else {
        add_index(tree, in_brackets ? parse_bracketed() : parse_property());
      }
      if (in_brackets) expect("]");
      finish(tree, start);
    }
    return tree;
  }

  static void add_index(Subtree& tree, Subtree key) {
    if (tree.node.kind == Node::Kind::reference && key.node.value.kind() == Value::Kind::string) {
      extend(tree.node.reference, key.node.value.characters());
      ++tree.depth;
    } else {
      tree.wrap(Node::Kind::index);
      tree.adopt(std::move(key));
    }
  }

  Subtree parse_property() {
    if (next_.kind != Token::Kind::name) reject_next("a property name");
    Subtree key{.node = {.value = Value::string(std::string(advance().text))}};
    finish(key, last_.offset);
    return key;
  }

  Subtree parse_primary() {
    if (accept("(")) {
      Subtree inner = parse_bracketed();
      expect(")");
      return inner;
    }
    if (next_.kind == Token::Kind::symbol || next_.kind == Token::Kind::end) reject_next("a value");
    const Token token = advance();
    Subtree tree;
    if (auto value = literal_value(token)) {
      tree.node.value = std::move(*value);
    } else if (accept("(")) {
      parse_call(tree, token);
    } else {
      check_context(token, vocabulary_);
      tree.node.kind = Node::Kind::reference;
      extend(tree.node.reference, token.text);
    }
    finish(tree, token.offset);
    return tree;
  }

  void parse_call(Subtree& tree, const Token& name) {
    const Function& function = checked_function(name, vocabulary_);
    tree.node.kind = Node::Kind::call;
    tree.node.function = to_lower(name.text);
    if (next_.text != ")") {
      do {
        tree.adopt(parse_bracketed());
      } while (accept(","));
    }
    expect(")");
    check_argument_count(name, function, tree.node.operands.size());
  }

  std::string_view text_;
  const Vocabulary& vocabulary_;
  Token last_;
  Token next_;
  int brackets_ = 0;
};

}  // namespace

Parsed parse_from(std::string_view text, std::size_t start, const Vocabulary& vocabulary) {
  const std::string_view source = trim(text.substr(start));
  if (source.size() > limits::expression_length && character_count(source) > limits::expression_length) {
    return {.error = error_at(start, text.size() - start,
                              fmt::format("the expression is longer than {} characters", limits::expression_length),
                              "split it into smaller ones")};
  }
  try {
    return {.root = Parser(text, start, vocabulary).parse_all()};
  } catch (SyntaxError& error) {
    return {.error = std::move(error)};
  }
}

}  // namespace willrun::expr
