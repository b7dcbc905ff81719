#include "rules/paths/shared_helpers.h"

#include <map>
#include <set>

#include "analysis/analysis.h"
#include "base/path.h"
#include "simulate/triggers.h"

namespace willrun::rules {
namespace {

using WorkflowSet = std::set<const Workflow*>;
using WorkflowsByFile = std::map<std::string_view, WorkflowSet>;

/// For each script, the workflows that run it on pull requests but do not start for it.
WorkflowsByFile omitted_scripts(const Analysis& repo) {
  WorkflowsByFile found;
  for (const GateOmission& omission : omissions_of(repo)) {
    // Only GitHub runs a workflow or an action.
    if (omission.is_for_push() || omission.use->kind < UseKind::sources ||
        is_listed(path::extension(omission.file), ".yml .yaml"))
      continue;
    found[omission.file].insert(omission.job->job.workflow);
  }
  return found;
}

/// Where a fair share of a script's users do start for it, leaving it out is no rule.
bool is_left_out_by_most(const Analysis& repo, std::string_view script, const WorkflowSet& omitting) {
  WorkflowSet users;
  for (const JobUse& user : repo.reach().users(script)) {
    const std::optional<Route>& route = user.job->pull_request;
    if (route && route->footprint.use_of(script)) users.insert(user.job->job.workflow);
  }
  return omitting.size() > 1 && omitting.size() * 4 >= users.size() * 3;
}

bool is_left_out_by_many(const WorkflowsByFile& scripts, std::string_view folder) {
  constexpr std::size_t many = 5;
  WorkflowSet omitting;
  for (auto each = scripts.lower_bound(folder); each != scripts.end() && each->first.starts_with(folder); ++each) {
    omitting.insert(each->second.begin(), each->second.end());
    if (omitting.size() >= many) return true;
  }
  return false;
}

std::map<std::string_view, const Workflow*> find_helper_guards(const Analysis& repo) {
  const WorkflowsByFile scripts = omitted_scripts(repo);
  std::map<std::string_view, const Workflow*> guards;
  for (const auto& [script, omitting] : scripts) {
    if (!is_left_out_by_most(repo, script, omitting)) continue;
    for (const Workflow& workflow : repo.graph().workflows()) {
      const Trigger* trigger = workflow.trigger("pull_request");
      if (!trigger || !trigger->paths || trigger->paths->ignores || omitting.contains(&workflow)) continue;
      const Pattern* entry = deciding_pattern(trigger->paths->patterns, script);
      if (entry && !entry->negated && entry->glob.prefix().ends_with('/') &&
          is_left_out_by_many(scripts, entry->glob.prefix())) {
        guards.emplace(script, &workflow);
        break;
      }
    }
  }
  return guards;
}

}  // namespace

std::optional<std::string> guard_of_shared_helper(const Analysis& repo, const GateOmission& omission) {
  const auto& guards = repo.derived<find_helper_guards>();
  const auto guard = guards.find(omission.file);
  if (guard == guards.end()) return std::nullopt;
  return std::string(path::name(guard->second->path()));
}

}  // namespace willrun::rules
