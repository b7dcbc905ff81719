#include "rules/registry.h"

namespace willrun::rules {

const Rule unsafe_step{.name = "unsafe-step", .check = [](const Analysis& /*repo*/, Findings& /*out*/) {}};

}  // namespace willrun::rules
