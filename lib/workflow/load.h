#pragma once

#include "workflow/workflow.h"

namespace willrun {

/// Reads as much as it can; what is wrong within the one file is in `problems`.
Workflow load_workflow(const SourceFile& file);
Action load_action(const SourceFile& file);

}  // namespace willrun
