#include "expr/syntax.h"

#include <fmt/format.h>

#include "base/limits.h"
#include "expr/functions.h"
#include "expr/lexer.h"
#include "expr/parser.h"

namespace willrun::expr {
namespace {

constexpr std::string_view hole_opener = "${{";
constexpr std::string_view hole_closer = "}}";

/// The first `}}` outside a quoted string.
std::size_t find_closer(std::string_view text, std::size_t from) {
  bool quoted = false;
  for (std::size_t at = from; at + 1 < text.size(); ++at) {
    if (text[at] == '\'') quoted = !quoted;
    if (!quoted && text[at] == '}' && text[at + 1] == '}') return at;
  }
  return text.npos;
}

std::optional<SyntaxError> read_hole(Template& result, std::size_t open, const Vocabulary& vocabulary) {
  const std::size_t start = open + hole_opener.size();
  const std::size_t close = find_closer(result.text, start);
  if (close == result.text.npos) {
    return error_at(open, hole_opener.size(), "this `${{` is never closed",
                    contains(result.text.substr(start), hole_closer) ? "look for an unmatched `'` in it" : "add `}}`");
  }
  const std::size_t length = close + hole_closer.size() - open;
  if (trim(result.text.substr(start, close - start)).empty()) {
    return error_at(open, length, "this `${{ }}` is empty", "remove it; GitHub reads it even in a script's comment");
  }
  Parsed parsed = parse_from(result.text.substr(0, close), start, vocabulary);
  if (parsed.error) return std::move(parsed.error);
  result.holes.push_back(
      {static_cast<std::uint32_t>(open), static_cast<std::uint32_t>(length), std::move(parsed.root)});
  return std::nullopt;
}

/// The first argument of the `format` call that GitHub makes of the text from `start` on.
std::string format_pattern(const Template& parsed, std::size_t start) {
  std::string pattern;
  const auto copy_up_to = [&](std::size_t end) {
    for (const char c : parsed.text.substr(start, end - start)) pattern.append(c == '{' || c == '}' ? 2 : 1, c);
  };
  for (std::size_t i = 0; i < parsed.holes.size(); ++i) {
    copy_up_to(parsed.holes[i].offset);
    pattern += fmt::format("{{{}}}", i);
    start = parsed.holes[i].offset + parsed.holes[i].length;
  }
  copy_up_to(parsed.text.size());
  return pattern;
}

bool makes_overlong_call(const Template& parsed) {
  // Escaping at most doubles the text.
  if (parsed.holes.empty() || parsed.text.size() < limits::expression_length / 3) return false;
  if (parsed.holes[0].length == parsed.text.size()) return false;
  std::string call = fmt::format("format('{}')", replace_all(format_pattern(parsed, 0), "'", "''"));
  for (const Template::Hole& hole : parsed.holes) {
    call.append(", ").append(parsed.text.substr(hole.expression.offset, hole.expression.length));
  }
  return character_count(call) > limits::expression_length;
}

}  // namespace

void walk(const Node& node, const std::function<void(const Node&)>& visit) {
  visit(node);
  for (const Node& operand : node.operands) walk(operand, visit);
}

bool calls_status_function(const Node& node) {
  if (node.kind == Node::Kind::call && find_function(node.function)->kind == Function::Kind::status) return true;
  return std::ranges::any_of(node.operands, calls_status_function);
}

Parsed parse(std::string_view text, const Vocabulary& vocabulary) { return parse_from(text, 0, vocabulary); }

Template parse_template(std::string_view text, const Vocabulary& vocabulary) {
  Template result{.text = text};
  // Each hole adds several characters to the `format` call, so more than this many cannot fit.
  constexpr std::size_t most_holes = limits::expression_length / 4;
  for (auto open = text.find(hole_opener); open != text.npos && result.holes.size() < most_holes;) {
    result.error = read_hole(result, open, vocabulary);
    if (result.error) return result;
    open = text.find(hole_opener, open + result.holes.back().length);
  }
  if (makes_overlong_call(result)) {
    result.error = error_at(
        result.holes[0].offset, result.holes[0].length,
        fmt::format("text that holds an expression may be at most {} characters long", limits::expression_length),
        "pass the values through `env`, or move the text to a file");
  }
  return result;
}

Parsed parse_condition(std::string_view text, const Vocabulary& vocabulary) {
  const std::size_t start = text.find_first_not_of(whitespace);
  if (start == text.npos) return {.root = {.kind = Node::Kind::call, .function = "success"}};
  text = text.substr(0, text.find_last_not_of(whitespace) + 1);
  if (!contains(text, hole_opener)) return parse(text, vocabulary);

  Template parsed = parse_template(text, vocabulary);
  if (parsed.error) return {.error = std::move(parsed.error)};
  if (parsed.holes[0].length == text.size() - start) return {.root = std::move(parsed.holes[0].expression)};

  Node call{.kind = Node::Kind::call,
            .offset = static_cast<std::uint32_t>(start),
            .length = static_cast<std::uint32_t>(text.size() - start),
            .function = "format"};
  call.operands.push_back({.offset = call.offset, .value = Value::string(format_pattern(parsed, start))});
  for (Template::Hole& hole : parsed.holes) call.operands.push_back(std::move(hole.expression));
  return {.root = std::move(call)};
}

}  // namespace willrun::expr
