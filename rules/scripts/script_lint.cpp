#include "rules/registry.h"

namespace willrun::rules {

const Rule script_lint{.name = "script-lint", .check = [](const Analysis& /*repo*/, Findings& /*out*/) {}};

}  // namespace willrun::rules
