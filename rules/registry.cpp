#include "rules/registry.h"

#include <array>
#include <tuple>

#include "base/parallel.h"

namespace willrun::rules {

std::span<const Rule* const> all() {
  static constexpr std::array rules{
      &missing_path,   &dead_path,          &ineffective_filter,  &missing_script, &orphan_script,
      &stale_pin,      &pin_conflict,       &unverified_download, &label_only_job, &label_wiring,
      &job_never_runs, &constant_condition, &undefined_reference, &required_check, &invalid_workflow,
  };
  return rules;
}

const Rule* named(std::string_view name) {
  const auto found = std::ranges::find(all(), name, &Rule::name);
  return found == all().end() ? nullptr : *found;
}

Findings run(const Analysis& repo, std::span<const Rule* const> rules) {
  std::vector<Findings> by_rule(rules.size());
  parallel_for(rules.size(), [&](std::size_t index) { rules[index]->check(repo, by_rule[index]); });
  Findings findings;
  for (std::size_t index = 0; index < rules.size(); ++index) {
    for (Finding& finding : by_rule[index]) {
      finding.rule = rules[index]->name;
      findings.push_back(std::move(finding));
    }
  }
  std::ranges::stable_sort(findings, [](const Finding& left, const Finding& right) {
    return std::tuple(left.span.path(), left.span.offset, right.severity) <
           std::tuple(right.span.path(), right.span.offset, left.severity);
  });
  return findings;
}

}  // namespace willrun::rules
