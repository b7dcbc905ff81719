#include <fmt/core.h>

#include <unordered_set>

#include "base/wording.h"
#include "workflow/reader.h"
#include "workflow/schema.h"

namespace willrun {
namespace {

void check_step_kind(Reader& reader, const yaml::Node& step) {
  const bool all_known = reader.check_keys(step, schema::step_keys, "a step");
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
  } else if (all_known && std::ranges::none_of(step.pairs, acts)) {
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
            .name = reader.scalar(node.pair("name"), schema::step),
            .condition = reader.condition(node.pair("if"), schema::step_condition),
            .uses = reader.uses(node.pair("uses")),
            .with = reader.scalars(node.pair("with"), schema::step),
            .env = reader.scalars(node.pair("env"), schema::step),
            .run = reader.scalar(node.pair("run"), schema::step),
            .shell = reader.scalar(node.pair("shell"), schema::constant),
            .working_directory = reader.scalar(node.pair("working-directory"), schema::step),
            .continue_on_error = reader.scalar(node.pair("continue-on-error"), schema::step)};
  add_if_present(step.other_fields, reader.scalar(node.pair("timeout-minutes"), schema::step));
  return step;
}

void add_steps(Reader& reader, const yaml::Pair* list, std::vector<Step>& steps) {
  if (!reader.expect(list, yaml::Node::Kind::sequence)) return;
  for (const yaml::Node& node : list->value.items) {
    if (!node.is_mapping()) {
      reader.error(node.span, "a step must be a mapping", "a command goes after `run:`");
      continue;
    }
    check_step_kind(reader, node);
    if (const yaml::Pair* group = node.pair("parallel")) {
      add_steps(reader, group, steps);
    } else {
      steps.push_back(read_step(reader, node));
    }
  }
}

void check_step_ids(Reader& reader, const std::vector<Step>& steps) {
  std::unordered_set<std::string> seen;
  for (const Step& step : steps) {
    if (!reader.expect(step.node->pair("id"), yaml::Node::Kind::scalar) || step.id.empty()) continue;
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
