#include <fmt/format.h>

#include <map>

#include "analysis/example_events.h"
#include "analysis/job_roles.h"
#include "base/wording.h"
#include "rules/paths/note_reasons.h"
#include "rules/registry.h"

namespace willrun::rules {
namespace {

/// One job that needs a label, and why we say so.
struct LabelNeed {
  JobRef job;
  Severity severity = Severity::note;
  Evidence evidence;
  Strings unexercised;
  Strings labels;
  ReplayTarget::Occasion occasion = ReplayTarget::Occasion::unlabelled_pull_request;
};

/// A job's tests and the scripts that it starts itself, as opposed to the set-up that those pull in.
bool is_own_file(const FileUse& use) {
  if (use.certainty != Certainty::certain || is_workflow_path(use.path) || use.path.empty()) return false;
  return use.kind == UseKind::tests || (use.kind >= UseKind::sources && use.via == Via::named);
}

Evidence last_link(const JobReach& job, const FileUse& use, std::string_view rest) {
  const Evidence link = use.evidence().back();
  return {link.span, fmt::format("`{}` {}{}", job.job.job->id, link.text, rest)};
}

bool runs_on_hosted_runner(const Job& job) {
  return is_listed(before(job.runs_on.text(), '-'), "ubuntu windows macos");
}

class LabelAudit {
 public:
  explicit LabelAudit(const Analysis& repo) : repo_(repo), from_fork_(repo.model(), fork_pull_request()) {
    for (const GateOmission& omission : omissions_of(repo)) {
      if (omission.use->kind >= UseKind::tests && !omission.is_for_push() && omission.gates.front().trigger)
        omissions_[omission.job].push_back(&omission);
    }
  }

  std::optional<LabelNeed> need_of(const JobReach& job) {
    if (!job.pull_request) return job.ciflow ? std::optional(only_by_tag(job)) : std::nullopt;
    const Route& route = *job.pull_request;
    if (job.ciflow && is_tier(repo_, *job.job.workflow, *route.trigger)) {
      if (auto need = outside_tier(job)) return need;
    }
    if (auto need = condition_behind_filter(job)) return need;
    if (!route.event.labels.empty()) return opt_in(job);
    return skipped_for_forks(job);
  }

 private:
  static Event fork_pull_request() {
    Event event = ordinary_pull_request();
    event.fork = true;
    return event;
  }

  LabelNeed only_by_tag(const JobReach& job) const {
    const Route& route = *job.ciflow;
    LabelNeed need{.job = job.job,
                   .evidence = {job.job.job->span, fmt::format("`{}` has no pull request trigger", job.job.job->id)},
                   .labels = route.event.labels};
    // Holding one costly job back in a workflow that pull requests do start is a choice.
    const auto& siblings = repo_.reach().of(*job.job.workflow).jobs;
    if (std::ranges::any_of(siblings, [](const JobReach& other) { return other.pull_request.has_value(); })) {
      need.evidence.text = fmt::format("`{}` is skipped on pull requests", job.job.job->id);
      return need;
    }
    // Scarce machines are not worth starting for an edit to a launcher; they are for a test that nothing else runs.
    const bool only_tests = !runs_on_hosted_runner(*job.job.job);
    for (const FileUse& use : route.footprint.uses) {
      if (!is_own_file(use) || !route.always || (only_tests && use.kind != UseKind::tests)) continue;
      const auto files = use.files(repo_.tree());
      const std::string& file = use.is_directory() && !files.empty() ? files.front()->path : use.path;
      Simulation simulation(repo_.model(), ordinary_pull_request().changing({{file}}));
      if (files.empty() || simulation.verdict(job.job) != Verdict::no) continue;
      if (EventCoverage(repo_, simulation).of(file, use).reason == Coverage::Reason::no_job)
        add_unexercised(need, job, use, use.path);
    }
    return need;
  }

  static void add_unexercised(LabelNeed& need, const JobReach& job, const FileUse& use, const std::string& file) {
    if (need.severity != Severity::warning) need.evidence = last_link(job, use, "");
    need.severity = Severity::warning;
    add_unique(need.unexercised, file);
  }

