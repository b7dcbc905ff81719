#include "workflow/load.h"

#include <fmt/format.h>

#include <tuple>

#include "base/wording.h"
#include "workflow/reader.h"
#include "workflow/schema.h"
#include "yaml/parse.h"
#include "yaml/pasted.h"

namespace willrun {
namespace {

/// Each alias repeats the problems of the value that it names.
void sort_problems(Problems& problems) {
  const auto identity = [](const Problem& problem) { return std::tie(problem.span.offset, problem.message); };
  std::ranges::sort(problems, {}, identity);
  problems.erase(std::ranges::unique(problems, {}, identity).begin(), problems.end());
}

void read_workflow(Reader& reader, const yaml::Node& root, Workflow& workflow) {
  const Span start = Span::of(*workflow.file, root.span.offset);
  check_shapes(reader, root);
  if (!root["name"].text().empty()) workflow.name = root["name"].text();
  if (const yaml::Pair* on = root.pair("on")) {
    workflow.on = on->key.span;
    workflow.triggers = read_triggers(reader, *on);
  } else {
    reader.error(start, "the workflow has no `on`", "name the events that start it");
  }
  workflow.env = reader.mapping(root.pair("env"), schema::workflow_env);
  workflow.defaults = read_defaults(reader, root.pair("defaults"), schema::constant);
  add_if_present(workflow.other_fields, reader.text(root.pair("run-name"), schema::workflow));
  add_if_present(workflow.other_fields, reader.field(root.pair("concurrency"), schema::workflow));
  if (const yaml::Pair* jobs = root.pair("jobs")) {
    workflow.jobs = read_jobs(reader, *jobs);
    for (const Job& job : workflow.jobs) workflow.job_places.emplace(to_lower(job.id), job.index);
  } else {
    reader.error(start, "the workflow has no `jobs`", "a workflow needs at least one job");
  }
}

}  // namespace

Workflow load_workflow(const SourceFile& file) {
  yaml::Document document = yaml::parse(file);
  Workflow workflow{.file = &file,
                    .root = std::make_unique<const yaml::Node>(std::move(document.root)),
                    .name = file.path(),
                    .on = Span::of(file),
                    .problems = std::move(document.problems)};
  Reader reader(workflow.problems, Reader::Mode::workflow);
  const yaml::Node& root = *workflow.root;
  if (root.is_mapping()) {
    read_workflow(reader, root, workflow);
  } else if (workflow.problems.empty()) {
    reader.error(Span::of(file, root.is_null() ? 0 : root.span.offset),
                 root.is_null() ? "the workflow is empty" : "a workflow must be a mapping",
                 "give it `on` and `jobs`, or move the file out of this folder");
  }
  sort_problems(workflow.problems);
  yaml::blame_pasted_characters(workflow.problems);
  for (const Span& anchor : document.unused_anchors) {
    reader.add({anchor, fmt::format("no alias uses the anchor `{}`", abbreviated(anchor.text())),
                "delete it, or correct the alias that was meant to use it", Severity::note});
  }
  return workflow;
}

Action load_action(const SourceFile& file) {
  yaml::Document document = yaml::parse(file);
  Action action{.file = &file,
                .root = std::make_unique<const yaml::Node>(std::move(document.root)),
                .problems = std::move(document.problems)};
  yaml::blame_pasted_characters(action.problems);
  // The runner judges an action by a schema of its own, and only when a job uses it.
  Problems ignored;
  Reader reader(ignored, Reader::Mode::action);
  const yaml::Node& root = *action.root;
  const yaml::Node& runs = root["runs"];
  action.runtime = name_in(runs["using"]);
  action.inputs = read_inputs(reader, root.pair("inputs"), schema::input_keys, &schema::anything);
  action.outputs = read_outputs(reader, root.pair("outputs"));
  action.steps = read_steps(reader, runs.pair("steps"));
  for (const std::string_view key : {"main", "pre", "post", "image"}) {
    const yaml::Node& entry = runs[key];
    if (entry.is_scalar() && !entry.text().starts_with("docker://")) action.entry_files.push_back(name_in(entry));
  }
  return action;
}

}  // namespace willrun
