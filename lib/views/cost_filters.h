#pragma once

#include "views/cost.h"
#include "views/cost_scope.h"
#include "views/cost_starts.h"

namespace willrun {

/// How the commits fared with one workflow.
struct ReplayedWorkflow {
  const Workflow& workflow;
  const History& history;
  const WorkflowStarts& starts;
  const JobScopes& scopes;

  const JobStart& start(const Job& job, std::size_t commit) const { return (*starts[commit])[job.index]; }
  /// Whether the job is judged, and the commit changes nothing that it may use.
  bool is_needless(const Job& job, std::size_t commit) const;
};

/// One filter for the whole workflow if it can have one, and otherwise one for each job that can.
std::vector<FilterProposal> propose_filters(const JobGraph& graph, const ReplayedWorkflow& replay,
                                            const std::vector<RequiredJob>& required);

}  // namespace willrun
