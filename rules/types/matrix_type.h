#pragma once

#include "rules/types/type.h"
#include "workflow/workflow.h"

namespace willrun {

/// The `matrix` context of a job, over all its rows.
ValueType matrix_type(const Job& job, const ValueType& inputs);

}  // namespace willrun
