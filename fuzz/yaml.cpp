#include "fuzz/targets.h"
#include "workflow/load.h"
#include "workflow/matrix.h"
#include "yaml/edits.h"
#include "yaml/parse.h"

namespace willrun::fuzz {
namespace {

using YamlNode = willrun::yaml::Node;

void check_problems(const Problems& problems) {
  for (const Problem& problem : problems) {
    require(problem.span && !problem.message.empty(), "a problem has a place and a message");
    require_in_file(problem.span);
    require(problem.span.line() <= problem.span.file->line_count(), "a problem is on a line of the file");
  }
}

void check_tree(const YamlNode& node) {
  require_in_file(node.span);
  require_in_file(node.alias);
  require_in_file(node.scalar.span());
  for (const YamlNode& item : node.items) check_tree(item);
  for (const auto& pair : node.pairs) {
    require(pair.key.is_scalar(), "a key is a scalar");
    check_tree(pair.key);
    check_tree(pair.value);
  }
}

void check_edits(const YamlNode& list) {
  if (const auto edit = willrun::yaml::append_entries(list, {"src/**"})) require_in_file(edit->span);
  if (list.items.empty()) return;
  if (const auto edit = willrun::yaml::replace_entry(list, list.items[0].span, {"a", "b"})) require_in_file(edit->span);
}

/// Actions such as path filters take YAML as the text of an input.
void check_steps(const std::vector<Step>& steps) {
  for (const Step& step : steps) {
    require_in_file(step.span);
    for (const Field& input : step.with.children) {
      if (!input || !input.node->is_scalar()) continue;
      const auto inner = willrun::yaml::parse(input.node->scalar);
      check_problems(inner.problems);
      check_tree(inner.root);
      check_edits(*input.node);
    }
  }
}

expr::Value with_unknown_holes(const Field& field) {
  if (!field || field.node->is_null()) return {};
  if (!field.content.holes.empty()) return expr::Value::unknown();
  if (field.node->is_scalar()) return expr::Value::string(field.text());
  if (field.node->is_sequence()) {
    expr::Value::Array items;
    for (const Field& child : field.children) items.push_back(with_unknown_holes(child));
    return expr::Value::array(std::move(items));
  }
  expr::Value::Object members;
  for (const Field& child : field.children) members.emplace_back(child.name(), with_unknown_holes(child));
  return expr::Value::object(std::move(members));
}

void check_workflow(const Workflow& workflow) {
  check_problems(workflow.problems);
  check_tree(*workflow.root);
  for (const Trigger& trigger : workflow.triggers) {
    require_in_file(trigger.span);
    if (trigger.paths) check_edits(*trigger.paths->list);
  }
  for (const Job& job : workflow.jobs) {
    require_in_file(job.span);
    require(&workflow.jobs.at(job.index) == &job, "a job knows its place");
    require(!expand_matrix(with_unknown_holes(job.strategy["matrix"])).rows.empty(), "a matrix has a row");
    check_steps(job.steps);
  }
}

}  // namespace

void yaml(std::string_view input) {
  const SourceFile file("input.yml", std::string(input));
  const Workflow workflow = load_workflow(file);
  check_workflow(workflow);
  if (workflow.root->find("runs")) check_steps(load_action(file).steps);
}

}  // namespace willrun::fuzz
