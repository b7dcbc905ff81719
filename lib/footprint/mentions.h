#pragma once

#include "base/text.h"
#include "source/tree.h"

namespace willrun {

/// The tracked files that a Python, JavaScript or other script names in a string or imports, sorted.
Strings mentioned_files(const Tree& tree, const SourceFile& script);

}  // namespace willrun
