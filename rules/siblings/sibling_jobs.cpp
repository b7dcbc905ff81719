#include <fmt/format.h>

#include <map>

#include "analysis/job_roles.h"
#include "base/lists.h"
#include "base/path.h"
#include "base/wording.h"
#include "rules/siblings/sibling_checks.h"
#include "workflow/fields.h"

namespace willrun::rules {
namespace {

using SiblingJobs = std::vector<const Job*>;

/// Two jobs that agree may be chance.
constexpr std::size_t fewest_agreeing_jobs = 3;

bool jobs_agree(std::size_t agreeing, std::size_t peers) {
  return agreeing >= fewest_agreeing_jobs && is_consensus(agreeing, peers);
}

/// A few of the jobs that agree, and the outlier.
Table job_table(std::string heading, const SiblingJobs& agreeing, const Job& outlier,
                const std::function<std::string(const Job&)>& cell) {
  constexpr std::size_t most_shown = 4;
  Table table{.rows = {{"job", std::move(heading)}}};
  for (const Job* job : std::span(agreeing).first(std::min(agreeing.size(), most_shown))) {
    table.rows.push_back({job->id, cell(*job)});
  }
  table.marked_row = table.rows.size();
  table.rows.push_back({outlier.id, cell(outlier)});
  return table;
}

const std::string& shown_name(const Job& job) { return job.name ? job.name.text() : job.id; }

bool is_name_of(const Job& job, std::string_view text) {
  const std::string_view name = trim(text, " ,\"");
  return equal_ignoring_case(name, job.id) || equal_ignoring_case(name, shown_name(job));
}

/// The texts that each job looks for in one value.
using Needles = std::map<std::size_t, std::vector<Name>>;

Finding wrong_name(const Workflow& workflow, const Job& job, const Needles& needles, const SiblingJobs& agreeing) {
  const Name& needle = needles.at(job.index).front();
  const std::string_view sought = trim(needle.text, " ,\"");
  // A part of its name may select a group of jobs, and so may a text that a well-named job also looks for.
  const bool may_be_group =
      contains(shown_name(job), sought) || std::ranges::any_of(agreeing, [&](const Job* peer) {
        return !is_name_of(*peer, sought) && std::ranges::count(needles.at(peer->index), needle.text, &Name::text) > 0;
      });
  const bool is_other_job = std::ranges::any_of(workflow.jobs, [&](auto& other) { return is_name_of(other, sought); });
  return {.severity = may_be_group ? Severity::note : Severity::warning,
          .span = needle.span,
          .message = fmt::format("`{}` is selected by `{}`, which is {}, while {} are selected by their own names",
                                 job.id, sought, is_other_job ? "another job's name" : "no job's name",
                                 share_of_siblings(agreeing.size(), needles.size() - 1)),
          .help = fmt::format("test for `'{}'`", replace_all(needle.text, sought, shown_name(job))),
          .subjects = {job.id},
          .table = job_table("selected by", agreeing, job, [&](const Job& row) {
            Strings texts;
            for (const Name& text : needles.at(row.index)) texts.emplace_back(trim(text.text, " ,\""));
            return in_prose(texts, 2, "or");
          })};
}

/// Whether a job is selected along with one that it needs or that needs it.
bool is_selected_with_relative(const JobGraph& graph, const Workflow& workflow, const Job& job,
                               const std::vector<Name>& needles) {
  return std::ranges::any_of(workflow.jobs, [&](const Job& other) {
    return std::ranges::any_of(needles, [&](const Name& needle) { return is_name_of(other, needle.text); }) &&
           (has(graph.ancestors(job), &other) || has(graph.ancestors(other), &job));
  });
}

void check_selectors(const JobGraph& graph, const Workflow& workflow, Findings& out) {
  std::map<std::string_view, Needles> by_haystack;
  for (const Job& job : workflow.jobs) {
    for (TextSearch& search : text_searches(job)) {
      const bool is_selection = is_one_of(search.haystack->path.front(), {"needs", "inputs"}) ||
                                search.haystack->key.starts_with("github.event.inputs");
      if (!is_selection || trim(search.needle.text, " ,\"").empty()) continue;
      by_haystack[search.haystack->key][job.index].push_back(std::move(search.needle));
    }
  }
  for (const auto& [haystack, needles] : by_haystack) {
    SiblingJobs agreeing;
    SiblingJobs odd;
    for (const auto& [index, texts] : needles) {
      const Job& job = workflow.jobs[index];
      const bool own = std::ranges::any_of(texts, [&](const Name& text) { return is_name_of(job, text.text); });
      (own ? agreeing : odd).push_back(&job);
    }
    if (!jobs_agree(agreeing.size(), needles.size() - 1)) continue;
    for (const Job* job : odd) {
      if (!job->name.content.holes.empty()) continue;
      if (is_selected_with_relative(graph, workflow, *job, needles.at(job->index))) continue;
      out.push_back(wrong_name(workflow, *job, needles, agreeing));
    }
  }
}

/// The jobs whose outputs an expression reads.
void add_jobs_read(const Workflow& workflow, const expr::Node& root, SiblingJobs& read) {
  expr::walk(root, [&](const expr::Node& node) {
    const Strings& path = node.reference.path;
    const Job* job = path.size() > 2 && path[0] == "needs" && path[2] == "outputs" ? workflow.job(path[1]) : nullptr;
    if (job) add_unique(read, job);
  });
}

/// Whether a job or one before it heeds the outputs of `filter`, if only by passing them on.
bool heeds(const JobGraph& graph, const Workflow& workflow, const Job& job, const Job& filter) {
  SiblingJobs read;
  for_each_expression(job, [&](const expr::Node& root, const yaml::Node&) { add_jobs_read(workflow, root, read); });
  for (const Job* ancestor : graph.ancestors(job)) add_jobs_read(workflow, ancestor->condition.expression, read);
  return has(read, &filter);
}

Finding lacking(const Job& job, const Job& need, bool is_filter, const SiblingJobs& agreeing, std::size_t peers) {
  const std::string siblings = fmt::format("other jobs that call `{}`", path::name(job.uses->path));
  const std::string share = share_of_siblings(agreeing.size(), peers, siblings);
  Finding finding{.severity = Severity::note, .subjects = {job.id}};
  if (is_filter) {
    finding.span = job.condition ? job.condition.key : job.span;
    finding.message = fmt::format("`{}` does not test the outputs of `{}`, unlike {}", job.id, need.id, share);
    finding.help = fmt::format("give `{}` an `if:` like that of `{}`", job.id, agreeing.front()->id);
  } else {
    finding.span = job.needs.empty() ? job.span : job.needs.front().span;
    finding.message = fmt::format("`{}` does not wait for `{}`, unlike {}", job.id, need.id, share);
    finding.help = fmt::format("add `{}` to the `needs` of `{}`", need.id, job.id);
  }
  finding.table = job_table(fmt::format("{} {}", is_filter ? "tests" : "needs", need.id), agreeing, job,
                            [&](const Job& row) { return &row == &job ? "no" : "yes"; });
  return finding;
}

void check_callers(const JobGraph& graph, const Workflow& workflow, const SiblingJobs& callers, Findings& out) {
  std::map<std::size_t, SiblingJobs> needing;
  std::map<std::size_t, SiblingJobs> testing;
  for (const Job* job : callers) {
    SiblingJobs tested;
    add_jobs_read(workflow, job->condition.expression, tested);
    for (const Job* filter : tested) testing[filter->index].push_back(job);
    for (const Job* need : graph.needs(*job)) needing[need->index].push_back(job);
  }
  const std::size_t peers = callers.size() - 1;
  for (const auto& [index, waiting] : needing) {
    if (!jobs_agree(waiting.size(), peers)) continue;
    const Job& need = workflow.jobs[index];
    for (const Job* job : callers) {
      const bool switched_off = job->condition && job->condition.expression.kind == expr::Node::Kind::literal;
      if (switched_off || job == &need || has(graph.ancestors(need), job)) continue;
      if (jobs_agree(testing[index].size(), peers) && !heeds(graph, workflow, *job, need)) {
        out.push_back(lacking(*job, need, true, testing[index], peers));
      } else if (!has(graph.ancestors(*job), &need)) {
        out.push_back(lacking(*job, need, false, waiting, peers));
      }
    }
  }
}

}  // namespace

void check_sibling_jobs(const JobGraph& graph, const Workflow& workflow, Findings& out) {
  if (workflow.jobs.size() <= fewest_agreeing_jobs || workflow.jobs.size() > most_siblings) return;
  check_selectors(graph, workflow, out);
  std::map<std::string, SiblingJobs> by_callee;
  for (const Job& job : workflow.jobs) {
    if (job.uses) by_callee[called_name(job)].push_back(&job);
  }
  for (const auto& [callee, callers] : by_callee) check_callers(graph, workflow, callers, out);
}

}  // namespace willrun::rules
