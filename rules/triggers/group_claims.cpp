#include "rules/triggers/group_claims.h"

#include <fmt/format.h>

#include <set>

#include "analysis/example_events.h"
#include "base/path.h"
#include "simulate/github_context.h"
#include "simulate/run.h"
#include "simulate/triggers.h"
#include "workflow/fields.h"

namespace willrun::rules {
namespace {

/// Names what we cannot know, but which is the same throughout a run and differs between workflows.
class GroupContext : public JobContext {
 public:
  GroupContext(Run& run, const Job& job, const expr::Value& matrix)
      : JobContext(run, job, matrix), started_(path::name(run.top_workflow().path())) {}

  expr::Value lookup(const expr::Reference& reference) override {
    if (!is_listed(reference.key, "github.run_id github.run_number github.workflow_ref")) {
      return JobContext::lookup(reference);
    }
    return expr::Value::string(fmt::format("<{} of {}>", reference.path.back(), started_));
  }

 private:
  std::string_view started_;
};

class ClaimSearch {
 public:
  explicit ClaimSearch(const JobGraph& graph) : graph_(graph) {}

  void add_run(Run& run, const GroupClaim& outer) {
    const Workflow& workflow = run.workflow();
    if (const Field* concurrency = concurrency_in(workflow.other_fields)) {
      GroupClaim claim = outer;
      claim.whole = &workflow;
      claim.has_work =
          std::ranges::any_of(workflow.jobs, [&](const Job& job) { return run.decision(job).runs == Verdict::yes; });
      add(std::move(claim), *concurrency, GroupContext(run, workflow.jobs.front(), {}));
    }
    for (const Job& job : workflow.jobs) {
      if (has_group(job) && run.decision(job).runs != Verdict::no) add_rows(run, job, outer);
    }
  }

  std::vector<GroupClaim> take() { return std::move(claims_); }

 private:
  /// Spares us deciding the jobs that claim nothing, which are most.
  bool has_group(const Job& job) {
    if (concurrency_in(job.other_fields)) return true;
    const Workflow* callee = graph_.callee(job);
    if (!callee) return false;
    if (const auto known = callees_.find(callee); known != callees_.end()) return known->second;
    const bool found = concurrency_in(callee->other_fields) != nullptr ||
                       std::ranges::any_of(callee->jobs, [&](const Job& inner) { return has_group(inner); });
    return callees_.emplace(callee, found).first->second;
  }

  void add_rows(Run& run, const Job& job, const GroupClaim& outer) {
    const Field* concurrency = concurrency_in(job.other_fields);
    const auto instances = run.instances(job);
    for (std::size_t row = 0; row < instances.size(); ++row) {
      const Instance& instance = instances[row];
      if (!instance.row.certain) continue;
      GroupClaim claim = outer;
      claim.steps.push_back({&job, row, instance.row.label, run.decision(job).runs});
      if (concurrency) add(claim, *concurrency, GroupContext(run, job, instance.row.values));
      if (instance.callee) add_run(*instance.callee, claim);
    }
  }

  void add(GroupClaim claim, const Field& concurrency, GroupContext context) {
    claim.written = concurrency.node->is_scalar() ? &concurrency : &concurrency["group"];
    claim.group = evaluate_text(*claim.written, context);
    if (claim.group.empty() || !is_known(claim.group)) return;
    claim.cancels = equal_ignoring_case(evaluate_text(concurrency["cancel-in-progress"], context), "true");
    claim.queues = !is_one_of(concurrency["queue"].text(), {"", "single"});
    claims_.push_back(std::move(claim));
  }

  const JobGraph& graph_;
  std::map<const Workflow*, bool> callees_;
  std::vector<GroupClaim> claims_;
};

/// The refs to push, or for another event the base branches, that a trigger takes.
Strings example_refs(const Trigger& trigger, const std::string& default_branch) {
  Strings refs;
  const bool is_push = trigger.event == "push";
  if (trigger.branches || !trigger.tags) {
    const auto branch = trigger.branches ? admitted_name(*trigger.branches, default_branch) : default_branch;
    if (branch) refs.push_back(is_push ? "refs/heads/" + *branch : *branch);
  }
  if (const auto tag = trigger.tags ? admitted_name(*trigger.tags, "v1.0.0") : std::nullopt) {
    refs.push_back("refs/tags/" + *tag);
  }
  return refs;
}

}  // namespace

bool GroupClaim::is_same_for_all_pull_requests() const {
  return !contains(group, std::to_string(Event::number)) && !contains(group, head_commit) &&
         !contains(group, merge_commit) && !contains(group, "<run_");
}

const Field* concurrency_in(const std::vector<Field>& other_fields) {
  const auto found =
      std::ranges::find_if(other_fields, [](const Field& field) { return field.key && field.name() == "concurrency"; });
  return found == other_fields.end() ? nullptr : &*found;
}

std::vector<Event> claiming_events(const CiModel& model) {
  Event ordinary = ordinary_pull_request();
  // The number in a group's value then shows that the group is one pull request's own.
  for (auto& assumption : ordinary.assumptions) assumption.second += fmt::format("-{}", Event::number);
  std::vector<Event> events;
  std::set<Strings> seen;
  for (const Workflow& workflow : model.graph().workflows()) {
    for (const Trigger& trigger : workflow.triggers) {
      if (trigger.event == "workflow_call") continue;
      Event event = ordinary;
      event.name = trigger.event == "pull_request_target" ? "pull_request" : trigger.event;
      for (const std::string& ref : example_refs(trigger, model.settings().default_branch)) {
        (event.name == "push" ? event.ref : event.base) = ref;
        for (const Name& type : trigger.types.empty() ? std::vector<Name>(1) : trigger.types) {
          event.action = type.text;
          Event full = model.completed(event);
          if (seen.insert(Strings{full.name, full.action, ref}).second) events.push_back(std::move(full));
        }
      }
    }
  }
  return events;
}

std::vector<GroupClaim> group_claims(const CiModel& model, const Event& event) {
  std::vector<Event> fired{event};
  if (event.name == "pull_request") fired.emplace_back(event).name = "pull_request_target";
  ClaimSearch search(model.graph());
  for (const Workflow& workflow : model.graph().workflows()) {
    for (const Event& each : fired) {
      if (!workflow.trigger(each.name) || !model.graph().runnable(workflow)) continue;
      const TriggerResult result = test_trigger(workflow, each);
      if (result.starts != Verdict::yes && !result.by_paths) continue;
      Run run(model, workflow, each);
      search.add_run(run, {.started = &workflow, .trigger = result.trigger});
    }
  }
  return search.take();
}

}  // namespace willrun::rules
