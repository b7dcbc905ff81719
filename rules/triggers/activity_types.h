#pragma once

#include "workflow/workflow.h"

namespace willrun::rules {

/// The entries of `types` that their event does not have. GitHub accepts them, and they never start anything.
void report_unknown_activities(const Workflow& workflow, Findings& out);

}  // namespace willrun::rules
