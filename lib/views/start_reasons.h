#pragma once

#include <vector>

#include "simulate/simulation.h"

/// Why an event starts a job or not, for a reader who has no particular change in mind.
namespace willrun {

/// The start in which nothing but the changed files, which the simulation does not know, decides on the job.
const Start* start_left_to_files(Simulation& simulation, JobRef job);

/// For a simulation whose changed files are unknown. The gates that wait for those are given with their entries.
std::vector<Evidence> start_reasons(Simulation& simulation, JobRef job);

/// What stops the job in the event itself, whatever a label or another workflow then brings about.
std::vector<Evidence> obstacles(Simulation& simulation, JobRef job);

/// The reason for an automatic label, with the entries that earn it.
Evidence label_reason(const CiModel& model, const AddedLabel& label);

}  // namespace willrun
