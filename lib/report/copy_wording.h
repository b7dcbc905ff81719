#pragma once

#include "audit/mistakes.h"

/// The copies of a mistake in words, the same for a terminal, a comment and the page.
namespace willrun::report {

/// "1 copy", "2 copies".
std::string counted_copies(std::size_t count);

/// The place of each copy, with as much of its message and help as differs from the first one's.
std::vector<Evidence> copy_links(const Mistake& mistake);

}  // namespace willrun::report
