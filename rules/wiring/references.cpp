#include "rules/wiring/references.h"

#include <fmt/format.h>

#include "base/lists.h"
#include "base/wording.h"
#include "rules/types/inference.h"
#include "rules/types/properties.h"
#include "rules/types/sites.h"

namespace willrun {
namespace {

Strings key_names(const Field& mapping) {
  Strings names;
  for (const Field& child : mapping.children) names.push_back(child.name());
  return names;
}

/// A called workflow also sees the inputs of the dispatch that started its caller.
void add_dispatch_inputs(const JobGraph& graph, const Workflow& workflow, std::vector<const Workflow*>& seen,
                         Strings& names) {
  if (!add_unique(seen, &workflow)) return;
  if (const Trigger* dispatch = workflow.trigger("workflow_dispatch")) {
    for (const Input& input : dispatch->inputs) names.push_back(input.name.text);
  }
  for (const JobRef caller : graph.callers(workflow)) add_dispatch_inputs(graph, *caller.workflow, seen, names);
}

/// Looks up the names in the expressions of one workflow or action.
class NameChecker {
 public:
  explicit NameChecker(const CiModel& model) : model_(model), graph_(model.graph()) {}

  std::vector<UndefinedName> check(const Workflow& workflow) && {
    workflow_ = &workflow;
    std::vector<const Workflow*> seen;
    add_dispatch_inputs(graph_, workflow, seen, dispatch_inputs_);
    inputs_ = dispatch_inputs_;
    if (const Trigger* call = workflow.trigger("workflow_call")) {
      for (const Input& input : call->inputs) inputs_.push_back(input.name.text);
    }
    for_each_site(workflow, visitor_);
    return std::move(found_);
  }

  std::vector<UndefinedName> check(const Action& action) && {
    for (const Input& input : action.inputs) inputs_.push_back(input.name.text);
    steps_ = action.steps;
    for_each_site(action, visitor_);
    return std::move(found_);
  }

 private:
  void visit(const expr::Node& node, bool has_fallback) {
    for (const expr::Node& operand : node.operands) {
      visit(operand, node.kind == expr::Node::Kind::logical_or);
    }
    node_ = &node;
    has_fallback_ = has_fallback;
    if (auto unknown = unknown_property(node, model_.settings().variables)) {
      add(std::move(unknown->name), {{}, std::move(unknown->cause)}, std::move(unknown->help));
      found_.back().doubtful = unknown->may_be_new;
    }
    const Strings& path = node.reference.path;
    if (path.size() < 2) return;
    if (path[0] == "needs" || path[0] == "jobs") {
      check_job(path);
    } else if (path[0] == "steps") {
      check_step(path);
    } else if (path[0] == "inputs" && !site_->input) {
      check_input(1, inputs_);
    } else if (node.reference.key.starts_with("github.event.inputs.") && workflow_ &&
               !workflow_->trigger("workflow_call")) {
      check_input(3, dispatch_inputs_);
    }
  }

  std::string written(std::size_t index) const { return written_part(node_->reference, index); }

  void report(std::size_t index, Evidence cause, const Strings& candidates, const std::string& help) {
    // The search for a near name is quadratic, and nobody reads this many findings.
    constexpr std::size_t most_suggestions = 100;
    const std::string guess = found_.size() < most_suggestions ? did_you_mean(written(index), candidates) : "";
    add(written(index), std::move(cause), guess.empty() ? help : guess);
  }

  void add(std::string name, Evidence cause, std::string help) {
    const std::string& spelling = node_->reference.spelling;
    found_.push_back({.span = site_->locate(*node_),
                      .name = std::move(name),
                      .reference = spelling.empty()
                                       ? abbreviated(site_->scalar->text().substr(node_->offset, node_->length))
                                       : spelling,
                      .cause = std::move(cause),
                      .help = std::move(help),
                      .job = job_,
                      .scalar = site_->scalar,
                      .has_fallback = has_fallback_,
                      .only_shown = site_->is_in_name()});
  }

  void check_input(std::size_t index, const Strings& declared) {
    const std::string& name = node_->reference.path[index];
    if (std::ranges::any_of(declared, [&](const std::string& input) { return equal_ignoring_case(input, name); })) {
      return;
    }
    report(index,
           {workflow_ ? workflow_->on : Span(),
            fmt::format("this {} declares no input `{}`", workflow_ ? "workflow" : "action", written(index))},
           declared, "declare the input, or remove the reference");
  }

