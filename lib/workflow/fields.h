#pragma once

#include <functional>

#include "expr/evaluate.h"
#include "workflow/workflow.h"

namespace willrun {

/// Plain scalars are typed by YAML 1.2's core schema. An expression that fails gives an unknown.
expr::Value evaluate(const Field& field, expr::Context& context);
/// As a string, partly unknown if need be. A scalar without holes is its text as written; an absent field is empty.
std::string evaluate_text(const Field& field, expr::Context& context);

/// Gets the root of an expression, and the scalar that its offsets count in.
using ExpressionVisitor = std::function<void(const expr::Node& root, const yaml::Node& scalar)>;

/// Each visits every expression below it, conditions included.
void for_each_expression(const Field& field, const ExpressionVisitor& visit);
void for_each_expression(const Step& step, const ExpressionVisitor& visit);
void for_each_expression(const Job& job, const ExpressionVisitor& visit);

}  // namespace willrun
