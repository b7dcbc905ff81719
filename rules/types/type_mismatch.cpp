#include "rules/registry.h"

namespace willrun::rules {

const Rule type_mismatch{.name = "type-mismatch", .check = [](const Analysis& /*repo*/, Findings& /*out*/) {}};

}  // namespace willrun::rules
