#pragma once

#include "workflow/workflow.h"

namespace willrun {

/// Compares the inputs and secrets that `job` passes with those that its callee's `workflow_call` declares.
void check_arguments(const Job& job, const Trigger& declared, Problems& problems);

/// As `did_you_mean`, until there are so many problems that searching for each would be slow.
std::string suggestion(std::string_view name, const Strings& candidates, const Problems& problems);

}  // namespace willrun
