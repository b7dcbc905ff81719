#pragma once

#include "cli/config.h"

namespace willrun::cli {

/// Adds the runner labels and variables of .github/actionlint.yaml or .yml, if there is one. The file is another
/// tool's, so a mistake in it, like a setting that does not carry over, is only put among `Policy::passed_over`.
void add_actionlint_config(const Tree& tree, Config& config);

}  // namespace willrun::cli
