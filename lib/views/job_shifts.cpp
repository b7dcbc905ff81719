#include "views/job_shifts.h"

#include <fmt/format.h>

#include <map>
#include <set>

#include "analysis/analysis.h"
#include "base/path.h"

namespace willrun {
namespace {

/// The workflow and the job's id.
using ShiftedJob = std::pair<std::string, std::string>;
using VerdictPair = std::pair<Verdict, Verdict>;
/// Nothing for a state that lacks the job.
using FoundVerdicts = std::pair<std::optional<Verdict>, std::optional<Verdict>>;
using VerdictPairs = std::map<ShiftedJob, VerdictPair>;

void record_verdicts(const std::vector<JobPlan>& jobs, const ShiftedJob& caller,
                     std::optional<Verdict> FoundVerdicts::*side, std::map<ShiftedJob, FoundVerdicts>& out) {
  for (const JobPlan& job : jobs) {
    const ShiftedJob name{caller.first, caller.second.empty() ? job.id : fmt::format("{}/{}", caller.second, job.id)};
    out[name].*side = job.runs;
    record_verdicts(job.jobs, name, side, out);
  }
}

VerdictPairs differing_verdicts(const Analysis& before, const Analysis& after, const Event& event) {
  std::map<ShiftedJob, FoundVerdicts> all;
  for (const auto& [repo, side] :
       {std::pair(&before, &FoundVerdicts::first), std::pair(&after, &FoundVerdicts::second)}) {
    for (const WorkflowPlan& workflow : plan_workflows(*repo, event))
      record_verdicts(workflow.jobs, {workflow.file, ""}, side, all);
  }
  VerdictPairs differing;
  for (const auto& [job, verdicts] : all) {
    if (!verdicts.first || !verdicts.second) continue;
    // Whoever mends a file that GitHub refused knows that its jobs run again.
    if (!before.graph().runnable(*before.graph().workflow(job.first))) continue;
    const auto caller = all.find({job.first, std::string(path::parent(job.second))});
    const bool follows_caller = caller != all.end() && caller->second.first != caller->second.second;
    if (verdicts.first != verdicts.second && !follows_caller)
      differing.try_emplace(job, *verdicts.first, *verdicts.second);
  }
  return differing;
}

}  // namespace

std::vector<JobShift> find_job_shifts(const Analysis& before, const Analysis& after, const Event& pull_request,
                                      const std::vector<FileShift>& told) {
  std::map<std::pair<ShiftedJob, VerdictPair>, Strings> occasions;
  std::set<ShiftedJob> explained;
  for (const FileShift& shift : told) explained.emplace(shift.workflow, shift.id);
  const auto note = [&](const VerdictPairs& differing, const std::string& occasion) {
    for (const auto& [job, verdicts] : differing) {
      const bool only_narrows_or_widens = verdicts.first != Verdict::no && verdicts.second != Verdict::no;
      if (!only_narrows_or_widens || !explained.contains(job)) occasions[{job, verdicts}].push_back(occasion);
    }
  };
  const VerdictPairs in_general = differing_verdicts(before, after, {.base = pull_request.base});
  note(in_general, "pull requests");
  VerdictPairs here = differing_verdicts(before, after, pull_request);
  std::erase_if(here,
                [&](const auto& entry) { return in_general.contains(entry.first) || explained.contains(entry.first); });
  if (pull_request.is_pull_request()) note(here, "this pull request");
  note(differing_verdicts(before, after, {.name = "push", .ref = "refs/heads/" + pull_request.base}),
       fmt::format("pushes to `{}`", pull_request.base));
  note(differing_verdicts(before, after, {.name = "schedule"}), "the schedule");

  std::vector<JobShift> shifts;
  shifts.reserve(occasions.size());
  for (auto& [key, names] : occasions) {
    const auto& [job, verdicts] = key;
    shifts.push_back({job.first, job.second, verdicts.first, verdicts.second, std::move(names)});
  }
  return shifts;
}

}  // namespace willrun
