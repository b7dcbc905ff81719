#include "audit/stakes.h"

#include <map>

#include "pins/retirements.h"
#include "rules/registry.h"

namespace willrun {
namespace {

/// A rule that is not listed only tidies.
Harm usual_harm(std::string_view rule) {
  static const std::map<std::string_view, Harm> harms{
      {rules::invalid_workflow.name, Harm::refused},
      {rules::invalid_action.name, Harm::refused},
      {rules::stale_pin.name, Harm::shut_down},
      {rules::unknown_runner.name, Harm::shut_down},
      {rules::missing_script.name, Harm::fails},
      {rules::script_injection.name, Harm::hazard},
      {rules::fork_without_secret.name, Harm::hazard},
      {rules::concurrency_clash.name, Harm::hazard},
      {rules::required_check.name, Harm::hazard},
      {rules::masked_failure.name, Harm::unchecked},
      {rules::job_never_runs.name, Harm::unchecked},
      {rules::dead_branch.name, Harm::unchecked},
      {rules::token_starts_nothing.name, Harm::unchecked},
      {rules::missing_shard.name, Harm::unchecked},
      {rules::orphan_test.name, Harm::unchecked},
      {rules::missing_path.name, Harm::unchecked},
      {rules::ineffective_filter.name, Harm::unchecked},
      {rules::trigger_drift.name, Harm::unchecked},
      {rules::label_only_job.name, Harm::unchecked},
      {rules::label_wiring.name, Harm::unchecked},
      {rules::sibling_drift.name, Harm::unchecked},
      {rules::undefined_reference.name, Harm::astray},
      {rules::constant_condition.name, Harm::astray},
      {rules::type_mismatch.name, Harm::astray},
      {rules::unsafe_step.name, Harm::astray},
      {rules::unverified_download.name, Harm::astray},
      {rules::pin_conflict.name, Harm::astray},
      {rules::script_lint.name, Harm::astray},
  };
  const auto found = harms.find(rule);
  return found == harms.end() ? Harm::untidy : found->second;
}

Exposure own_exposure(const Workflow& workflow) {
  Exposure exposure = Exposure::by_hand;
  for (const Trigger& trigger : workflow.triggers) {
    const std::string& event = trigger.event;
    const bool pushes_branches = event == "push" && (trigger.branches || !trigger.tags);
    if (pushes_branches || event == "pull_request" || event == "pull_request_target" || event == "merge_group") {
      return Exposure::changes;
    }
    if (event != "workflow_dispatch" && event != "workflow_call") exposure = Exposure::other_events;
  }
  return exposure;
}

TextMap<Exposure> exposures_in(const JobGraph& graph) {
  TextMap<Exposure> exposures;
  std::vector<std::pair<const Workflow*, Exposure>> pending;
  pending.reserve(graph.workflows().size());
  for (const Workflow& workflow : graph.workflows()) pending.emplace_back(&workflow, own_exposure(workflow));
  while (!pending.empty()) {
    const auto [workflow, exposure] = pending.back();
    pending.pop_back();
    const auto [known, is_new] = exposures.try_emplace(workflow->path(), exposure);
    if (!is_new && known->second <= exposure) continue;
    known->second = exposure;
    for (const Job& job : workflow->jobs) {
      if (const Workflow* callee = graph.callee(job)) pending.emplace_back(callee, exposure);
    }
  }
  return exposures;
}

}  // namespace

Stakes::Stakes(const Analysis& repo, const Findings& findings) : workflows_(exposures_in(repo.graph())) {
  for (const Finding& finding : findings) {
    if (finding.rule != rules::stale_pin.name) continue;
    // Only a finding of a retirement has the pin's bare name for its identity.
    for (const pins::Pin& pin : std::ranges::equal_range(repo.pins().pins, finding.identity, {}, &pins::Pin::name)) {
      const auto retirement = pin.span == finding.span ? pins::retirement_of(pin, repo.as_of()) : std::nullopt;
      if (retirement && retirement->urgency != pins::Retirement::Urgency::shut_down) working_pins_.insert(pin.span);
    }
  }
}

Harm Stakes::harm_of(const Finding& finding) const {
  if (finding.rule == rules::stale_pin.name) {
    if (finding.severity == Severity::note || working_pins_.contains(finding.span)) return Harm::astray;
    if (contains(finding.identity, " nightly ")) return Harm::hazard;
  }
  // An entry that can be corrected was meant for files that exist, and these now start nothing.
  if (finding.rule == rules::dead_path.name && !finding.fix.empty()) return Harm::unchecked;
  return usual_harm(finding.rule);
}

Exposure Stakes::exposure_of(const Finding& finding) const {
  if (const auto own = workflows_.find(finding.span.path()); own != workflows_.end()) return own->second;
  std::optional<Exposure> highest;
  for (const Evidence& link : finding.evidence) {
    const auto found = workflows_.find(link.span.path());
    if (found != workflows_.end()) highest = std::min(highest.value_or(found->second), found->second);
  }
  return highest.value_or(Exposure::other_events);
}

}  // namespace willrun
