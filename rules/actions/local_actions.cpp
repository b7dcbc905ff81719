#include "rules/actions/local_actions.h"

#include <unordered_map>

#include "base/lists.h"
#include "base/path.h"
#include "rules/wiring/references.h"
#include "simulate/models/script_inputs.h"

namespace willrun::rules {
namespace {

bool may_check_out_another(const Analysis& repo, const Step& step) {
  if (!step.uses || !is_checkout(*step.uses)) return false;
  const std::string& repository = step.with["repository"].text();
  return !repository.empty() && !equal_ignoring_case(repository, repo.settings().repository) &&
         !contains(repository, "github.repository ") && !contains(repository, ".head.repo.full_name");
}

}  // namespace

std::vector<const Action*> own_actions(const Analysis& repo, std::span<const Step> steps) {
  std::vector<const Action*> actions;
  actions.reserve(steps.size());
  Strings foreign_folders;
  for (const Step& step : steps) {
    if (may_check_out_another(repo, step)) add_unique(foreign_folders, path::normalize(step.with["path"].text()));
    const Action* action = local_action(repo.graph(), step);
    const auto holds_it = [&](const std::string& folder) { return path::is_within(step.uses->path, folder); };
    const bool is_foreign =
        action && step.uses->kind == Uses::Kind::workspace && std::ranges::any_of(foreign_folders, holds_it);
    actions.push_back(is_foreign ? nullptr : action);
  }
  return actions;
}

std::vector<LocalAction> local_actions(const Analysis& repo) {
  std::vector<LocalAction> found;
  std::unordered_map<const Action*, std::size_t> places;
  const auto add = [&](const Action* action) -> LocalAction& {
    const auto [place, is_new] = places.try_emplace(action, found.size());
    if (is_new) found.push_back({.action = action});
    return found[place->second];
  };
  const auto add_used = [&](std::span<const Step> steps, bool in_job) {
    const auto actions = own_actions(repo, steps);
    for (std::size_t index = 0; index < steps.size(); ++index) {
      if (actions[index]) add(actions[index]).uses.push_back({&steps[index], steps.first(index), in_job});
    }
  };
  for (const Workflow& workflow : repo.graph().workflows()) {
    for (const Job& job : workflow.jobs) add_used(job.steps, true);
  }
  for (std::size_t next = 0; next < found.size();) add_used(found[next++].action->steps, false);

  if (const Action* action = repo.graph().action("")) add(action);
  for (const Entry& entry : repo.tree().under(".github/actions")) {
    if (!is_one_of(path::name(entry.path), {"action.yml", "action.yaml"})) continue;
    if (const Action* action = repo.graph().action(path::parent(entry.path))) add(action);
  }
  return found;
}

}  // namespace willrun::rules
