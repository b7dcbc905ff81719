#pragma once

#include <vector>

#include "base/finding.h"

namespace willrun {

class Analysis;

/// What could not be followed in any job, and the files that could not be read. Sorted.
std::vector<Evidence> find_unknowns(const Analysis& repo);

}  // namespace willrun
