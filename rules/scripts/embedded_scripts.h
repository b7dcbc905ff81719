#pragma once

#include <vector>

#include "analysis/analysis.h"
#include "rules/scripts/linters.h"

namespace willrun::rules {

/// A script that is written in a workflow or an action.
struct EmbeddedScript {
  /// A scalar.
  const Field* field = nullptr;
  Dialect dialect;
  /// The `env:` mappings that hold for it.
  std::vector<const Field*> environments;
  /// That of the job's container, when that is why the shell is `sh`.
  const Field* image = nullptr;
};

/// Each `run:` and script input of the workflows and composite actions whose shell is known.
std::vector<EmbeddedScript> embedded_scripts(const Analysis& repo);

}  // namespace willrun::rules
