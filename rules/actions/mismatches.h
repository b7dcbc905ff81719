#pragma once

#include "analysis/analysis.h"

namespace willrun::rules {

void report_action_mismatches(const Analysis& repo, const Workflow& workflow, Findings& out);

}  // namespace willrun::rules
