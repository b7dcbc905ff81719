#pragma once

#include <vector>

#include "expr/value.h"
#include "workflow/workflow.h"

namespace willrun {

struct ChangeFilter;

/// A place that lets a job run only for some changed files, and so the place to edit when it leaves one out.
struct Gate {
  enum class Kind : std::uint8_t {
    /// `paths` or `paths-ignore` under `on:`.
    trigger,
    /// A filter of a change-detection action.
    change_filter,
    /// A job's `if:` that searches a list of the changed files.
    condition,
    /// A step that decides in shell.
    script,
  };

  Kind kind = Kind::trigger;
  Span span;
  const Trigger* trigger = nullptr;
  const ChangeFilter* change_filter = nullptr;
  const Job* job = nullptr;

  bool operator==(const Gate& other) const { return span == other.span; }
};

using Gates = std::vector<Gate>;

/// A value, and the gates that it was computed from. It has none unless it depends on the changed files.
struct Traced {
  expr::Value value;
  Gates gates;

  bool operator==(const Traced&) const = default;
};

}  // namespace willrun
