#pragma once

#include <vector>

#include "workflow/workflow.h"

namespace willrun {

/// What a job's `runs-on` asks for, with each label at the place where it is written.
struct RunnerRequest {
  /// Asked for in every run.
  std::vector<Name> fixed;
  /// What a matrix or an expression may add. The labels of one choice come together.
  std::vector<std::vector<Name>> choices;
  bool has_group = false;
};

/// Leaves out the labels that are not written in the job.
RunnerRequest runner_request(const Job& job);

}  // namespace willrun
