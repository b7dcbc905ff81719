#include "rules/registry.h"

namespace willrun::rules {

const Rule script_injection{.name = "script-injection", .check = [](const Analysis& /*repo*/, Findings& /*out*/) {}};

}  // namespace willrun::rules
