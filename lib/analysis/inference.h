#pragma once

#include "base/settings.h"
#include "graph/job_graph.h"

namespace willrun {

/// How the name that we make up ends, when nothing tells the real one.
constexpr const char* made_up_name = "/repository";

/// Fills in an empty repository name and default branch from what the workflows say.
Settings with_inferred_names(Settings settings, const JobGraph& graph);

}  // namespace willrun
