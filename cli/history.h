#pragma once

#include "cli/session.h"
#include "report/audit.h"

namespace willrun::cli {

/// Replays the last `count` commits for the audit's findings, with progress on a terminal. Throws `Error`.
void add_history(std::size_t count, const Repository& repository, Session& session, Audit& audit);

}  // namespace willrun::cli
