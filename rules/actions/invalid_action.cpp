#include "rules/registry.h"

namespace willrun::rules {

const Rule invalid_action{.name = "invalid-action", .check = [](const Analysis& /*repo*/, Findings& /*out*/) {}};

}  // namespace willrun::rules
