#pragma once

#include <string>

#include "views/checks.h"

namespace willrun::report {

/// One ASCII object, as docs/checks.md describes it. `compact` leaves out the white space, for embedding.
std::string checks_json(const CheckList& list, bool compact = false);

}  // namespace willrun::report
