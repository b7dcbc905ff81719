#pragma once

#include <string>

#include "workflow/workflow.h"

namespace willrun {

/// An id made from the workflow's file name, which is neither one of its jobs nor among `taken`.
std::string aggregator_name(const Workflow& workflow, const Strings& taken);

/// The job, indented as the workflow's are. All that it takes from the repository is job ids.
std::string aggregator_yaml(const Workflow& workflow, const std::string& name, const Strings& needs);

}  // namespace willrun
