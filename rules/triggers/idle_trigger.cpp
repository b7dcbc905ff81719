#include <fmt/format.h>

#include <set>

#include "analysis/example_events.h"
#include "base/wording.h"
#include "rules/registry.h"
#include "rules/triggers/group_claims.h"
#include "simulate/run.h"

namespace willrun::rules {
namespace {

/// Why the runs of one event or activity type do nothing.
struct Idleness {
  bool deliberate = false;
  bool tests_event_name = false;
  std::vector<Evidence> reasons;
};

bool is_about_event(const expr::Node& node, const Event& event) {
  bool found = false;
  expr::walk(node, [&](const expr::Node& part) {
    const std::string_view text = part.value.characters();
    found = found || (!text.empty() && (equal_ignoring_case(text, event.name) || text == event.action));
  });
  return found;
}

/// Whether a false part of the condition shuts out this event by name, or this copy of the repository.
bool excludes_on_purpose(Run& run, const Job& job) {
  using Kind = expr::Node::Kind;
  const auto is_repository = [](const expr::Node& side) {
    return is_listed(side.reference.key, "github.repository github.repository_owner");
  };
  const auto is_literal = [](const expr::Node& side) { return side.kind == Kind::literal; };
  JobContext context(run, job);
  bool found = false;
  expr::walk(job.condition.expression, [&](const expr::Node& part) {
    const bool negates = part.kind == Kind::not_equal || part.kind == Kind::logical_not;
    const bool guards =
        std::ranges::any_of(part.operands, is_repository) && std::ranges::any_of(part.operands, is_literal);
    if (found || !(guards || (negates && is_about_event(part, run.event())))) return;
    found = expr::evaluate(part, context).value.truthy() == Verdict::no;
  });
  return found;
}

/// Whether every job is certainly skipped, those of called workflows too.
bool skips_every_job(Run& run, Idleness& idleness) {
  for (const Job& job : run.workflow().jobs) {
    const Decision& decision = run.decision(job);
    if (decision.fails != Verdict::no || !decision.error.empty()) return false;
    if (decision.runs != Verdict::no) {
      const auto is_idle = [&](const Instance& each) { return each.callee && skips_every_job(*each.callee, idleness); };
      if (!job.uses || !std::ranges::all_of(run.instances(job), is_idle)) return false;
      continue;
    }
    if (decision.held_by || !job.condition) continue;
    // A condition that reads nothing is a job switched off.
    idleness.deliberate = idleness.deliberate || decision.reads.empty() || excludes_on_purpose(run, job);
    for (const Read& read : decision.reads) {
      if (read.reference->key == "github.event_name") idleness.tests_event_name = true;
    }
    add_all_unique(idleness.reasons, run.explain(job));
  }
  return true;
}

/// Nothing when one of the events of this name may start a job. An empty `type` stands for all of them.
std::optional<Idleness> idleness_on(const CiModel& model, const Workflow& workflow, const std::vector<Event>& events,
                                    std::string_view name, std::string_view type) {
  Idleness idleness;
  for (const Event& event : events) {
    if (event.name != name || (!type.empty() && event.action != type)) continue;
    Run run(model, workflow, event);
    if (!skips_every_job(run, idleness)) return std::nullopt;
  }
  return idleness.reasons.empty() ? std::nullopt : std::optional(std::move(idleness));
}

void report_idle(const Trigger& trigger, const Name* type, const Idleness& idleness, Findings& out) {
  if (idleness.deliberate) return;
  const bool may_pass_check =
      idleness.tests_event_name && !type && is_listed(trigger.event, "merge_group pull_request pull_request_target");
  const std::string what =
      type ? fmt::format("the `{}` type of `{}`", type->text, trigger.event) : fmt::format("`{}`", trigger.event);
  out.push_back({.severity = may_pass_check ? Severity::note : Severity::warning,
                 .span = type ? type->span : trigger.span,
                 .message = what + " starts the workflow, but every job is then skipped",
                 .help = may_pass_check ? "if that is to pass a required check, exclude the event by name with `!=`"
                                        : "let a job's `if:` admit it, or remove it from `on:`",
                 .subjects = {trigger.event},
                 .evidence = idleness.reasons,
                 .identity = type ? trigger.event + "." + type->text : trigger.event});
}

/// Such a run is there to cancel the one before it.
bool only_cancels(const Workflow& workflow, const Name& type) {
  return concurrency_in(workflow.other_fields) != nullptr &&
         is_listed(type.text, "closed converted_to_draft unlabeled dequeued");
}

void check_idle_triggers(const Analysis& repo, Findings& out) {
  // Even a run without jobs starts those that follow it.
  std::set<const Workflow*> followed;
  for (const Workflow& workflow : repo.graph().workflows()) {
    for (const Workflow* leader : repo.graph().followed_by(workflow)) followed.insert(leader);
  }
  for (const Workflow& workflow : repo.graph().workflows()) {
    if (!repo.graph().runnable(workflow)) continue;
    const std::vector<Event> events = general_events(repo.model(), workflow);
    Findings found;
    for (const Trigger& trigger : workflow.triggers) {
      if (followed.contains(&workflow) && trigger.event != "workflow_dispatch") continue;
      if (const auto idleness = idleness_on(repo.model(), workflow, events, trigger.event, {})) {
        const auto cancels = [&](const Name& type) { return only_cancels(workflow, type); };
        if (trigger.types.empty() || !std::ranges::all_of(trigger.types, cancels)) {
          report_idle(trigger, nullptr, *idleness, found);
        }
        continue;
      }
      for (const Name& type : trigger.types) {
        if (only_cancels(workflow, type)) continue;
        const auto idleness = idleness_on(repo.model(), workflow, events, trigger.event, type.text);
        if (idleness) report_idle(trigger, &type, *idleness, found);
      }
    }
    // Where no event starts a job, `job-never-runs` says so.
    if (!found.empty() && has(jobs_that_may_run(repo.model(), workflow), true)) append(out, found);
  }
}

}  // namespace

const Rule idle_trigger{
    .name = "idle-trigger",
    .summary = "A listed event starts the workflow, but no job",
    .what =
        "A warning for an event or activity type under `on:` for which every job is skipped, by its `if:` or its "
        "`needs`, whatever the inputs, labels and changed files. An `if:` that excludes the event by name is "
        "deliberate, as is a run that only cancels an earlier one or starts a `workflow_run`. It is a note for a "
        "pull request or merge queue when the `if:` asks for other events by name, which may be there to pass a "
        "required check.",
    .why = "The run does not fail, so it looks as if the work was done.",
    .fix = "Let a job's `if:` admit the event, or remove the event from `on:`.",
    .example = {{".github/workflows/ci.yml", R"(on:
  pull_request:
    types: [closed]
  workflow_dispatch:
jobs:
  publish:
    if: github.event.pull_request.merged
    runs-on: ubuntu-latest
    steps: [run: make publish]
)"}},
    .check = check_idle_triggers};

}  // namespace willrun::rules
