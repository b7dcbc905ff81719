#pragma once

#include "cache/store.h"
#include "rules/scripts/linters.h"

namespace willrun::rules {

/// As `run_linter`, but the tool sees only the scripts that `store` has no answer for.
std::vector<Remarks> recall_or_lint(const cache::Store& store, const Linter& tool, std::span<const LintInput> inputs);

}  // namespace willrun::rules
