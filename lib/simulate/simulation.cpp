#include "simulate/simulation.h"

#include <fmt/format.h>

#include "base/limits.h"
#include "base/partial_text.h"
#include "base/path.h"
#include "simulate/models/ciflow.h"

namespace willrun {

Simulation::Simulation(const CiModel& model, Event event)
    : model_(model), event_(model.completed(std::move(event))), labels_(event_.labels) {
  if (!event_.is_pull_request()) {
    happenings_.push_back({event_});
    return;
  }
  add_automatic_labels();
  Event pull_request = event_;
  // A labeler answers the opening, so only later events carry its labels.
  if (event_.action != "opened") {
    pull_request.labels = labels_;
    pull_request.possible_labels = possible_labels_;
  }
  const bool one_for_each_label = event_.action == "labeled" && !event_.labels.empty();
  if (!one_for_each_label) add_pull_request_events(pull_request);
  for (const std::string& label : event_.labels) {
    add_label_events(label, Verdict::yes, one_for_each_label || event_.action == "opened");
  }
  for (const AddedLabel& label : added_labels_) {
    add_label_events(label.name, label.added, label.fires_events && event_.action == "opened");
  }
}

void Simulation::add_pull_request_events(const Event& pull_request, Verdict happens) {
  for (const char* name : {"pull_request", "pull_request_target"}) {
    happenings_.push_back({.event = pull_request, .happens = happens, .label = pull_request.added_label});
    happenings_.back().event.name = name;
  }
}

void Simulation::add_automatic_labels() {
  for (const Labeler& labeler : model_.labelers()) {
    std::vector<AddedLabel> labels = labels_for(labeler, event_);
    if (labels.empty()) continue;
    Verdict labeler_runs = verdict_of(!labeler.job.job);
    for (const char* name : {"pull_request_target", "pull_request"}) {
      // It will have seen the opening, whatever has happened since. A fork's `pull_request` token cannot label.
      Event opening = event_;
      opening.name = name;
      opening.action = "opened";
      if (labeler_runs == Verdict::yes || (event_.fork && opening.name == "pull_request")) continue;
      const Happening happening{std::move(opening)};
      std::vector<Start> starts;
      add_start(starts, *labeler.job.workflow, happening);
      if (!starts.empty()) labeler_runs = either(labeler_runs, verdict_in(starts.front(), *labeler.job.job));
    }
    for (AddedLabel& label : labels) {
      label.added = both(label.added, labeler_runs);
      const std::string* assumed = event_.assumed(label_unknown(label.name));
      if (assumed && label.added == Verdict::maybe) label.added = verdict_of(*assumed == "true");
      if (label.added == Verdict::no || has(labels_, label.name)) continue;
      add_unique(label.added == Verdict::yes ? labels_ : possible_labels_, label.name);
      added_labels_.push_back(std::move(label));
    }
  }
}

void Simulation::add_label_events(const std::string& label, Verdict added, bool fires_labeled) {
  if (fires_labeled) {
    Event labeled = event_;
    labeled.action = "labeled";
    labeled.added_label = label;
    labeled.labels = labels_;
    add_unique(labeled.labels, label);
    labeled.possible_labels = possible_labels_;
    add_pull_request_events(labeled, added);
  }
  const auto tag_name = ciflow_tag(label, model_.settings());
  if (!tag_name || event_.action == "closed") return;
  const Event tag{.name = "push",
                  .ref = "refs/tags/" + *tag_name,
                  .base = event_.base,
                  .assumptions = event_.assumptions,
                  .change = event_.change};
  const std::string cause = fmt::format("the label `{0}` {1} a push of the tag `{0}/<number>`", label,
                                        added == Verdict::yes ? "brings" : "may be added, and then brings");
  happenings_.push_back({tag, added, Evidence{.text = cause}, label});
}

void Simulation::add_start(std::vector<Start>& starts, const Workflow& workflow, const Happening& happening) {
  const Event& event = happening.event;
  if (!model_.graph().runnable(workflow) || !(event.is_any() || workflow.trigger(event.name))) return;
  Start start{.event = &event, .trigger = test_trigger(workflow, event), .cause = happening.cause};
  const bool by_label = happening.happens == Verdict::maybe && !happening.label.empty();
  start.trigger.starts = both(start.trigger.starts, by_label ? Verdict::yes : happening.happens);
  const bool by_unknown_change = start.trigger.by_paths && !event.change;
  if (start.trigger.starts == Verdict::maybe && !by_unknown_change) {
    const std::string unknown = fmt::format("starts.{}", path::name(workflow.path()));
    const std::string* assumed = event.assumed(unknown);
    if (assumed) start.trigger.starts = verdict_of(*assumed == "true");
    if (!assumed) start.unknowns.push_back(unknown);
  }
  if (by_label) {
    start.trigger.starts = both(start.trigger.starts, Verdict::maybe);
    if (event.change) start.unknowns.push_back(label_unknown(happening.label));
  }
  if (start.cause && !start.cause->span) start.cause->span = start.trigger.reason.span;
  if (start.trigger.starts != Verdict::no) start.run = std::make_unique<Run>(model_, workflow, event);
  starts.push_back(std::move(start));
}

void Simulation::add_follower_starts(std::vector<Start>& starts, const Workflow& follower) {
  const Trigger* trigger = follower.trigger("workflow_run");
  if (!trigger || event_.is_any() || !model_.graph().runnable(follower)) return;
  for (const Workflow* leader : model_.graph().followed_by(follower)) {
    Strings seen;
    for (const Start& lead : this->starts(*leader)) {
      if (!lead.run || lead.links >= limits::workflow_run_links) continue;
      if (!add_unique(seen, lead.event->name + lead.event->ref)) continue;
      const std::string* head = event_.assumed("github.head_ref");
      const std::string head_ref = fmt::format("refs/heads/{}", head ? *head : unknown_text);
      const Event event{.name = "workflow_run",
                        .action = trigger->types.size() == 1 ? trigger->types.front().text : "",
                        .ref = lead.event->is_pull_request() ? head_ref : lead.event->ref,
                        .assumptions = event_.assumptions,
                        .upstream = lead.event->name};
      // It runs the default branch's copy of the file, which may not be the one that we read.
      const Evidence cause{trigger->span, fmt::format("follows `{}` through `workflow_run`", leader->name)};
      add_start(starts, follower, follow_ups_.emplace_back(Happening{event, Verdict::maybe, cause}));
      starts.back().links = lead.links + 1;
    }
  }
}

std::span<const Start> Simulation::starts(const Workflow& workflow) {
  // The empty entry also ends a cycle of followers.
  const auto [slot, is_new] = starts_.try_emplace(&workflow);
  if (is_new) {
    std::vector<Start> found;
    for (const Happening& happening : happenings_) add_start(found, workflow, happening);
    add_follower_starts(found, workflow);
    slot->second = std::move(found);
  }
  return slot->second;
}

Verdict Simulation::verdict(const Workflow& workflow) {
  Verdict best = Verdict::no;
  for (const Start& start : starts(workflow)) best = either(best, start.trigger.starts);
  return best;
}

Verdict verdict_in(const Start& start, const Job& job) {
  return start.run ? both(start.trigger.starts, start.run->decision(job).runs) : Verdict::no;
}

const Start* Simulation::best_start(JobRef job) {
  const Start* best = nullptr;
  const auto rank = [&](const Start& start) { return std::pair(verdict_in(start, *job.job), start.run != nullptr); };
  for (const Start& start : starts(*job.workflow)) {
    if (!best || rank(start) > rank(*best)) best = &start;
    if (rank(*best).first == Verdict::yes) break;
  }
  return best;
}

Verdict Simulation::verdict(JobRef job) {
  const Start* best = best_start(job);
  return best ? verdict_in(*best, *job.job) : Verdict::no;
}

std::vector<Evidence> Simulation::explain(const Workflow& workflow) {
  if (!model_.graph().runnable(workflow)) {
    return {
        {workflow.on ? workflow.on : Span::of(*workflow.file), "GitHub refuses this workflow, or one that it calls"}};
  }
  if (starts(workflow).empty()) return {test_trigger(workflow, event_).reason};
  const Verdict best = verdict(workflow);
  std::vector<Evidence> reasons;
  for (const Start& start : starts(workflow)) {
    // That an added label or tag starts nothing either is no news.
    if (start.trigger.starts != best || (best == Verdict::no && !reasons.empty())) continue;
    if (start.cause) add_unique(reasons, *start.cause);
    if (!start.cause || best == Verdict::no) add_unique(reasons, start.trigger.reason);
  }
  return reasons;
}

std::vector<Evidence> Simulation::explain(JobRef job) {
  const Start* best = best_start(job);
  return best && best->run ? best->run->explain(*job.job) : explain(*job.workflow);
}

}  // namespace willrun
