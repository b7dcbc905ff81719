#pragma once

#include "report/text/text.h"
#include "views/checks.h"

namespace willrun::report {

/// What to require, what to add, and why the rest is not safe. Long lists are cut, unless the style asks for all.
std::string checks_text(const CheckList& list, TextStyle style);

}  // namespace willrun::report
