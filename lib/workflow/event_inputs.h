#pragma once

#include "workflow/workflow.h"

namespace willrun {

/// Each takes what stands under the event, and finds what is wrong with the values of its definitions.
Problems dispatch_problems(const yaml::Pair& event);
Problems call_problems(const yaml::Pair& event);

}  // namespace willrun
