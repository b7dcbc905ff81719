#pragma once

#include "base/settings.h"
#include "expr/syntax.h"
#include "simulate/event.h"
#include "workflow/workflow.h"

namespace willrun {

/// Where the runner's workspace lies in the file system that scripts see.
constexpr std::string_view workspace_directory = "/github/workspace";

/// Stands in for whoever owns the fork that a pull request comes from.
constexpr std::string_view fork_owner = "fork-owner";

/// Stand-ins for commit names. They differ where the real ones would, which is all that workflows ask of them.
constexpr std::string_view head_commit = "1111111111111111111111111111111111111111";
constexpr std::string_view merge_commit = "2222222222222222222222222222222222222222";
constexpr std::string_view base_commit = "3333333333333333333333333333333333333333";

/// A member of the `github` context, in a run of `workflow`. `event` has its defaults filled in.
expr::Value github_value(const expr::Reference& reference, const Event& event, const Workflow& workflow,
                         const Settings& settings);

/// The `inputs` context of a workflow that was not called: a dispatch's inputs, and otherwise empty.
expr::Value dispatch_inputs(const Event& event, const Workflow& workflow);

/// The text that a value becomes as an output or a string input, for each thing that it may be.
expr::Value as_text(const expr::Value& value);

/// For names that we look up on a script's behalf.
expr::Reference reference_to(std::string_view dotted_name);

}  // namespace willrun
