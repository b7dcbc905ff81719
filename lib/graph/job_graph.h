#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "base/memo.h"
#include "source/tree.h"
#include "workflow/workflow.h"

namespace willrun {

constexpr std::string_view workflows_directory = ".github/workflows";

/// Whether GitHub reads this path as a workflow.
bool is_workflow_path(std::string_view path);

struct JobRef {
  const Workflow* workflow = nullptr;
  const Job* job = nullptr;

  bool operator==(const JobRef&) const = default;
};

/// A repository's workflows, linked through `needs`, calls and `workflow_run`. What is wrong between jobs or files
/// (a cycle, an unknown job, a bad call) is added to the `problems` of the workflow where it is written.
class JobGraph {
 public:
  /// `tree` must outlive the graph.
  explicit JobGraph(const Tree& tree);

  const Tree& tree() const { return tree_; }
  /// Sorted by path, the invalid ones too.
  std::span<const Workflow> workflows() const { return workflows_; }
  const Workflow* workflow(std::string_view path) const;
  /// Whether GitHub would accept it and every local workflow that it calls, at any depth. Only then are `needs` and
  /// calls free of cycles.
  bool runnable(const Workflow& workflow) const;

  /// Direct needs, in the order written.
  std::span<const Job* const> needs(const Job& job) const;
  /// Needs at any depth, each before the jobs that need it.
  std::span<const Job* const> ancestors(const Job& job) const;
  /// The local workflow that a job calls, if any.
  const Workflow* callee(const Job& job) const;
  std::span<const JobRef> callers(const Workflow& workflow) const;
  /// The workflows whose names match this one's `workflow_run.workflows`.
  std::span<const Workflow* const> followed_by(const Workflow& follower) const;

  /// The action in a folder of the repository; null when it has no action.yml or action.yaml. Loaded on first use.
  const Action* action(std::string_view directory) const;

 private:
  const Tree& tree_;
  std::vector<Workflow> workflows_;
};

}  // namespace willrun
