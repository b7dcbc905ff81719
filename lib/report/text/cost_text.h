#pragma once

#include "report/text/text.h"
#include "views/cost.h"

namespace willrun::report {

/// Only the costliest jobs and the best filters, unless the style asks for all.
std::string cost_text(const Cost& cost, TextStyle style);

}  // namespace willrun::report
