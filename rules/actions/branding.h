#pragma once

#include "base/finding.h"
#include "yaml/node.h"

namespace willrun::rules {

/// Adds a note for an icon or colour that the Marketplace does not have. The runner reads neither.
void check_branding(const yaml::Node& branding, Problems& out);

}  // namespace willrun::rules
