#pragma once

#include <span>

#include "cli/options.h"
#include "cli/session.h"
#include "online/online.h"
#include "pins/pins.h"

namespace willrun::cli {

/// For `--online`. Shows progress on a terminal, and says how many questions found no answer.
online::Answers ask_about(std::span<const pins::Pin* const> pins, const Options& options, Session& session);

}  // namespace willrun::cli
