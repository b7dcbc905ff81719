#pragma once

#include "workflow/workflow.h"

namespace willrun::rules {

/// What the runner refuses in an action.yml, as errors, and what it lets pass although the format does not, as notes.
Problems metadata_problems(const Action& action);

}  // namespace willrun::rules
