#include "rules/types/inference.h"

#include <fmt/format.h>

#include <cmath>

#include "base/wording.h"
#include "expr/functions.h"
#include "expr/operators.h"
#include "rules/types/contexts.h"
#include "rules/types/properties.h"

namespace willrun {
namespace {

using expr::Node;
using expr::Value;

class TypeInference {
 public:
  TypeInference(const ExpressionSite& site, const TypeScope& scope, std::vector<TypeFault>& faults)
      : site_(site), scope_(scope), faults_(faults) {}

  /// `has_fallback` is set for an operand of `||`.
  ValueType of(const Node& node, bool has_fallback = false) {
    const std::size_t earlier_faults = faults_.size();
    Types operands;
    operands.reserve(node.operands.size());
    for (const Node& operand : node.operands) operands.push_back(of(operand, node.kind == Node::Kind::logical_or));
    const bool is_sound = faults_.size() == earlier_faults;
    ValueType type = combined(node, operands);
    if (has_fallback && is_sound && faults_.size() > earlier_faults && node.kind <= Node::Kind::wildcard) {
      faults_.back().severity = Severity::note;
    }
    return type;
  }

 private:
  using Kind = Value::Kind;
  using Types = std::vector<ValueType>;

  ValueType combined(const Node& node, const Types& operands) {
    ValueType type;
    switch (node.kind) {
      case Node::Kind::literal:
        return ValueType(node.value);
      case Node::Kind::reference:
        return of_reference(node);
      case Node::Kind::index:
        return of_index(node, operands[0], operands[1]);
      case Node::Kind::wildcard:
        if (operands[0].is_scalar()) return lacks_members(node, quoted(node.operands[0]), operands[0]);
        return ValueType(Value::filtered({Value::unknown()}));
      case Node::Kind::call:
        return of_call(node, operands);
      case Node::Kind::logical_and:
        // Null stands for whichever earlier operand is falsy.
        type.add(Value());
        type.add(operands.back());
        return type;
      case Node::Kind::logical_or:
        for (const ValueType& operand : operands) type.add(operand);
        return type;
      case Node::Kind::logical_not:
        return ValueType::named("boolean");
      default:
        if (!check_comparison(node, operands, 0)) check_comparison(node, operands, 1);
        return ValueType::named("boolean");
    }
  }

  std::string quoted(const Node& node) const { return quoted_part(site_, node); }

  ValueType fault(const Node& node, std::string message, std::string help, Severity severity = Severity::warning) {
    faults_.push_back({&node, std::move(message), std::move(help), severity});
    return ValueType::any();
  }

  ValueType lacks_members(const Node& node, std::string_view owner, const ValueType& type) {
    return fault(
        node,
        fmt::format("{} is always empty: {} is {}, which has no members", quoted(node), owner, type.description()),
        type.may_be(Kind::string) ? fmt::format("use {} itself or, if it holds JSON, `fromJSON` of it", owner)
                                  : fmt::format("use {} itself", owner));
  }

  ValueType of_reference(const Node& node) {
    const Strings& path = node.reference.path;
    ValueType type = path[0] == "inputs"   ? scope_.inputs
                     : path[0] == "matrix" ? scope_.matrix
                                           : ValueType(fixed_contexts()).member(path[0]);
    for (std::size_t index = 1; index < path.size(); ++index) {
      if (type.is_scalar()) {
        Strings owner(index);
        for (std::size_t part = 0; part < index; ++part) owner[part] = written_part(node.reference, part);
        lacks_members(node, fmt::format("`{}`", abbreviated(join(owner, "."))), type);
        if (node.reference.key.starts_with("github.repository.")) {
          faults_.back().help = "the repository's details are under `github.event.repository`";
        }
        return ValueType::any();
      }
      if (is_named_item(type, Value::string(path[index]))) return lacks_names(node);
      type = type.member(path[index]);
    }
    return type;
  }

  /// After `.*`, a name applies to each item; no other array has names.
  static bool is_named_item(const ValueType& container, const Value& key) {
    return container.is({Kind::array}) && !container.is_filtered() && key.kind() == Kind::string &&
           std::isnan(key.to_number());
  }

