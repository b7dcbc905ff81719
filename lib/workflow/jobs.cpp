#include <fmt/format.h>

#include "base/path.h"
#include "base/wording.h"
#include "workflow/literal.h"
#include "workflow/matrix_entries.h"
#include "workflow/reader.h"
#include "workflow/schema.h"

namespace willrun {
namespace {

void check_job_kind(Reader& reader, const Job& job) {
  const yaml::Node& node = *job.node;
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
  if (!calls && !node.find("runs-on") && has_only_known_keys(node, "job")) {
    reader.error(job.span, fmt::format("the job `{}` has neither `runs-on` nor `uses`", abbreviated(job.id)),
                 "name a runner, or a workflow to call");
  }
}

void read_call(Reader& reader, const yaml::Node& node, Job& job) {
  job.uses = reader.uses(node.pair("uses"));
  job.with = reader.mapping(node.pair("with"), schema::job);
  const yaml::Pair* secrets = node.pair("secrets");
  job.secrets = node["secrets"].text() == "inherit" ? reader.field(secrets, schema::constant)
                                                    : reader.mapping(secrets, schema::job_env);
  if (!job.uses || job.uses->is_local()) return;
  if (!job.uses->path.ends_with(".yml") && !job.uses->path.ends_with(".yaml")) {
    reader.error(job.uses->span, "a job's `uses` must name a workflow file", "an action is used by a step");
  } else if (!path::parent(job.uses->path).starts_with(".github/workflows")) {
    reader.add({job.uses->span, "a job can call only a workflow in `.github/workflows`",
                "write `owner/repository/.github/workflows/name.yml@ref`", Severity::warning});
  }
}

void check_runner_group(Reader& reader, const yaml::Node& group) {
  const std::string& name = group.text();
  if (!contains(name, '/') || contains(name, "${{")) return;
  const std::string_view rest = after(name, '/');
  if (is_listed(before(name, '/'), "org organization ent enterprise") && !rest.empty() && !contains(rest, '/')) return;
  reader.error(group.span, fmt::format("`{}` is not the name of a runner group", abbreviated(name)),
               "write the name alone, or after `organization/` or `enterprise/`");
}

void check_image(Reader& reader, const Field& container, Severity severity) {
  if (!container || container.node->is_sequence() || contains(container.name(), "${{")) return;
  const yaml::Node& node = *container.node;
  const yaml::Pair* image = node.pair("image");
  const auto literal = literal_of(image ? image->value : node);
  if (literal && literal->text().empty()) {
    // An empty name is the documented way to switch a container off.
    reader.add({image ? image->key.span : container.key->span,
                fmt::format("`{}` names no image", abbreviated(container.name())), "name one, or delete the container",
                image ? Severity::warning : Severity::note});
  } else if (node.is_mapping() && !image && !node.find("<<") &&
             std::ranges::all_of(node.pairs, [](const yaml::Pair& pair) { return literal_of(pair.key).has_value(); })) {
    reader.add({container.key->span, fmt::format("`{}` has no `image`", abbreviated(container.name())), "add `image`",
                severity});
  }
}

/// GitHub refuses a missing image only in a section without expressions; in another it starts no container.
Severity cost_of_missing_image(const Field& section) {
  return has_expression(section) ? Severity::warning : Severity::error;
}

void read_machine(Reader& reader, const yaml::Node& node, Job& job) {
  job.runs_on = reader.field(node.pair("runs-on"), schema::job);
  check_runner_group(reader, node["runs-on"]["group"]);
  const std::initializer_list<Reader::Nested> nested{{"credentials", schema::credentials},
                                                     {"env", schema::container_env}};
  Field container = reader.field(node.pair("container"), schema::job, nested);
  check_image(reader, container, cost_of_missing_image(container));
  if (container && !container.node->is_null()) job.container = std::move(container);
  job.services = reader.mapping(node.pair("services"), schema::job, nested);
  const Severity severity = cost_of_missing_image(job.services);
  for (const Field& service : job.services.children) check_image(reader, service, severity);
}

void read_other_job_fields(Reader& reader, const yaml::Node& node, std::vector<Field>& fields) {
  add_if_present(fields, reader.field(node.pair("concurrency"), schema::job));
  add_if_present(fields, reader.field(node.pair("environment"), schema::job, {{"url", schema::environment_url}}));
  for (const std::string_view key : {"timeout-minutes", "cancel-timeout-minutes", "continue-on-error"}) {
    add_if_present(fields, reader.text(node.pair(key), schema::job));
  }
  add_if_present(fields, reader.field(node.pair("snapshot"), schema::anything));
  reader.condition(node["snapshot"].pair("if"), schema::snapshot_condition);
}

void read_job(Reader& reader, const yaml::Node& node, Job& job) {
  check_job_kind(reader, job);
  job.name = reader.text(node.pair("name"), schema::job);
  for (const yaml::Node& need : node["needs"].as_list()) {
    if (!need.text().empty()) job.needs.push_back(name_in(need));
  }
  job.condition = reader.condition(node.pair("if"), schema::job_condition);
  job.strategy = reader.mapping(node.pair("strategy"), schema::strategy);
  if (const Field& matrix = job.strategy["matrix"]) check_matrix(reader, matrix);
  job.env = reader.mapping(node.pair("env"), schema::job_env);
  job.outputs = reader.mapping(node.pair("outputs"), schema::job_output);
  job.defaults = read_defaults(reader, node.pair("defaults"), schema::job_defaults);
  job.steps = read_steps(reader, node.pair("steps"));
  read_machine(reader, node, job);
  read_call(reader, node, job);
  read_other_job_fields(reader, node, job.other_fields);
}

}  // namespace

std::vector<Job> read_jobs(Reader& reader, const yaml::Pair& jobs) {
  std::vector<Job> found;
  if (jobs.value.is_mapping() && jobs.value.pairs.empty()) {
    reader.error(jobs.key.span, "`jobs` is empty", "a workflow needs at least one job");
  }
  found.reserve(jobs.value.pairs.size());
  for (const yaml::Pair& pair : jobs.value.pairs) {
    if (pair.key.text() == "<<") continue;
    Job& job = found.emplace_back(
        Job{.node = &pair.value, .id = pair.key.text(), .span = pair.key.span, .index = found.size()});
    reader.check_id(name_in(pair.key), "job");
    if (pair.value.is_mapping()) read_job(reader, pair.value, job);
  }
  return found;
}

RunDefaults read_defaults(Reader& reader, const yaml::Pair* defaults, const expr::Vocabulary& vocabulary) {
  if (!defaults) return {};
  const yaml::Node& run = defaults->value["run"];
  return {reader.text(run.pair("shell"), vocabulary), reader.text(run.pair("working-directory"), vocabulary)};
}

}  // namespace willrun
