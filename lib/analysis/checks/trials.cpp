#include "analysis/checks/trials.h"

#include <fmt/format.h>

#include "analysis/example_events.h"

namespace willrun {
namespace {

using Occasion = Attendance::Occasion;

/// One file from each top-level folder: enough to find a change that a filter leaves out.
Strings sample_files(const Tree& tree) {
  constexpr std::size_t most_samples = 40;
  Strings files{"README.md"};
  Strings folders;
  for (const Entry& entry : tree.entries()) {
    if (files.size() < most_samples && add_unique(folders, before(entry.path, '/'))) add_unique(files, entry.path);
  }
  return files;
}

/// The job on the way to a check that may be skipped, and so keep it from showing under `name`.
const JobInRun* obstacle(const ShownCheck& check, const std::string& name) {
  const bool in_its_place = check.only_skipped && name.starts_with(before(check.name, '$'));
  if (check.name != name && !in_its_place) return nullptr;
  const auto found = std::ranges::find_if(check.path, [](const JobInRun& step) { return step.runs() != Verdict::yes; });
  return found == check.path.end() ? nullptr : &*found;
}

}  // namespace

CheckTrials::CheckTrials(const Analysis& repo, const Scope& scope) : repo_(repo), branch_(scope.branch) {
  Event event = ordinary_pull_request();
  add_trial(Occasion::activity, "a newly opened pull request", event, "topic");
  event.action = "synchronize";
  add_trial(Occasion::activity, "a push to a pull request", event, "topic");
  if (scope.forks) {
    event = ordinary_pull_request();
    event.fork = true;
    add_trial(Occasion::activity, "a pull request from a fork", event, "");
  }
  for (const std::string& file : sample_files(repo.tree())) {
    add_trial(Occasion::files, fmt::format("a pull request that changes only `{}`", file),
              ordinary_pull_request().changing({{file}}), "topic");
  }
  if (scope.merge_queue) {
    add_trial(Occasion::merge_queue, "the merge queue", {.name = "merge_group"},
              fmt::format("gh-readonly-queue/{}/pr-1", branch_));
  }
}

void CheckTrials::add_trial(Occasion occasion, std::string when, Event event, const std::string& pushed_branch) {
  Trial& trial = trials_.emplace_back();
  trial.occasion = occasion;
  trial.when = std::move(when);
  Event push = ordinary_push("refs/heads/" + pushed_branch);
  push.change = event.change;
  event.base = branch_;
  trial.simulations.emplace_back(repo_.model(), std::move(event));
  if (!pushed_branch.empty()) trial.simulations.emplace_back(repo_.model(), std::move(push));
}

Attendance CheckTrials::worst(const std::function<Verdict(Trial&)>& reports,
                              const std::function<std::vector<Evidence>(Simulation&)>& explain) {
  Verdict least = Verdict::yes;
  Trial* culprit = nullptr;
  for (Trial& trial : trials_) {
    // What holds for unknown files holds for each.
    if (least == Verdict::no || (trial.occasion == Occasion::files && least == Verdict::yes)) continue;
    const Verdict verdict = reports(trial);
    if (verdict < least) culprit = &trial;
    least = both(least, verdict);
  }
  if (!culprit) return {};
  return {least, culprit->occasion, culprit->when, explain(culprit->simulations.front())};
}

const std::vector<ShownCheck>& CheckTrials::shown(Run& run, const Job& job) {
  const auto [slot, is_new] = shown_.try_emplace({&run, &job});
  if (is_new) slot->second = shown_checks(run, job);
  return slot->second;
}

Verdict CheckTrials::shows(Trial& trial, const std::string& name, JobRef source, bool must_run) {
  Verdict best = Verdict::no;
  for (Simulation& simulation : trial.simulations) {
    for (const Start& start : simulation.starts(*source.workflow)) {
      if (!start.run || best == Verdict::yes) continue;
      for (const ShownCheck& check : shown(*start.run, *source.job)) {
        const Verdict named = both(both(start.trigger.starts, check.shows), text_equals(check.name, name));
        best = either(best, must_run ? both(named, check.path.back().runs()) : named);
      }
    }
  }
  return best;
}

std::vector<Evidence> CheckTrials::explain_absence(Simulation& simulation, const std::string& name, JobRef source) {
  if (simulation.verdict(*source.workflow) != Verdict::yes) return simulation.explain(*source.workflow);
  JobInRun skipped{simulation.best_start(source)->run.get(), source.job};
  for (const ShownCheck& check : shown(*skipped.run, *source.job)) {
    if (skipped.runs() != Verdict::yes) break;
    if (const JobInRun* found = obstacle(check, name)) skipped = *found;
  }
  if (skipped.runs() == Verdict::yes) return {{source.job->span, "the job's checks may have other names then"}};
  std::vector<Evidence> reasons = skipped.run->explain(*skipped.job);
  reasons.push_back({skipped.job->span, "a skipped matrix or call reports only under its own name"});
  return reasons;
}

Attendance CheckTrials::attendance(const std::string& name, std::span<const JobRef> sources) {
  const auto reports = [&](Trial& trial) {
    Verdict best = Verdict::no;
    for (const JobRef source : sources) best = either(best, shows(trial, name, source, false));
    return best;
  };
  return worst(reports, [&](Simulation& simulation) {
    std::vector<Evidence> reasons;
    for (const JobRef source : sources) append(reasons, explain_absence(simulation, name, source));
    return reasons;
  });
}

Attendance CheckTrials::attendance(const Workflow& workflow) {
  const auto starts = [&](Trial& trial) {
    Verdict best = Verdict::no;
    for (Simulation& simulation : trial.simulations) best = either(best, simulation.verdict(workflow));
    return best;
  };
  return worst(starts, [&](Simulation& simulation) { return simulation.explain(workflow); });
}

std::vector<JobRef> CheckTrials::rivals(const std::string& name, std::span<const JobRef> sources) {
  if (sources.size() < 2) return {};
  for (Trial& trial : trials_) {
    std::vector<JobRef> running;
    for (const JobRef source : sources) {
      if (shows(trial, name, source, true) == Verdict::yes) running.push_back(source);
    }
    if (running.size() > 1) return running;
  }
  return {};
}

}  // namespace willrun
