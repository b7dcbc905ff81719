#include "expr/evaluate.h"

#include <fmt/format.h>

#include "base/limits.h"
#include "expr/functions.h"
#include "expr/operators.h"

namespace willrun::expr {
namespace {

/// Each step is told whether GitHub is `certain` to reach its node, since only then is a failure worth reporting.
class Evaluator {
 public:
  explicit Evaluator(Context& context) : context_(context) {}

  Result run(const Node& node) {
    Value value = value_of(node, true);
    return {error_.empty() ? std::move(value) : Value::unknown(), std::move(error_)};
  }

 private:
  Value value_of(const Node& node, bool certain) {
    if (!error_.empty()) return Value::unknown();
    switch (node.kind) {
      case Node::Kind::literal:
        return node.value;
      case Node::Kind::reference:
        return context_.lookup(node.reference);
      case Node::Kind::index: {
        const Value container = value_of(node.operands[0], certain);
        return indexed(container, value_of(node.operands[1], certain && is_collection(container)));
      }
      case Node::Kind::wildcard:
        return all_members(value_of(node.operands[0], certain));
      case Node::Kind::call:
        return call(node, certain);
      case Node::Kind::logical_not:
        return Value::boolean(negate(value_of(node.operands[0], certain).truthy()));
      case Node::Kind::logical_and:
        return first_operand_that_is(Verdict::no, node, certain);
      case Node::Kind::logical_or:
        return first_operand_that_is(Verdict::yes, node, certain);
      default:
        return Value::boolean(compare(node, certain));
    }
  }

  Verdict compare(const Node& node, bool certain) {
    const Value first = value_of(node.operands[0], certain);
    const Value second = value_of(node.operands[1], certain);
    switch (node.kind) {
      case Node::Kind::equal:
        return equals(first, second);
      case Node::Kind::not_equal:
        return negate(equals(first, second));
      case Node::Kind::less:
      case Node::Kind::less_equal:
        return precedes(first, second, node.kind == Node::Kind::less_equal);
      default:
        return precedes(second, first, node.kind == Node::Kind::greater_equal);
    }
  }

  static Value last_of(Value::Array& earlier, Value last) {
    if (earlier.empty()) return last;
    earlier.push_back(std::move(last));
    return Value::one_of(earlier);
  }

  /// Or else the last operand, as `&&` and `||` do.
  Value first_operand_that_is(Verdict truthy, const Node& node, bool certain) {
    Value::Array outcomes;
    for (std::size_t i = 0; i + 1 < node.operands.size(); ++i) {
      Value value = value_of(node.operands[i], certain && outcomes.empty());
      if (value.truthy() == truthy) return last_of(outcomes, std::move(value));
      if (value.truthy() == Verdict::maybe) outcomes.push_back(narrowed(value, truthy));
    }
    return last_of(outcomes, value_of(node.operands.back(), certain && outcomes.empty()));
  }

  Value choose_case(const Node& node, bool certain) {
    Value::Array outcomes;
    for (std::size_t i = 0; i + 1 < node.operands.size(); i += 2) {
      certain = certain && outcomes.empty();
      const Value test = value_of(node.operands[i], certain);
      if (test.kind() != Value::Kind::boolean && test.kind() != Value::Kind::unknown) {
        return fail(fmt::format("argument {} of `case` must be true or false; compare it with something", i + 1),
                    certain);
      }
      if (test.truthy() == Verdict::yes) return last_of(outcomes, value_of(node.operands[i + 1], certain));
      if (test.truthy() == Verdict::maybe) outcomes.push_back(value_of(node.operands[i + 1], false));
    }
    return last_of(outcomes, value_of(node.operands.back(), certain && outcomes.empty()));
  }

  Value call(const Node& node, bool certain) {
    const Function& function = *find_function(node.function);
    if (function.kind == Function::Kind::choice) return choose_case(node, certain);
    Value::Array arguments;
    arguments.reserve(node.operands.size());
    std::size_t built_bytes = 0;
    for (const Node& operand : node.operands) {
      const bool needed = arguments.empty() || surely_evaluates(node.function, arguments[0], arguments.size());
      arguments.push_back(value_of(operand, certain && needed));
      // GitHub counts the text that one call's arguments build together, at two bytes a character.
      if (operand.kind == Node::Kind::call) built_bytes += 2 * arguments.back().characters().size();
      if (built_bytes > limits::value_bytes) return fail(oversized_text().error, certain && needed);
    }
    if (!function.apply) return context_.call(node.function, arguments);
    Result result = function.apply(arguments);
    return result.error.empty() ? std::move(result.value) : fail(std::move(result.error), certain);
  }

  Value fail(std::string message, bool certain) {
    if (certain && error_.empty()) error_ = std::move(message);
    return Value::unknown();
  }

  Context& context_;
  std::string error_;
};

}  // namespace

Result evaluate(const Node& expression, Context& context) { return Evaluator(context).run(expression); }

Result evaluate(const Template& text, Context& context) {
  if (text.error) return {Value::unknown(), text.error->message};
  if (text.holes.size() == 1 && text.holes[0].length == text.text.size()) {
    return evaluate(text.holes[0].expression, context);
  }
  std::string filled;
  std::size_t copied = 0;
  for (const Template::Hole& hole : text.holes) {
    Result result = evaluate(hole.expression, context);
    if (!result.error.empty()) return result;
    filled.append(text.text.substr(copied, hole.offset - copied)).append(result.value.text());
    if (filled.size() > limits::value_bytes) return oversized_text();
    copied = hole.offset + hole.length;
  }
  filled += text.text.substr(copied);
  return {Value::string(std::move(filled))};
}

}  // namespace willrun::expr
