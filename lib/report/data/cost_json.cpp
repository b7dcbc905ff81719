#include "report/data/cost_json.h"

#include <nlohmann/json.hpp>

namespace willrun::report {
namespace {

using Json = nlohmann::ordered_json;

Json job_cost_json(const JobCost& job) {
  Json runners = Json::array();
  for (const RunnerUse& use : job.runners)
    runners.push_back({{"class", use.runner_class}, {"runs", use.runs}, {"labels", use.labels}});
  Json unjudged;
  if (const auto& reason = job.unjudged) {
    const Span place = reason->span ? reason->span : job.span;
    unjudged = {{"file", place.path()}, {"line", place.line()}, {"text", reason->text}};
  }
  return {{"workflow", job.workflow},
          {"id", job.id},
          {"line", job.span.line()},
          {"starts", job.starts},
          {"maybe", job.maybe},
          {"runs", job.runs},
          {"exact", job.exact},
          {"needless", job.needless},
          {"needless_runs", job.needless_runs},
          {"runners", std::move(runners)},
          {"unjudged", std::move(unjudged)}};
}

Json filter_proposal_json(const FilterProposal& filter) {
  return {{"workflow", filter.workflow},
          {"line", filter.span.line()},
          {"job", filter.job.empty() ? Json() : Json(filter.job)},
          {"events", filter.events},
          {"replaces", filter.replaces},
          {"paths", filter.paths},
          {"jobs", filter.jobs},
          {"saved_starts", filter.saved_starts},
          {"saved_runs", filter.saved_runs},
          {"kept_starts", filter.kept_starts},
          {"hanging_checks", filter.hanging_checks}};
}

}  // namespace

std::string cost_json(const Cost& cost) {
  Json document{{"schema", 1},
                {"unit", "runs"},
                {"asked", cost.asked},
                {"commits", cost.commits},
                {"shallow", cost.shallow},
                {"starts", cost.total(&JobCost::starts)},
                {"runs", cost.total(&JobCost::runs)},
                {"needless", cost.total(&JobCost::needless)},
                {"needless_runs", cost.total(&JobCost::needless_runs)},
                {"jobs", Json::array()},
                {"proposals", Json::array()}};
  for (const JobCost& job : cost.jobs) document["jobs"].push_back(job_cost_json(job));
  for (const FilterProposal& filter : cost.proposals) document["proposals"].push_back(filter_proposal_json(filter));
  return document.dump(2, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace) + '\n';
}

}  // namespace willrun::report
