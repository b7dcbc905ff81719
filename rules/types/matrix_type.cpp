#include "rules/types/matrix_type.h"

#include "rules/types/inference.h"
#include "simulate/ci_model.h"
#include "workflow/fields.h"

namespace willrun {
namespace {

ValueType field_type(const Field& field, const TypeScope& scope) {
  if (field.content.error) return ValueType::any();
  if (!field.content.holes.empty()) {
    const expr::Template::Hole& hole = field.content.holes.front();
    if (hole.length != field.text().size()) return ValueType::named("string");
    std::vector<TypeFault> reported_elsewhere;
    return infer_type({.root = &hole.expression, .scalar = field.node}, scope, reported_elsewhere);
  }
  if (field.children.empty()) {
    UnknownContext nothing;
    return ValueType(evaluate(field, nothing));
  }
  expr::Value::Array items;
  expr::Value::Object members;
  for (const Field& child : field.children) {
    if (child.name() == "<<" || contains(child.name(), "${{")) return ValueType::any();
    ValueType type = field_type(child, scope);
    // GitHub splices in a list that an expression gives.
    if (!child.key && child.node->is_scalar() && type.may_be(expr::Value::Kind::array)) type = ValueType::any();
    if (child.key) {
      members.emplace_back(child.name(), type.as_sample());
    } else {
      items.push_back(type.as_sample());
    }
  }
  return ValueType(items.empty() ? expr::Value::object(std::move(members)) : expr::Value::array(std::move(items)));
}

}  // namespace

ValueType matrix_type(const Job& job, const ValueType& inputs) {
  const Field& matrix = job.strategy["matrix"];
  if (!matrix) return ValueType::any();
  const ValueType written = field_type(matrix, {.inputs = inputs});
  ValueType rows;
  for (const expr::Value& sample : written.samples()) {
    if (sample.kind() != expr::Value::Kind::object) return ValueType::any();
    for (const auto& [key, list] : sample.members()) {
      if (key == "exclude") continue;
      const ValueType values = ValueType(list).contents();
      for (const expr::Value& value : values.samples()) {
        rows.add(key == "include" ? value : expr::Value::object({{key, value}}));
      }
    }
  }
  return rows;
}

}  // namespace willrun
