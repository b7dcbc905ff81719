#include "audit/policy.h"

#include "audit/suppressions.h"
#include "base/lists.h"
#include "rules/scripts/linters.h"

namespace willrun {
namespace {

bool is_off(const Policy& policy, const rules::Rule& rule) {
  const auto set = policy.severities.find(rule.name);
  return set != policy.severities.end() && !set->second;
}

/// A suppression may be there for a tool that only some runs ask for.
bool is_thorough(const Analysis& repo, const rules::Rule& rule) {
  const Strings& tools = repo.settings().script_linters;
  const auto is_there = [](const std::string& tool) { return is_installed(rules::linter_named(tool)); };
  return &rule != &rules::script_lint || (!tools.empty() && std::ranges::all_of(tools, is_there));
}

void add_unsuppressed(Findings found, Suppressions& suppressions, Findings& out) {
  for (Finding& finding : found) {
    if (auto left = suppressions.apply(std::move(finding))) out.push_back(std::move(*left));
  }
}

/// Whether the notes that a quick analysis skips could matter: the policy raises them, or a suppression may be for one.
bool needs_outlines(const Policy& policy, const Findings& unused) {
  const auto raised = policy.severities.find(rules::missing_path.name);
  return (raised != policy.severities.end() && raised->second > Severity::note) ||
         std::ranges::any_of(unused, [](const Finding& finding) {
           return finding.subjects.empty() || has(finding.subjects, rules::missing_path.name);
         });
}

}  // namespace

Findings review(const Analysis& repo, const Policy& policy, std::span<const rules::Rule* const> chosen) {
  const bool wants_unused = has(chosen, &rules::unused_suppression) && !is_off(policy, rules::unused_suppression);
  // On its own that rule could say nothing, so the others run unseen.
  const bool only_unused = wants_unused && chosen.size() == 1;
  std::vector<const rules::Rule*> running;
  Strings names;
  for (const rules::Rule* rule : only_unused ? rules::all() : chosen) {
    if (rule == &rules::unused_suppression || is_off(policy, *rule)) continue;
    running.push_back(rule);
    if (is_thorough(repo, *rule)) names.emplace_back(rule->name);
  }
  Suppressions suppressions(repo, policy);
  Findings findings;
  add_unsuppressed(rules::run(repo, running), suppressions, findings);
  Findings unused =
      wants_unused ? suppressions.unused(names, running.size() + 1 == rules::all().size(), findings) : Findings();
  if (Settings settings = repo.settings();
      !std::exchange(settings.follow_outlines, true) && needs_outlines(policy, unused)) {
    return review(Analysis(repo.tree(), std::move(settings), repo.as_of()), policy, chosen);
  }
  if (wants_unused) {
    if (only_unused) findings.clear();
    add_unsuppressed(std::move(unused), suppressions, findings);
  }
  for (Finding& finding : findings) {
    const auto set = policy.severities.find(finding.rule);
    if (set != policy.severities.end()) finding.severity = set->second.value_or(finding.severity);
  }
  rules::sort_by_place(findings);
  return findings;
}

}  // namespace willrun
