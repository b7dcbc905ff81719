#include "workflow/fields.h"

#include "base/lists.h"
#include "workflow/literal.h"

namespace willrun {
namespace {

using expr::Value;

bool has_expressions(const Field& field) { return !field.content.holes.empty() || field.content.error; }

Value evaluate_items(const Field& sequence, expr::Context& context) {
  Value::Array items;
  for (const Field& child : sequence.children) {
    Value item = evaluate(child, context);
    // GitHub splices in a list that an expression gives.
    if (child.node->is_scalar() && item.kind() == Value::Kind::array) {
      append(items, item.items());
    } else {
      items.push_back(std::move(item));
    }
  }
  return Value::array(std::move(items));
}

Value evaluate_members(const Field& mapping, expr::Context& context) {
  Value::Object members;
  for (const Field& child : mapping.children) {
    if (contains(child.name(), "${{")) return Value::unknown(Verdict::yes);
    members.emplace_back(child.name(), evaluate(child, context));
  }
  return Value::object(std::move(members));
}

void visit_condition(const Condition& condition, const ExpressionVisitor& visit) {
  if (condition) visit(condition.expression, *condition.node);
}

}  // namespace

Value evaluate(const Field& field, expr::Context& context) {
  if (!field || field.node->is_null()) return {};
  if (field.node->is_sequence()) return evaluate_items(field, context);
  if (field.node->is_mapping()) return evaluate_members(field, context);
  if (field.content.error) return Value::unknown();
  if (has_expressions(field)) return expr::evaluate(field.content, context).value;
  return literal_of(*field.node).value_or(Value::string(field.text()));
}

std::string evaluate_text(const Field& field, expr::Context& context) {
  if (field && field.node->is_scalar() && !has_expressions(field)) return field.text();
  return evaluate(field, context).text();
}

void for_each_expression(const Field& field, const ExpressionVisitor& visit) {
  for (const expr::Template::Hole& hole : field.content.holes) visit(hole.expression, *field.node);
  for (const Field& child : field.children) for_each_expression(child, visit);
}

void for_each_expression(const Step& step, const ExpressionVisitor& visit) {
  visit_condition(step.condition, visit);
  for (const Field* field :
       {&step.name, &step.with, &step.env, &step.run, &step.shell, &step.working_directory, &step.continue_on_error}) {
    for_each_expression(*field, visit);
  }
  for (const Field& field : step.other_fields) for_each_expression(field, visit);
}

void for_each_expression(const Job& job, const ExpressionVisitor& visit) {
  visit_condition(job.condition, visit);
  for (const Field* field :
       {&job.name, &job.runs_on, &job.strategy, &job.container, &job.services, &job.env, &job.outputs,
        &job.defaults.shell, &job.defaults.working_directory, &job.with, &job.secrets}) {
    for_each_expression(*field, visit);
  }
  for (const Field& field : job.other_fields) for_each_expression(field, visit);
  for (const Step& step : job.steps) for_each_expression(step, visit);
}

}  // namespace willrun
