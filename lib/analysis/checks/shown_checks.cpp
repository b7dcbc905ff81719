#include "analysis/checks/shown_checks.h"

#include <fmt/format.h>

#include "analysis/example_events.h"
#include "simulate/check_names.h"
#include "simulate/triggers.h"

namespace willrun {
namespace {

/// Adds one entry, not yet named, for each of `check_names(run, job)` and in their order.
void add_reporters(Run& run, const Job& job, ShownCheck check, std::vector<ShownCheck>& out) {
  check.path.push_back({&run, &job});
  const Verdict runs = run.decision(job).runs;
  if (runs == Verdict::no) {
    check.only_skipped = job.uses || job.strategy["matrix"];
    out.push_back(std::move(check));
    return;
  }
  const auto shown_if_run = [&](bool certain) {
    ShownCheck row = check;
    row.shows = both(both(check.shows, runs), certain ? Verdict::yes : Verdict::maybe);
    return row;
  };
  const auto instances = run.instances(job);
  if (std::ranges::all_of(instances, [](const Instance& instance) { return instance.callee != nullptr; })) {
    for (const Instance& instance : instances) {
      for (const Job& inner : instance.callee->workflow().jobs) {
        add_reporters(*instance.callee, inner, shown_if_run(instance.row.certain), out);
      }
    }
    return;
  }
  ShownCheck row =
      shown_if_run(std::ranges::all_of(instances, [](const Instance& instance) { return instance.row.certain; }));
  row.reports_skip = false;
  for (const std::string& name : expanded_check_names(run, job)) {
    out.push_back(name == skipped_check_name(job) ? check : row);
  }
}

std::optional<Event> pull_request_through(const Trigger& trigger, const std::string& branch,
                                          const std::string& label_prefix) {
  if (trigger.event.starts_with("pull_request")) {
    if (trigger.branches && admits(*trigger.branches, branch) == Verdict::no) return std::nullopt;
    Event event = ordinary_pull_request();
    event.name = trigger.event;
    return event;
  }
  if (trigger.event != "push") return std::nullopt;
  if (trigger.branches ? admits(*trigger.branches, "topic") != Verdict::no : !trigger.tags) {
    return ordinary_push("refs/heads/topic");
  }
  if (!trigger.tags || trigger.tags->ignores || label_prefix.empty()) return std::nullopt;
  const auto is_label = [&](const Pattern& pattern) { return pattern.text.starts_with(label_prefix); };
  if (std::ranges::none_of(trigger.tags->patterns, is_label)) return std::nullopt;
  return ordinary_push(fmt::format("refs/tags/{}{}", label_prefix, unknown_text));
}

}  // namespace

std::vector<ShownCheck> shown_checks(Run& run, const Job& job) {
  std::vector<ShownCheck> checks;
  add_reporters(run, job, {}, checks);
  Strings names = check_names(run, job);
  for (std::size_t index = 0; index < checks.size(); ++index) checks[index].name = std::move(names.at(index));
  if (run.decision(job).runs == Verdict::maybe && (job.uses || !checks.front().reports_skip)) {
    checks.push_back(
        {.name = skipped_check_name(job), .path = {{&run, &job}}, .shows = Verdict::maybe, .only_skipped = true});
  }
  return checks;
}

std::optional<Event> any_pull_request(const CiModel& model, const Workflow& workflow, const std::string& branch) {
  if (!model.graph().runnable(workflow)) return std::nullopt;
  for (const char* name :
       {"pull_request", "pull_request_target", "push", "pull_request_review", "pull_request_review_comment"}) {
    const Trigger* trigger = workflow.trigger(name);
    auto event = trigger ? pull_request_through(*trigger, branch, model.settings().label_prefix) : std::nullopt;
    if (!event) continue;
    event->base = branch;
    event->general = true;
    event = model.completed(std::move(*event));
    event->action.clear();
    return event;
  }
  return std::nullopt;
}

}  // namespace willrun
