#pragma once

#include "pins/pins.h"

namespace willrun {

class Analysis;

/// `pins::survey` of the repository, made once. `Analysis::pins` is the cheaper part that the rules judge.
const pins::Inventory& every_pin(const Analysis& repo);

}  // namespace willrun
