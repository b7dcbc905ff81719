#pragma once

#include <span>

#include "rules/rule.h"

namespace willrun::rules {

/// The one list of the rules, in the order of the documentation.
// clang-format off
#define WILLRUN_RULES(RULE) \
  RULE(missing_path) \
  RULE(no_path_filter) \
  RULE(dead_path) \
  RULE(ineffective_filter) \
  RULE(missing_script) \
  RULE(orphan_script) \
  RULE(orphan_test) \
  RULE(stale_pin) \
  RULE(pin_conflict) \
  RULE(unverified_download) \
  RULE(label_only_job) \
  RULE(label_wiring) \
  RULE(sibling_drift) \
  RULE(missing_shard) \
  RULE(job_never_runs) \
  RULE(constant_condition) \
  RULE(undefined_reference) \
  RULE(required_check) \
  RULE(concurrency_clash) \
  RULE(trigger_drift) \
  RULE(dead_branch) \
  RULE(idle_trigger) \
  RULE(token_starts_nothing) \
  RULE(fork_without_secret) \
  RULE(masked_failure) \
  RULE(type_mismatch) \
  RULE(unknown_runner) \
  RULE(script_injection) \
  RULE(unsafe_step) \
  RULE(script_lint) \
  RULE(invalid_action) \
  RULE(invalid_workflow) \
  RULE(unused_suppression)
// clang-format on

#define WILLRUN_DECLARE_RULE(name) extern const Rule name;
WILLRUN_RULES(WILLRUN_DECLARE_RULE)
#undef WILLRUN_DECLARE_RULE

std::span<const Rule* const> all();
const Rule* named(std::string_view name);
Strings rule_names();
/// In the order of `all`, and all of them when no name is given.
std::vector<const Rule*> chosen(const Strings& names);

/// Runs rules and sorts their findings by place. Commands want `review`, which also applies the suppressions.
Findings run(const Analysis& repo, std::span<const Rule* const> rules);
void sort_by_place(Findings& findings);
/// See `Rule::narrow`. A finding that cannot be taken apart stays whole.
std::optional<Finding> narrowed(const Analysis& repo, const Finding& finding, const SubjectTest& keep);

}  // namespace willrun::rules
