#include <fmt/format.h>

#include "analysis/example_events.h"
#include "base/wording.h"
#include "rules/registry.h"
#include "rules/wiring/conditions.h"
#include "rules/wiring/references.h"
#include "rules/wiring/shut_out_refs.h"
#include "simulate/run.h"

namespace willrun::rules {
namespace {

/// Answers as a job's context does, but for another copy of the repository.
class AnyRepositoryContext : public JobContext {
 public:
  using JobContext::JobContext;

  expr::Value lookup(const expr::Reference& reference) override {
    const bool names_repository = reference.key.starts_with("github.repository") ||
                                  reference.key.starts_with("github.event.repository.") ||
                                  contains(reference.key, ".repo.") || reference.key == "github.server_url";
    return names_repository ? expr::Value::unknown() : JobContext::lookup(reference);
  }
};

bool is_switched_off(const Condition& condition) {
  UnknownContext nothing;
  return condition && expr::evaluate(condition.expression, nothing).value.truthy() == Verdict::no;
}

/// The simulation takes steps to succeed, so it misses an output that is set after one fails.
bool may_report_failure(const Job& need) {
  const std::string_view written = need.node->span.text();
  return need.outputs &&
         (contains(written, "failure") || contains(written, "cancelled") || contains(written, ".status"));
}

bool explained_by_another_rule(const Analysis& repo, JobRef job) {
  const auto of_the_job = [](const ConstantTest& test) { return !test.step && !test.redundant; };
  return hangs_on_undefined_name(repo.model(), job) ||
         std::ranges::any_of(constant_tests(repo.model(), job), of_the_job);
}

/// Why a job is skipped under each of the events that can start its workflow.
struct Skips {
  std::vector<Evidence> reasons;
  Strings events;
  bool in_this_repository_only = false;
  bool by_needs = false;
  /// The filter that ignores every ref on which the job would run.
  const Filter* shut_out_by = nullptr;
};

Skips explain_skips(const Analysis& repo, JobRef ref) {
  const Job& job = *ref.job;
  Skips skips;
  for (const Event& event : general_events(repo.model(), *ref.workflow)) {
    Run run(repo.model(), *ref.workflow, event);
    if (const Filter* filter = filter_shutting_out(*ref.workflow, event)) {
      if (run.decision(job).runs != Verdict::no) skips.shut_out_by = filter;
      continue;
    }
    const bool held = run.decision(job).held_by != nullptr;
    skips.by_needs = skips.by_needs || held;
    if (!held && job.condition) {
      AnyRepositoryContext elsewhere(run, job);
      const Verdict runs = expr::evaluate(job.condition.expression, elsewhere).value.truthy();
      skips.in_this_repository_only = skips.in_this_repository_only || runs != Verdict::no;
    }
    const std::string name = event.is_any() ? "workflow_call" : event.name;
    if (!add_unique(skips.events, name)) continue;
    for (Evidence& reason : run.explain(job)) {
      skips.reasons.push_back({reason.span, fmt::format("on `{}`, {}", name, reason.text)});
    }
  }
  return skips;
}

Finding never_runs(const Analysis& repo, JobRef ref) {
  const Job& job = *ref.job;
  Finding finding{.severity = Severity::note,
                  .span = job.condition ? job.condition.key : job.span,
                  .subjects = {job.id},
                  .identity = job.id};
  if (is_switched_off(job.condition)) {
    finding.message = fmt::format("`{}` is switched off: its `if:` is false whatever happens", job.id);
    finding.help = "switch it on again, or delete it";
    return finding;
  }
  Skips skips = explain_skips(repo, ref);
  finding.evidence = std::move(skips.reasons);
  if (const Filter* filter = skips.shut_out_by) {
    const bool of_tags = filter->key.text().starts_with("tags");
    const bool lacks_branches = of_tags && !ref.workflow->trigger("push")->branches;
    // Ignoring every branch is a common way to switch a trigger off.
    finding.severity = of_tags ? Severity::warning : Severity::note;
    finding.message =
        fmt::format("`{}` never runs: `{}` shuts out every ref that it could run on", job.id, filter->key.text());
    finding.evidence.push_back(
        {filter->key, lacks_branches ? "this ignores every tag, and a `push` that filters only tags takes no branch"
                                     : "this ignores them all"});
    finding.help = lacks_branches ? "to run for every branch and no tag, write `branches: ['**']` in its place"
                                  : "let the refs that the job waits for through, or delete the job";
    return finding;
  }
  if (skips.in_this_repository_only) {
    finding.message = fmt::format("`{}` never runs in {}", job.id, repo.settings().repository);
    finding.help = "if the repository was renamed or the job copied from another, correct the name in its `if:`";
    return finding;
  }
  finding.severity = Severity::warning;
  finding.message = fmt::format("`{}` never runs: it is skipped on {}, and nothing else starts the workflow", job.id,
                                quoted_list(skips.events, 5));
  finding.help = skips.by_needs ? "a skipped need skips the job: to run after one, start its `if:` with `!cancelled()`"
                                : "correct its `if:`, add the event that it waits for to `on:`, or delete the job";
  return finding;
}

/// As `jobs_that_may_run`, without the events whose every ref is ignored.
std::vector<bool> jobs_let_in(const CiModel& model, const Workflow& workflow) {
  std::vector<Event> events = general_events(model, workflow);
  const auto is_shut_out = [&](const Event& event) { return filter_shutting_out(workflow, event) != nullptr; };
  if (std::erase_if(events, is_shut_out) == 0) return jobs_that_may_run(model, workflow);
  std::vector<bool> may_run(workflow.jobs.size());
  for (const Event& event : events) {
    Run run(model, workflow, event);
    for (const Job& job : workflow.jobs)
      may_run[job.index] = may_run[job.index] || run.decision(job).runs != Verdict::no;
  }
  return may_run;
}

void check_reachability(const Analysis& repo, Findings& out) {
  for (const Workflow& workflow : repo.graph().workflows()) {
    if (!repo.graph().runnable(workflow) || workflow.triggers.empty()) continue;
    const std::vector<bool> may_run = jobs_let_in(repo.model(), workflow);
    for (const Job& job : workflow.jobs) {
      if (may_run[job.index]) continue;
      const auto needs = repo.graph().ancestors(job);
      const auto never = [&](const Job* need) { return !may_run[need->index]; };
      const bool reads_outputs = job.condition && contains(job.condition.node->text(), "outputs");
      if (std::ranges::any_of(needs, never) ||
          (reads_outputs && std::ranges::any_of(needs, [](const Job* need) { return may_report_failure(*need); })) ||
          explained_by_another_rule(repo, {&workflow, &job})) {
        continue;
      }
      out.push_back(never_runs(repo, {&workflow, &job}));
    }
  }
}

}  // namespace

const Rule job_never_runs{
    .name = "job-never-runs",
    .summary = "No event can start the job",
    .what =
        "A warning for a job that is skipped under every event, activity type and ref that starts its workflow, "
        "whatever the changed files, labels, inputs and results: its `if:` waits for an event that `on:` lacks, "
        "`tags-ignore` shuts out every ref that it could run on, or "
        "it needs jobs that never run together. It is a note for `if: false`, for `branches-ignore: ['**']` and for a "
        "guard on the repository's "
        "name. Jobs behind such a job are not reported again, nor is one that `undefined-reference` or "
        "`constant-condition` explains.",
    .why = "A skipped job does not fail, so the run stays green while the work that it stands for is not done.",
    .fix =
        "Make the `if:` and the triggers agree, or delete the job. To run after a need that may be skipped, start the "
        "`if:` with `!cancelled()`.",
    .example = {{".github/workflows/ci.yml", R"(on:
  push:
    branches: [main]
jobs:
  release:
    if: startsWith(github.ref, 'refs/tags/')
    runs-on: ubuntu-latest
    steps: [run: make release]
)"}},
    .check = check_reachability};

}  // namespace willrun::rules
