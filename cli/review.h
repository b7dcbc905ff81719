#pragma once

#include <optional>

#include "cli/options.h"
#include "cli/repository.h"
#include "cli/session.h"
#include "github/pull_request.h"
#include "report/markdown/comment.h"

namespace willrun::cli {

/// Reviews the pull request that the options describe. What they leave open comes from `in_actions`, if there is one.
/// Throws `Error`.
Review make_review(const Repository& repository, EventOptions options,
                   const std::optional<github::PullRequest>& in_actions, Session& session);

/// For `Plan::shifts`. `commit` is the change's `base_commit`. Empty when there is none, or the change edits no gate.
std::vector<FileShift> file_shifts_of(const Repository& repository, const std::string& commit, const Event& event,
                                      Session& session);

}  // namespace willrun::cli
