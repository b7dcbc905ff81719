#pragma once

#include "analysis/analysis.h"

/// The parts of `pin-conflict` and `stale-pin` that look at what a job's steps do with a version.
namespace willrun::rules {

/// Toolchains outside the range of a manifest that the job builds or installs.
void check_toolchains(const Analysis& repo, Findings& out);
/// Linters whose version in CI is not that of their pre-commit hook.
void check_hook_versions(const Analysis& repo, Findings& out);
/// Images of a distribution whose packages have left the mirrors.
void check_ended_images(const Analysis& repo, Findings& out);

}  // namespace willrun::rules
