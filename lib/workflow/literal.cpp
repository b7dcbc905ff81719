#include "workflow/literal.h"

#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "base/wording.h"
#include "expr/syntax.h"

namespace willrun {
namespace {

using expr::Value;

Value typed_scalar(const std::string& text) {
  if (is_one_of(text, {"true", "True", "TRUE"})) return Value::boolean(true);
  if (is_one_of(text, {"false", "False", "FALSE"})) return Value::boolean(false);
  if (is_one_of(text, {".nan", ".NaN", ".NAN"})) return Value::number(std::numeric_limits<double>::quiet_NaN());
  const bool negative = text.starts_with('-');
  const std::string_view magnitude = without_prefix(text, negative ? "-" : "+");
  if (is_one_of(magnitude, {".inf", ".Inf", ".INF"})) return Value::number(negative ? -HUGE_VAL : HUGE_VAL);
  Value string = Value::string(text);
  if (magnitude.empty() || !(is_digit(magnitude.front()) || magnitude.front() == '.')) return string;
  const double number = string.to_number();
  return std::isnan(number) ? string : Value::number(number);
}

}  // namespace

std::optional<Value> literal_of(const yaml::Node& node) {
  if (node.is_null()) return Value();
  if (!node.is_scalar()) return std::nullopt;
  const std::string& text = node.text();
  if (!contains(text, "${{")) return node.style == yaml::Node::Style::plain ? typed_scalar(text) : Value::string(text);
  if (!text.starts_with("${{") || !trim(std::string_view(text).substr(3)).starts_with('\'')) return std::nullopt;
  const expr::Template parsed = expr::parse_template(text, {});
  if (parsed.error || parsed.holes.front().length != text.size()) return std::nullopt;
  const expr::Node& root = parsed.holes.front().expression;
  return root.kind == expr::Node::Kind::literal ? std::optional(root.value) : std::nullopt;
}

std::string described(const Value& literal) {
  const std::string text = abbreviated(literal.text());
  if (text.empty()) return "an empty value";
  return fmt::format("{}`{}`", literal.kind() == Value::Kind::string ? "the text " : "", text);
}

}  // namespace willrun
