#pragma once

#include "simulate/ci_model.h"

namespace willrun::rules {

/// The type `labeled` starts the whole workflow for any label. Where that costs more than waiting for the next push,
/// this makes a note of the finding that asks for the type, with other advice.
void weigh_restarts(const CiModel& model, const Workflow& workflow, const Trigger& trigger, Finding& finding);
/// For `Rule::note_reasons`.
Table restart_reasons();

}  // namespace willrun::rules
