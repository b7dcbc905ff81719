#pragma once

#include <optional>
#include <vector>

#include "simulate/ci_model.h"

namespace willrun {

/// A pull request to the default branch from an ordinary contributor, who is no bot and asks to skip nothing.
Event ordinary_pull_request();
/// The same person's push of a full ref.
Event ordinary_push(std::string ref);

/// A name that a branch or tag filter admits: `preferred` if it does.
std::optional<std::string> admitted_name(const Filter& filter, const std::string& preferred);

/// Events that between them stand for every way in which the workflow can start, with their defaults filled in.
/// A job that none of them starts never runs.
std::vector<Event> general_events(const CiModel& model, const Workflow& workflow);

/// For each job of a runnable workflow, whether any event at all may start it. A reusable workflow may have callers
/// elsewhere, so it gets any event and input.
std::vector<bool> jobs_that_may_run(const CiModel& model, const Workflow& workflow);

/// Adding a label and pushing again brings about both `labeled` and `synchronize`, as opening with it does.
Event opened_with(Event pull_request, const Strings& labels);

}  // namespace willrun
