#pragma once

#include <span>
#include <vector>

#include "analysis/analysis.h"

namespace willrun::rules {

/// A step that uses a local action.
struct ActionUse {
  const Step* step = nullptr;
  std::span<const Step> earlier;
  /// Whether the steps are a job's, so that nothing else ran before them.
  bool in_job = false;
};

struct LocalAction {
  const Action* action = nullptr;
  /// Empty for one that only other repositories use, if any do.
  std::vector<ActionUse> uses;
};

/// For each step, the action of this repository that it uses. Null for other steps, and where an earlier one has
/// checked another repository out over the action's folder.
std::vector<const Action*> own_actions(const Analysis& repo, std::span<const Step> steps);

/// Those that steps use at any depth, the one at the root, and those under .github/actions. An action.yml elsewhere
/// may be a template or test data. Meant for `Analysis::derived`.
std::vector<LocalAction> local_actions(const Analysis& repo);

}  // namespace willrun::rules