  ValueType lacks_names(const Node& node) {
    return fault(node, fmt::format("{} is always empty: it looks up a name in an array", quoted(node)),
                 "pick an item first, as in `[0]`, or every item with `.*`");
  }

  ValueType of_index(const Node& node, const ValueType& container, const ValueType& key) {
    const Node& owner = node.operands[0];
    const Value& written_key = node.operands[1].value;
    if (container.is_scalar()) return lacks_members(node, quoted(owner), container);
    if (is_named_item(container, written_key)) return lacks_names(node);
    // Other objects may have keys such as `true` or `5432`, which a boolean or a number does select.
    const bool wants_name = is_listed(owner.reference.key, "github runner job strategy env vars secrets steps needs");
    if (key.is_collection() || (wants_name && key.is({Kind::boolean, Kind::number}))) {
      return fault(node,
                   fmt::format("{} is always empty: the key {} is {}", quoted(node), quoted(node.operands[1]),
                               key.description()),
                   "put the name of a member between the brackets, as text");
    }
    if (written_key.kind() == Kind::string) return container.member(written_key.characters());
    return container.is_filtered() ? container : container.contents();
  }

  ValueType of_call(const Node& node, const Types& arguments) {
    const expr::Function& function = *expr::find_function(node.function);
    if (function.kind == expr::Function::Kind::choice) return of_case(node, arguments);
    if (function.kind == expr::Function::Kind::status) return ValueType::named("boolean");
    for (std::size_t index = 0; index < arguments.size() && node.function != "tojson"; ++index) {
      const ValueType& given = arguments[index];
      const bool takes_array = index == 0 && is_one_of(node.function, {"contains", "join"});
      if (takes_array ? !given.is({Kind::object}) : !given.is_collection()) continue;
      const Node& argument = node.operands[index];
      if (node.function == "format") {
        faults_.push_back(collection_as_text(site_, argument, given));
        continue;
      }
      return fault(argument,
                   fmt::format("`{}` takes {} here, but {} is {}", function.name,
                               takes_array ? "text or an array" : "text", quoted(argument), given.description()),
                   "pass one of its members, or make text of it with `toJSON`");
    }
    if (node.function == "fromjson") return of_json(node, function);
    if (node.function == "format") check_slots(node, function);
    return ValueType::named(is_one_of(node.function, {"contains", "startswith", "endswith"}) ? "boolean" : "string");
  }

  ValueType of_case(const Node& node, const Types& arguments) {
    ValueType type = arguments.back();
    for (std::size_t index = 0; index + 1 < arguments.size(); index += 2) {
      if (arguments[index].is({Kind::string, Kind::number, Kind::array, Kind::object})) {
        fault(node.operands[index],
              fmt::format("a test of `case` must be a boolean, but {} is {}", quoted(node.operands[index]),
                          arguments[index].description()),
              "compare it with something, as in `!= ''`");
      }
      type.add(arguments[index + 1]);
    }
    return type;
  }

  ValueType of_json(const Node& node, const expr::Function& function) {
    if (node.operands[0].kind != Node::Kind::literal) return ValueType::any();
    expr::Result parsed = function.apply(std::span(&node.operands[0].value, 1));
    if (parsed.error.empty()) return ValueType(parsed.value);
    return fault(node, std::move(parsed.error), "correct the JSON: GitHub fails when it evaluates this call");
  }

  void check_slots(const Node& node, const expr::Function& function) {
    const Value& pattern = node.operands[0].value;
    if (pattern.kind() != Kind::string) return;
    // No workflow can hold this character, so the result shows which values it took in.
    const auto marker = [](std::size_t index) { return fmt::format("\x02{}\x02", index); };
    Value::Array arguments(node.operands.size(), pattern);
    for (std::size_t index = 1; index < arguments.size(); ++index) arguments[index] = Value::string(marker(index));
    expr::Result filled = function.apply(arguments);
    if (!filled.error.empty()) {
      fault(node, std::move(filled.error), "correct the slots, which count from `{0}`: GitHub fails at this call");
      return;
    }
    for (std::size_t index = 1; index < arguments.size(); ++index) {
      if (contains(filled.value.characters(), marker(index))) continue;
      fault(node.operands[index],
            fmt::format("{} is not used: the format string has no `{{{}}}`", quoted(node.operands[index]), index - 1),
            "add the slot, or remove the value", Severity::note);
      return;
    }
  }

