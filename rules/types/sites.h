#pragma once

#include <functional>
#include <span>

#include "workflow/workflow.h"

namespace willrun {

/// An expression and where it stands. It lives only as long as the visit.
struct ExpressionSite {
  enum class Role : std::uint8_t { condition, whole_value, in_text };

  const expr::Node* root = nullptr;
  const yaml::Node* scalar = nullptr;
  Role role = Role::condition;
  /// The keys that lead to it from its step, job or workflow, with `-` for an item of a list.
  std::span<const std::string_view> keys;
  const Job* job = nullptr;
  const Step* step = nullptr;
  /// The input whose default it is.
  const Input* input = nullptr;

  Span locate(const expr::Node& part) const { return scalar->scalar.locate(part.offset, part.length); }
  /// Whether it is in the name of a job, a step or the run, where it decides nothing.
  bool is_in_name() const { return keys.size() == 1 && is_one_of(keys[0], {"name", "run-name"}); }
};

using SiteVisitor = std::function<void(const ExpressionSite&)>;

/// Unlike `for_each_expression`, these also visit the expressions in keys and in the defaults of a workflow's inputs.
void for_each_site(const Workflow& workflow, const SiteVisitor& visit);
void for_each_site(const Action& action, const SiteVisitor& visit);

}  // namespace willrun
