#pragma once

#include "cli/options.h"
#include "cli/repository.h"
#include "simulate/event.h"

namespace willrun::cli {

/// The event that the options describe, with its change taken from git when they give none. Throws `Error`.
Event make_event(const EventOptions& options, const Repository& repository);

/// The commit that a change starts from; empty when there is none. An empty `base` is the default branch.
std::string base_commit(const Repository& repository, const std::string& range, const std::string& base);

}  // namespace willrun::cli
