#pragma once

#include "simulate/run.h"

namespace willrun {

/// The names that a job's checks have in a run, partly unknown where a matrix or a remote workflow is.
/// A job that is skipped reports once, under its unexpanded name.
Strings check_names(Run& run, const Job& job);
/// The names that they would have if the job ran.
Strings expanded_check_names(Run& run, const Job& job);
const std::string& skipped_check_name(const Job& job);

}  // namespace willrun
