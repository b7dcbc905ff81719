#pragma once

#include <span>

#include "rules/rule.h"

namespace willrun::rules {

extern const Rule missing_path;
extern const Rule no_path_filter;
extern const Rule dead_path;
extern const Rule ineffective_filter;
extern const Rule missing_script;
extern const Rule orphan_script;
extern const Rule stale_pin;
extern const Rule pin_conflict;
extern const Rule unverified_download;
extern const Rule label_only_job;
extern const Rule label_wiring;
extern const Rule sibling_drift;
extern const Rule missing_shard;
extern const Rule job_never_runs;
extern const Rule constant_condition;
extern const Rule undefined_reference;
extern const Rule required_check;
extern const Rule invalid_workflow;
extern const Rule unused_suppression;

/// In the order of the documentation.
std::span<const Rule* const> all();
const Rule* named(std::string_view name);
Strings rule_names();

/// Runs rules and sorts their findings by place. Commands want `review`, which also applies the suppressions.
Findings run(const Analysis& repo, std::span<const Rule* const> rules);
void sort_by_place(Findings& findings);
/// See `Rule::narrow`. A finding that cannot be taken apart stays whole.
std::optional<Finding> narrowed(const Analysis& repo, const Finding& finding, const SubjectTest& keep);

}  // namespace willrun::rules
