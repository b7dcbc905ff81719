#include <fmt/format.h>

#include "rules/triggers/activity_types.h"
#include "rules/triggers/ref_patterns.h"
#include "support/catch.h"
#include "workflow/load.h"

namespace willrun {
namespace {

SourceFile file_with_events(std::string_view events) {
  return {"w.yml", fmt::format("on: {}\njobs: {{a: {{runs-on: x, steps: [run: x]}}}}\n", events)};
}

/// Each as its severity and the text that it points at.
std::string event_complaints(std::string_view events) {
  const SourceFile file = file_with_events(events);
  Strings lines;
  for (const Problem& problem : load_workflow(file).problems) {
    lines.push_back(fmt::format("{} {}", name_of(problem.severity), problem.span.text()));
  }
  return join(lines, "; ");
}

std::string cron_verdict(std::string_view cron) {
  return std::string(before(event_complaints(fmt::format("{{schedule: [cron: '{}']}}", cron)), ' '));
}

std::string input_complaints(std::string_view event, std::string_view definition) {
  return event_complaints(fmt::format("{{workflow_{}: {{inputs: {{x: {{{}}}}}}}}}", event, definition));
}

std::string trigger_findings(void (*report)(const Workflow&, Findings&), std::string_view events) {
  const SourceFile file = file_with_events(events);
  Findings findings;
  report(load_workflow(file), findings);
  Strings lines;
  for (const Finding& finding : findings) {
    lines.push_back(fmt::format("{} {}: {}", name_of(finding.severity), finding.subjects.at(0), finding.help));
  }
  return join(lines, "; ");
}

}  // namespace

TEST_CASE("a schedule is refused only outside the ranges of its fields", "[events]") {
  for (const char* cron : {"0 25 * * *", "60 0 * * *", "0 0 0 * *", "0 0 * 13 *", "0 0 * * 7", "0 0 * * 2-7",
                           "0 0 L * *", "*/0 * * * *", "1,,2 0 * * *", "0 mon * * *", "0 0 * * 1-"}) {
    INFO(cron);
    CHECK(cron_verdict(cron) == "error");
  }
  for (const char* cron : {"59 23 31 12 6", "05 */24 * * *", "*/5 * * * *", "2/10 4-6 * Mar-JUN sun,TUE-thu",
                           "0  0 31 2 *", "7 0 */9223372036854775807 * *"}) {
    INFO(cron);
    CHECK(cron_verdict(cron).empty());
  }
  CHECK(cron_verdict("0 22-2 * * *") == "warning");
  CHECK(cron_verdict("* 3 * * *") == "warning");
  CHECK(cron_verdict("* * * * *") == "note");
  CHECK(cron_verdict("10,14 3 * * *") == "note");
  CHECK(event_complaints("[push, schedule]") == "warning schedule");
}

TEST_CASE("an empty filter or entry is a note", "[events]") {
  CHECK(event_complaints("{push: {paths: [], tags: ['', v1]}}") == "note paths; note ''");
}

TEST_CASE("a time zone must be in the IANA database", "[events]") {
  const auto in_zone = [](const char* zone) {
    return event_complaints(fmt::format("{{schedule: [{{cron: '0 4 * * *', timezone: {}}}]}}", zone));
  };
  CHECK(in_zone("UTC").empty());
  CHECK(in_zone("America/Argentina/Salta").empty());
  CHECK(in_zone("Europe/Olso") == "warning Europe/Olso");
}

TEST_CASE("the inputs of a call are read strictly, and those of a dispatch are not", "[events]") {
  CHECK(input_complaints("call", "type: choice") == "error choice");
  CHECK(input_complaints("dispatch", "type: text") == "warning text");
  CHECK(input_complaints("call", "type: string, required: yes") == "error yes");
  CHECK(input_complaints("dispatch", "required: yes") == "warning yes");
  CHECK(input_complaints("dispatch", "required: 'true', type: boolean, default: 'false'").empty());
  CHECK(input_complaints("call", "type: string, default: [a]") == "error [a]");
  CHECK(input_complaints("call", "type: boolean, default: 'no'") == "warning 'no'");
  CHECK(input_complaints("call", "type: number, default: ten") == "warning ten");
  CHECK(input_complaints("call", "type: number, default: '${{ 10 }}'").empty());
  CHECK(input_complaints("call", "type: number, default: 10, required: true") == "note 10");
  CHECK(event_complaints("{workflow_call: {outputs: {out: {description: x}}}}") == "error out");
}

TEST_CASE("a choice needs options that hold its default", "[events]") {
  CHECK(input_complaints("dispatch", "type: choice, options: ['', a], default: a").empty());
  CHECK(input_complaints("dispatch", "type: choice, options: [a], default: b") == "warning b");
  CHECK(input_complaints("dispatch", "type: choice, options: [a, 'a']") == "note 'a'");
  CHECK(input_complaints("dispatch", "type: choice") == "warning x");
  CHECK(input_complaints("dispatch", "options: [a]") == "warning x");
}

TEST_CASE("a dispatch may have 25 inputs", "[events]") {
  const auto with_inputs = [](int count) {
    std::string inputs;
    for (int index = 0; index < count; ++index) inputs += fmt::format("in{}: {{}}, ", index);
    return event_complaints(fmt::format("{{workflow_dispatch: {{inputs: {{{}}}}}}}", inputs));
  };
  CHECK(with_inputs(25).empty());
  CHECK(with_inputs(26) == "error workflow_dispatch");
}

TEST_CASE("an activity type must be one of its event", "[events]") {
  const auto found = [](std::string_view events) { return trigger_findings(rules::report_unknown_activities, events); };
  CHECK(found("{pull_request: {types: [opened, synchronise]}}") == "warning synchronise: did you mean `synchronize`?");
  CHECK(found("{watch: {types: opened}}") == "warning opened: delete it, or write `started`");
  CHECK(found("{check_suite: {types: requested}}").starts_with("note"));
  CHECK(found("{repository_dispatch: {types: [anything]}, issues: {types: [typed]}}").empty());
}

TEST_CASE("a branch or tag pattern must allow a name that git does", "[events]") {
  const auto found = [](std::string_view entry) {
    return trigger_findings(rules::report_impossible_refs, fmt::format("{{push: {{tags: ['{}']}}}}", entry));
  };
  for (const char* entry : {"^v1", R"(v\d+)", "/v.*/", "release/", "main, next"})
    CHECK(found(entry).starts_with("warning"));
  for (const char* entry : {R"(v[0-9]+\.[0-9]+)", "!rel/**-rc", R"(c\+\+)", "v[^a]"}) CHECK(found(entry).empty());
}

}  // namespace willrun
