#include "report/json.h"

#include <nlohmann/json.hpp>

#include "base/partial_text.h"

namespace willrun::report {
namespace {

using Json = nlohmann::ordered_json;

constexpr int json_schema = 1;

template <typename Items, typename Convert>
Json array_of(const Items& items, Convert convert) {
  Json array = Json::array();
  for (const auto& item : items) array.push_back(convert(item));
  return array;
}

Json text_json(std::string_view text) { return replace_all(text, unknown_text, "…"); }

Json texts_json(const Strings& texts) { return array_of(texts, text_json); }

Json evidence_json(const std::vector<Evidence>& chain) {
  return array_of(chain, [](const Evidence& link) {
    return Json{{"file", link.span.path()}, {"line", link.span.line()}, {"text", text_json(link.text)}};
  });
}

Json table_json(const Table& table) {
  return {{"rows", array_of(table.rows, texts_json)},
          {"marked_row", table.marked_row ? Json(*table.marked_row) : Json()}};
}

Json finding_json(const Finding& finding) {
  const Position position = finding.span.position();
  Json object{{"rule", finding.rule},
              {"severity", name_of(finding.severity)},
              {"file", finding.span.path()},
              {"line", position.line},
              {"column", position.column},
              {"message", text_json(finding.message)},
              {"help", text_json(finding.help)},
              {"subjects", texts_json(finding.subjects)},
              {"evidence", evidence_json(finding.evidence)},
              {"fingerprint", fingerprint(finding)}};
  if (!finding.table.rows.empty()) object["table"] = table_json(finding.table);
  return object;
}

Json job_json(const JobPlan& job) {
  return {{"id", job.id},
          {"runs", name_of(job.runs)},
          {"why", evidence_json(job.why)},
          {"unknowns", texts_json(job.unknowns)},
          {"checks", texts_json(job.checks)},
          {"jobs", array_of(job.jobs, job_json)}};
}

Json workflow_json(const WorkflowPlan& workflow) {
  return {{"file", workflow.file},
          {"name", text_json(workflow.name)},
          {"starts", name_of(workflow.starts)},
          {"why", evidence_json(workflow.why)},
          {"jobs", array_of(workflow.jobs, job_json)}};
}

Json gap_job_json(const GapJob& job) {
  return {{"workflow", job.workflow}, {"id", job.id}, {"use", evidence_json(job.use)}, {"why", evidence_json(job.why)}};
}

Json gap_json(const Gap& gap) {
  return {{"file", gap.file}, {"jobs", array_of(gap.jobs, gap_job_json)}, {"labels", texts_json(gap.labels)}};
}

Json user_json(const FileUser& user) {
  return {{"workflow", user.workflow},
          {"id", user.id},
          {"kind", user.kind},
          {"certainty", user.certainty},
          {"evidence", evidence_json(user.evidence)},
          {"starts", name_of(user.starts)},
          {"why", evidence_json(user.why)},
          {"labels", texts_json(user.labels)}};
}

Json file_users_json(const FileUsers& users) {
  return {{"file", users.file}, {"jobs", array_of(users.jobs, user_json)}};
}

std::string dumped(const Json& document) {
  // Only ASCII output escapes the control characters above U+007E, which a terminal would obey.
  return document.dump(2, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace) + '\n';
}

}  // namespace

std::string check_json(const Audit& audit) {
  return dumped({{"schema", json_schema},
                 {"as_of", audit.as_of.text()},
                 {"findings", array_of(audit.findings, finding_json)},
                 {"unknowns", evidence_json(audit.unknowns)}});
}

std::string plan_json(const Plan& plan) {
  return dumped({{"schema", json_schema},
                 {"labels", texts_json(plan.labels)},
                 {"workflows", array_of(plan.workflows, workflow_json)},
                 {"gaps", array_of(plan.gaps, gap_json)},
                 {"hints", array_of(plan.hints, gap_json)}});
}

std::string who_json(const std::vector<FileUsers>& files) {
  return dumped({{"schema", json_schema}, {"files", array_of(files, file_users_json)}});
}

}  // namespace willrun::report
