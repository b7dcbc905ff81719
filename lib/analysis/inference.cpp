#include "analysis/inference.h"

#include <map>

#include "workflow/fields.h"

namespace willrun {
namespace {

using Votes = std::map<std::string, int>;

std::string most_named(const Votes& votes, std::string_view otherwise) {
  const auto best = std::ranges::max_element(votes, {}, &Votes::value_type::second);
  return best == votes.end() ? std::string(otherwise) : best->first;
}

std::string inferred_repository(const JobGraph& graph) {
  Votes names;
  Votes owners;
  const auto count = [&](const expr::Node& node) {
    if (node.kind != expr::Node::Kind::equal && node.kind != expr::Node::Kind::not_equal) return;
    for (const int side : {0, 1}) {
      const std::string& key = node.operands[side].reference.key;
      const std::string text = node.operands[1 - side].value.text();
      const bool is_name = is_listed(key,
                                     "github.repository github.event.repository.full_name "
                                     "github.event.pull_request.head.repo.full_name");
      if (is_name && contains(text, '/')) ++names[text];
      if (key == "github.repository_owner" && !text.empty()) ++owners[text];
    }
  };
  for (const Workflow& workflow : graph.workflows()) {
    if (!contains(workflow.file->text(), "repo")) continue;
    for (const Job& job : workflow.jobs) {
      for_each_expression(job, [&](const expr::Node& root, const yaml::Node&) { expr::walk(root, count); });
    }
  }
  // When no workflow compares the name with anything, any name will do.
  return most_named(names, most_named(owners, "owner") + made_up_name);
}

std::string inferred_default_branch(const JobGraph& graph) {
  Votes branches;
  for (const Workflow& workflow : graph.workflows()) {
    const Trigger* push = workflow.trigger("push");
    if (!push || !push->branches || push->branches->ignores) continue;
    for (const Pattern& pattern : push->branches->patterns) {
      // The usual names win a tie.
      const int weight = pattern.text == "main" ? 102 : pattern.text == "master" ? 101 : 100;
      if (!pattern.negated && pattern.glob.is_literal()) branches[pattern.glob.prefix()] += weight;
    }
  }
  return most_named(branches, "main");
}

}  // namespace

Settings with_inferred_names(Settings settings, const JobGraph& graph) {
  if (settings.repository.empty()) settings.repository = inferred_repository(graph);
  if (settings.default_branch.empty()) settings.default_branch = inferred_default_branch(graph);
  return settings;
}

}  // namespace willrun