  std::optional<LabelNeed> outside_tier(const JobReach& job) {
    std::optional<LabelNeed> need;
    std::map<const FileUse*, Strings> uncovered;
    for (const GateOmission* omission : omissions_[&job]) {
      if (!is_own_file(*omission->use)) continue;
      if (!omission->automatic_label && omission->coverage.reason == Coverage::Reason::no_job && job.ciflow->always)
        uncovered[omission->use].push_back(omission->file);
      if (need) continue;
      const std::string rest = omission->automatic_label ? "; " + omission->automatic_label->text
                               : omission->coverage.job
                                   ? fmt::format("; so does {}", job_phrase(omission->coverage.job->job))
                                   : "";
      need = {.job = job.job, .evidence = last_link(job, *omission->use, rest), .labels = job.ciflow->event.labels};
    }
    for (const auto& [use, files] : uncovered) {
      const bool whole = files.size() == use->files(repo_.tree()).size();
      for (const std::string& file : files) add_unexercised(*need, job, *use, whole ? use->path : file);
    }
    return need;
  }

  std::optional<LabelNeed> condition_behind_filter(const JobReach& job) const {
    const std::optional<Filter>& filter = job.pull_request->trigger->paths;
    if (!filter || !job.ciflow) return std::nullopt;
    for (const TextSearch& test : output_searches(*job.job.job)) {
      const auto named = repo_.tree().with_prefix(test.needle.text);
      const auto excluded = [&](const Entry& entry) { return admits(*filter, entry.path) == Verdict::no; };
      if (named.empty() || !std::ranges::all_of(named, excluded)) continue;
      return LabelNeed{
          .job = job.job,
          .evidence = {job.job.job->condition.locate(*test.call),
                       fmt::format("`{}` asks for changes to `{}`, which the path filter never lets through",
                                   job.job.job->id, test.needle.text)},
          .labels = job.ciflow->event.labels};
    }
    return std::nullopt;
  }

  static LabelNeed opt_in(const JobReach& job) {
    const Job& written = *job.job.job;
    const Strings& labels = job.pull_request->event.labels;
    return {.job = job.job,
            .evidence = {written.condition ? written.condition.key : written.span,
                         fmt::format("`{}` is skipped without {}", written.id, quoted_list(labels))},
            .labels = labels};
  }

  std::optional<LabelNeed> skipped_for_forks(const JobReach& job) {
    if (repo_.reach().of(*job.job.workflow).labels.empty()) return std::nullopt;
    const Event& usual = job.pull_request->event;
    const auto starts = from_fork_.starts(*job.job.workflow);
    const auto own = std::ranges::find_if(starts, [&](const Start& start) { return start.event->name == usual.name; });
    if (own == starts.end() || !own->run || verdict_in(*own, *job.job.job) != Verdict::no || usual.action != "opened") {
      return std::nullopt;
    }
    Strings labels = repo_.reach().labels_to_start(from_fork_.event(), std::array{job.job});
    if (labels.empty()) return std::nullopt;
    return LabelNeed{.job = job.job,
                     .evidence = {own->run->explain(*job.job.job).front().span,
                                  fmt::format("`{}` is skipped on pull requests from forks", job.job.job->id)},
                     .labels = std::move(labels),
                     .occasion = ReplayTarget::Occasion::fork_pull_request};
  }

