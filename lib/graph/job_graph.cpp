#include "graph/job_graph.h"

#include <fmt/format.h>

#include <map>
#include <numeric>
#include <unordered_set>

#include "base/limits.h"
#include "base/lists.h"
#include "base/path.h"
#include "base/wording.h"
#include "graph/argument_types.h"
#include "graph/components.h"
#include "os/thread_pool.h"
#include "workflow/load.h"

namespace willrun {
namespace {

template <typename Key>
std::vector<std::size_t> indexes_by(std::size_t count, const Key& key) {
  std::vector<std::size_t> order(count);
  std::iota(order.begin(), order.end(), std::size_t{0});
  std::ranges::sort(order, {}, key);
  return order;
}

std::vector<Workflow> load_workflows(const Tree& tree) {
  std::vector<const SourceFile*> files;
  for (const Entry& entry : tree.under(workflows_directory)) {
    if (entry.kind != EntryKind::file || !is_workflow_path(entry.path)) continue;
    if (const SourceFile* file = tree.read(entry.path)) files.push_back(file);
  }
  // Largest first, so that no core is left with a long file at the end.
  const auto order = indexes_by(files.size(), [&](std::size_t i) { return -std::ssize(files[i]->text()); });
  std::vector<Workflow> workflows(files.size());
  parallel_for(files.size(), [&](std::size_t i) { workflows[order[i]] = load_workflow(*files[order[i]]); });
  return workflows;
}

struct Need {
  const Job* job = nullptr;
  const Job* needed = nullptr;
  Span span;
};

std::vector<Need> resolve_needs(Workflow& workflow) {
  TextMap<const Job*> by_id;
  Strings ids;
  for (const Job& job : workflow.jobs) {
    by_id.emplace(to_lower(job.id), &job);
    ids.push_back(job.id);
  }
  std::vector<Need> needs;
  for (const Job& job : workflow.jobs) {
    std::unordered_set<const Job*> seen;
    for (const Name& name : job.needs) {
      const auto found = by_id.find(to_lower(name.text));
      if (found == by_id.end()) {
        workflow.problems.push_back({name.span,
                                     fmt::format("`{}` needs `{}`, which is not a job of this workflow",
                                                 abbreviated(job.id), abbreviated(name.text)),
                                     suggestion(name.text, ids, workflow.problems)});
      } else if (seen.insert(found->second).second) {
        needs.push_back({&job, found->second, name.span});
      }
    }
  }
  return needs;
}

/// One problem for each group of jobs that wait for each other, at the first of them.
void report_cycles(const std::vector<Need>& needs, const std::vector<std::size_t>& components, Workflow& workflow) {
  std::map<std::size_t, std::pair<Span, Strings>> cycles;
  for (const Need& need : needs) {
    const std::size_t component = components[need.job->index];
    if (component != components[need.needed->index]) continue;
    Strings& ids = cycles.try_emplace(component, need.job->span, Strings{}).first->second.second;
    if (ids.empty() || ids.back() != need.job->id) ids.push_back(need.job->id);
  }
  for (const auto& entry : cycles) {
    const auto& [span, ids] = entry.second;
    workflow.problems.push_back({span,
                                 fmt::format("`needs` has a cycle: {} {}", quoted_list(ids, 5),
                                             ids.size() == 1 ? "needs itself" : "wait for each other"),
                                 "remove one of the entries that form it"});
  }
}

bool names_workflow(const std::vector<Pattern>& patterns, const std::string& name) {
  bool named = false;
  for (const Pattern& pattern : patterns) {
    // A name such as `C++` may not match itself as a pattern, but it is clear what is meant.
    if (equal_ignoring_case(pattern.text, name)) {
      named = true;
    } else if (pattern.glob.matches(name) == Verdict::yes) {
      named = !pattern.negated;
    }
  }
  return named;
}

}  // namespace

bool is_workflow_path(std::string_view path) {
  return path::parent(path) == workflows_directory && (path.ends_with(".yml") || path.ends_with(".yaml"));
}

JobGraph::JobGraph(const Tree& tree)
    : tree_(tree), workflows_(load_workflows(tree)), workflow_links_(workflows_.size()) {
  for (Workflow& each : workflows_) {
    by_path_.emplace(each.path(), &each);
    link_needs(each);
    link_followed(each);
  }
  link_calls();
}

std::size_t JobGraph::index_of(const Workflow& workflow) const {
  return static_cast<std::size_t>(&workflow - workflows_.data());
}

void JobGraph::link_needs(Workflow& workflow) {
  const std::vector<Need> written = resolve_needs(workflow);
  Edges edges;
  for (const Need& need : written) {
    edges.emplace_back(need.job->index, need.needed->index);
    job_links_[need.job].needs.push_back(need.needed);
  }
  const std::vector<std::size_t> components = strong_components(workflow.jobs.size(), edges);
  for (const Job& job : workflow.jobs) job_links_[&job].rank = components[job.index];
  report_cycles(written, components, workflow);
}

void JobGraph::link_followed(const Workflow& follower) {
  const Trigger* trigger = follower.trigger("workflow_run");
  if (!trigger) return;
  for (const Workflow& other : workflows_) {
    if (names_workflow(trigger->workflows, other.name)) workflow_links_[index_of(follower)].followed.push_back(&other);
  }
}

void JobGraph::link_calls() {
  Edges edges;
  for (Workflow& caller : workflows_) {
    for (const Job& job : caller.jobs) {
      if (job.uses && job.uses->is_local()) link_call(caller, job);
      if (const Workflow* called = callee(job)) edges.emplace_back(index_of(caller), index_of(*called));
    }
  }
  const std::vector<std::size_t> components = strong_components(workflows_.size(), edges);
  for (const std::size_t i : indexes_by(workflows_.size(), [&](std::size_t index) { return components[index]; })) {
    settle(workflows_[i], components);
  }
}

void JobGraph::link_call(Workflow& caller, const Job& job) {
  const Uses& uses = *job.uses;
  const auto refuse = [&](std::string_view reason, std::string help) {
    caller.problems.push_back({uses.span, fmt::format("`{}` {}", abbreviated(uses.path), reason), std::move(help)});
  };
  const Workflow* called = workflow(uses.path);
  if (contains(uses.path, '@') && !called) {
    refuse("is a local workflow, which cannot have an `@ref`", "remove it; the call always means the same commit");
  } else if (!is_workflow_path(uses.path)) {
    refuse("is not a workflow", fmt::format("a job can call only a YAML file directly in `{}`", workflows_directory));
  } else if (!called) {
    // A symlink is there, but what GitHub makes of it is not documented.
    if (tree_.find(uses.path)) return;
    Strings names;
    for (const Workflow& other : workflows_) names.emplace_back(path::name(other.path()));
    refuse("does not exist", suggestion(path::name(uses.path), names, caller.problems));
  } else if (!called->triggers.empty() && !called->trigger("workflow_call")) {
    refuse("cannot be called", "add `workflow_call` to its `on`");
  } else {
    job_links_[&job].callee = called;
    workflow_links_[index_of(*called)].callers.push_back({&caller, &job});
  }
}

/// Decides whether `caller` is runnable, after every workflow that it calls without a loop.
void JobGraph::settle(Workflow& caller, const std::vector<std::size_t>& components) {
  WorkflowLinks& links = workflow_links_[index_of(caller)];
  bool callees_run = true;
  for (const Job& job : caller.jobs) {
    const Workflow* called = callee(job);
    if (!called) continue;
    const auto refuse = [&](std::string message) { caller.problems.push_back({job.uses->span, std::move(message)}); };
    const WorkflowLinks& below = workflow_links_[index_of(*called)];
    if (components[index_of(*called)] == components[index_of(caller)]) {
      refuse(called == &caller
                 ? "this workflow calls itself"
                 : fmt::format("the call of `{}` loops back to this workflow", path::name(called->path())));
      continue;
    }
    callees_run = callees_run && below.runnable;
    if (!below.runnable) continue;
    check_arguments(job, *below.declared, caller.problems);
    check_argument_types(job, called->trigger("workflow_call")->inputs, caller.problems);
    links.depth = std::max(links.depth, below.depth + 1);
    if (below.depth >= limits::workflow_call_depth) {
      refuse(fmt::format("this call nests workflows more than {} levels deep", limits::workflow_call_depth));
    }
    if (links.called.size() > limits::called_workflows) continue;
    if (add_unique(links.called, called)) add_all_unique(links.called, below.called);
    if (links.called.size() > limits::called_workflows) {
      refuse(fmt::format("with this call, the workflow calls more than {} others", limits::called_workflows));
    }
  }
  links.runnable = callees_run && caller.valid();
  if (const Trigger* call = caller.trigger("workflow_call")) {
    links.declared = CallInterface{Parameters(call->inputs), Parameters(call->secrets)};
  }
}

const Workflow* JobGraph::workflow(std::string_view path) const {
  const auto found = by_path_.find(path);
  return found == by_path_.end() ? nullptr : found->second;
}

bool JobGraph::runnable(const Workflow& workflow) const { return workflow_links_[index_of(workflow)].runnable; }

std::span<const Job* const> JobGraph::needs(const Job& job) const { return job_links_.at(&job).needs; }

std::span<const Job* const> JobGraph::ancestors(const Job& job) const {
  const JobLinks& links = job_links_.at(&job);
  return links.ancestors.get([&] {
    std::vector<const Job*> found = links.needs;
    std::unordered_set<const Job*> seen(found.begin(), found.end());
    for (std::size_t i = 0; i < found.size(); ++i) {
      for (const Job* need : needs(*found[i])) {
        if (seen.insert(need).second) found.push_back(need);
      }
    }
    std::ranges::sort(found, {}, [&](const Job* ancestor) { return job_links_.at(ancestor).rank; });
    return found;
  });
}

const Workflow* JobGraph::callee(const Job& job) const { return job_links_.at(&job).callee; }

std::span<const JobRef> JobGraph::callers(const Workflow& workflow) const {
  return workflow_links_[index_of(workflow)].callers;
}

std::span<const Workflow* const> JobGraph::followed_by(const Workflow& follower) const {
  return workflow_links_[index_of(follower)].followed;
}

const Action* JobGraph::action(std::string_view directory) const {
  const std::optional<Action>& found = actions_.get(directory, [&]() -> std::optional<Action> {
    for (const std::string_view name : {"action.yml", "action.yaml"}) {
      if (const SourceFile* file = tree_.read(path::join(directory, name))) return load_action(*file);
    }
    return std::nullopt;
  });
  return found ? &*found : nullptr;
}

}  // namespace willrun
