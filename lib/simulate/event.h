#pragma once

#include <map>
#include <memory>
#include <string>

#include "base/change.h"
#include "base/text.h"

namespace willrun {

/// Something that happens on GitHub. A `Simulation` adds the events that it causes.
struct Event {
  /// Stands for every event at once, to ask what a job could ever do.
  static constexpr std::string_view any = "*";
  /// The pull request's number, which we need for its refs. No verdict should hang on it.
  static constexpr int number = 4711;

  std::string name = "pull_request";
  /// The activity type. When empty: `opened` for a pull request, and otherwise any.
  std::string action;
  /// The full ref that was pushed or dispatched; the default branch when empty.
  std::string ref;
  /// The branch that a pull request or merge group targets; the default branch when empty.
  std::string base;
  Strings labels;
  /// Those that a labeler may or may not have added.
  Strings possible_labels;
  /// The one that a `labeled` event is about.
  std::string added_label;
  bool fork = false;
  bool draft = false;
  /// Makes the labels, `fork`, `draft`, the inputs and the jobs' success unknown, to stand for every event of this
  /// name, type and ref.
  bool general = false;
  /// For `workflow_dispatch`, by lower-case name.
  std::map<std::string, std::string> inputs;
  /// Values for what we cannot know, by lower-case name: `vars.x`, `github.actor`, `needs.job.outputs.y`.
  std::map<std::string, std::string> assumptions;
  /// For `workflow_run`: the event that started the workflow before.
  std::string upstream;
  /// Null when the changed files are unknown.
  std::shared_ptr<const Change> change;

  bool is_any() const { return name == any; }
  bool is_pull_request() const { return name == "pull_request" || name == "pull_request_target"; }
  bool is_tag_push() const { return name == "push" && ref.starts_with("refs/tags/"); }

  /// Null when nothing is assumed under the name.
  const std::string* assumed(std::string_view unknown) const {
    const auto found = assumptions.empty() ? assumptions.end() : assumptions.find(to_lower(unknown));
    return found == assumptions.end() ? nullptr : &found->second;
  }

  Event changing(Change files) const {
    Event event = *this;
    event.change = std::make_shared<const Change>(std::move(files));
    return event;
  }
};

/// The name under which to assume whether a labeler adds a label.
inline std::string label_unknown(const std::string& label) { return "labels." + label; }

}  // namespace willrun
