#pragma once

#include <unordered_set>

#include "workflow/workflow.h"

namespace willrun {

/// The inputs or the secrets that a `workflow_call` declares, indexed once for all its callers.
struct Parameters {
  explicit Parameters(const std::vector<Input>& declared);

  Strings names;
  Strings required;
  std::unordered_set<std::string> lower_case_names;
};

struct CallInterface {
  Parameters inputs;
  Parameters secrets;
};

/// Compares the inputs and secrets that `job` passes with those that its callee declares.
void check_arguments(const Job& job, const CallInterface& declared, Problems& problems);

/// As `did_you_mean`, until there are so many problems that searching for each would be slow.
std::string suggestion(std::string_view name, const Strings& candidates, const Problems& problems);

}  // namespace willrun
