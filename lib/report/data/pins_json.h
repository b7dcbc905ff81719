#pragma once

#include <string>

#include "online/online.h"
#include "views/pin_list.h"

namespace willrun::report {

/// ASCII, as all our JSON is.
std::string pins_json(const PinList& list, const online::Answers& answers);

}  // namespace willrun::report
