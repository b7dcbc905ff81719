#include <fmt/format.h>

#include <unordered_set>

#include "base/wording.h"
#include "workflow/reader.h"
#include "workflow/schema.h"

namespace willrun {
namespace {

void check_step_kind(Reader& reader, const yaml::Node& step) {
  const auto forbid = [&](std::initializer_list<std::string_view> keys, std::string_view kind, const char* help) {
    for (const std::string_view key : keys) {
      if (const yaml::Pair* pair = step.pair(key)) {
        reader.error(pair->key.span, fmt::format("a step with `{}` cannot have `{}`", kind, key), help);
      }
    }
  };
  const auto acts = [](const yaml::Pair& pair) { return is_listed(pair.key.text(), "wait wait-all cancel parallel"); };
  if (step.find("run") && step.find("uses")) {
    forbid({"uses"}, "run", "make them two steps, each with its own `-`");
  } else if (step.find("run")) {
    forbid({"with"}, "run", "pass values to a script through `env`");
  } else if (step.find("uses")) {
    forbid({"shell", "working-directory"}, "uses", "it applies only to `run`; an action's inputs go under `with`");
  } else if (std::ranges::none_of(step.pairs, acts) && has_only_known_keys(step, "step")) {
    // With a key that we do not know, this may be a new kind of step.
    reader.error(step.pairs.empty() ? step.span : step.pairs.front().key.span, "this step has neither `run` nor `uses`",
                 "add one, or remove the `-` that parts it from the next step");
  }
}

Step read_step(Reader& reader, const yaml::Node& node) {
  const yaml::Pair* action = node.pair("run") ? node.pair("run") : node.pair("uses");
  if (!action && !node.pairs.empty()) action = &node.pairs.front();
  Step step{.node = &node,
            .span = action ? action->key.span : node.span,
            .id = node["id"].text(),
            .name = reader.text(node.pair("name"), schema::step),
            .condition = reader.condition(node.pair("if"), schema::step_condition),
            .uses = reader.uses(node.pair("uses")),
            .with = reader.mapping(node.pair("with"), schema::step),
            .env = reader.mapping(node.pair("env"), schema::step),
            .run = reader.text(node.pair("run"), schema::step),
            .shell = reader.text(node.pair("shell"), schema::constant),
            .working_directory = reader.text(node.pair("working-directory"), schema::step),
            .continue_on_error = reader.text(node.pair("continue-on-error"), schema::step)};
  add_if_present(step.other_fields, reader.text(node.pair("timeout-minutes"), schema::step));
  return step;
}

/// Background steps are new and their rules may loosen, so breaking one is a warning.
void check_group(Reader& reader, const yaml::Node& group) {
  for (const yaml::Node& member : group.items) {
    for (const yaml::Pair& pair : member.pairs) {
      if (!is_listed(pair.key.text(), "background wait wait-all cancel parallel")) continue;
      reader.add({pair.key.span, fmt::format("a step inside `parallel` cannot have `{}`", pair.key.text()),
                  "delete the key, or move the step out of the group", Severity::warning});
    }
  }
}

void check_awaited(Reader& reader, const Step& step, const std::unordered_set<std::string>& earlier) {
  for (const std::string_view key : {"wait", "cancel"}) {
    for (const yaml::Node& target : (*step.node)[key].as_list()) {
      if (target.text().empty() || earlier.contains(to_lower(target.text()))) continue;
      reader.add({target.span, fmt::format("no earlier step of this job has the id `{}`", abbreviated(target.text())),
                  "name a step that has `background: true`", Severity::warning});
    }
  }
}

void add_steps(Reader& reader, const yaml::Pair* list, std::vector<Step>& steps) {
  if (!list) return;
  for (const yaml::Node& node : list->value.items) {
    if (!node.is_mapping()) continue;
    check_step_kind(reader, node);
    if (const yaml::Pair* group = node.pair("parallel")) {
      check_group(reader, group->value);
      add_steps(reader, group, steps);
    } else {
      steps.push_back(read_step(reader, node));
    }
  }
}

void check_step_ids(Reader& reader, const std::vector<Step>& steps) {
  std::unordered_set<std::string> seen;
  for (const Step& step : steps) {
    check_awaited(reader, step, seen);
    if (step.id.empty()) continue;
    const Name id = name_in((*step.node)["id"]);
    reader.check_id(id, "step");
    if (seen.insert(to_lower(step.id)).second) continue;
    reader.error(id.span, fmt::format("an earlier step of this job has the id `{}` too", abbreviated(step.id)),
                 "rename one of them; GitHub compares ids ignoring case");
  }
}

}  // namespace

std::vector<Step> read_steps(Reader& reader, const yaml::Pair* steps) {
  std::vector<Step> found;
  if (steps) found.reserve(steps->value.items.size());
  add_steps(reader, steps, found);
  check_step_ids(reader, found);
  return found;
}

}  // namespace willrun
