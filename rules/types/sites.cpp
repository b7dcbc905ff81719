#include "rules/types/sites.h"

namespace willrun {
namespace {

class SiteWalker {
 public:
  explicit SiteWalker(const SiteVisitor& visit) : visit_(visit) {}

  void walk(const Workflow& workflow) {
    if (const Trigger* call = workflow.trigger("workflow_call")) {
      for (const Input& input : call->inputs) {
        site_.input = &input;
        walk(input.default_value);
      }
      site_.input = nullptr;
      walk(call->outputs);
    }
    walk(workflow.env);
    for (const Field& field : workflow.other_fields) walk(field);
    for (const Job& job : workflow.jobs) walk(job);
  }

  void walk(const Action& action) {
    walk(action.outputs);
    for (const Step& step : action.steps) walk(step);
  }

 private:
  using Role = ExpressionSite::Role;

  void walk(const Job& job) {
    site_.job = &job;
    site_.step = nullptr;
    walk(job.condition);
    for (const Field* field :
         {&job.name, &job.runs_on, &job.strategy, &job.container, &job.services, &job.env, &job.outputs,
          &job.defaults.shell, &job.defaults.working_directory, &job.with, &job.secrets}) {
      walk(*field);
    }
    for (const Field& field : job.other_fields) walk(field);
    for (const Step& step : job.steps) walk(step);
  }

  void walk(const Step& step) {
    site_.step = &step;
    walk(step.condition);
    for (const Field* field : {&step.name, &step.with, &step.env, &step.run, &step.shell, &step.working_directory,
                               &step.continue_on_error}) {
      walk(*field);
    }
    for (const Field& field : step.other_fields) walk(field);
  }

  void walk(const Condition& condition) {
    if (condition) arrive(condition.expression, *condition.node, Role::condition);
  }

  void walk(const Field& field) {
    if (!field) return;
    keys_.push_back(field.key ? std::string_view(field.name()) : "-");
    if (contains(field.name(), "${{")) {
      constexpr expr::Vocabulary in_keys{"github inputs vars needs strategy matrix job runner env steps secrets"};
      const expr::Template key = expr::parse_template(field.name(), in_keys);
      for (const expr::Template::Hole& hole : key.holes) arrive(hole.expression, *field.key, Role::in_text);
    }
    for (const expr::Template::Hole& hole : field.content.holes) {
      arrive(hole.expression, *field.node, hole.length == field.text().size() ? Role::whole_value : Role::in_text);
    }
    for (const Field& child : field.children) walk(child);
    keys_.pop_back();
  }

  void arrive(const expr::Node& root, const yaml::Node& scalar, Role role) {
    site_.root = &root;
    site_.scalar = &scalar;
    site_.role = role;
    site_.keys = keys_;
    visit_(site_);
  }

  const SiteVisitor& visit_;
  ExpressionSite site_;
  std::vector<std::string_view> keys_;
};

}  // namespace

void for_each_site(const Workflow& workflow, const SiteVisitor& visit) { SiteWalker(visit).walk(workflow); }

void for_each_site(const Action& action, const SiteVisitor& visit) { SiteWalker(visit).walk(action); }

}  // namespace willrun
