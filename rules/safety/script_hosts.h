#pragma once

#include <set>
#include <vector>

#include "analysis/analysis.h"

namespace willrun {

/// A `run:`, or an input that its action or workflow runs as code.
struct InlineScript {
  const Field* code = nullptr;
  /// The first word of `shell:`, or `node`.
  std::string_view language;
  /// Null in an action.
  const Job* job = nullptr;
  /// Null for an input of a called workflow.
  const Step* step = nullptr;
};

/// A workflow or a local action, valid or not, with its scripts and what sets it going.
struct ScriptHost {
  /// Null for an action.
  const Workflow* workflow = nullptr;
  std::vector<InlineScript> scripts;
  /// The workflows whose events run it: itself, and those that use it at any depth.
  std::set<const Workflow*> starters;
  /// The `with` of each job or step that uses it.
  std::vector<const Field*> arguments;
};

/// The workflows, the actions that they use, and the actions in `.github`, in the root and in its folders.
std::vector<ScriptHost> script_hosts(const Analysis& repo);

}  // namespace willrun
