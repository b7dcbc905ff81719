#pragma once

#include "analysis/analysis.h"

namespace willrun::rules {

/// Compares the `with:` of each step, and the outputs read from it, with what its action declares. The steps of the
/// repository's composite actions are reported once, with its first workflow.
void report_action_mismatches(const Analysis& repo, const Workflow& workflow, Findings& out);

}  // namespace willrun::rules