  const Analysis& repo_;
  Simulation from_fork_;
  std::map<const JobReach*, std::vector<const GateOmission*>> omissions_;
};

/// When the jobs do run, as a sentence; empty if only by hand.
std::string later_runs(const Analysis& repo, const std::vector<LabelNeed>& needs) {
  const std::string& branch = repo.settings().default_branch;
  Strings occasions;
  const auto starts_one = [&](Event event) {
    Simulation simulation(repo.model(), std::move(event));
    return std::ranges::any_of(needs,
                               [&](const LabelNeed& need) { return simulation.verdict(need.job) != Verdict::no; });
  };
  if (starts_one(ordinary_push("refs/heads/" + branch)))
    occasions.push_back(fmt::format("after merging to `{}`", branch));
  if (starts_one({.name = "schedule"})) occasions.emplace_back("on a schedule");
  return occasions.empty() ? "without the label, neither merging nor a schedule starts this"
                           : "without the label, this can run only " + in_prose(occasions, 2, "or");
}

ReplayTarget replay_target_of(const Analysis& repo, const LabelNeed& need) {
  ReplayTarget target{need.job.workflow->path(), need.job.job->id, need.unexercised, need.occasion};
  for (const FileUse& use : repo.reach().of(need.job).footprint.uses) {
    if (need.unexercised.empty() && is_own_file(use)) add_unique(target.files, use.path);
  }
  return target;
}

Finding describe_needs(const Analysis& repo, const Workflow& workflow, const std::vector<LabelNeed>& needs) {
  Finding finding{.severity = needs.front().severity, .span = workflow.on};
  Strings labels;
  Strings files;
  for (const LabelNeed& need : needs) {
    finding.subjects.push_back(need.job.job->id);
    finding.evidence.push_back(need.evidence);
    finding.replay_targets.push_back(replay_target_of(repo, need));
    add_all_unique(labels, need.labels);
    add_all_unique(files, need.unexercised);
  }
  const std::optional<Route>& route = repo.reach().of(needs.front().job).pull_request;
  const bool has_filter = route && route->trigger->paths;
  if (route) finding.span = has_filter ? route->trigger->paths->key : route->trigger->span;
  const bool one = needs.size() == 1;
  const std::string jobs = quoted_list(finding.subjects);
  const std::string label = quoted_list(labels, 3, "or");
  if (finding.severity == Severity::note) {
    finding.message = fmt::format("some pull requests start {} only with the label {}", jobs, label);
    finding.help = fmt::format("add {} to a pull request that needs {}", label, one ? "this job" : "these jobs");
    return finding;
  }
  finding.message = fmt::format("{} {} before merging only with the label {}, even when {} own files change", jobs,
                                one ? "runs" : "run", label, one ? "its" : "their");
  finding.evidence.push_back({workflow.on, later_runs(repo, needs)});
  finding.help = fmt::format(
      "no job was found that exercises {} on an unlabelled pull request; add {} to {}, or have a labeler add "
      "{} for {}",
      quoted_list(files, 6), files.size() == 1 ? "it" : "them",
      has_filter ? "the filter" : "a `pull_request` trigger's `paths`", label, files.size() == 1 ? "it" : "them");
  return finding;
}

void check_label_only_jobs(const Analysis& repo, Findings& out) {
  LabelAudit audit(repo);
  for (const Workflow& workflow : repo.graph().workflows()) {
    std::map<Severity, std::vector<LabelNeed>> needs;
    for (const JobReach& job : repo.reach().of(workflow).jobs) {
      if (auto need = audit.need_of(job)) needs[need->severity].push_back(std::move(*need));
    }
    for (const auto& [severity, group] : needs) out.push_back(describe_needs(repo, workflow, group));
  }
}

}  // namespace

const Rule label_only_job{
    .name = "label-only-job",
    .summary = "A job runs before merging only with a label, even when its own files change",
    .what =
        "A warning for two shapes: a workflow that only a ciflow label starts before merging, and a job whose "
        "tests or entry script lie outside the path filter of a tier such as `trunk.yml`. Both are notes when a "
        "job that does start runs the same files, or a labeler adds the label for them. The first is also a note "
        "when the job runs on the project's own machines and "
        "only its scripts, not its tests, go unexercised.\n\n"
        "Notes also cover a job that needs an ordinary opt-in label, a job that only forks skip, and a job whose "
        "`if:` asks for files that the workflow's `paths` never lets through.",
    .why =
        "Contributors do not know which label their change needs. A new test can merge without ever running, and "
        "then break the default branch.",
    .fix =
        "Add the job's own files to the pull request filter, or have a labeler add the label for them. If the "
        "label is meant to be manual, suppress the finding; `willrun plan` still names the label for each change.",
    .example = {{".github/workflows/npu.yml", R"(on:
  push:
    branches: [main]
    tags: ['ciflow/npu/*']
jobs:
  npu:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - run: pytest backends/npu
)"},
                {"backends/npu/test_ops.py", ""}},
    .check = check_label_only_jobs};

}  // namespace willrun::rules
