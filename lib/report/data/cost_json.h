#pragma once

#include <string>

#include "views/cost.h"

namespace willrun::report {

/// One object in ASCII, with the keys that docs/cost.md lists.
std::string cost_json(const Cost& cost);

}  // namespace willrun::report
