#pragma once

#include "rules/types/type.h"
#include "workflow/workflow.h"

namespace willrun {

/// A sample of every context as far as it is the same in all workflows, each under its name.
const expr::Value& fixed_contexts();

/// The `inputs` context.
ValueType inputs_type(const Workflow& workflow);

}  // namespace willrun
