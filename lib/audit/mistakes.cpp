#include "audit/mistakes.h"

#include <fmt/format.h>

#include <map>
#include <tuple>

#include "base/lists.h"
#include "rules/registry.h"

namespace willrun {
namespace {

using Alike = std::vector<const Finding*>;

/// Findings of one rule and severity that share any of these are one mistake.
Strings causes_of(const Finding& finding) {
  const auto is = [&](const rules::Rule& rule) { return finding.rule == rule.name; };
  if (is(rules::missing_path)) {
    Strings files = finding.subjects;
    // Workflows that each leave out their own file have the same mistake.
    std::ranges::replace(files, finding.span.path(), "");
    sort_unique(files);
    return files;
  }
  // Its message names the workflows, while the group is what was copied.
  if (is(rules::concurrency_clash)) return finding.subjects;
  // A parser or a linter has the same words for unrelated lines.
  if (finding.span && (is(rules::invalid_workflow) || is(rules::invalid_action) || is(rules::script_lint))) {
    constexpr std::size_t most_compared = 200;
    const std::string_view line = finding.span.file->line_text(finding.span.line());
    return {fmt::format("{}\n{}", finding.message, trim(line).substr(0, most_compared))};
  }
  return {finding.message};
}

/// A finding with several causes goes with the most widespread one.
std::vector<Alike> gathered_by_cause(const Findings& findings) {
  std::map<std::tuple<std::string_view, Severity, std::string>, Alike> by_cause;
  for (const Finding& finding : findings) {
    for (std::string& cause : causes_of(finding)) {
      by_cause[{finding.rule, finding.severity, std::move(cause)}].push_back(&finding);
    }
  }
  std::vector<Alike> groups;
  groups.reserve(by_cause.size());
  for (auto& [cause, alike] : by_cause) groups.push_back(std::move(alike));
  std::ranges::stable_sort(groups, std::greater(), [](const Alike& alike) { return alike.size(); });
  std::set<const Finding*> taken;
  for (Alike& alike : groups) {
    std::erase_if(alike, [&](const Finding* finding) { return taken.contains(finding); });
    if (alike.size() == 1) alike.clear();
    taken.insert(alike.begin(), alike.end());
  }
  std::erase_if(groups, [](const Alike& alike) { return alike.empty(); });
  for (const Finding& finding : findings) {
    if (!taken.contains(&finding)) groups.push_back({&finding});
  }
  return groups;
}

/// The first is the one that says least besides what they share, in the workflow that runs most.
Mistake mistake_of(Alike alike, const Stakes& stakes) {
  std::ranges::stable_sort(alike, [](const Finding* left, const Finding* right) { return left->span < right->span; });
  const auto first = std::ranges::min_element(
      alike, {}, [&](const Finding* each) { return std::pair(each->subjects.size(), stakes.exposure_of(*each)); });
  Mistake mistake{.first = *first};
  for (const Finding* each : alike) mistake.harm = std::min(mistake.harm, stakes.harm_of(*each));
  alike.erase(first);
  mistake.copies = std::move(alike);
  return mistake;
}

/// The lowest comes first.
auto rank_of(const Mistake& mistake, const Stakes& stakes) {
  std::ptrdiff_t missed = 0;
  std::ptrdiff_t places = 0;
  Exposure exposure = Exposure::by_hand;
  const auto weigh = [&](const Finding& finding) {
    if (finding.replay) missed = std::max(missed, static_cast<std::ptrdiff_t>(finding.replay->missed));
    // A pin's other places are its evidence.
    places += finding.rule == rules::stale_pin.name ? std::ssize(finding.evidence) : 1;
    exposure = std::min(exposure, stakes.exposure_of(finding));
  };
  const Finding& first = *mistake.first;
  weigh(first);
  for (const Finding* copy : mistake.copies) weigh(*copy);
  return std::tuple(-static_cast<int>(first.severity), -missed, !first.is_confident(), mistake.harm, exposure, -places,
                    first.span.path(), first.span.offset, std::string_view(first.rule));
}

}  // namespace

Mistakes ranked_mistakes(const Findings& findings, const Stakes& stakes) {
  std::multimap<decltype(rank_of({}, stakes)), Mistake> by_rank;
  for (Alike& alike : gathered_by_cause(findings)) {
    Mistake mistake = mistake_of(std::move(alike), stakes);
    const auto rank = rank_of(mistake, stakes);
    by_rank.emplace(rank, std::move(mistake));
  }
  Mistakes ranked;
  ranked.reserve(by_rank.size());
  for (auto& [rank, mistake] : by_rank) ranked.push_back(std::move(mistake));
  return ranked;
}

std::vector<const Mistake*> most_worth_doing(const Mistakes& ranked) {
  constexpr std::size_t handful = 5;
  constexpr std::size_t lead_length = 3;
  std::vector<const Mistake*> lead;
  for (const Mistake& mistake : ranked) {
    if (mistake.first->severity > Severity::note) lead.push_back(&mistake);
  }
  if (lead.size() <= handful) return {};
  std::vector<const Mistake*> varied;
  Strings rules_seen;
  for (const Mistake* mistake : lead) {
    if (mistake->harm != Harm::untidy && add_unique(rules_seen, mistake->first->rule)) varied.push_back(mistake);
  }
  std::ranges::stable_partition(lead, [&](const Mistake* mistake) { return has(varied, mistake); });
  lead.resize(lead_length);
  std::ranges::sort(lead);
  return lead;
}

}  // namespace willrun
