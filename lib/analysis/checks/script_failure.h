#pragma once

#include <functional>
#include <optional>
#include <string>

#include "simulate/ci_model.h"

namespace willrun {

using VariableLookup = std::function<std::optional<std::string>(std::string_view name)>;

/// Whether a step's script, with its expressions filled in, fails under `bash -e`. It sees no file and no program
/// but `jq`, which is enough for one that tests the results of other jobs.
Verdict script_fails(const CiModel& model, const std::string& script, Span place, const VariableLookup& variable);

}  // namespace willrun
