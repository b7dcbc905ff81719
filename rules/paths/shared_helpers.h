#pragma once

#include <optional>
#include <string>

#include "analysis/omissions.h"

namespace willrun::rules {

/// The workflow that stands guard over a folder of scripts, when the omitted file is a shared one of those and the
/// repository's other filters leave them out as a rule. Listing it would start all those workflows for each edit.
std::optional<std::string> guard_of_shared_helper(const Analysis& repo, const GateOmission& omission);

}  // namespace willrun::rules
