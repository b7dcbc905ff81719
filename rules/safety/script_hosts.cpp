#include "rules/safety/script_hosts.h"

#include <map>

#include "base/path.h"
#include "simulate/models/script_inputs.h"

namespace willrun {
namespace {

std::string_view language_of_run(const Step& step, const Workflow* workflow, const Job* job) {
  if (step.shell || !job) return before(step.shell.text(), ' ');
  const Field& shell = job->defaults.shell ? job->defaults.shell : workflow->defaults.shell;
  if (shell) return before(shell.text(), ' ');
  return contains(to_lower(job->runs_on.span().text()), "windows") ? "pwsh" : "bash";
}

class HostSearch {
 public:
  explicit HostSearch(const Analysis& repo) : repo_(repo) {}

  std::vector<ScriptHost> run() {
    for (const Workflow& workflow : repo_.graph().workflows()) read_workflow(workflow);
    for (const Entry& entry : repo_.tree().entries()) {
      if (!entry.path.ends_with("action.yml") && !entry.path.ends_with("action.yaml")) continue;
      const std::string_view folder = path::parent(entry.path);
      if (contains(folder, '/') && (!folder.starts_with(".github/") || contains(folder, "/node_modules/"))) continue;
      if (const Action* action = repo_.graph().action(folder)) node_of(*action);
    }
    while (!unread_.empty()) {
      const Action& action = *unread_.back();
      unread_.pop_back();
      for (const Step& step : action.steps) read_step(nodes_[action.file->path()], step, nullptr);
    }
    for (const Workflow& workflow : repo_.graph().workflows()) spread(workflow);
    std::vector<ScriptHost> hosts;
    hosts.reserve(nodes_.size());
    for (auto& [file, node] : nodes_) hosts.push_back(std::move(node.host));
    return hosts;
  }

 private:
  struct HostNode {
    ScriptHost host;
    std::set<HostNode*> used;
  };

  HostNode& node_of(const Action& action) {
    const auto [place, is_new] = nodes_.try_emplace(action.file->path());
    if (is_new) unread_.push_back(&action);
    return place->second;
  }

  static void link(HostNode& user, HostNode& used, const Field& with) {
    user.used.insert(&used);
    used.host.arguments.push_back(&with);
  }

  void read_workflow(const Workflow& workflow) {
    HostNode& node = nodes_[workflow.path()];
    node.host.workflow = &workflow;
    for (const Job& job : workflow.jobs) {
      for (const Step& step : job.steps) read_step(node, step, &job);
      if (!job.uses) continue;
      if (const Workflow* callee = repo_.graph().callee(job)) link(node, nodes_[callee->path()], job.with);
      read_inputs(node.host, *job.uses, job.with, {.job = &job});
    }
  }

  void read_step(HostNode& node, const Step& step, const Job* job) {
    if (step.run) node.host.scripts.push_back({&step.run, language_of_run(step, node.host.workflow, job), job, &step});
    if (!step.uses) return;
    read_inputs(node.host, *step.uses, step.with, {.job = job, .step = &step});
    const Action* action = step.uses->is_local() ? repo_.graph().action(step.uses->path) : nullptr;
    if (action) link(node, node_of(*action), step.with);
  }

  void read_inputs(ScriptHost& host, const Uses& uses, const Field& with, InlineScript script) const {
    if (uses.kind != Uses::Kind::remote) return;
    for (const Field& input : with.children) {
      const bool is_javascript = uses.repository == "actions/github-script" && &input == &with["script"];
      if (!is_javascript && runs_as_script(uses, input.name(), repo_.settings()) != Verdict::yes) continue;
      script.code = &input;
      script.language = is_javascript ? "node" : "bash";
      host.scripts.push_back(script);
    }
  }

  void spread(const Workflow& starter) {
    if (starter.only_called()) return;
    for (std::vector<HostNode*> pending{&nodes_[starter.path()]}; !pending.empty();) {
      HostNode& node = *pending.back();
      pending.pop_back();
      if (node.host.starters.insert(&starter).second) pending.insert(pending.end(), node.used.begin(), node.used.end());
    }
  }

  const Analysis& repo_;
  std::map<std::string_view, HostNode> nodes_;
  std::vector<const Action*> unread_;
};

}  // namespace

std::vector<ScriptHost> script_hosts(const Analysis& repo) { return HostSearch(repo).run(); }

}  // namespace willrun
