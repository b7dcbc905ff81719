#pragma once

#include "analysis/plan.h"
#include "simulate/simulation.h"

namespace willrun {

/// Fills in a plan's gaps and hints for the simulation's changed files.
void find_gaps(const Analysis& repo, Simulation& simulation, Plan& plan);

}  // namespace willrun
