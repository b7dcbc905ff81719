#include "rules/triggers/activity_types.h"

#include <fmt/format.h>

#include "base/wording.h"
#include "workflow/events.h"

namespace willrun::rules {
namespace {

/// Webhooks that GitHub sends, but does not promise to start a workflow for.
bool is_undocumented(std::string_view event, std::string_view type) {
  if (event == "check_suite") return is_listed(type, "requested rerequested");
  return event == "discussion" && is_listed(type, "closed reopened");
}

}  // namespace

void report_unknown_activities(const Workflow& workflow, Findings& out) {
  for (const Trigger& trigger : workflow.triggers) {
    const EventSyntax* syntax = event_syntax(trigger.event);
    if (!syntax || syntax->types.empty()) continue;
    for (const Name& type : trigger.types) {
      if (type.text.empty() || is_listed(type.text, syntax->types)) continue;
      const std::vector<std::string_view> words = split_words(syntax->types);
      const Strings known(words.begin(), words.end());
      const std::string guess = did_you_mean(type.text, known);
      out.push_back({.severity = is_undocumented(trigger.event, type.text) ? Severity::note : Severity::warning,
                     .span = type.span,
                     .message = fmt::format("`{}` has no activity type `{}`, so that entry starts nothing",
                                            trigger.event, abbreviated(type.text)),
                     .help = guess.empty() ? "delete it, or write " + quoted_list(known, 8, "or") : guess,
                     .subjects = {type.text},
                     .identity = fmt::format("{} {}", trigger.event, type.text)});
    }
  }
}

}  // namespace willrun::rules
