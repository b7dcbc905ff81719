#include "expr/functions.h"

#include <fmt/format.h>

#include <array>

#include "base/limits.h"
#include "base/wording.h"
#include "expr/convert.h"
#include "expr/operators.h"

namespace willrun::expr {
namespace {

using Arguments = std::span<const Value>;
using TextTest = Verdict (*)(std::string_view, std::string_view);

Result failed(std::string message) { return {Value::unknown(), std::move(message)}; }

Result text_result(std::string text) {
  return text.size() > limits::value_bytes ? oversized_text() : Result{Value::string(std::move(text))};
}

std::string folded_text(const Value& value) {
  return value.kind() == Value::Kind::string ? fold_case(value.characters()) : fold_case(value.text());
}

Verdict test_texts(const Value& text, const Value& part, TextTest test) {
  if (is_collection(text) || is_collection(part)) return Verdict::no;
  const Verdict verdict = test(folded_text(text), folded_text(part));
  // An unknown may be an array or an object, which holds no text at all.
  return text.kind() == Value::Kind::unknown ? both(verdict, Verdict::maybe) : verdict;
}

Verdict single_contains(const Value& container, const Value& wanted) {
  if (container.kind() == Value::Kind::unknown) return Verdict::maybe;
  if (container.kind() != Value::Kind::array) return test_texts(container, wanted, text_contains);
  Verdict found = Verdict::no;
  for (const Value& item : container.items()) {
    found = either(found, equals(item, wanted));
    if (found == Verdict::yes) break;
  }
  return found;
}

Result call_contains(Arguments arguments) {
  return {Value::boolean(agreed_by_all(arguments[0], arguments[1], single_contains))};
}

template <TextTest test>
Result call_text_test(Arguments arguments) {
  const auto test_pair = [](const Value& text, const Value& part) { return test_texts(text, part, test); };
  return {Value::boolean(agreed_by_all(arguments[0], arguments[1], test_pair))};
}

Result call_format(Arguments arguments) {
  const std::string pattern = arguments[0].text();
  if (!is_known(pattern)) return text_result(pattern.substr(0, pattern.find_first_of("{}\x01")) + unknown_mark);
  std::string text;
  for (std::string_view rest = pattern; !rest.empty() && text.size() <= limits::value_bytes;) {
    const bool is_brace = rest[0] == '{' || rest[0] == '}';
    if (!is_brace || (rest.size() > 1 && rest[1] == rest[0])) {
      text += rest[0];
      rest.remove_prefix(is_brace ? 2 : 1);
      continue;
    }
    const std::string_view inside = before(rest.substr(1), '}');
    const bool is_slot = rest[0] == '{' && inside.size() + 1 < rest.size() && is_digit(rest[1]);
    const auto slot = is_slot ? parse_integer(without_suffix(inside, ":")) : std::nullopt;
    if (!slot) {
      return failed(fmt::format("the format string `{}` has a stray brace; double a brace to keep it as text",
                                abbreviated(pattern)));
    }
    const std::size_t position = static_cast<std::size_t>(*slot) + 1;
    if (position >= arguments.size()) {
      return failed(fmt::format("the format string `{}` uses `{{{}}}`, but is given {}", abbreviated(pattern), *slot,
                                counted(arguments.size() - 1, "value")));
    }
    text += arguments[position].text();
    rest.remove_prefix(inside.size() + 2);
  }
  return text_result(std::move(text));
}

Result call_join(Arguments arguments) {
  const Value& list = arguments[0];
  if (!is_collection(list)) return text_result(std::string(list.alternatives().empty() ? list.text() : unknown_text));
  const std::string separator = arguments.size() > 1 && !is_collection(arguments[1]) ? arguments[1].text() : ",";
  std::string text;
  for (std::size_t i = 0; i < list.items().size() && text.size() <= limits::value_bytes; ++i) {
    if (i > 0) text += separator;
    text += list.items()[i].text();
  }
  return text_result(std::move(text));
}

Result call_to_json(Arguments arguments) { return text_result(to_json(arguments[0])); }

Result call_from_json(Arguments arguments) {
  const std::string text = arguments[0].text();
  // An unknown part may hold quotes and brackets, so it hides the structure around it too.
  if (!is_known(text)) return {Value::unknown(text[0] == '[' || text[0] == '{' ? Verdict::yes : Verdict::maybe)};
  if (auto value = from_json(text)) return {std::move(*value)};
  if (trim(text).empty()) return failed("`fromJSON` is given empty text; add a default, as in `|| '[]'`");
  return failed(fmt::format("`fromJSON` is given `{}`, which is not JSON", abbreviated(text)));
}

/// Tries each combination of the arguments' alternatives, when they are few. It fails only if all of them fail.
template <Result (*call)(Arguments)>
Result call_for_each_alternative(Arguments arguments) {
  std::size_t combinations = 1;
  for (const Value& argument : arguments) {
    combinations = std::min(combinations * argument.possibilities().size(), limits::value_alternatives + 1);
  }
  Result overall = call(arguments);
  if (combinations == 1 || combinations > limits::value_alternatives) return overall;
  Value::Array values;
  std::size_t failures = 0;
  for (std::size_t combination = 0; combination < combinations; ++combination) {
    Value::Array chosen;
    std::size_t remaining = combination;
    for (const Value& argument : arguments) {
      const auto choices = argument.possibilities();
      chosen.push_back(choices[remaining % choices.size()]);
      remaining /= choices.size();
    }
    Result result = call(chosen);
    if (!result.error.empty() && ++failures == combinations) return result;
    values.push_back(std::move(result.value));
  }
  return {Value::one_of(values, overall.value.text())};
}

constexpr std::size_t many = 255;
constexpr std::array<Function, 13> functions = {{
    {"contains", 2, 2, Function::Kind::pure, call_contains},
    {"startsWith", 2, 2, Function::Kind::pure, call_text_test<text_starts_with>},
    {"endsWith", 2, 2, Function::Kind::pure, call_text_test<text_ends_with>},
    {"format", 1, many, Function::Kind::pure, call_for_each_alternative<call_format>},
    {"join", 1, 2, Function::Kind::pure, call_for_each_alternative<call_join>},
    {"toJSON", 1, 1, Function::Kind::pure, call_for_each_alternative<call_to_json>},
    {"fromJSON", 1, 1, Function::Kind::pure, call_for_each_alternative<call_from_json>},
    {"case", 3, many, Function::Kind::choice},
    {"hashFiles", 1, many, Function::Kind::hash_files},
    // GitHub's schema lets these two take arguments in a job's `if`.
    {"success", 0, many, Function::Kind::status},
    {"failure", 0, many, Function::Kind::status},
    {"always", 0, 0, Function::Kind::status},
    {"cancelled", 0, 0, Function::Kind::status},
}};

}  // namespace

std::span<const Function> all_functions() { return functions; }

const Function* find_function(std::string_view name) {
  for (const Function& function : functions) {
    if (equal_ignoring_case(function.name, name)) return &function;
  }
  return nullptr;
}

bool surely_evaluates(std::string_view function, const Value& first, std::size_t position) {
  if (function == "join") return first.items().size() > 1;
  if (function == "format") {
    const std::string_view pattern = first.characters();
    return is_known(pattern) && !contains(pattern, "{{") && contains(pattern, fmt::format("{{{}}}", position - 1));
  }
  if (is_collection(first)) return function == "contains" && !first.items().empty();
  return first.kind() != Value::Kind::unknown;
}

Result oversized_text() {
  return failed(
      fmt::format("the text that this builds takes more than {} MiB", limits::value_bytes / limits::mebibyte));
}

}  // namespace willrun::expr
