#include <fmt/format.h>

#include "base/wording.h"
#include "workflow/event_inputs.h"
#include "workflow/events.h"
#include "workflow/reader.h"
#include "workflow/schedule.h"
#include "workflow/schema.h"

namespace willrun {
namespace {

/// An empty list or entry is the same as none, which its author may not expect.
std::vector<Name> read_entries(Reader& reader, const yaml::Pair* list) {
  if (!list) return {};
  const std::string& key = list->key.text();
  if (list->value.is_sequence() && list->value.items.empty()) {
    reader.add({list->key.span, fmt::format("`{}` is an empty list", key), "fill it in or delete it", Severity::note});
  }
  for (const yaml::Node& entry : list->value.items) {
    if (!entry.is_null() && !(entry.is_scalar() && entry.text().empty())) continue;
    reader.add({entry.span, fmt::format("an entry of `{}` is empty", key), "delete it", Severity::note});
  }
  return reader.names(list);
}

std::vector<Pattern> read_patterns(Reader& reader, const yaml::Pair* list) {
  std::vector<Pattern> patterns;
  for (Name& name : read_entries(reader, list)) {
    if (name.text.empty()) continue;
    const bool negated = name.text.starts_with('!');
    Glob glob = Glob::filter(without_prefix(name.text, "!"));
    patterns.push_back({std::move(name.text), name.span, negated, std::move(glob)});
  }
  return patterns;
}

std::optional<Filter> read_filter_list(Reader& reader, const yaml::Pair* list, bool ignores) {
  std::vector<Pattern> patterns = read_patterns(reader, list);
  if (patterns.empty()) return std::nullopt;
  for (const Pattern& pattern : patterns) {
    if (pattern.glob.problem().empty()) continue;
    reader.error(pattern.span,
                 fmt::format("the pattern `{}` is malformed: {}", abbreviated(pattern.text), pattern.glob.problem()),
                 "put a backslash before a `?`, `+` or `[` that stands for itself");
  }
  return Filter{ignores, list->key.span, &list->value, std::move(patterns)};
}

std::optional<Filter> read_filter(Reader& reader, const yaml::Node& settings, const std::string& key) {
  std::optional<Filter> including = read_filter_list(reader, settings.pair(key), false);
  std::optional<Filter> ignoring = read_filter_list(reader, settings.pair(key + "-ignore"), true);
  if (including && ignoring) {
    reader.error(std::max(including->key, ignoring->key),
                 fmt::format("an event cannot have both `{0}` and `{0}-ignore`", key),
                 fmt::format("move these entries to the end of `{}`, each with a `!` in front", key));
  }
  return including ? std::move(including) : std::move(ignoring);
}

std::vector<Name> read_crons(Reader& reader, const yaml::Node& name, const yaml::Pair* schedule) {
  constexpr auto example = "write `- cron: '0 4 * * *'`";
  std::vector<Name> crons;
  if (!schedule || schedule->value.is_null() || (schedule->value.is_sequence() && schedule->value.items.empty())) {
    reader.add(
        {name.span, "`schedule` has no entry", fmt::format("{} under it, or delete it", example), Severity::warning});
  }
  if (!reader.expect(schedule, yaml::Node::Kind::sequence)) return crons;
  for (const yaml::Node& entry : schedule->value.items) {
    const bool all_known = reader.check_keys(entry, schema::schedule_keys, "a schedule");
    const yaml::Node& cron = entry["cron"];
    if (!cron.is_scalar()) {
      if (all_known) reader.error(entry.span, "an entry of `schedule` needs a `cron`", example);
      continue;
    }
    if (auto problem = cron_problem(cron)) reader.add(std::move(*problem));
    const yaml::Node* zone = entry.find("timezone");
    if (auto problem = zone ? time_zone_problem(*zone) : std::nullopt) reader.add(std::move(*problem));
    crons.push_back(name_in(cron));
  }
  return crons;
}

void read_call_interface(Reader& reader, const yaml::Node& settings, Trigger& trigger) {
  trigger.inputs = read_inputs(reader, settings.pair("inputs"), schema::input_keys, &schema::workflow);
  trigger.secrets = read_inputs(reader, settings.pair("secrets"), schema::secret_keys, nullptr);
  trigger.outputs = read_outputs(reader, settings.pair("outputs"));
}

void read_event_settings(Reader& reader, const yaml::Pair& event, std::string_view keys, Trigger& trigger) {
  const yaml::Node& settings = event.value;
  reader.check_keys(settings, keys, fmt::format("the `{}` event", trigger.event));
  const auto allowed = [&](std::string_view key) { return is_listed(key, keys) ? settings.pair(key) : nullptr; };
  trigger.types = read_entries(reader, allowed("types"));
  if (is_listed("branches", keys)) trigger.branches = read_filter(reader, settings, "branches");
  if (is_listed("tags", keys)) trigger.tags = read_filter(reader, settings, "tags");
  if (is_listed("paths", keys)) trigger.paths = read_filter(reader, settings, "paths");
  trigger.workflows = read_patterns(reader, allowed("workflows"));
  for (const std::string_view key : {"names", "versions"}) read_filter_list(reader, allowed(key), false);
  Problems problems;
  if (trigger.event == "workflow_call") {
    read_call_interface(reader, settings, trigger);
    problems = call_problems(event);
  } else if (trigger.event == "workflow_dispatch") {
    trigger.inputs = read_inputs(reader, settings.pair("inputs"), schema::input_keys, nullptr);
    problems = dispatch_problems(event);
  }
  for (Problem& problem : problems) reader.add(std::move(problem));
}

Trigger read_trigger(Reader& reader, const yaml::Node& name, const yaml::Pair* settings) {
  Trigger trigger{.event = name.text(), .span = name.span};
  const EventSyntax* syntax = event_syntax(trigger.event);
  if (!syntax) {
    reader.unknown(name, fmt::format("unknown event `{}`", abbreviated(trigger.event)), event_names());
  } else if (trigger.event == "schedule") {
    trigger.crons = read_crons(reader, name, settings);
  } else if (settings && !(settings->value.is_sequence() && settings->value.items.empty()) &&
             reader.expect_mapping(settings)) {
    read_event_settings(reader, *settings, syntax->keys, trigger);
  }
  return trigger;
}

}  // namespace

std::vector<Trigger> read_triggers(Reader& reader, const yaml::Pair& on) {
  std::vector<Trigger> triggers;
  triggers.reserve(on.value.pairs.size());
  for (const yaml::Pair& event : on.value.pairs) triggers.push_back(read_trigger(reader, event.key, &event));
  for (const yaml::Node& event : on.value.as_list()) {
    if (event.is_scalar()) {
      triggers.push_back(read_trigger(reader, event, nullptr));
    } else {
      reader.error(event.span, "a list under `on` can hold only event names",
                   "to give an event settings, write every event as a key, without the `-`");
    }
  }
  if (on.value.pairs.empty() && on.value.as_list().empty()) reader.error(on.key.span, "`on` names no event");
  return triggers;
}

std::vector<Input> read_inputs(Reader& reader, const yaml::Pair* inputs, std::string_view known,
                               const expr::Vocabulary* vocabulary) {
  std::vector<Input> found;
  if (!reader.expect_mapping(inputs)) return found;
  for (const yaml::Pair& pair : inputs->value.pairs) {
    Input& input = found.emplace_back(Input{.name = name_in(pair.key), .type = "string"});
    if (!reader.expect_mapping(&pair)) continue;
    const yaml::Node& settings = pair.value;
    reader.check_keys(settings, known, fmt::format("`{}`", abbreviated(input.name.text)));
    if (settings["type"].is_scalar()) input.type = settings["type"].text();
    input.required = equal_ignoring_case(settings["required"].text(), "true");
    for (const yaml::Node& option : settings["options"].as_list()) input.options.push_back(option.text());
    const yaml::Pair* fallback = settings.pair("default");
    if (vocabulary) {
      input.default_value = reader.field(fallback, *vocabulary);
    } else if (fallback) {
      input.default_value = {.node = &fallback->value, .key = &fallback->key, .content = {fallback->value.text()}};
    }
  }
  return found;
}

Field read_outputs(Reader& reader, const yaml::Pair* outputs) {
  if (!reader.expect_mapping(outputs)) return {};
  Field found{.node = &outputs->value, .key = &outputs->key};
  for (const yaml::Pair& output : outputs->value.pairs) {
    reader.expect_mapping(&output);
    reader.check_keys(output.value, schema::output_keys, "an output");
    Field value = reader.scalar(output.value.pair("value"), schema::workflow_output);
    if (!value) value.node = &output.value["value"];
    value.key = &output.key;
    found.children.push_back(std::move(value));
  }
  return found;
}

}  // namespace willrun
