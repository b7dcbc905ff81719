#pragma once

#include "workflow/workflow.h"

namespace willrun::rules {

/// The entries of `branches` and `tags` that ask for a name which git does not allow.
void report_impossible_refs(const Workflow& workflow, Findings& out);

}  // namespace willrun::rules
