#include "rules/registry.h"

#include <array>
#include <tuple>

#include "base/lists.h"
#include "os/thread_pool.h"
#include "rules/dormancy.h"

namespace willrun::rules {

std::span<const Rule* const> all() {
#define WILLRUN_LIST_RULE(name) &(name),
  static constexpr std::array rules{WILLRUN_RULES(WILLRUN_LIST_RULE)};
#undef WILLRUN_LIST_RULE
  return rules;
}

const Rule* named(std::string_view name) {
  const auto found = std::ranges::find(all(), name, &Rule::name);
  return found == all().end() ? nullptr : *found;
}

Strings rule_names() {
  Strings names;
  for (const Rule* rule : all()) names.emplace_back(rule->name);
  return names;
}

std::vector<const Rule*> chosen(const Strings& names) {
  std::vector<const Rule*> rules;
  for (const Rule* rule : all()) {
    if (names.empty() || has(names, rule->name)) rules.push_back(rule);
  }
  return rules;
}

Findings run(const Analysis& repo, std::span<const Rule* const> rules) {
  std::vector<Findings> by_rule(rules.size());
  parallel_for(rules.size(), [&](std::size_t index) { rules[index]->check(repo, by_rule[index]); });
  Findings findings;
  for (std::size_t index = 0; index < rules.size(); ++index) {
    for (Finding& finding : by_rule[index]) {
      finding.rule = rules[index]->name;
      demote_if_dormant(repo, finding);
      findings.push_back(std::move(finding));
    }
  }
  sort_by_place(findings);
  return findings;
}

void sort_by_place(Findings& findings) {
  std::ranges::stable_sort(findings, [](const Finding& left, const Finding& right) {
    return std::tuple(left.span.path(), left.span.offset, right.severity) <
           std::tuple(right.span.path(), right.span.offset, left.severity);
  });
}

std::optional<Finding> narrowed(const Analysis& repo, const Finding& finding, const SubjectTest& keep) {
  const Rule& rule = *named(finding.rule);
  if (!rule.narrow) return finding;
  const auto as_found = [&](Finding part) {
    part.rule = finding.rule;
    part.severity = finding.severity;
    return part;
  };
  auto left = rule.narrow(repo, finding, [&](const Finding& part) { return keep(as_found(part)); });
  return left ? std::optional(as_found(std::move(*left))) : std::nullopt;
}

}  // namespace willrun::rules
