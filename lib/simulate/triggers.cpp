#include "simulate/triggers.h"

#include <fmt/format.h>

#include "base/limits.h"
#include "base/partial_text.h"
#include "base/regex.h"

namespace willrun {
namespace {

Verdict last_match_includes(std::span<const Pattern> patterns, std::string_view name) {
  Verdict included = Verdict::no;
  for (const Pattern& pattern : patterns) {
    const Verdict matches = pattern.glob.matches(name);
    included = pattern.negated ? both(included, negate(matches)) : either(included, matches);
  }
  return included;
}

TriggerResult test_ref(const Trigger& trigger, const Filter& filter, std::string_view kind, std::string_view name) {
  const Verdict verdict = is_known(name) ? admits(filter, name) : Verdict::maybe;
  const std::string_view says = verdict == Verdict::maybe ? "may admit"
                                : verdict == Verdict::yes ? "admits"
                                                          : "leaves out";
  return {verdict,
          &trigger,
          {filter.key, fmt::format("`{}.{}` {} the {} `{}`", trigger.event, filter.key.text(), says, kind, name)}};
}

TriggerResult test_refs(const Trigger& trigger, const Event& event) {
  if (event.name == "push") {
    const bool tag = event.is_tag_push();
    const std::optional<Filter>& own = tag ? trigger.tags : trigger.branches;
    const std::optional<Filter>& other = tag ? trigger.branches : trigger.tags;
    if (own) return test_ref(trigger, *own, tag ? "tag" : "branch", after(after(event.ref, '/'), '/'));
    if (other)
      return {Verdict::no, &trigger, {other->key, tag ? "`push` takes only branches" : "`push` takes only tags"}};
  } else if (trigger.branches) {
    if (event.name != "workflow_run") return test_ref(trigger, *trigger.branches, "base branch", event.base);
    return test_ref(trigger, *trigger.branches, "branch", after(after(event.ref, '/'), '/'));
  }
  return {Verdict::yes, &trigger, {trigger.span, fmt::format("starts on `{}`", trigger.event)}};
}

TriggerResult test_paths(const Trigger& trigger, const Change* change) {
  const Filter& filter = *trigger.paths;
  const auto result = [&](Verdict verdict, Span span, std::string_view says) {
    return TriggerResult{verdict,
                         &trigger,
                         {span, fmt::format("`{}.{}` {}", trigger.event, filter.key.text(), says)},
                         verdict != Verdict::yes};
  };
  if (!change) return result(Verdict::maybe, filter.key, "depends on the changed files");
  std::string doubt;
  for (std::size_t index = 0; index < change->size(); ++index) {
    const ChangedFile& file = (*change)[index];
    const Verdict verdict = admits(filter, file.path);
    if (verdict == Verdict::yes && index < limits::filtered_files) {
      const Pattern* pattern = filter.ignores ? nullptr : deciding_pattern(filter.patterns, file.path);
      return result(verdict, pattern ? pattern->span : filter.key, fmt::format("admits `{}`", file.path));
    }
    if (verdict == Verdict::yes) {
      doubt = fmt::format("admits `{}`, but GitHub tests only the first {} files", file.path, limits::filtered_files);
    } else if (verdict == Verdict::maybe) {
      doubt = fmt::format("may admit `{}`: GitHub does not document how it reads such a pattern", file.path);
    } else if (!file.old_path.empty() && admits(filter, file.old_path) != Verdict::no) {
      doubt =
          fmt::format("admits only the old name `{}`, and GitHub does not document whether that counts", file.old_path);
    }
  }
  if (!doubt.empty()) return result(Verdict::maybe, filter.key, doubt);
  if (change->size() == 1) return result(Verdict::no, filter.key, fmt::format("leaves out `{}`", change->front().path));
  return result(Verdict::no, filter.key, "admits none of the changed files");
}

/// Whether the head commit's message, if one is assumed, asks to skip the run.
Verdict is_skipped_by_message(const Event& event) {
  const std::string* message = event.assumed("github.event.head_commit.message");
  if (!message || !is_one_of(event.name, {"push", "pull_request"}) || !contains_any(*message, "[:")) return Verdict::no;
  static const Regex marker(R"(\[(skip ci|ci skip|no ci|skip actions|actions skip)\]|\n\n\nskip-checks: ?true\s*$)");
  if (marker.found_in(*message)) return Verdict::yes;
  // Whether case matters is undocumented.
  return marker.found_in(to_lower(*message)) ? Verdict::maybe : Verdict::no;
}

TriggerResult test_filters(const Trigger& trigger, const Event& event) {
  TriggerResult by_ref = test_refs(trigger, event);
  if (by_ref.starts == Verdict::no || !trigger.paths || event.is_tag_push()) return by_ref;
  TriggerResult by_paths = test_paths(trigger, event.change.get());
  return by_paths.starts <= by_ref.starts ? by_paths : by_ref;
}

}  // namespace

Verdict admits(const Filter& filter, std::string_view name) {
  const Verdict listed = last_match_includes(filter.patterns, name);
  if (!filter.ignores) return listed;
  // `!` in an ignore list is undocumented: it may take a name back, or do nothing.
  Verdict listed_without_negations = Verdict::no;
  for (const Pattern& pattern : filter.patterns) {
    if (!pattern.negated) listed_without_negations = either(listed_without_negations, pattern.glob.matches(name));
  }
  return negate(agreement(listed, listed_without_negations));
}

const Pattern* deciding_pattern(std::span<const Pattern> patterns, std::string_view name) {
  const auto matches = [&](const Pattern& pattern) { return pattern.glob.matches(name) != Verdict::no; };
  const auto last = std::find_if(patterns.rbegin(), patterns.rend(), matches);
  return last == patterns.rend() ? nullptr : &*last;
}

bool takes_action(const Trigger& trigger, std::string_view action) {
  if (!trigger.types.empty()) return std::ranges::find(trigger.types, action, &Name::text) != trigger.types.end();
  const bool pull_request = is_one_of(trigger.event, {"pull_request", "pull_request_target"});
  return !pull_request || is_one_of(action, {"opened", "synchronize", "reopened"});
}

TriggerResult test_trigger(const Workflow& workflow, const Event& event) {
  if (event.is_any()) return {Verdict::maybe, nullptr, {workflow.on, "depends on the event"}};
  const Trigger* trigger = workflow.trigger(event.name);
  if (!trigger) return {Verdict::no, nullptr, {workflow.on, fmt::format("does not listen to `{}`", event.name)}};
  if (!event.action.empty() && !takes_action(*trigger, event.action)) {
    const Span span = trigger->types.empty() ? trigger->span : trigger->types.front().span;
    return {Verdict::no, trigger, {span, fmt::format("`{}` does not take the type `{}`", event.name, event.action)}};
  }
  TriggerResult filtered = test_filters(*trigger, event);
  const Verdict unmarked = negate(is_skipped_by_message(event));
  if (unmarked >= filtered.starts) return filtered;
  return {unmarked,
          trigger,
          {trigger->span, unmarked == Verdict::no ? "the commit message asks to skip the run"
                                                  : "the commit message has a skip marker, but not in lower case"}};
}

}  // namespace willrun
