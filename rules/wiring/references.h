#pragma once

#include <vector>

#include "simulate/ci_model.h"

namespace willrun {

/// A name in an expression that nothing defines, which GitHub silently reads as empty.
struct UndefinedName {
  Span span;
  /// The part that does not exist.
  std::string name;
  /// The whole reference, as written.
  std::string reference;
  /// Says what lacks the name, at the place that would define it.
  Evidence cause;
  std::string help;
  /// The job that holds the expression, if any.
  const Job* job = nullptr;
  /// The `if:` or output value that holds it, or another scalar.
  const yaml::Node* scalar = nullptr;
  /// Whether it is an operand of `||`, so that another may stand in for it.
  bool has_fallback = false;
  /// Whether it decides nothing where it stands, as in the `name:` of a job or step.
  bool only_shown = false;
  /// Whether it may have a value after all.
  bool doubtful = false;
};

/// In the order written.
std::vector<UndefinedName> undefined_names(const CiModel& model, const Workflow& workflow);
std::vector<UndefinedName> undefined_names(const CiModel& model, const Action& action);

/// Whether a job's `if:` reads an undefined name, itself or through the outputs of the jobs that it needs, or
/// has a value that a wrong type leaves undefined.
bool hangs_on_undefined_name(const CiModel& model, JobRef job);

/// Folds one more place with the same cause into a finding, which takes the higher severity.
void add_occurrence(Finding& finding, Severity severity, Evidence place);

/// The action in this repository that a step uses, if any.
const Action* local_action(const JobGraph& graph, const Step& step);
/// Each action in this repository that some step uses, at any depth.
std::vector<const Action*> used_local_actions(const JobGraph& graph);

/// The outputs that a job declares, or those of the local workflow that it calls. Null for a remote or invalid one.
const Field* declared_outputs(const JobGraph& graph, const Job& job);
/// Ignores case.
const Input* input_named(std::span<const Input> inputs, std::string_view name);
const Step* step_named(std::span<const Step> steps, std::string_view id);

}  // namespace willrun
