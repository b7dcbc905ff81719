#pragma once

#include "workflow/workflow.h"

namespace willrun {

/// Compares the values that `job` writes out under `with` with the types that its callee declares.
void check_argument_types(const Job& job, const std::vector<Input>& declared, Problems& problems);

}  // namespace willrun
