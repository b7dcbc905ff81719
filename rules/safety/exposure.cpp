#include "rules/safety/exposure.h"

#include <fmt/format.h>

#include "base/regex.h"

namespace willrun {
namespace {

/// Whether a test holds only for chosen people, or only without a fork. `owner` is the object that has the text.
bool admits_only_insiders(const expr::Node& test, std::string_view owner) {
  using Kind = expr::Node::Kind;
  const auto does = [&](const expr::Node& operand) { return admits_only_insiders(operand, owner); };
  if (test.kind == Kind::logical_and) return std::ranges::any_of(test.operands, does);
  if (test.kind == Kind::logical_or) return std::ranges::all_of(test.operands, does);
  const auto reads = [&](std::string_view members) {
    const Regex& key = Regex::cached(fmt::format(R"(github\.event\.({})\.({}))", owner, members));
    return std::ranges::any_of(test.operands, [&](const auto& side) { return key.matches_whole(side.reference.key); });
  };
  const auto has_side = [&](std::string_view written) {
    return std::ranges::any_of(test.operands, [&](const expr::Node& side) {
      return is_listed(side.kind == Kind::literal ? to_lower(side.value.text()) : side.reference.key, written);
    });
  };
  if (reads(R"(head\.repo\.fork)")) {
    return test.kind == Kind::logical_not || (test.kind == Kind::equal && has_side("false"));
  }
  if (test.kind != Kind::equal && test.function != "contains") return false;
  if (reads("author_association")) return !has_side("none contributor first_timer first_time_contributor");
  if (reads("event")) return has_side("push schedule release workflow_dispatch");
  return has_side("github.actor github.event.sender.login") ||
         reads(R"(user\.(login|id)|head\.repo\.full_name|head_repository\.full_name)");
}

const Condition* guard_of(const InlineScript& script, const OutsiderText& text) {
  const std::string_view owner = text.path == "head_ref" ? "pull_request" : before(after(text.path, '.'), '.');
  for (const Condition* condition :
       {script.job ? &script.job->condition : nullptr, script.step ? &script.step->condition : nullptr}) {
    if (condition && *condition && admits_only_insiders(condition->expression, owner)) return condition;
  }
  return nullptr;
}

/// Whether a `workflow_run` can follow a run on a branch that an outsider named.
bool follows_any_branch(const JobGraph& graph, const Workflow& follower, const Trigger& trigger) {
  const auto is_literal = [](const Pattern& pattern) { return pattern.glob.is_literal(); };
  const auto& branches = trigger.branches;
  if (branches && !branches->ignores && std::ranges::all_of(branches->patterns, is_literal)) return false;
  return std::ranges::any_of(graph.followed_by(follower), [](const Workflow* followed) {
    return std::ranges::any_of(followed->triggers,
                               [](const Trigger& each) { return each.event.starts_with("pull_request"); });
  });
}

InjectionRisk exposure_under(const JobGraph& graph, const Workflow& starter, const Trigger& trigger,
                             const OutsiderText& text) {
  // Prose breaks a script by accident, with one quote. A branch name does so only in an attack.
  const bool is_branch = text.shape == OutsiderText::Shape::branch;
  if (is_branch && trigger.event == "pull_request") {
    return {Severity::note, {trigger.span, "under `pull_request`, a fork can already run code of its own"}};
  }
  if (is_branch && trigger.event == "workflow_run" && !follows_any_branch(graph, starter, trigger)) {
    return {Severity::note, {trigger.span, "no run that this follows is known to be on a fork's branch"}};
  }
  return {Severity::warning, {trigger.span, fmt::format("`{}` brings that text", trigger.event)}};
}

InjectionRisk exposure_by_triggers(const JobGraph& graph, const ScriptHost& host, const OutsiderText& text) {
  std::optional<InjectionRisk> worst;
  for (const Workflow* starter : host.starters) {
    for (const Trigger& trigger : starter->triggers) {
      if (!is_listed(trigger.event, text.events)) continue;
      InjectionRisk exposure = exposure_under(graph, *starter, trigger, text);
      if (!worst || exposure.severity > worst->severity) worst = std::move(exposure);
    }
  }
  if (worst) return *worst;
  // For other repositories' use. Whatever their event, prose is either an outsider's or empty.
  if (host.starters.empty()) return {text.shape == OutsiderText::Shape::branch ? Severity::note : Severity::warning};
  return {Severity::note, {(*host.starters.begin())->on, "none of today's triggers brings that text"}};
}

}  // namespace

InjectionRisk exposure_of(const JobGraph& graph, const ScriptHost& host, const InlineScript& script,
                          const OutsiderText& text) {
  InjectionRisk exposure = exposure_by_triggers(graph, host, text);
  const Condition* guard = exposure.severity == Severity::warning ? guard_of(script, text) : nullptr;
  return guard ? InjectionRisk{Severity::note, {guard->key, "this condition keeps outsiders away"}} : exposure;
}

}  // namespace willrun
