#pragma once

#include <optional>
#include <vector>

#include "simulate/simulator.h"

namespace willrun {

/// A pull request to the default branch from an ordinary contributor, who is no bot and asks to skip nothing.
Event ordinary_pull_request();
/// The same person's push of a full ref.
Event ordinary_push(std::string ref);

/// A name that a branch or tag filter admits: `preferred` if it does.
std::optional<std::string> admitted_name(const Filter& filter, const std::string& preferred);

/// Events that between them stand for every way in which the workflow can start, with their defaults filled in.
/// A job that none of them starts never runs.
std::vector<Event> general_events(const Simulator& simulator, const Workflow& workflow);

}  // namespace willrun
