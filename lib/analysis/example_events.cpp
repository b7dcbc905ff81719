#include "analysis/example_events.h"

#include "base/lists.h"
#include "base/partial_text.h"
#include "base/regex.h"
#include "simulate/run.h"
#include "simulate/triggers.h"

namespace willrun {
namespace {

/// What is known of the names that a filter admits: one text, partly unknown, for each pattern.
Strings admitted_shapes(const std::optional<Filter>& filter) {
  if (!filter || filter->ignores) return {std::string(unknown_text)};
  Strings shapes;
  for (const Pattern& pattern : filter->patterns) {
    if (pattern.negated) continue;
    add_unique(shapes, pattern.glob.prefix() + std::string(pattern.glob.is_literal() ? "" : unknown_text));
  }
  return shapes;
}

Strings general_refs(const Trigger& trigger) {
  if (trigger.event == "workflow_dispatch") return {"refs/\x01"};
  if (trigger.event != "push") return {""};
  Strings refs;
  if (trigger.branches || !trigger.tags) {
    for (const std::string& shape : admitted_shapes(trigger.branches)) refs.push_back("refs/heads/" + shape);
  }
  if (trigger.tags || !trigger.branches) {
    for (const std::string& shape : admitted_shapes(trigger.tags)) refs.push_back("refs/tags/" + shape);
  }
  return refs;
}

Strings general_actions(const Trigger& trigger) {
  Strings actions;
  for (const Name& type : trigger.types) actions.push_back(type.text);
  if (!actions.empty()) return actions;
  const bool pull_request = is_one_of(trigger.event, {"pull_request", "pull_request_target"});
  return pull_request ? Strings{"opened", "synchronize", "reopened"} : Strings{""};
}

}  // namespace

Event ordinary_pull_request() {
  return {.assumptions = {{"github.actor", "contributor"},
                          {"github.head_ref", "topic"},
                          {"github.event.pull_request.title", "Change"},
                          {"github.event.pull_request.body", "Change"},
                          {"github.event.head_commit.message", "Change"}}};
}

Event ordinary_push(std::string ref) {
  Event event = ordinary_pull_request();
  event.name = "push";
  event.ref = std::move(ref);
  return event;
}

std::optional<std::string> admitted_name(const Filter& filter, const std::string& preferred) {
  if (admits(filter, preferred) == Verdict::yes) return preferred;
  static const Regex character_class(R"(\[(.)[^\]]*\])");
  for (const Pattern& pattern : filter.patterns) {
    std::string name =
        replace_all(replace_all(character_class.replace(pattern.text, "\\1", true), "**", "*"), "*", "1");
    std::erase_if(name, [](char c) { return contains("+?\\", c); });
    if (admits(filter, name) == Verdict::yes) return name;
  }
  return admits(filter, "topic") == Verdict::yes ? std::optional<std::string>("topic") : std::nullopt;
}

std::vector<Event> general_events(const CiModel& model, const Workflow& workflow) {
  std::vector<Event> events;
  for (const Trigger& trigger : workflow.triggers) {
    const bool has_base = trigger.event.starts_with("pull_request") || trigger.event == "merge_group";
    const std::string name = trigger.event == "workflow_call" ? std::string(Event::any) : trigger.event;
    for (const std::string& ref : general_refs(trigger)) {
      for (const std::string& base : has_base ? admitted_shapes(trigger.branches) : Strings{""}) {
        for (const std::string& action : general_actions(trigger)) {
          events.push_back(
              model.completed({.name = name, .action = action, .ref = ref, .base = base, .general = true}));
        }
      }
    }
  }
  return events;
}

std::vector<bool> jobs_that_may_run(const CiModel& model, const Workflow& workflow) {
  const bool has_conditions =
      std::ranges::any_of(workflow.jobs, [](const Job& job) { return job.condition.node != nullptr; });
  std::vector<bool> may_run(workflow.jobs.size(), !has_conditions);
  if (!has_conditions) return may_run;
  for (const Event& event : general_events(model, workflow)) {
    Run run(model, workflow, event);
    for (const Job& job : workflow.jobs) {
      if (!may_run[job.index]) may_run[job.index] = run.decision(job).runs != Verdict::no;
    }
  }
  return may_run;
}

Event opened_with(Event pull_request, const Strings& labels) {
  pull_request.action = "opened";
  append(pull_request.labels, labels);
  pull_request.assumptions.merge(ordinary_pull_request().assumptions);
  return pull_request;
}

}  // namespace willrun
