#include <fmt/format.h>

#include <unordered_set>

#include "base/lists.h"
#include "base/wording.h"
#include "rules/actions/mismatches.h"
#include "rules/registry.h"
#include "rules/triggers/activity_types.h"
#include "rules/wiring/matrix_reads.h"
#include "rules/wiring/references.h"
#include "rules/wiring/undelivered.h"

namespace willrun::rules {
namespace {

/// One finding for each name that is missing, however often the file uses it.
void report_undefined_names(const std::vector<UndefinedName>& names, Findings& out) {
  TextMap<std::size_t> reported;
  for (const UndefinedName& name : names) {
    const Severity severity =
        name.has_fallback || name.only_shown || name.doubtful ? Severity::note : Severity::warning;
    const auto [slot, is_new] = reported.try_emplace(to_lower(name.cause.text), out.size());
    if (is_new) {
      out.push_back({.severity = severity,
                     .span = name.span,
                     .message = fmt::format("`{}` is {} empty: {}", name.reference,
                                            name.doubtful ? "probably" : "always", name.cause.text),
                     .help = name.help,
                     .subjects = {name.name},
                     .identity = name.cause.text});
      if (name.cause.span) out.back().evidence.push_back(name.cause);
    }
    add_occurrence(out[slot->second], severity, {name.span, "it is read here too"});
  }
}

void add_written_names(const yaml::Node& node, std::unordered_set<std::string>& names) {
  if (node.is_scalar()) names.insert(to_lower(node.text()));
  for (const yaml::Node& item : node.items) add_written_names(item, names);
  for (const yaml::Pair& pair : node.pairs) {
    add_written_names(pair.key, names);
    add_written_names(pair.value, names);
  }
}

std::vector<UndefinedName> names_missing_from(const CiModel& model, const Workflow& workflow) {
  std::vector<UndefinedName> names = undefined_names(model, workflow);
  append(names, undefined_matrix_keys(workflow));
  if (workflow.valid()) return names;
  // A part that did not load may declare any name that the file has as a key or a value.
  std::unordered_set<std::string> written;
  add_written_names(*workflow.root, written);
  std::erase_if(names, [&](const UndefinedName& name) { return written.contains(to_lower(name.name)); });
  return names;
}

/// Those that GitHub runs itself, from no file in the repository.
bool is_built_in_workflow(std::string_view name) {
  return is_one_of(name, {"pages-build-deployment", "pages build and deployment", "CodeQL", "Dependabot Updates",
                          "Automatic Dependency Submission", "Dependency Graph"}) ||
         name.starts_with("Copilot");
}

void report_followed_names(const JobGraph& graph, const Trigger& trigger, Findings& out) {
  Strings names;
  for (const Workflow& workflow : graph.workflows()) names.push_back(workflow.name);
  for (const Pattern& pattern : trigger.workflows) {
    const bool exists = std::ranges::any_of(graph.workflows(), [&](const Workflow& workflow) {
      // A file that does not parse may have had the name.
      if (!workflow.valid() && contains(workflow.file->text(), pattern.text)) return true;
      return equal_ignoring_case(workflow.name, pattern.text) || pattern.glob.matches(workflow.name) == Verdict::yes;
    });
    if (exists || pattern.negated || is_built_in_workflow(pattern.text)) continue;
    const std::string guess = did_you_mean(pattern.text, names);
    out.push_back({.span = pattern.span,
                   .message = fmt::format("`workflow_run` waits for `{}`, but no workflow has that name", pattern.text),
                   .help = guess.empty() ? "write the `name:` of the workflow to follow, or delete the entry" : guess,
                   .subjects = {pattern.text},
                   .identity = pattern.text});
  }
}

void check_references(const Analysis& repo, Findings& out) {
  for (const Workflow& workflow : repo.graph().workflows()) {
    report_undefined_names(names_missing_from(repo.model(), workflow), out);
    report_action_mismatches(repo, workflow, out);
    report_unknown_activities(workflow, out);
    if (!repo.graph().runnable(workflow)) continue;
    report_missing_artifacts(repo.graph(), workflow, out);
    report_unpassed_secrets(repo.graph(), workflow, out);
    report_scheduled_defaults(repo.model(), workflow, out);
    if (const Trigger* trigger = workflow.trigger("workflow_run")) report_followed_names(repo.graph(), *trigger, out);
  }
  for (const Action* action : used_local_actions(repo.graph())) {
    report_undefined_names(undefined_names(repo.model(), *action), out);
  }
}

}  // namespace

const Rule undefined_reference{
    .name = "undefined-reference",
    .summary = "An output, input, secret, matrix key, context property, artifact or `workflow_run` name does not exist",
    .what =
        "A warning for an expression that reads a job which is not among the direct `needs` (a job's own `if:` sees "
        "indirect ones too), a step id that no step "
        "has, an input that is not declared, or an output that a job, a local workflow, a local composite action or "
        "a change filter does not have; for an activity type that its event lacks; and for a `workflow_run` entry that "
        "names no workflow. It is a note when "
        "every use is in a `name:`, or is an operand of `||`, where another value may stand in.\n\n"
        "Also a warning for a matrix key that no row has, when it is a near miss, the whole value of an input or "
        "`runs-on`, or keeps a step from running; for a download of an artifact that no earlier job uploads; for an "
        "undeclared secret that a local caller does not pass; and for a dispatch input whose default a condition or "
        "command counts on under `schedule`, where it is empty. Other uses of such keys and inputs are notes, and so "
        "is a declared secret that no caller passes, or an undeclared one in a workflow that only other repositories "
        "call.\n\n"
        "Also a warning for a step that is read before it has run; for a property that `github`, `runner`, `job`, "
        "`strategy` or written-out JSON lacks; for a name under `vars` that no variable can have, or that is not among "
        "those the configuration lists; and for an input or output that a local or well-known action lacks. A context "
        "property that is like none we know is a note, since GitHub adds new ones. So is a later step in an action's "
        "`with` or `env`, which its post step reads again.",
    .why =
        "GitHub reads a name that does not exist as empty and says nothing. A job that tests such a value is skipped "
        "on every run, and a skipped job looks like a passed one.",
    .fix = "Correct the name, or declare it where the finding points.",
    .example = {{".github/workflows/ci.yml", R"(on: pull_request
jobs:
  changes:
    runs-on: ubuntu-latest
    outputs:
      backend: ${{ steps.filter.outputs.backend }}
    steps:
      - id: filter
        uses: dorny/paths-filter@v4
        with:
          filters: "backend: ['**/*.go']"
  test:
    needs: changes
    if: needs.changes.outputs.back-end == 'true'
    runs-on: ubuntu-latest
    steps: [run: go test ./...]
)"}},
    .check = check_references};

}  // namespace willrun::rules
