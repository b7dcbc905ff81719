#include <fmt/core.h>

#include "base/wording.h"
#include "workflow/fields.h"
#include "workflow/matrix.h"
#include "workflow/reader.h"
#include "workflow/schema.h"

namespace willrun {
namespace {

/// Before any event, nothing outside the file is known.
class UnknownContext final : public expr::Context {
 public:
  expr::Value lookup(const expr::Reference& /*reference*/) override { return expr::Value::unknown(); }
  expr::Value call(std::string_view /*function*/, std::span<const expr::Value> /*arguments*/) override {
    return expr::Value::unknown();
  }
};

void check_job_kind(Reader& reader, const Job& job) {
  static const std::string known =
      fmt::format("{} {} {}", schema::running_job_keys, schema::any_job_keys, schema::calling_job_keys);
  const yaml::Node& node = *job.node;
  const bool all_known = reader.check_keys(node, known, "a job");
  const bool calls = node.find("uses") != nullptr;
  for (const yaml::Pair& pair : node.pairs) {
    const std::string& key = pair.key.text();
    if (calls && is_listed(key, schema::running_job_keys)) {
      reader.error(pair.key.span, fmt::format("a job that calls a workflow cannot have `{}`", key),
                   "set it in the jobs of the called workflow");
    } else if (!calls && is_listed(key, schema::calling_job_keys) && node.find("runs-on")) {
      reader.error(pair.key.span, fmt::format("only a job that calls a workflow can have `{}`", key),
                   "pass values to steps through `env`");
    }
  }
  // With a key that we do not know, this may be a new kind of job.
  if (!calls && all_known && node["runs-on"].is_null()) {
    reader.error(job.span, fmt::format("the job `{}` has neither `runs-on` nor `uses`", abbreviated(job.id)),
                 "name a runner, or a workflow to call");
  }
}

Field read_strategy(Reader& reader, const yaml::Pair* pair) {
  Field strategy = reader.mapping(pair, schema::strategy);
  if (!strategy) return strategy;
  reader.check_keys(pair->value, schema::strategy_keys, "`strategy`");
  if (const Field& matrix = strategy["matrix"]) {
    UnknownContext context;
    std::string error = expand_matrix(evaluate(matrix, context)).error;
    if (!error.empty()) reader.error(matrix.key->span, std::move(error));
  }
  return strategy;
}

void read_call(Reader& reader, const yaml::Node& node, Job& job) {
  job.uses = reader.uses(node.pair("uses"));
  job.with = reader.scalars(node.pair("with"), schema::job);
  const yaml::Pair* secrets = node.pair("secrets");
  job.secrets = node["secrets"].text() == "inherit" ? reader.field(secrets, schema::constant)
                                                    : reader.scalars(secrets, schema::job_env);
  if (!job.uses || job.uses->is_local() || job.uses->path.ends_with(".yml") || job.uses->path.ends_with(".yaml"))
    return;
  reader.error(job.uses->span, "a job's `uses` must name a workflow file", "an action is used by a step");
}

void read_machine(Reader& reader, const yaml::Node& node, Job& job) {
  job.runs_on = reader.field(node.pair("runs-on"), schema::job);
  reader.check_keys(node["runs-on"], schema::runs_on_keys, "`runs-on`");
  const std::initializer_list<Reader::Nested> nested{{"credentials", schema::credentials},
                                                     {"env", schema::container_env}};
  job.container = reader.settings(node.pair("container"), schema::container_keys, schema::job, nested);
  job.services = reader.mapping(node.pair("services"), schema::job, nested);
  for (const yaml::Pair& service : node["services"].pairs) {
    reader.check_keys(service.value, schema::service_keys, "a service");
  }
}

void read_other_job_fields(Reader& reader, const yaml::Node& node, std::vector<Field>& fields) {
  add_if_present(fields, reader.settings(node.pair("concurrency"), schema::concurrency_keys, schema::job));
  add_if_present(fields, reader.settings(node.pair("environment"), schema::environment_keys, schema::job,
                                         {{"url", schema::environment_url}}));
  for (const std::string_view key : {"timeout-minutes", "cancel-timeout-minutes", "continue-on-error"}) {
    add_if_present(fields, reader.scalar(node.pair(key), schema::job));
  }
  add_if_present(fields, reader.field(node.pair("snapshot"), schema::anything));
}

void read_job(Reader& reader, const yaml::Node& node, Job& job) {
  check_job_kind(reader, job);
  check_permissions(reader, node);
  job.name = reader.scalar(node.pair("name"), schema::job);
  job.needs = reader.names(node.pair("needs"));
  job.condition = reader.condition(node.pair("if"), schema::job_condition);
  job.strategy = read_strategy(reader, node.pair("strategy"));
  job.env = reader.scalars(node.pair("env"), schema::job_env);
  job.outputs = reader.scalars(node.pair("outputs"), schema::job_output);
  job.defaults = read_defaults(reader, node.pair("defaults"), schema::job_defaults);
  job.steps = read_steps(reader, node.pair("steps"));
  read_machine(reader, node, job);
  read_call(reader, node, job);
  read_other_job_fields(reader, node, job.other_fields);
}

}  // namespace

std::vector<Job> read_jobs(Reader& reader, const yaml::Pair& jobs) {
  std::vector<Job> found;
  if (!jobs.value.is_null() && !reader.expect_mapping(&jobs)) return found;
  if (jobs.value.pairs.empty()) reader.error(jobs.key.span, "`jobs` is empty", "a workflow needs at least one job");
  found.reserve(jobs.value.pairs.size());
  for (const yaml::Pair& pair : jobs.value.pairs) {
    if (pair.key.text() == "<<") continue;
    Job& job = found.emplace_back(
        Job{.node = &pair.value, .id = pair.key.text(), .span = pair.key.span, .index = found.size()});
    reader.check_id(name_in(pair.key), "job");
    if (pair.value.is_null() || reader.expect_mapping(&pair)) read_job(reader, pair.value, job);
  }
  return found;
}

RunDefaults read_defaults(Reader& reader, const yaml::Pair* defaults, const expr::Vocabulary& vocabulary) {
  if (!reader.expect_mapping(defaults)) return {};
  reader.check_keys(defaults->value, "run", "`defaults`");
  const yaml::Node& run = defaults->value["run"];
  if (!contains(run.text(), "${{")) reader.expect_mapping(defaults->value.pair("run"));
  reader.check_keys(run, schema::run_defaults_keys, "`defaults.run`");
  return {reader.scalar(run.pair("shell"), vocabulary), reader.scalar(run.pair("working-directory"), vocabulary)};
}

void check_permissions(Reader& reader, const yaml::Node& owner) {
  reader.settings(owner.pair("permissions"), schema::permission_keys, schema::constant);
}

}  // namespace willrun
