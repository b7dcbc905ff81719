#pragma once

#include "base/text.h"

namespace willrun {

/// Every zone and link of the IANA database.
Strings time_zones();

}  // namespace willrun
