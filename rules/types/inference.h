#pragma once

#include <vector>

#include "rules/types/sites.h"
#include "rules/types/type.h"

namespace willrun {

/// A part of an expression that uses a value as a type that it cannot have.
struct TypeFault {
  const expr::Node* node = nullptr;
  std::string message;
  std::string help;
  Severity severity = Severity::warning;
};

/// The contexts whose types depend on the file.
struct TypeScope {
  ValueType inputs = ValueType::any();
  ValueType matrix = ValueType::any();
};

/// Adds the faults within the expression. A part with a fault has any type, so that one cause makes one fault.
ValueType infer_type(const ExpressionSite& site, const TypeScope& scope, std::vector<TypeFault>& faults);

/// A part of the expression, shortened and in backticks.
std::string quoted_part(const ExpressionSite& site, const expr::Node& part);

/// The fault of an array or object that is turned into text.
TypeFault collection_as_text(const ExpressionSite& site, const expr::Node& part, const ValueType& type);

}  // namespace willrun
