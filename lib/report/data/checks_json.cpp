#include "report/data/checks_json.h"

#include <nlohmann/json.hpp>

#include "base/partial_text.h"

namespace willrun::report {
namespace {

using Json = nlohmann::ordered_json;

Json text_or_null(std::string_view text) { return text.empty() ? Json() : Json(replace_all(text, unknown_text, "…")); }

Json check_reasons_json(const std::vector<Evidence>& reasons) {
  Json array = Json::array();
  for (const Evidence& reason : reasons) {
    array.push_back({{"file", reason.span.path()}, {"line", reason.span.line()}, {"text", text_or_null(reason.text)}});
  }
  return array;
}

}  // namespace

std::string checks_json(const CheckList& list, bool compact) {
  Json document{{"schema", 1}, {"branch", list.branch}, {"require", list.require}};
  for (const char* key : {"checks", "aggregators", "uncovered"}) document[key] = Json::array();
  for (const ListedCheck& check : list.checks) {
    document["checks"].push_back({{"name", replace_all(check.name, unknown_text, "…")},
                                  {"workflow", check.workflow},
                                  {"id", check.id},
                                  {"safe", check.safe()},
                                  {"required", check.required},
                                  {"covers", check.covers},
                                  {"reason", text_or_null(check.reason)},
                                  {"why", check_reasons_json(check.why)}});
  }
  for (const Aggregator& job : list.aggregators) {
    document["aggregators"].push_back({{"workflow", job.workflow},
                                       {"name", job.name},
                                       {"needs", job.needs},
                                       {"uncovered", job.uncovered},
                                       {"existing", text_or_null(job.existing)},
                                       {"yaml", job.yaml}});
  }
  for (const UncoveredJobs& jobs : list.uncovered) {
    document["uncovered"].push_back(
        {{"workflow", jobs.workflow}, {"ids", jobs.ids}, {"why", check_reasons_json(jobs.why)}});
  }
  return document.dump(compact ? -1 : 2, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace) + '\n';
}

}  // namespace willrun::report
