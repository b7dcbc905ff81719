#pragma once

#include <string>

#include "views/pin_list.h"

namespace willrun::report {

/// ASCII, as all our JSON is.
std::string pins_json(const PinList& list);

}  // namespace willrun::report
