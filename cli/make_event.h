#pragma once

#include "cli/options.h"
#include "cli/repository.h"
#include "simulate/event.h"

namespace willrun::cli {

/// The event that the options describe, with its change taken from git when they give none. Throws `Error`.
Event make_event(const EventOptions& options, const Repository& repository);

}  // namespace willrun::cli
