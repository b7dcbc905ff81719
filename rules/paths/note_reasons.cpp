#include "rules/paths/note_reasons.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/job_roles.h"
#include "base/lists.h"
#include "base/path.h"
#include "deps/ecosystem.h"
#include "rules/paths/dead_entries.h"
#include "rules/paths/gate_edits.h"
#include "rules/paths/shared_helpers.h"

namespace willrun::rules {
namespace {

using Detail = std::optional<std::string>;
using Reason = Coverage::Reason;
using Tie = PackageTie::Kind;

Detail when(bool holds, std::string_view detail = {}) { return holds ? Detail(detail) : std::nullopt; }

Detail when_coverage_is(Reason reason, const GateOmission& omission) {
  return omission.coverage.reason == reason ? Detail(job_phrase(omission.coverage.job->job)) : std::nullopt;
}

Detail dead_entry_for(const Analysis& repo, const GateOmission& omission) {
  for (const DeadEntry& dead : dead_entries(repo)) {
    if (dead.list.span != omission.gates.front().span || dead.is_harmless() || dead.list.excludes(*dead.pattern))
      continue;
    const auto takes_it = [&](const std::string& meant) {
      return dead.list.glob(meant).matches(omission.example) == Verdict::yes;
    };
    if (std::ranges::any_of(dead.meant, takes_it)) return dead.pattern->text;
  }
  return std::nullopt;
}

/// Whether a list takes a fair part of a folder, apart from CI's own files. If not, the job only borrows the project.
bool watches_folder(const Tree& tree, const Gate& gate, std::string_view folder) {
  const auto list = list_of(gate);
  if (!list) return true;
  const auto is_watched = [&](const Entry& file) {
    const Verdict taken =
        gate.trigger ? admits(*gate.trigger->paths, file.path) : gate.change_filter->matches({file.path});
    return taken == Verdict::yes && (folder.starts_with(".github") || !file.path.starts_with(".github/"));
  };
  constexpr std::ptrdiff_t one_in = 20;
  const auto files = tree.under(folder);
  return std::ranges::count_if(files, is_watched) * one_in >= std::ssize(files);
}

constexpr std::string_view lock_files =
    "package-lock.json npm-shrinkwrap.json pnpm-lock.yaml go.mod go.sum Package.resolved";
constexpr std::string_view toolchain_files =
    "rust-toolchain rust-toolchain.toml .nvmrc .node-version .python-version .ruby-version .go-version "
    ".java-version .tool-versions .bazelversion global.json";

/// A lock file, a manifest beside one or a toolchain file says what the job installs. Other files that a tool reads
/// unasked, such as a shared Makefile, mostly change for reasons that have nothing to do with the job.
bool decides_dependencies(const Tree& tree, std::string_view file) {
  const auto has_beside = [&](std::string_view lock) { return tree.is_file(path::join(path::parent(file), lock)); };
  const std::string_view name = path::name(file);
  if (is_listed(path::extension(name), ".lock .lockb") || is_listed(name, lock_files) ||
      is_listed(name, toolchain_files))
    return true;
  if (name == "package.json") {
    return std::ranges::any_of(split_words("package-lock.json yarn.lock pnpm-lock.yaml bun.lock"), has_beside);
  }
  if (name == "pyproject.toml") return std::ranges::any_of(split_words("uv.lock poetry.lock pdm.lock"), has_beside);
  return has_beside(std::string(path::stem(file)) + ".lock");
}

/// Whether the filter also decides on a job that runs only once a pull request is merged: it takes `closed`, or a
/// push shares its list.
bool also_gates_merge(const Analysis& repo, const Workflow& workflow, const Trigger& trigger) {
  const Trigger* push = workflow.trigger("push");
  const bool is_shared = push && push->paths && push->paths->list->span == trigger.paths->list->span;
  const std::vector<JobReach>& jobs = repo.reach().of(workflow).jobs;
  if (is_shared && std::ranges::any_of(jobs, [](auto& job) { return job.push && !job.pull_request; })) return true;
  if (!takes_action(trigger, "closed")) return false;
  const Event closed = repo.model().completed({.name = trigger.event, .action = "closed", .general = true});
  Run run(repo.model(), workflow, closed);
  return std::ranges::any_of(
      jobs, [&](const JobReach& job) { return !job.pull_request && run.decision(*job.job.job).runs != Verdict::no; });
}

bool only_tests_its_schedule(const Workflow& workflow, const Trigger& trigger) {
  const std::vector<Pattern>& patterns = trigger.paths->patterns;
  return workflow.trigger("schedule") && !trigger.paths->ignores && patterns.size() == 1 &&
         patterns.front().text == workflow.path();
}

/// Starting every workflow that uses such a file, for each edit to it, is a decision about cost.
bool is_common(const Analysis& repo, std::string_view file) {
  constexpr std::size_t most_workflows = 3;
  std::vector<const Workflow*> workflows;
  for (const JobUse& user : repo.reach().users(file)) {
    if (user.job->may_run) add_unique(workflows, user.job->job.workflow);
  }
  return workflows.size() > most_workflows;
}

bool is_common_action(const Analysis& repo, std::string_view file) {
  return path::stem(file) == "action" && is_common(repo, file);
}

/// An exclusion is a decision. It is likely an oversight only when it takes a job's own work from it: a file that a
/// step of few workflows uses directly, while edits to the workflow still count.
Detail deliberate_exclusion(const Analysis& repo, const GateOmission& omission) {
  const Pattern* exclusion = exclusion_of(omission);
  if (!exclusion) return std::nullopt;
  return when(omission.use->package || is_through_script(omission.use->via) || is_common(repo, omission.file) ||
                  exclusion->glob.matches(omission.job->job.workflow->path()) == Verdict::yes,
              exclusion->text);
}

bool looks_at_changed_files(const Job& job) {
  return std::ranges::any_of(job.steps, [](const Step& step) {
    return is_change_detector(step) || (step.uses && contains(step.uses->repository, "changed-files")) ||
           (contains(step.run.text(), "diff") && contains(step.run.text(), "--name-only"));
  });
}

bool may_write_to_repository(JobRef job) {
  const yaml::Node* own = job.job->node->find("permissions");
  const yaml::Node& permissions = own ? *own : (*job.workflow->root)["permissions"];
  return permissions["contents"].text() == "write" || permissions.text() == "write-all";
}

constexpr auto reason_rows = std::to_array<NoteReason>({
    {"push-filter", Demotion::Kind::cost, "a filter on pushes may be narrow on purpose",
     [](const Analysis&, const GateOmission& omission) { return when(omission.is_for_push()); }},
    {"imported", Demotion::Kind::cost, "it is only imported",
     [](const Analysis&, const GateOmission& omission) { return when(omission.use->kind == UseKind::imports); }},
    {"build-script", Demotion::Kind::doubt, "build scripts are followed only in outline",
     [](const Analysis&, const GateOmission& omission) {
       return when(omission.use->package && !omission.use->package->ecosystem->is_declarative);
     }},
    {"part-of-package", Demotion::Kind::cost, "it is only a part of that package",
     [](const Analysis&, const GateOmission& omission) {
       // A package at the root holds whatever else the repository has.
       return when(omission.tie.kind == Tie::part || (omission.use->package && omission.use->path.empty()));
     }},
    {"optional-dependency", Demotion::Kind::cost, "the dependency is optional",
     [](const Analysis&, const GateOmission& omission) { return when(omission.tie.kind == Tie::optional_dependency); }},
    {"unrelated-package", Demotion::Kind::cost, "no package that the gate takes is known to need it",
     [](const Analysis&, const GateOmission& omission) {
       return when(omission.use->package && omission.tie.kind == Tie::none);
     }},
    {"covered", Demotion::Kind::cost, "{} covers it",
     [](const Analysis&, const GateOmission& omission) { return when_coverage_is(Reason::reached, omission); }},
    {"may-be-covered", Demotion::Kind::doubt, "{} may cover it",
     [](const Analysis&, const GateOmission& omission) { return when_coverage_is(Reason::may_reach, omission); }},
    {"named-by-script", Demotion::Kind::doubt, "{} runs a script that names it",
     [](const Analysis&, const GateOmission& omission) { return when_coverage_is(Reason::mentioned, omission); }},
    {"lost-track", Demotion::Kind::doubt, "{} may run it, through a command that could not be followed",
     [](const Analysis&, const GateOmission& omission) { return when_coverage_is(Reason::lost_track, omission); }},
    {"unread-workflow", Demotion::Kind::doubt, "{} could not be read, and may cover it",
     [](const Analysis&, const GateOmission& omission) {
       return when(omission.coverage.reason == Reason::unread_workflow, omission.coverage.doubt.span.path());
     }},
    {"dead-entry", Demotion::Kind::cost, "the entry `{}` was meant for it, and has its own warning", dead_entry_for},
    {"label-tier", Demotion::Kind::cost, "a ciflow label starts the workflow",
     [](const Analysis& repo, const GateOmission& omission) {
       const Trigger* trigger = omission.gates.front().trigger;
       return when(trigger && is_tier(repo, *omission.job->job.workflow, *trigger));
     }},
    {"excluded", Demotion::Kind::cost, "`{}` excludes it", deliberate_exclusion},
    {"scheduled-workflow", Demotion::Kind::cost,
     "the workflow runs on a schedule, and on pull requests only to test edits to itself",
     [](const Analysis&, const GateOmission& omission) {
       const Trigger* trigger = omission.gates.front().trigger;
       return when(trigger && only_tests_its_schedule(*omission.job->job.workflow, *trigger));
     }},
    {"stand-in", Demotion::Kind::cost, "the job only prints, so a run would test nothing",
     [](const Analysis&, const GateOmission& omission) { return when(only_prints(*omission.job->job.job)); }},
    {"runs-on-merge", Demotion::Kind::cost, "the entry would also start a job that runs only on a merge",
     [](const Analysis& repo, const GateOmission& omission) {
       const Workflow& workflow = *omission.job->job.workflow;
       const Trigger* trigger = omission.gates.front().trigger;
       return when(trigger && omission.file == workflow.path() && also_gates_merge(repo, workflow, *trigger));
     }},
    {"only-read", Demotion::Kind::cost, "it is only read",
     [](const Analysis&, const GateOmission& omission) { return when(omission.use->kind == UseKind::reads); }},
    {"guessed-use", Demotion::Kind::doubt, "this use is a guess",
     [](const Analysis&, const GateOmission& omission) { return when(omission.use->certainty == Certainty::guessed); }},
    {"conditional-use", Demotion::Kind::doubt, "this use is uncertain",
     [](const Analysis&, const GateOmission& omission) {
       return when(omission.use->certainty == Certainty::conditional);
     }},
    {"behind-script", Demotion::Kind::cost, "it is reached only through a script",
     [](const Analysis& repo, const GateOmission& omission) {
       const FileUse& use = *omission.use;
       if (use.via != Via::script) return when(use.via == Via::tool_in_script);
       const bool is_common_library =
           use.kind == UseKind::sources && !omission.coverage.job && is_common(repo, omission.file);
       return when(is_common_library || (!use.package && use.kind != UseKind::tests && !use.interpreted));
     }},
    {"shared-tool-file", Demotion::Kind::cost, "the job may need only a small part of it",
     [](const Analysis& repo, const GateOmission& omission) {
       return when(omission.use->via == Via::tool && !decides_dependencies(repo.tree(), omission.file));
     }},
    {"borrowed-project", Demotion::Kind::cost, "the gate takes little else of that project",
     [](const Analysis& repo, const GateOmission& omission) {
       return when(omission.use->via == Via::tool &&
                   !watches_folder(repo.tree(), omission.gates.front(), path::parent(omission.file)));
     }},
    {"common-action", Demotion::Kind::cost, "it belongs to an action that many workflows use",
     [](const Analysis& repo, const GateOmission& omission) {
       const auto is_in_one = [&](const Evidence& link) { return is_common_action(repo, link.span.path()); };
       return when(!omission.use->package &&
                   (is_common_action(repo, omission.file) || std::ranges::any_of(omission.evidence(), is_in_one)));
     }},
    {"shared-helper", Demotion::Kind::cost,
     "many workflows leave the shared scripts of this folder to {}, and listing it would start them all",
     guard_of_shared_helper},
    {"base-branch-copy", Demotion::Kind::cost, "`pull_request_target` runs the base branch's copy",
     [](const Analysis&, const GateOmission& omission) {
       return when(omission.route->event.name == "pull_request_target");
     }},
    {"undecided-job", Demotion::Kind::doubt, "the job also depends on `{}`",
     [](const Analysis&, const GateOmission& omission) {
       const Strings& unknowns = omission.route->unknowns;
       return unknowns.empty() ? Detail() : unknowns.front();
     }},
    {"picks-own-work", Demotion::Kind::cost, "the job picks its own work from the changed files",
     [](const Analysis&, const GateOmission& omission) {
       // A filter that takes only some kinds of change is about what the step looks at, and not about the step.
       const ChangeFilter* filter = omission.gates.front().change_filter;
       const bool only_gates = omission.step && !(filter && std::ranges::any_of(filter->kinds, std::identity()));
       return when(!only_gates && looks_at_changed_files(*omission.job->job.job));
     }},
    {"writes-to-repository", Demotion::Kind::cost, "the job may write to the repository, so a run is not harmless",
     [](const Analysis&, const GateOmission& omission) { return when(may_write_to_repository(omission.job->job)); }},
    {"large-suite", Demotion::Kind::cost, "it belongs to a large suite that a script runs"},
    {"warned-elsewhere", Demotion::Kind::cost, "several gates leave it out, and the warning is in {}"},
});

}  // namespace

std::span<const NoteReason> note_reasons() { return reason_rows; }

const NoteReason& note_reason(std::string_view name) {
  return *std::ranges::find(reason_rows, name, &NoteReason::name);
}

const Pattern* exclusion_of(const GateOmission& omission) {
  const auto list = list_of(omission.gates.front());
  if (!list) return nullptr;
  const Pattern* pattern = deciding_pattern(list->patterns, omission.example);
  return pattern && list->excludes(*pattern) ? pattern : nullptr;
}

std::string job_phrase(JobRef job) { return fmt::format("`{}` in {}", job.job->id, path::name(job.workflow->path())); }

}  // namespace willrun::rules