  bool sees(const Job& other) const {
    const bool in_own_condition = site_->role == ExpressionSite::Role::condition && !site_->step;
    return has(graph_.needs(*job_), &other) || (in_own_condition && has(graph_.ancestors(*job_), &other));
  }

  void check_job(const Strings& path) {
    if (!workflow_) return;
    const Job* other = workflow_->job(path[1]);
    if (!other) {
      Strings ids;
      for (const Job& job : workflow_->jobs) ids.push_back(job.id);
      report(1, {{}, fmt::format("this workflow has no job `{}`", written(1))}, ids, "name a job of this workflow");
    } else if (job_ && !sees(*other)) {
      report(1,
             {job_->needs.empty() ? job_->span : job_->needs.front().span,
              fmt::format("`{}` is not among the `needs` of `{}`", other->id, job_->id)},
             {},
             fmt::format("add `{}` to `needs`: {}", other->id,
                         has(graph_.ancestors(*job_), other) ? "only a job's own `if:` sees indirect needs"
                                                             : "a job sees only its needs"));
    } else if (path.size() > 2 && !is_one_of(path[2], {"outputs", "result"})) {
      report(2, {{}, "a job has only `outputs` and `result`"}, {"outputs", "result"},
             "write `outputs.NAME` or `result`");
    } else if (path.size() > 3 && path[2] == "outputs") {
      check_job_output(*other, path[3]);
    }
  }

  void check_job_output(const Job& job, const std::string& name) {
    const Field* outputs = declared_outputs(graph_, job);
    if (!outputs || (*outputs)[name] || (*outputs && outputs->node->is_scalar())) return;
    const Workflow* callee = graph_.callee(job);
    report(3, {job.span, fmt::format("`{}` has no output `{}`", job.id, written(3))}, key_names(*outputs),
           callee ? fmt::format("add it to `workflow_call.outputs` in {}", callee->path())
                  : fmt::format("add it to the `outputs:` of `{}`: a step's outputs do not leave its job", job.id));
  }

  void check_step(const Strings& path) {
    const Step* step = step_named(steps_, path[1]);
    if (!step) {
      Strings ids;
      for (const Step& other : steps_) ids.push_back(other.id);
      report(1, {{}, fmt::format("no step of this {} has the id `{}`", job_ ? "job" : "action", written(1))}, ids,
             "give the step that sets it this `id:`, or remove the reference");
    } else if (site_->step && step >= site_->step) {
      report(1, {step->span, fmt::format("the step `{}` has not run yet", step->id)}, {},
             "read it in a step that comes after that one");
      // The runner evaluates `with` and `env` again for an action's post step, when all steps have run.
      found_.back().doubtful = site_->step->uses && site_->role != ExpressionSite::Role::condition;
    } else if (path.size() > 2 && !is_one_of(path[2], {"outputs", "outcome", "conclusion"})) {
      report(2, {{}, "a step has only `outputs`, `outcome` and `conclusion`"}, {"outputs", "outcome", "conclusion"},
             "write `outputs.NAME`, `outcome` or `conclusion`");
    } else if (path.size() > 3 && path[2] == "outputs") {
      check_step_output(*step, path[3]);
    }
  }

  void check_step_output(const Step& step, const std::string& name) {
    if (is_change_detector(step)) {
      const ChangeDetector& detector = model_.change_detector(step);
      if (detector.has_output(name)) return;
      Strings names;
      for (const ChangeFilter& filter : detector.filters) {
        const char* flag = filter.name.empty() ? "any_changed" : "_any_changed";
        names.push_back(detector.tool == ChangeDetector::Tool::paths_filter ? filter.name : filter.name + flag);
      }
      report(3, {step.span, fmt::format("no filter of the step `{}` gives the output `{}`", step.id, written(3))},
             names, fmt::format("add such a filter, or use {}", quoted_list(names, 5, "or")));
      return;
    }
    // Other kinds of action may set outputs that they do not declare.
    const Action* action = local_action(graph_, step);
    if (!action || action->runtime.text != "composite" || !action->problems.empty() || action->outputs[name]) return;
    report(3, {step.uses->span, fmt::format("the action of the step `{}` has no output `{}`", step.id, written(3))},
           key_names(action->outputs), fmt::format("add it to `outputs:` in {}", action->file->path()));
  }