  /// Looks at the operand on one side, and returns whether it is at fault.
  bool check_comparison(const Node& node, const Types& operands, std::size_t side) {
    const ValueType& type = operands[side];
    const Node& other = node.operands[1 - side];
    const bool is_equality = node.kind == Node::Kind::equal || node.kind == Node::Kind::not_equal;
    const bool is_literal = other.kind == Node::Kind::literal;
    const auto constant = [&](std::string_view because, std::string help, Severity severity) {
      fault(node,
            fmt::format("{} is always {}: {} is {}, {}", quoted(node), node.kind == Node::Kind::not_equal,
                        quoted(node.operands[side]), type.description(), because),
            std::move(help), severity);
      return true;
    };
    if (type.is_collection()) {
      // Null equals every falsy value, so this asks whether it is there at all.
      const bool tests_presence =
          is_literal ? other.value.truthy() == Verdict::no : operands[1 - side].may_be(Kind::null);
      // An array or object does equal itself.
      if (tests_presence || quoted(other) == quoted(node.operands[side])) return false;
      // `constant-condition` reports a step's test for a value that no row of the matrix has.
      if (site_.role == ExpressionSite::Role::condition && node.kind == Node::Kind::equal && is_literal &&
          node.operands[side].reference.key.starts_with("matrix.")) {
        return false;
      }
      return constant("which compares with no other value", "compare one of its members, or use `contains`",
                      Severity::warning);
    }
    const bool is_boolean = type.is({Kind::boolean});
    if (is_equality) {
      // In an `if:`, this is a finding of `constant-condition`.
      if (!is_boolean || site_.role == ExpressionSite::Role::condition || other.value.kind() != Kind::string ||
          !std::isnan(other.value.to_number())) {
        return false;
      }
      return constant("which equals no such text", "compare with `true` or `false`, without quotes",
                      reads_of_same(node.operands[side]) > 1 ? Severity::note : Severity::warning);
    }
    if (!is_boolean && !type.is_null()) return false;
    const bool out_of_reach = other.value.to_number() < 0 || other.value.to_number() > 1;
    fault(node,
          fmt::format("{} compares by size, but {} is {}, which counts as {}", quoted(node),
                      quoted(node.operands[side]), type.description(), is_boolean ? "0 or 1" : "0"),
          "compare numbers, or use `==`", is_boolean && out_of_reach ? Severity::warning : Severity::note);
    return true;
  }

  /// More than one means that the expression allows for both a boolean and text.
  int reads_of_same(const Node& read) const {
    int reads = 0;
    const std::string_view key = without_prefix(read.reference.key, "github.event.");
    expr::walk(*site_.root, [&](const Node& node) {
      if (!key.empty() && without_prefix(node.reference.key, "github.event.") == key) ++reads;
    });
    return reads;
  }

  const ExpressionSite& site_;
  const TypeScope& scope_;
  std::vector<TypeFault>& faults_;
};

}  // namespace

ValueType infer_type(const ExpressionSite& site, const TypeScope& scope, std::vector<TypeFault>& faults) {
  return TypeInference(site, scope, faults).of(*site.root);
}

std::string quoted_part(const ExpressionSite& site, const expr::Node& part) {
  return fmt::format("`{}`", abbreviated(std::string_view(site.scalar->text()).substr(part.offset, part.length)));
}

TypeFault collection_as_text(const ExpressionSite& site, const expr::Node& part, const ValueType& type) {
  const bool is_array = type.may_be(Value::Kind::array);
  return {&part,
          fmt::format("{} is {}, and becomes the word `{}` in text", quoted_part(site, part), type.description(),
                      is_array ? "Array" : "Object"),
          is_array ? "use `join` or `toJSON`, or pick an item" : "use `toJSON`, or pick a member"};
}

}  // namespace willrun
