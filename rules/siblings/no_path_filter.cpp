#include <fmt/format.h>

#include <map>

#include "analysis/checks/required_checks.h"
#include "analysis/example_events.h"
#include "analysis/reach.h"
#include "base/path.h"
#include "base/wording.h"
#include "rules/registry.h"
#include "rules/siblings/sibling_checks.h"
#include "siblings/probes.h"

namespace willrun::rules {
namespace {

/// Whether a step looks at the changed files, so that a job which always starts may still skip its work.
bool has_step_gate(const JobGraph& graph, const Workflow& workflow, std::vector<const Workflow*>& seen) {
  const auto looks_at_change = [](const Step& step) {
    return is_change_detector(step) || contains(step.run.text(), "--name-only");
  };
  return add_unique(seen, &workflow) && std::ranges::any_of(workflow.jobs, [&](const Job& job) {
           const Workflow* callee = graph.callee(job);
           return callee ? has_step_gate(graph, *callee, seen) : std::ranges::any_of(job.steps, looks_at_change);
         });
}

/// The siblings that run for some changes, but not for one in this member's folder.
std::vector<const Member*> gated_siblings(const Analysis& repo, const Family& family, const Member& member) {
  const std::size_t any_change = family.column(Probe::Kind::pull_request);
  Simulation simulation(repo.model(), ordinary_pull_request().changing({{member.directory_file}}));
  std::vector<const Member*> gated;
  for (const Member& peer : family.members) {
    const auto skipped = [&](const Job* job) { return simulation.verdict({peer.workflow, job}) == Verdict::no; };
    if (peer.outcomes[any_change].answer == Outcome::Answer::some_changes && std::ranges::all_of(peer.jobs, skipped)) {
      gated.push_back(&peer);
    }
  }
  return gated;
}

/// Its folder, what its gated siblings agree on, and then whatever else its jobs run.
Strings proposed_filter(const Analysis& repo, const Family& family, const Member& member,
                        const std::vector<const Member*>& gated) {
  Strings entries{member.directory + "/**", member.workflow->path()};
  std::map<std::string, std::size_t> listings;
  for (const Member* peer : gated) {
    for (const std::string& entry : gate_entries(family, *peer)) ++listings[entry];
  }
  for (const auto& [entry, count] : listings) {
    if (!is_consensus(count, gated.size())) continue;
    const std::string_view name = without_suffix(entry, "/");
    add_unique(entries, repo.tree().is_directory(name) ? fmt::format("{}/**", name) : entry);
  }
  for (const Job* job : member.jobs) {
    for (const FileUse& use : repo.reach().of({member.workflow, job}).footprint.uses) {
      if (use.path.empty() || use.kind == UseKind::reads || use.certainty != Certainty::certain) continue;
      const auto covers = [&](const std::string& entry) { return wildcard_match(entry, use.path); };
      if (std::ranges::none_of(entries, covers)) entries.push_back(use.is_directory() ? use.path + "**" : use.path);
    }
  }
  return entries;
}

void check_ungated_member(const Analysis& repo, const Family& family, const Member& member, Findings& out) {
  const Workflow& workflow = *member.workflow;
  const std::size_t any_change = family.column(Probe::Kind::pull_request);
  const Trigger* trigger = workflow.trigger("pull_request");
  if (!trigger || member.directory.empty() || member.outcomes[any_change].answer != Outcome::Answer::yes) return;
  std::vector<const Workflow*> seen;
  // A workflow runs in the merge queue only for the sake of a required check.
  if (workflow.trigger("merge_group") || has_step_gate(repo.graph(), workflow, seen)) return;
  if (std::ranges::count(out, trigger->span, &Finding::span) > 0 || has_required_check(repo, workflow)) return;

  const std::vector<const Member*> gated = gated_siblings(repo, family, member);
  const std::size_t peers = family.members.size() - 1;
  std::string message = fmt::format("`{}` is named after `{}` but runs on every pull request",
                                    path::name(workflow.path()), member.directory);
  if (!gated.empty()) message += ", unlike " + share_of_siblings(gated.size(), peers);
  constexpr std::size_t most_proposed = 12;
  out.push_back({.severity = is_consensus(gated.size(), peers) ? Severity::warning : Severity::note,
                 .span = trigger->span,
                 .message = std::move(message),
                 .help = fmt::format("unless one of its checks is required, give `pull_request` the `paths` {}, and "
                                     "any shared source that it should test",
                                     quoted_list(proposed_filter(repo, family, member, gated), most_proposed)),
                 .subjects = member.job_ids(),
                 .identity = member.directory,
                 .table = family_table(family, {any_change, family.column(Probe::Kind::own_directory)}, &member)});
}

void check_ungated_workflows(const Analysis& repo, Findings& out) {
  for (const Family& family : families_of(repo)) {
    for (const Member& member : family.members) check_ungated_member(repo, family, member, out);
  }
}

}  // namespace

const Rule no_path_filter{
    .name = "no-path-filter",
    .summary = "A workflow for one component runs on every pull request",
    .what =
        "A workflow that has siblings (see `sibling-drift`) and is named after a folder, but runs whatever a pull "
        "request changes. It is a warning when 75% of its siblings skip a change to that folder and run for others, "
        "and otherwise a note. A workflow with a required check, a `merge_group` trigger or a step that looks at "
        "the changed files is never reported.",
    .why = "It spends runner time on changes that may not concern it, and its failures hold up unrelated work.",
    .fix =
        "Add `paths` to `pull_request`. The finding proposes the folder, the entries that the siblings share, and the "
        "files that the jobs run; which shared source to add is your decision. If one of its checks is required, "
        "name that check in the configuration instead, because a path filter would leave it pending.",
    .example = {{".github/workflows/test-cpu.yml", R"(on:
  pull_request: {paths: [backends/cpu/**]}
jobs:
  cpu: {runs-on: ubuntu-latest, steps: [run: make test-cpu]}
)"},
                {".github/workflows/test-gpu.yml", R"(on:
  pull_request: {paths: [backends/gpu/**]}
jobs:
  gpu: {runs-on: ubuntu-latest, steps: [run: make test-gpu]}
)"},
                {".github/workflows/test-npu.yml", R"(on: pull_request
jobs:
  npu: {runs-on: ubuntu-latest, steps: [run: make test-npu]}
)"},
                {"backends/cpu/ops.c", "int cpu;\n"},
                {"backends/gpu/ops.c", "int gpu;\n"},
                {"backends/npu/ops.c", "int npu;\n"}},
    .check = check_ungated_workflows};

}  // namespace willrun::rules
