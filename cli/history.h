#pragma once

#include "audit/result.h"
#include "cli/session.h"
#include "views/cost.h"

namespace willrun::cli {

constexpr std::size_t default_cost_commits = 200;

/// Replays the last `count` commits for the audit's findings, with progress on a terminal. Throws `Error`.
void add_history(std::size_t count, const Repository& repository, Session& session, Audit& audit);

/// What the last `count` commits cost, with progress on a terminal. Throws `Error` when there is no commit to read.
Cost replay_cost(std::size_t count, const Repository& repository);

void tell_of_shallow_clone(const HistoryExtent& extent, Session& session);

}  // namespace willrun::cli
