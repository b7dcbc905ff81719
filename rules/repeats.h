#pragma once

#include "base/finding.h"

namespace willrun::rules {

/// Makes one finding of those that have the same `identity`: the first of the gravest, with the other places as its
/// evidence.
void add_once_each(Findings found, Findings& out);

}  // namespace willrun::rules
