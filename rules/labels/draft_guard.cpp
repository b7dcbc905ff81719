#include "rules/labels/draft_guard.h"

#include <fmt/format.h>

#include "analysis/example_events.h"
#include "analysis/job_roles.h"
#include "base/wording.h"
#include "simulate/run.h"
#include "simulate/triggers.h"
#include "yaml/edits.h"

namespace willrun::rules {

void report_draft_guards(const CiModel& model, const Workflow& workflow, Findings& out) {
  const Trigger* trigger = trigger_lacking(workflow, "ready_for_review");
  if (!trigger || !contains(to_lower(workflow.file->text()), "draft")) return;
  Event ready = ordinary_pull_request();
  ready.name = trigger->event;
  ready.action = takes_action(*trigger, "synchronize") ? "synchronize" : "opened";
  ready = model.completed(std::move(ready));
  Event draft = ready;
  draft.draft = true;
  Run when_ready(model, workflow, ready);
  Run as_draft(model, workflow, draft);
  Strings skipped;
  Finding finding{.span = trigger->span, .subjects = {"ready_for_review"}, .identity = "ready_for_review"};
  for (const Job& job : workflow.jobs) {
    if (as_draft.decision(job).runs != Verdict::no || when_ready.decision(job).runs == Verdict::no) continue;
    if (!only_prints(job)) skipped.push_back(job.id);
    constexpr std::size_t most_guards = 6;
    if (job.condition && as_draft.decision(job).condition == Verdict::no && finding.evidence.size() < most_guards) {
      finding.evidence.push_back({job.condition.key, fmt::format("`{}` is skipped on a draft", job.id)});
    }
  }
  if (skipped.empty()) return;
  finding.message = fmt::format("marking a draft ready does not start {}: `{}` lacks the type `ready_for_review`",
                                quoted_list(skipped, 3, "or"), trigger->event);
  finding.help = trigger->types.empty() ? "add `types: [opened, synchronize, reopened, ready_for_review]`"
                                        : "add `ready_for_review` to `types`";
  const yaml::Node& types = (*workflow.root)["on"][trigger->event]["types"];
  if (types.is_sequence() && !types.alias) {
    if (const auto edit = yaml::append_entries(types, {"ready_for_review"})) finding.fix = {*edit};
  }
  out.push_back(std::move(finding));
}

const Trigger* trigger_lacking(const Workflow& workflow, std::string_view type) {
  const Trigger* trigger = nullptr;
  for (const Trigger& candidate : workflow.triggers) {
    if (!is_one_of(candidate.event, {"pull_request", "pull_request_target"})) continue;
    if (takes_action(candidate, type)) return nullptr;
    // One that waits for `closed` sees the pull request in its final state.
    if (takes_action(candidate, "opened") || takes_action(candidate, "synchronize")) trigger = &candidate;
  }
  return trigger;
}

}  // namespace willrun::rules
