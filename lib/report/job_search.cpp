#include "report/job_search.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/lists.h"
#include "base/wording.h"
#include "report/screen.h"

namespace willrun::report {
namespace {

void collect_jobs(const std::vector<JobPlan>& jobs, PlannedJob& place, std::vector<PlannedJob>& out) {
  for (const JobPlan& job : jobs) {
    place.calls.push_back(&job);
    out.push_back(place);
    collect_jobs(job.jobs, place, out);
    place.calls.pop_back();
  }
}

Strings spellings_of(const PlannedJob& planned) {
  const JobPlan& job = planned.job();
  const std::string id = planned.id();
  const std::string_view file = planned.workflow->file;
  Strings spellings{job.id, id, job_name(file, id), job_name(file, job.id), job_name(job.span.path(), job.id)};
  Strings shown = job.checks;
  if (!job.name.empty()) shown.push_back(job.name);
  for (const std::string& check : shown) {
    spellings.push_back(check);
    // A pull request's page puts the workflow's name in front.
    spellings.push_back(fmt::format("{} / {}", planned.workflow->name, check));
  }
  return spellings;
}

}  // namespace

std::string PlannedJob::id() const {
  Strings ids;
  for (const JobPlan* call : calls) ids.push_back(call->id);
  return join(ids, "/");
}

std::vector<PlannedJob> jobs_in(const WorkflowPlan& workflow) {
  std::vector<PlannedJob> jobs;
  PlannedJob place{.workflow = &workflow};
  collect_jobs(workflow.jobs, place, jobs);
  return jobs;
}

std::vector<PlannedJob> find_jobs(const Plan& plan, std::string_view name) {
  const std::string wanted = contains(name, ':') ? job_name(before(name, ':'), after(name, ':')) : std::string(name);
  const auto is_wanted = [&](const std::string& spelling) {
    // A job that does not start has no rows yet, so a row's name must find it too.
    return equal_ignoring_case(spelling, wanted) || equal_ignoring_case(spelling, name) ||
           (name.ends_with(')') && equal_ignoring_case(spelling, name.substr(0, name.rfind(" ("))));
  };
  std::vector<PlannedJob> found;
  Strings known;
  for (const WorkflowPlan& workflow : plan.workflows) {
    for (PlannedJob& job : jobs_in(workflow)) {
      const Strings spellings = spellings_of(job);
      append(known, spellings);
      if (std::ranges::any_of(spellings, is_wanted)) found.push_back(std::move(job));
    }
  }
  if (!found.empty()) return found;
  const std::string guess = did_you_mean(wanted, known);
  throw Error(fmt::format("no job is named `{}`; {}", name, guess.empty() ? "`willrun plan --all` lists them" : guess));
}

}  // namespace willrun::report
