#include "workflow/events.h"
#include "base/text.h"

#include <array>

namespace willrun {
namespace {

constexpr std::string_view edits = "created edited deleted";
constexpr std::string_view pull_request_types =
    "opened synchronize reopened assigned unassigned labeled unlabeled edited closed converted_to_draft "
    "ready_for_review locked unlocked enqueued dequeued milestoned demilestoned review_requested "
    "review_request_removed auto_merge_enabled auto_merge_disabled stacked";
constexpr std::string_view pull_request_keys = "types branches branches-ignore paths paths-ignore";

/// From workflow-v1.0.json of actions/languageservices.
constexpr auto events = std::to_array<EventSyntax>({
    {"branch_protection_rule", edits},
    {"check_run", "created completed rerequested requested_action"},
    {"check_suite", "completed"},
    {"create"},
    {"delete"},
    {"deployment"},
    {"deployment_status"},
    {"discussion",
     "created edited deleted transferred pinned unpinned labeled unlabeled locked unlocked category_changed answered "
     "unanswered"},
    {"discussion_comment", edits},
    {"fork"},
    {"gollum"},
    {"image_version", "created ready deleted", "types names versions"},
    {"issue_comment", edits},
    {"issues",
     "opened edited deleted transferred pinned unpinned closed reopened assigned unassigned labeled unlabeled locked "
     "unlocked milestoned demilestoned field_added field_removed typed untyped"},
    {"label", edits},
    {"merge_group", "checks_requested", "types branches branches-ignore"},
    {"milestone", "created closed opened edited deleted"},
    {"page_build"},
    {"project", "created closed reopened edited deleted"},
    {"project_card", "created moved converted edited deleted"},
    {"project_column", "created updated moved deleted"},
    {"public"},
    {"pull_request", pull_request_types, pull_request_keys},
    {"pull_request_comment", edits},
    {"pull_request_review", "submitted edited dismissed"},
    {"pull_request_review_comment", edits},
    {"pull_request_target", pull_request_types, pull_request_keys},
    {"push", "", "branches branches-ignore tags tags-ignore paths paths-ignore"},
    {"registry_package", "published updated"},
    {"release", "published unpublished created edited deleted prereleased released"},
    {"repository_dispatch"},
    {"schedule", "", ""},
    {"status"},
    {"watch", "started"},
    {"workflow_call", "", "inputs outputs secrets"},
    {"workflow_dispatch", "", "inputs"},
    {"workflow_run", "requested in_progress completed", "types workflows branches branches-ignore"},
});

}  // namespace

const EventSyntax* event_syntax(std::string_view name) {
  const auto* found = std::ranges::find(events, name, &EventSyntax::name);
  return found == events.end() ? nullptr : found;
}

std::string_view event_names() {
  static const std::string names = [] {
    Strings all;
    for (const EventSyntax& event : events) all.emplace_back(event.name);
    return join(all, " ");
  }();
  return names;
}

}  // namespace willrun
