#pragma once

#include "online/online.h"
#include "report/text/text.h"
#include "views/pin_list.h"

namespace willrun::report {

/// Every place is shown; of its jobs only the first few, unless the style asks for all.
std::string pins_text(const PinList& list, TextStyle style, const online::Answers& answers);

}  // namespace willrun::report
