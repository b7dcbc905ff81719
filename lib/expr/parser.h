#pragma once

#include "expr/syntax.h"

namespace willrun::expr {

/// Parses `text` from `start` to its end. Offsets count from the start of `text`.
Parsed parse_from(std::string_view text, std::size_t start, const Vocabulary& vocabulary);

}  // namespace willrun::expr
