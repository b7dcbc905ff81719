#include "rules/types/properties.h"

namespace willrun::rules {

void report_unknown_properties(const Analysis& /*repo*/, const Workflow& /*workflow*/, Findings& /*out*/) {}

}  // namespace willrun::rules
