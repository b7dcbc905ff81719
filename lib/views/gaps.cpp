#include "views/gaps.h"

#include <fmt/format.h>

#include "analysis/analysis.h"
#include "analysis/changed_sites.h"
#include "analysis/coverage.h"
#include "analysis/example_events.h"
#include "analysis/job_roles.h"
#include "analysis/listings.h"
#include "base/lists.h"
#include "base/path.h"
#include "views/plan.h"

namespace willrun {
namespace {

/// The folder whose sources a test root or test file sits beside: `backends/x` for `backends/x/test/ops/`.
std::string_view tested_component(std::string_view tests) {
  for (std::string_view folder = path::parent(tests); !folder.empty(); folder = path::parent(folder)) {
    if (is_listed(path::name(folder), "test tests testing")) return path::parent(folder);
  }
  return {};
}

bool is_for_pull_requests(const JobReach& job) { return job.pull_request || job.ciflow; }

bool can_start(const JobReach& job) { return job.may_run && !job.job.workflow->only_called(); }

std::string_view verb_for(UseKind kind) {
  if (kind == UseKind::installs) return "installs from";
  return kind >= UseKind::tests ? "runs" : name_of(kind);
}

class GapFinder {
 public:
  GapFinder(const Analysis& repo, Simulation& simulation)
      : repo_(repo), simulation_(simulation), coverage_(repo, simulation) {}

  void examine(const ChangedFile& file, Plan& plan) {
    if (file.kind == ChangeKind::deleted || (file.lines && file.lines->empty())) return;
    const auto changed = file.lines ? std::optional(ChangedSites(repo_, file)) : std::nullopt;
    std::vector<JobUse> idle;
    Sites left;
    bool is_used = false;
    bool in_part = false;
    for (const JobUse& user : repo_.reach().users_and_importers(file.path)) {
      if (user.use->kind == UseKind::reads || !can_start(*user.job)) continue;
      const bool starts = may_start(*user.job) && !skipped_step(user, file.path);
      if (!starts && user.use->certainty < Certainty::conditional) continue;
      is_used = true;
      if (starts) continue;
      const Sites wanted = changed ? changed->reached_by(*user.use) : user.use->certain_sites;
      if (changed && wanted.empty()) continue;
      const Coverage coverage = coverage_.of(file.path, *user.use, wanted);
      if (coverage.covered() != Verdict::no) continue;
      idle.push_back(user);
      if (changed) append(left, coverage.left);
      in_part = in_part || coverage.job;
    }
    if (!is_used) add_hint(file.path, plan);
    if (idle.empty()) return;
    std::ranges::stable_partition(idle, [](const JobUse& user) { return is_for_pull_requests(*user.job); });
    ChangeGap& gap = plan.gaps.emplace_back(gap_for(file.path, idle));
    sort_unique(left);
    if (changed) gap.lines = changed->lines_at(left);
    gap.in_part = in_part;
    // Nobody expects a pull request to run the release. That a test waits for the merge is easy to miss.
    const auto tests = [](const JobUse& user) { return user.use->kind == UseKind::tests; };
    const bool edits_idle_job = is_workflow_path(file.path) && !gap.jobs->front().filter;
    gap.is_news = !gap.labels.empty() || (gap.jobs->front().for_pull_requests && !edits_idle_job) ||
                  std::ranges::any_of(idle, tests);
  }

 private:
  struct Remedy {
    Strings labels;
    /// Whether they start one of the jobs whatever else holds.
    bool is_sure = false;
    /// For each job in turn.
    std::vector<Strings> by_job;
  };

  bool may_start(const JobReach& job) { return coverage_.starts(job) != Verdict::no; }

  /// The gated step through which a job that starts would have used the file.
  const GatedStep* skipped_step(const JobUse& user, const std::string& file) {
    const GatedStep* step = user.use->kind == UseKind::imports ? nullptr : user.job->footprint.gated_step_of(*user.use);
    return step && coverage_.skips(*user.job, file) ? step : nullptr;
  }

  GapJob describe_idle(const JobReach& reach, std::vector<Evidence> use) {
    const JobRef job = reach.job;
    GapJob idle{.workflow = job.workflow->path(),
                .id = job.job->id,
                .use = std::move(use),
                .why = simulation_.explain(job),
                .for_pull_requests = is_for_pull_requests(reach)};
    for (const Start& start : simulation_.starts(*job.workflow)) {
      if (start.trigger.by_paths) idle.filter = start.trigger.trigger->paths->key;
      if (start.run && !start.run->decision(*job.job).gates.empty())
        idle.filter = start.run->decision(*job.job).gates.front().span;
    }
    return idle;
  }

  void add_hint(const std::string& file, Plan& plan) {
    if (is_listed(path::extension(file), ".md .rst .txt")) return;
    std::vector<JobUse> nearest;
    std::size_t nearest_size = 1;
    for (const auto& [component, user] : tested_components()) {
      if (component.size() < nearest_size || !path::is_within(file, component)) continue;
      if (component.size() > nearest_size) nearest.clear();
      nearest_size = component.size();
      if (std::ranges::find(nearest, user.job, &JobUse::job) == nearest.end()) nearest.push_back(user);
    }
    if (nearest.empty()) return add_watchers(file, plan);
    if (std::ranges::any_of(nearest, [&](const JobUse& user) { return may_start(*user.job); })) return;
    plan.hints.push_back(gap_for(file, nearest));
    plan.hints.back().is_news = !plan.hints.back().labels.empty();
  }

