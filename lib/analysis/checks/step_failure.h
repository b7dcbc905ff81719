#pragma once

#include "simulate/ci_model.h"

namespace willrun {

/// Whether a step of the job fails, given what `context` says of its needs. A program or action that we do not
/// model may fail.
Verdict steps_fail(const CiModel& model, JobRef job, expr::Context& context);

/// Whether it has `continue-on-error: true`, so that the jobs which need it see a success.
bool is_allowed_to_fail(const Job& job);

}  // namespace willrun