  const CiModel& model_;
  const JobGraph& graph_;
  const SiteVisitor visitor_ = [this](const ExpressionSite& site) {
    site_ = &site;
    job_ = site.job;
    if (job_) steps_ = job_->steps;
    visit(*site.root, false);
  };
  const Workflow* workflow_ = nullptr;
  const Job* job_ = nullptr;
  std::span<const Step> steps_;
  Strings inputs_;
  Strings dispatch_inputs_;
  const ExpressionSite* site_ = nullptr;
  const expr::Node* node_ = nullptr;
  bool has_fallback_ = false;
  std::vector<UndefinedName> found_;
};

bool is_in_output(const UndefinedName& name) {
  return !name.job ||
         std::ranges::find(name.job->outputs.children, name.scalar, &Field::node) != name.job->outputs.children.end();
}

}  // namespace

std::vector<UndefinedName> undefined_names(const CiModel& model, const Workflow& workflow) {
  return NameChecker(model).check(workflow);
}

std::vector<UndefinedName> undefined_names(const CiModel& model, const Action& action) {
  return NameChecker(model).check(action);
}

bool hangs_on_undefined_name(const CiModel& model, JobRef job) {
  const Condition& condition = job.job->condition;
  if (!condition) return false;
  std::vector<TypeFault> faults;
  infer_type({.root = &condition.expression, .scalar = condition.node}, {}, faults);
  if (std::ranges::find(faults, Severity::warning, &TypeFault::severity) != faults.end()) return true;
  std::vector<const yaml::Node*> scalars{condition.node};
  bool in_callee = false;
  expr::walk(condition.expression, [&](const expr::Node& node) {
    const Strings& path = node.reference.path;
    const Job* need = path.size() > 3 && path[0] == "needs" ? job.workflow->job(path[1]) : nullptr;
    if (!need) return;
    scalars.push_back(need->outputs[path[3]].node);
    if (const Workflow* callee = model.graph().callee(*need)) {
      in_callee = in_callee || std::ranges::any_of(undefined_names(model, *callee), is_in_output);
    }
  });
  return in_callee || std::ranges::any_of(undefined_names(model, *job.workflow),
                                          [&](const UndefinedName& name) { return has(scalars, name.scalar); });
}

void add_occurrence(Finding& finding, Severity severity, Evidence place) {
  finding.severity = std::max(finding.severity, severity);
  constexpr std::size_t most_places = 8;
  if (place.span != finding.span && finding.evidence.size() < most_places) {
    add_unique(finding.evidence, std::move(place));
  }
}

const Action* local_action(const JobGraph& graph, const Step& step) {
  return step.uses && step.uses->is_local() ? graph.action(step.uses->path) : nullptr;
}

std::vector<const Action*> used_local_actions(const JobGraph& graph) {
  std::vector<const Action*> actions;
  const auto add_used = [&](const std::vector<Step>& steps) {
    for (const Step& step : steps) {
      const Action* action = local_action(graph, step);
      if (action && action->problems.empty()) add_unique(actions, action);
    }
  };
  for (const Workflow& workflow : graph.workflows()) {
    for (const Job& job : workflow.jobs) add_used(job.steps);
  }
  for (std::size_t next = 0; next < actions.size();) add_used(actions[next++]->steps);
  return actions;
}

const Field* declared_outputs(const JobGraph& graph, const Job& job) {
  if (!job.uses) return &job.outputs;
  const Workflow* callee = graph.callee(job);
  const Trigger* call = callee && callee->valid() ? callee->trigger("workflow_call") : nullptr;
  return call ? &call->outputs : nullptr;
}

const Input* input_named(std::span<const Input> inputs, std::string_view name) {
  const auto found =
      std::ranges::find_if(inputs, [&](const Input& input) { return equal_ignoring_case(input.name.text, name); });
  return found == inputs.end() ? nullptr : &*found;
}

const Step* step_named(std::span<const Step> steps, std::string_view id) {
  const auto found = std::ranges::find_if(steps, [&](const Step& step) { return equal_ignoring_case(step.id, id); });
  return found == steps.end() ? nullptr : &*found;
}

}  // namespace willrun
