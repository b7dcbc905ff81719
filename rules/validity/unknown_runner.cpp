#include "rules/registry.h"

namespace willrun::rules {

const Rule unknown_runner{.name = "unknown-runner", .check = [](const Analysis& /*repo*/, Findings& /*out*/) {}};

}  // namespace willrun::rules
