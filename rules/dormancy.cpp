#include "rules/dormancy.h"

#include <fmt/format.h>

#include "analysis/example_events.h"
#include "analysis/reach.h"
#include "base/path.h"
#include "rules/wiring/shut_out_refs.h"

namespace willrun::rules {
namespace {

constexpr std::string_view parked_reason = "parked-workflow";
constexpr std::string_view by_hand_reason = "started-by-hand";

/// These may tell why no job runs, or are about harm that needs no run.
constexpr std::string_view rules_for_parked_too =
    "job-never-runs idle-trigger constant-condition undefined-reference type-mismatch required-check unsafe-step "
    "invalid-action invalid-workflow";
/// What comes of neglect. A mistake in the logic spoils a run however it was started, and often unseen.
constexpr std::string_view rules_of_neglect = "stale-pin pin-conflict dead-path sibling-drift";

bool grants_publishing(const yaml::Node& permissions) {
  if (permissions.is_scalar()) return permissions.text() == "write-all";
  return std::ranges::any_of(permissions.pairs, [](const yaml::Pair& pair) {
    return is_listed(pair.key.text(), "contents packages id-token pages deployments") && pair.value.text() == "write";
  });
}

/// `holder` is a workflow or a job.
bool may_publish(const yaml::Node& holder) {
  return std::ranges::any_of(holder.pairs, [](const yaml::Pair& pair) {
    return pair.key.text() == "environment" || (pair.key.text() == "permissions" && grants_publishing(pair.value));
  });
}

/// A trigger for the workflow's own file is there to try out edits.
bool only_tries_edits(const Workflow& workflow, const Event& event) {
  const Trigger* trigger = workflow.trigger(event.name);
  if (!trigger || trigger->tags || !trigger->paths || trigger->paths->ignores) return false;
  const std::vector<Pattern>& patterns = trigger->paths->patterns;
  return workflow.trigger("workflow_dispatch") && patterns.size() == 1 && patterns.front().text == workflow.path();
}

class DormancySearch {
 public:
  explicit DormancySearch(const Analysis& repo) : repo_(repo) {
    for (const Workflow& workflow : repo.graph().workflows()) {
      for (const Job& job : workflow.jobs) {
        for (const Step& step : job.steps) {
          const std::string text = to_lower(step.node->span.text());
          if (contains(text, "workflow run") || contains(text, "dispatch")) dispatches_.emplace_back(&workflow, text);
        }
      }
    }
  }

  Dormancy of(const Workflow& workflow) const {
    return known_.get(&workflow, [&] { return find(workflow); });
  }

 private:
  Dormancy find(const Workflow& workflow) const {
    if (!repo_.graph().runnable(workflow) || workflow.triggers.empty()) return Dormancy::live;
    Dormancy least = Dormancy::parked;
    for (const Event& event : general_events(repo_.model(), workflow)) {
      if (filter_shutting_out(workflow, event)) continue;
      Run run(repo_.model(), workflow, event);
      const auto may_run = [&](const Job& job) { return run.decision(job).runs != Verdict::no; };
      if (std::ranges::any_of(workflow.jobs, may_run)) least = std::min(least, under(workflow, event));
      if (least == Dormancy::live) break;
    }
    const auto publishes = [](const Job& job) { return may_publish(*job.node); };
    const bool is_release =
        least == Dormancy::by_hand && (may_publish(*workflow.root) || std::ranges::any_of(workflow.jobs, publishes));
    return is_release ? Dormancy::release_by_hand : least;
  }

  Dormancy under(const Workflow& workflow, const Event& event) const {
    if (event.is_any()) return of_callers(workflow);
    if (event.name == "workflow_dispatch") return is_dispatched(workflow) ? Dormancy::live : Dormancy::by_hand;
    return only_tries_edits(workflow, event) ? Dormancy::by_hand : Dormancy::live;
  }

  Dormancy of_callers(const Workflow& workflow) const {
    const auto callers = repo_.graph().callers(workflow);
    // With no caller here, it is there for other repositories.
    Dormancy least = callers.empty() ? Dormancy::live : Dormancy::parked;
    for (const JobRef caller : callers) least = std::min(least, of(*caller.workflow));
    return least;
  }

  bool is_dispatched(const Workflow& workflow) const {
    const std::string file = to_lower(path::name(workflow.path()));
    const std::string name = to_lower(workflow.name);
    return std::ranges::any_of(dispatches_, [&](const auto& step) {
      return step.first != &workflow && (contains(step.second, file) || contains(step.second, name));
    });
  }

  const Analysis& repo_;
  /// The steps that may start a workflow, in lower case.
  std::vector<std::pair<const Workflow*, std::string>> dispatches_;
  Memo<const Workflow*, Dormancy> known_;
};

std::shared_ptr<const DormancySearch> dormancy_search(const Analysis& repo) {
  return std::make_shared<const DormancySearch>(repo);
}

}  // namespace

Dormancy dormancy_at(const Analysis& repo, Span place) {
  if (!place) return Dormancy::live;
  const DormancySearch& search = *repo.derived<dormancy_search>();
  if (const Workflow* workflow = repo.graph().workflow(place.path())) return search.of(*workflow);
  // Following every job is costly, and most repositories have no need of it here.
  const auto is_live = [&](const Workflow& workflow) { return search.of(workflow) == Dormancy::live; };
  if (std::ranges::all_of(repo.graph().workflows(), is_live)) return Dormancy::live;
  const std::vector<JobUse> users = repo.reach().users(place.path());
  Dormancy least = users.empty() ? Dormancy::live : Dormancy::parked;
  for (const JobUse& user : users) least = std::min(least, search.of(*user.job->job.workflow));
  return least;
}

void demote(Finding& finding, Dormancy dormancy) {
  if (dormancy == Dormancy::live) return;
  finding.severity = Severity::note;
  const std::string_view reason = dormancy == Dormancy::parked ? parked_reason : by_hand_reason;
  for (const std::string& subject : finding.subjects.empty() ? Strings{""} : finding.subjects) {
    finding.demotions.push_back({subject, reason});
  }
  finding.evidence.push_back({.text = dormancy == Dormancy::parked ? "only a note: no job of the workflow can run"
                                                                   : "only a note: the workflow is started by hand"});
}

void demote_if_dormant(const Analysis& repo, Finding& finding) {
  if (finding.severity != Severity::warning || is_listed(finding.rule, rules_for_parked_too)) return;
  const Dormancy enough = is_listed(finding.rule, rules_of_neglect) ? Dormancy::by_hand : Dormancy::parked;
  const Dormancy dormancy = dormancy_at(repo, finding.span);
  if (dormancy < enough) return;
  bool touches_live = false;
  for (Evidence& link : finding.evidence) {
    const bool is_repeat = link.text.starts_with("also here");
    if (!link.span || !(is_repeat || is_workflow_path(link.span.path()))) continue;
    if (dormancy_at(repo, link.span) >= enough) continue;
    if (is_repeat) {
      std::swap(finding.span, link.span);
      return;
    }
    touches_live = true;
  }
  if (!touches_live) demote(finding, dormancy);
}

Table dormancy_reasons() {
  return {.rows = {{"Reason", "Kind", "Says"},
                   {fmt::format("`{}`", parked_reason), "cost", "no job of the workflow can run"},
                   {fmt::format("`{}`", by_hand_reason), "cost", "the workflow is started by hand"}}};
}

}  // namespace willrun::rules
