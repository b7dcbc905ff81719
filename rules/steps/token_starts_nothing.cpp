#include <fmt/format.h>

#include <set>

#include "analysis/example_events.h"
#include "base/path.h"
#include "base/regex.h"
#include "base/wording.h"
#include "rules/registry.h"
#include "rules/steps/token_events.h"
#include "simulate/triggers.h"

namespace willrun::rules {
namespace {

/// A trigger that would take an event, had another token caused it.
struct Waiting {
  const Trigger* trigger = nullptr;
  Verdict waits = Verdict::no;
};

/// An unknown part of a tag's name is taken for a version. Where that part is the start, the filter may want another.
Verdict admits_tag(const Filter& filter, const std::string& name) {
  const auto with = [&](std::string_view part) { return admits(filter, replace_all(name, unknown_text, part)); };
  if (!name.starts_with(unknown_mark)) return with("1.2.3");
  return agreement(agreement(with("1.2.3"), with("v1.2.3")), with("other"));
}

/// Whether a workflow does more for a tag or release than repeat what it does for every commit.
bool has_release_work(const Workflow& workflow) {
  static const Regex singles_out(R"(refs/tags|ref_type|'release'|event\.release)");
  const Trigger* push = workflow.trigger("push");
  const bool runs_for_commits = workflow.trigger("pull_request") || (push && (push->branches || !push->tags));
  return !runs_for_commits || singles_out.found_in(workflow.file->text());
}

/// Whether a workflow appears to test the tag's name, and so may want only some releases.
bool picks_releases(const Workflow& workflow) {
  static const Regex tests_name(
      R"((?i)(startsWith|endsWith|contains)\(\s*github\.(event\.release\.|ref)|tag\w*\W* =~)");
  return tests_name.found_in(workflow.file->text());
}

Waiting waiting_for_label(const Workflow& workflow, std::string_view events, const std::string& label) {
  const bool is_tested = std::ranges::any_of(workflow.jobs, [&](const Job& job) {
    return job.condition && contains(job.condition.node->text(), fmt::format("label.name == '{}'", label));
  });
  for (const Trigger& trigger : workflow.triggers) {
    if (is_listed(trigger.event, events) && takes_action(trigger, "labeled")) return {&trigger, verdict_of(is_tested)};
  }
  return {};
}

Waiting waiting_for(const Analysis& repo, const Workflow& workflow, const TokenEvent& event) {
  using Kind = TokenEvent::Kind;
  if (event.kind == Kind::issue_label) return waiting_for_label(workflow, "issues", event.name);
  if (event.kind == Kind::pull_request_label) {
    return waiting_for_label(workflow, "pull_request pull_request_target", event.name);
  }
  const Trigger* trigger = workflow.trigger(event.kind == Kind::release ? "release" : "push");
  if (!trigger) return {};
  if (event.kind == Kind::branch) {
    // That a bot's commit does not start the ordinary CI is what most people want.
    const std::optional<Filter>& filter = trigger->branches;
    const bool is_dedicated = filter && !filter->ignores && !workflow.trigger("pull_request") &&
                              admits(*filter, repo.settings().default_branch) == Verdict::no &&
                              !is_listed(event.name, "main master");
    if (!is_dedicated) return {};
    return {trigger, both(admits(*filter, event.name), trigger->paths ? Verdict::maybe : Verdict::yes)};
  }
  Verdict takes = Verdict::no;
  if (event.kind == Kind::tag) {
    if (trigger->tags) takes = admits_tag(*trigger->tags, event.name);
  } else if (takes_action(*trigger, "published") || takes_action(*trigger, "created") ||
             takes_action(*trigger, "released")) {
    takes = picks_releases(workflow) ? Verdict::maybe : Verdict::yes;
  }
  return {trigger, takes != Verdict::no && has_release_work(workflow) ? takes : Verdict::no};
}

bool may_dispatch(const Step& step, const Workflow& listener) {
  static const Regex dispatches(R"((?i)gh workflow run|/dispatches|create\w*Dispatch|(workflow|repository)-dispatch)");
  static const Regex names_file(R"(\.ya?ml\b)");
  const std::string_view text = step.node->span.text();
  if (!dispatches.found_in(text)) return false;
  return contains(text, path::name(listener.path())) || contains(text, listener.name) || !names_file.found_in(text);
}

/// Whether `starter` gets the listener's work done in another way.
bool starts_otherwise(const JobGraph& graph, const Workflow& starter, const Workflow& listener) {
  if (&starter == &listener || has(graph.followed_by(listener), &starter)) return true;
  const bool takes_dispatch = listener.trigger("workflow_dispatch") || listener.trigger("repository_dispatch");
  return std::ranges::any_of(starter.jobs, [&](const Job& job) {
    if (const Workflow* callee = graph.callee(job)) {
      return callee == &listener ||
             std::ranges::any_of(graph.callers(*callee), [&](JobRef caller) { return caller.workflow == &listener; });
    }
    return takes_dispatch &&
           std::ranges::any_of(job.steps, [&](const Step& step) { return may_dispatch(step, listener); });
  });
}

std::string deed_of(const TokenEvent& event) {
  if (event.kind == TokenEvent::Kind::release) return "publishes a release";
  const std::string name = replace_all(event.name, unknown_text, "*");
  if (event.kind == TokenEvent::Kind::tag)
    return name == "*" ? "pushes a tag" : fmt::format("pushes the tag `{}`", name);
  if (event.kind == TokenEvent::Kind::branch) return fmt::format("pushes to `{}`", name);
  return fmt::format("adds the label `{}`", name);
}

/// One job's deed, and all that wait for it.
struct Unstarted {
  const Job* job = nullptr;
  TokenEvent event;
  bool certain = false;
  std::vector<const Trigger*> triggers;
};

Finding unstarted_finding(const Unstarted& each) {
  const std::string& name = each.triggers.front()->event;
  Strings files;
  std::vector<Evidence> evidence{each.event.token};
  for (const Trigger* trigger : each.triggers) {
    const std::string& file = files.emplace_back(path::name(trigger->span.path()));
    evidence.push_back({trigger->span, fmt::format("`{}` {} for this `{}` event", file,
                                                   each.certain ? "waits" : "may wait", trigger->event)});
  }
  return {.severity = each.certain ? Severity::warning : Severity::note,
          .span = each.event.span,
          .message = fmt::format("`{}` {} with `GITHUB_TOKEN`, which does not start {}", each.job->id,
                                 deed_of(each.event), quoted_list(files, 3, "or")),
          .help =
              "use a GitHub App's token or a personal one, or follow it with `gh workflow run`, which starts a "
              "workflow that has `workflow_dispatch`",
          .subjects = {name},
          .evidence = std::move(evidence),
          .identity = fmt::format("{} {}", each.job->id, deed_of(each.event))};
}

void check_token_events(const Analysis& repo, Findings& out) {
  const JobGraph& graph = repo.graph();
  const auto events = [&](const Workflow& workflow) {
    std::vector<Event> all = general_events(repo.model(), workflow);
    // A caller elsewhere causes its events in its own repository.
    std::erase_if(all, [](const Event& event) { return event.is_any(); });
    for (Event& event : all) event = with_marked_token(std::move(event));
    return all;
  };
  std::set<std::tuple<const Job*, const Workflow*, TokenEvent::Kind>> reported;
  std::map<std::pair<Span, bool>, Unstarted> by_place;
  const auto visit = [&](const StepVisit& at) {
    for (const TokenEvent& event : token_events(repo.model(), at)) {
      // The release is there already, and has started what waits for it.
      if (event.kind == TokenEvent::Kind::release && at.event.name == "release") continue;
      for (const Workflow& listener : graph.workflows()) {
        if (!graph.runnable(listener) || reported.contains({&at.job, &listener, event.kind})) continue;
        const Waiting waiting = waiting_for(repo, listener, event);
        if (waiting.waits == Verdict::no || starts_otherwise(graph, at.started, listener) ||
            starts_otherwise(graph, at.workflow, listener)) {
          continue;
        }
        // The tag that started this run starts the listener too.
        if (at.event.is_tag_push() && test_trigger(listener, at.event).starts != Verdict::no) continue;
        reported.emplace(&at.job, &listener, event.kind);
        const bool certain = event.certain && waiting.waits == Verdict::yes;
        const auto place = by_place.try_emplace({event.span, certain}, Unstarted{&at.job, event, certain, {}}).first;
        add_unique(place->second.triggers, waiting.trigger);
      }
    }
  };
  search_steps(repo, {events, may_cause_event, visit});
  for (const auto& [place, each] : by_place) out.push_back(unstarted_finding(each));
}

}  // namespace

const Rule token_starts_nothing{
    .name = "token-starts-nothing",
    .summary = "A workflow waits for an event that another causes with `GITHUB_TOKEN`",
    .what =
        "A warning for a step that pushes a tag or branch, publishes a release or adds a label with `GITHUB_TOKEN`, "
        "while another workflow waits for just that. It reads `git push`, `gh` and the common release actions. A "
        "workflow that is also dispatched, called or started by `workflow_run` is left alone. It is a note when the "
        "tag's name is unknown or the other workflow tests it, and when the step may only update a release.",
    .why = "GitHub starts no workflow for such an event, so the tag appears and nothing is built or published.",
    .fix =
        "Give the step, or the checkout before a `git push`, a GitHub App's token or a personal one. Or start the "
        "other workflow with `gh workflow run`, which works with `GITHUB_TOKEN`.",
    .example = {{".github/workflows/tag.yml", R"(on: workflow_dispatch
jobs:
  tag:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - run: |
          git tag "v$GITHUB_RUN_NUMBER"
          git push --tags
)"},
                {".github/workflows/publish.yml", R"(on:
  push:
    tags: ['v*']
jobs:
  publish:
    runs-on: ubuntu-latest
    steps: [run: make publish]
)"}},
    .check = check_token_events};

}  // namespace willrun::rules