  void add_watchers(const std::string& file, Plan& plan) {
    std::vector<GapJob> idle;
    std::vector<JobRef> jobs;
    for (const JobReach* job : repo_.reach().jobs()) {
      const Span entry = can_start(*job) ? listing_of(*job, file) : Span();
      if (!entry || !has(working_jobs(repo_.graph(), *job->job.workflow), job->job.job)) continue;
      if (may_start(*job)) return;
      idle.push_back(describe_idle(*job, {{entry, fmt::format("lists `{}`", trim(entry.text(), "'\""))}}));
      idle.back().verb = "watches";
      jobs.push_back(job->job);
    }
    if (idle.empty()) return;
    const Remedy& remedy = remedy_for(jobs, idle);
    // That a job watches a file says little, so it is worth a label only if that settles the matter.
    plan.hints.push_back({.file = file,
                          .jobs = std::make_shared<const std::vector<GapJob>>(std::move(idle)),
                          .labels = remedy.labels,
                          .is_news = remedy.is_sure});
  }

  const std::vector<std::pair<std::string_view, JobUse>>& tested_components() {
    if (components_) return *components_;
    components_.emplace();
    for (const JobReach* job : repo_.reach().jobs()) {
      for (const FileUse& use : job->footprint.uses) {
        if (use.kind == UseKind::tests && use.certainty >= Certainty::conditional && can_start(*job)) {
          components_->emplace_back(tested_component(use.path), JobUse{job, &use});
        }
      }
    }
    return *components_;
  }

  ChangeGap gap_for(const std::string& file, const std::vector<JobUse>& users) {
    std::vector<const FileUse*> uses(users.size());
    std::ranges::transform(users, uses.begin(), &JobUse::use);
    const auto [known, is_new] = gaps_.try_emplace(std::move(uses));
    if (is_new) {
      std::vector<GapJob> idle;
      std::vector<JobRef> jobs;
      for (const JobUse& user : users) {
        jobs.push_back(user.job->job);
        GapJob& job = idle.emplace_back(describe_idle(*user.job, user.use->evidence()));
        job.verb = verb_for(user.use->kind);
        if (const GatedStep* step = skipped_step(user, file)) {
          job.why = {{step->step->condition.key, "the job starts, but skips this step for these changed files"}};
          job.filter = step->gates.front().span;
          job.skips_step = true;
        }
      }
      const Strings& labels = remedy_for(jobs, idle).labels;
      known->second = {.jobs = std::make_shared<const std::vector<GapJob>>(std::move(idle)), .labels = labels};
    }
    return {file, known->second.jobs, known->second.labels};
  }

  Remedy find_remedy(const std::vector<JobRef>& jobs) {
    constexpr int most_rounds = 3;
    Remedy remedy{.by_job = std::vector<Strings>(jobs.size())};
    std::vector<JobRef> waiting = jobs;
    std::vector<JobRef> started;
    Event event = simulation_.event();
    for (int round = 0; round < most_rounds; ++round) {
      const Strings labels = repo_.reach().labels_to_start(event, waiting, started);
      if (labels.empty()) break;
      if (round == 0) remedy.labels = labels;
      event = opened_with(std::move(event), labels);
      Simulation labelled(repo_.model(), event);
      // One label may switch off what another has started.
      if (std::ranges::any_of(started, [&](JobRef job) { return labelled.verdict(job) == Verdict::no; })) break;
      waiting.clear();
      for (std::size_t index = 0; index < jobs.size(); ++index) {
        if (!remedy.by_job[index].empty()) continue;
        const Verdict verdict = labelled.verdict(jobs[index]);
        remedy.is_sure = remedy.is_sure || (round == 0 && verdict == Verdict::yes);
        if (verdict == Verdict::no) {
          waiting.push_back(jobs[index]);
        } else {
          remedy.by_job[index] = labels;
          started.push_back(jobs[index]);
        }
      }
    }
    return remedy;
  }

  /// Also gives each of `idle`, which describe the jobs, its own labels.
  const Remedy& remedy_for(const std::vector<JobRef>& jobs, std::vector<GapJob>& idle) {
    std::vector<const Job*> key(jobs.size());
    std::ranges::transform(jobs, key.begin(), &JobRef::job);
    const auto [remedy, is_new] = remedies_.try_emplace(std::move(key));
    if (is_new) remedy->second = find_remedy(jobs);
    for (std::size_t index = 0; index < idle.size(); ++index) idle[index].labels = remedy->second.by_job[index];
    return remedy->second;
  }

  const Analysis& repo_;
  Simulation& simulation_;
  EventCoverage coverage_;
  /// Without their files.
  std::map<std::vector<const FileUse*>, ChangeGap> gaps_;
  std::map<std::vector<const Job*>, Remedy> remedies_;
  std::optional<std::vector<std::pair<std::string_view, JobUse>>> components_;
};

}  // namespace

void find_gaps(const Analysis& repo, Simulation& simulation, Plan& plan) {
  if (!simulation.event().change) return;
  GapFinder finder(repo, simulation);
  for (const ChangedFile& file : *simulation.event().change) finder.examine(file, plan);
}

}  // namespace willrun
