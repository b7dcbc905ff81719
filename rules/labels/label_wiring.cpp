#include <fmt/format.h>

#include "analysis/example_events.h"
#include "analysis/job_roles.h"
#include "analysis/labels.h"
#include "analysis/unknowns.h"
#include "base/wording.h"
#include "rules/labels/draft_guard.h"
#include "rules/labels/restart_cost.h"
#include "rules/registry.h"
#include "simulate/run.h"
#include "simulate/triggers.h"

namespace willrun::rules {
namespace {

using LabelUses = std::vector<LabelUse>;

const Filter* listed_tags(const Workflow& workflow) {
  const Trigger* push = workflow.trigger("push");
  return push && push->tags && !push->tags->ignores ? &*push->tags : nullptr;
}

/// `ciflow/gpu` for `ciflow/gpu/*`: the bot's tags always end in a number.
bool lacks_number(const Pattern& pattern, const Filter& tags, const Settings& settings) {
  const auto tag = ciflow_tag(pattern.text, settings);
  return tag && !pattern.negated && pattern.glob.is_literal() && !is_digit(pattern.text.back()) &&
         admits(tags, *tag) == Verdict::no;
}

void report_tag_patterns(const Analysis& repo, const Workflow& workflow, const LabelUses& uses,
                         const std::optional<Strings>& registered, Findings& out) {
  const Filter* tags = listed_tags(workflow);
  if (!tags) return;
  for (const Pattern& pattern : tags->patterns) {
    if (!lacks_number(pattern, *tags, repo.settings())) continue;
    out.push_back({.span = pattern.span,
                   .message = fmt::format("the label `{0}` does not start this workflow: its tag is `{0}/<number>`",
                                          pattern.text),
                   .help = fmt::format("write `{}/*`", pattern.text),
                   .subjects = {pattern.text},
                   .identity = "pattern " + pattern.text});
  }
  if (!registered) return;
  for (const LabelUse& use : uses) {
    if (use.kind != LabelUse::Kind::tag || has(*registered, use.label)) continue;
    out.push_back({.span = use.span,
                   .message = fmt::format("the label `{}` is not registered, so the bot calls it unknown", use.label),
                   .help = fmt::format("add it to `ciflow_push_tags` in {}", probot_path),
                   .subjects = {use.label},
                   .identity = "unregistered " + use.label});
  }
}

bool is_heard(const Analysis& repo, const std::string& label) {
  const auto tag = ciflow_tag(label, repo.settings());
  if (!tag || has_illegible_workflow(repo)) return true;
  return std::ranges::any_of(repo.graph().workflows(), [&](const Workflow& workflow) {
    if (!repo.graph().runnable(workflow)) return contains(workflow.file->text(), label);
    const Filter* tags = listed_tags(workflow);
    return tags && (admits(*tags, *tag) != Verdict::no || admits(*tags, label) == Verdict::yes);
  });
}

/// `seen` starts as the labels that some workflow names.
void report_idle_labels(const Analysis& repo, const std::vector<Name>& registered, Strings seen, Findings& out) {
  const auto check = [&](const std::string& label, Span span, Severity severity, std::string_view how) {
    if (!add_unique(seen, label) || is_heard(repo, label)) return;
    out.push_back({.severity = severity,
                   .span = span,
                   .message = fmt::format("the label `{}` is {}, but no workflow listens for its tag", label, how),
                   .help = fmt::format("add `{}/*` to a workflow's `push.tags`, or delete the entry", label),
                   .subjects = {label},
                   .identity = "idle " + label});
  };
  for (const Labeler& labeler : repo.model().labelers()) {
    for (const yaml::Pair& rule : labeler.rules.pairs) {
      check(rule.key.text(), rule.key.span, Severity::warning, "added automatically");
    }
  }
  for (const Name& label : registered) check(label.text, label.span, Severity::note, "registered");
}

/// How surely a job and the jobs that it calls start, as a number that grows with each.
int start_score(Run& run, const Job& job) {
  int score = static_cast<int>(run.decision(job).runs);
  if (score == 0 || !run.model().graph().callee(job)) return score;
  for (const Instance& instance : run.instances(job)) {
    if (!instance.callee) continue;
    for (const Job& inner : instance.callee->workflow().jobs) score += start_score(*instance.callee, inner);
  }
  return score;
}

bool label_starts_job(const Analysis& repo, const Workflow& workflow, const Trigger& trigger, const LabelUse& use) {
  Event plain = ordinary_pull_request();
  plain.name = trigger.event;
  plain.action = takes_action(trigger, "synchronize") ? "synchronize" : "opened";
  plain = repo.model().completed(std::move(plain));
  Event labelled = plain;
  labelled.labels = {use.label};
  Run without(repo.model(), workflow, plain);
  Run with(repo.model(), workflow, labelled);
  return std::ranges::any_of(workflow.jobs, [&](const Job& job) {
    const bool behind_label = &job == use.job || has(repo.graph().ancestors(job), use.job);
    return behind_label && !only_prints(job) && start_score(with, job) > start_score(without, job);
  });
}

bool is_added_automatically(const Analysis& repo, const std::string& label) {
  return std::ranges::any_of(repo.model().labelers(), [&](const Labeler& labeler) {
    return labeler.rules.is_null() || labeler.rules.find(label);
  });
}

void report_missing_labeled(const Analysis& repo, const Workflow& workflow, const LabelUses& uses, Findings& out) {
  const Trigger* trigger = trigger_lacking(workflow, "labeled");
  if (!trigger) return;
  Strings seen;
  for (const LabelUse& use : uses) {
    if (use.kind == LabelUse::Kind::tag) seen.push_back(use.label);
  }
  Finding finding{.severity = Severity::note, .span = trigger->span, .identity = "labeled"};
  for (const LabelUse& use : uses) {
    if (use.kind != LabelUse::Kind::presence || has(seen, use.label)) continue;
    if (!label_starts_job(repo, workflow, *trigger, use)) continue;
    seen.push_back(use.label);
    finding.subjects.push_back(use.label);
    finding.evidence.push_back({use.span, fmt::format("`{}` waits for the label `{}`", use.job->id, use.label)});
    if (!is_added_automatically(repo, use.label)) finding.severity = Severity::warning;
  }
  if (finding.subjects.empty()) return;
  finding.message = fmt::format("adding the label {} starts nothing until the next push: `{}` lacks the type `labeled`",
                                quoted_list(finding.subjects, 3, "or"), trigger->event);
  finding.help =
      trigger->types.empty() ? "add `types: [opened, synchronize, reopened, labeled]`" : "add `labeled` to `types`";
  weigh_restarts(repo.model(), workflow, *trigger, finding);
  out.push_back(std::move(finding));
}

/// `github.event.label` exists only in the event that adds or removes one.
void report_absent_label_event(const Analysis& repo, const Workflow& workflow, const LabelUses& uses, Findings& out) {
  const bool may_have_label = std::ranges::any_of(workflow.triggers, [](const Trigger& trigger) {
    if (is_one_of(trigger.event, {"label", "workflow_call"})) return true;
    return is_listed(trigger.event, "pull_request pull_request_target issues discussion") &&
           (takes_action(trigger, "labeled") || takes_action(trigger, "unlabeled"));
  });
  if (may_have_label) return;
  Strings seen;
  for (const LabelUse& use : uses) {
    // A called workflow may serve other callers, and a job that never runs has its own finding.
    if (use.kind != LabelUse::Kind::addition || use.span.file != workflow.file) continue;
    if (!add_unique(seen, use.label) || !jobs_that_may_run(repo.model(), workflow)[use.job->index]) continue;
    out.push_back(
        {.span = use.span,
         .message = fmt::format("`github.event.label` is never `{}`: no trigger has the type `labeled`", use.label),
         .help = "add `labeled` to `types`, or look in `github.event.pull_request.labels.*.name`",
         .subjects = {use.label},
         .identity = "added " + use.label});
  }
}

void check_label_wiring(const Analysis& repo, Findings& out) {
  const std::optional<std::vector<Name>> listed = registered_labels(repo.tree());
  // Without the file, the bot may read its owner's shared one.
  std::optional<Strings> registered;
  if (listed) {
    registered.emplace();
    for (const Name& label : *listed) registered->push_back(label.text);
  }
  Strings named;
  for (const Workflow& workflow : repo.graph().workflows()) {
    if (!repo.graph().runnable(workflow) || workflow.only_called()) continue;
    const LabelUses uses = label_uses(repo.model(), workflow);
    for (const LabelUse& use : uses) named.push_back(use.label);
    report_tag_patterns(repo, workflow, uses, registered, out);
    report_missing_labeled(repo, workflow, uses, out);
    report_absent_label_event(repo, workflow, uses, out);
    report_draft_guards(repo.model(), workflow, out);
  }
  report_idle_labels(repo, listed.value_or(std::vector<Name>()), std::move(named), out);
}

}  // namespace

const Rule label_wiring{
    .name = "label-wiring",
    .summary = "A label starts nothing, a tag is not registered, or a label condition lacks `labeled`",
    .what =
        "A warning for a `ciflow/` tag pattern whose label is missing from `ciflow_push_tags` in "
        "`.github/pytorch-probot.yml` or that lacks the final `/*`, for such a label that a labeler adds although no "
        "workflow listens for it, and for a job that waits for a label in a workflow without the `labeled` type. A "
        "note for a registered label that no workflow listens for, and for a missing `labeled` when a labeler adds "
        "the label or when every label would then restart much other work. The prefix `ciflow/` can be configured.\n\n"
        "Also a warning for jobs that skip drafts in a workflow without the `ready_for_review` type: they stay skipped "
        "until the next push.",
    .why = "Whoever adds the label expects its jobs to start, and takes the absence of a failure for a pass.",
    .fix =
        "Keep `ciflow_push_tags` and the workflows' `push.tags` in step. Where an `if:` tests a label, write "
        "`types: [opened, synchronize, reopened, labeled]`. `--fix` adds `ready_for_review` to a list of types.",
    .example = {{".github/workflows/ci.yml", R"(on: pull_request
jobs:
  benchmark:
    if: contains(github.event.pull_request.labels.*.name, 'benchmark')
    runs-on: ubuntu-latest
    steps: [run: make benchmark]
)"}},
    .check = check_label_wiring,
    .note_reasons = restart_reasons};

}  // namespace willrun::rules
