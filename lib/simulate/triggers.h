#pragma once

#include "simulate/event.h"
#include "workflow/workflow.h"

namespace willrun {

/// Whether a filter lets a branch, tag or path through.
Verdict admits(const Filter& filter, std::string_view name);
/// The last pattern that matches, which is the one that decides.
const Pattern* deciding_pattern(std::span<const Pattern> patterns, std::string_view name);

/// Whether a trigger takes an activity type.
bool takes_action(const Trigger& trigger, std::string_view action);

struct TriggerResult {
  Verdict starts = Verdict::no;
  /// Null when the workflow does not listen to the event.
  const Trigger* trigger = nullptr;
  Evidence reason;
  /// Whether it is the path filter that says no or maybe.
  bool by_paths = false;
};

/// Tests one event, with its defaults filled in, against `on:`.
TriggerResult test_trigger(const Workflow& workflow, const Event& event);

}  // namespace willrun
