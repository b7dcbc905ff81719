#pragma once

#include "workflow/workflow.h"

namespace willrun {

/// What is wrong with one entry's `cron`, if anything.
std::optional<Problem> cron_problem(const yaml::Node& cron);
std::optional<Problem> time_zone_problem(const yaml::Node& zone);

}  // namespace willrun
