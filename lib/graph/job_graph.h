#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "base/memo.h"
#include "graph/arguments.h"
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
  struct JobLinks {
    std::vector<const Job*> needs;
    /// Lower than that of every job that needs this one.
    std::size_t rank = 0;
    const Workflow* callee = nullptr;
    /// On demand, since those of a long chain take quadratic space.
    Lazy<std::vector<const Job*>> ancestors;
  };

  struct WorkflowLinks {
    bool runnable = false;
    /// The longest chain of local calls that starts here, counting this workflow.
    int depth = 1;
    /// What it calls, at any depth.
    std::vector<const Workflow*> called;
    std::vector<JobRef> callers;
    /// Set when it has a `workflow_call` trigger.
    std::optional<CallInterface> declared;
    std::vector<const Workflow*> followed;
  };

  std::size_t index_of(const Workflow& workflow) const;
  void link_needs(Workflow& workflow);
  void link_calls();
  void link_call(Workflow& caller, const Job& job);
  void settle(Workflow& caller, const std::vector<std::size_t>& components);
  void link_followed(const Workflow& follower);

  const Tree& tree_;
  std::vector<Workflow> workflows_;
  TextMap<const Workflow*> by_path_;
  std::vector<WorkflowLinks> workflow_links_;
  std::unordered_map<const Job*, JobLinks> job_links_;
  Memo<std::string, std::optional<Action>> actions_;
};

}  // namespace willrun
