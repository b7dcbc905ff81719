#pragma once

#include "workflow/workflow.h"

namespace willrun {

/// What GitHub's reader lets through, but fails or does nothing once a job runs. None is an error.
Problems job_slips(const Workflow& workflow);

}  // namespace willrun
