#pragma once

#include "audit/audit.h"
#include "source/rewrite.h"

namespace willrun::cli {

/// The configuration with an entry of `ignore` for each rule and file that has one of the findings. An entry lists
/// their subjects, so that a new fault in the same file still shows. Throws `Error` when it cannot be edited.
Rewrite config_ignoring(const Tree& tree, const Findings& findings, const std::string& reason);

}  // namespace willrun::cli
