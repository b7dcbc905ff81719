#include "analysis/job_roles.h"

#include "workflow/fields.h"

namespace willrun {
namespace {

/// By `Job::index`.
std::vector<bool> choosing_jobs(const Workflow& workflow) {
  std::vector<bool> chooses(workflow.jobs.size());
  const auto mark = [&](const expr::Node& node) {
    const Strings& path = node.reference.path;
    if (path.size() < 3 || path[0] != "needs" || path[2] != "outputs") return;
    if (const Job* job = workflow.job(path[1])) chooses[job->index] = true;
  };
  const auto mark_all = [&](const expr::Node& root, const yaml::Node& /*scalar*/) { expr::walk(root, mark); };
  for (const Job& job : workflow.jobs) {
    if (job.needs.empty()) continue;
    if (job.condition) expr::walk(job.condition.expression, mark);
    for_each_expression(job.strategy, mark_all);
    for_each_expression(job.runs_on, mark_all);
  }
  return chooses;
}

void add_text_searches(const Condition& condition, const expr::Node& node, std::vector<TextSearch>& searches) {
  if (node.kind == expr::Node::Kind::logical_not) return;
  if (node.function == "contains" && node.operands[0].kind == expr::Node::Kind::reference &&
      node.operands[1].kind == expr::Node::Kind::literal) {
    searches.push_back(
        {&node.operands[0].reference, {node.operands[1].value.text(), condition.locate(node.operands[1])}});
  }
  for (const expr::Node& operand : node.operands) add_text_searches(condition, operand, searches);
}

}  // namespace

std::vector<const Job*> working_jobs(const JobGraph& graph, const Workflow& workflow) {
  const std::vector<bool> chooses = choosing_jobs(workflow);
  std::vector<const Job*> jobs;
  for (const Job& job : workflow.jobs) {
    const bool reports = job.condition.checks_status &&
                         std::ranges::any_of(graph.needs(job), [&](const Job* need) { return !chooses[need->index]; });
    if (!chooses[job.index] && !reports) jobs.push_back(&job);
  }
  return jobs;
}

std::vector<TextSearch> text_searches(const Job& job) {
  std::vector<TextSearch> searches;
  if (job.condition) add_text_searches(job.condition, job.condition.expression, searches);
  return searches;
}

std::string called_name(const Job& job) {
  if (!job.uses) return {};
  return job.uses->is_local() ? job.uses->path : job.uses->remote_name();
}

}  // namespace willrun
