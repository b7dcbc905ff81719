#pragma once

#include "rules/rule.h"

namespace willrun::rules {

/// The rule as it is run on its own example for the documentation, which must not depend on what is installed. For
/// `script-lint`, a recorded answer stands in for the tool's.
const Rule& without_tools(const Rule& rule);

}  // namespace willrun::rules
