#pragma once

#include <optional>
#include <string>

#include "source/tree.h"
#include "workflow/workflow.h"

namespace willrun::rules {

/// The inputs and outputs of the action that a step uses, whether it is local or public.
struct Declarations {
  /// As messages name it.
  std::string title;
  /// Null for a public action.
  const Action* local = nullptr;
  /// In lower case; empty when we do not know it.
  std::string runtime;
  Strings inputs;
  Strings outputs;
  /// Those without a default.
  Strings required;
  Strings deprecated;
  bool any_input = false;
  bool any_output = false;
  /// Whether the step surely gets no later release than we know.
  bool settled = true;
  /// The day of the table, for a public action.
  std::string_view snapshot;
  /// Where the names come from.
  Evidence source;
};

/// Nothing when the action does not load.
std::optional<Declarations> declarations_of(const Action& action);
/// Nothing unless the table of public actions has that version.
std::optional<Declarations> declarations_of(const Uses& uses);

/// Whether a local action's own files hold the name, so that it may read or set it without declaring it.
bool action_mentions(const Tree& tree, const Action& action, std::string_view name);

}  // namespace willrun::rules
