#include <fmt/format.h>

#include "base/path.h"
#include "base/wording.h"
#include "rules/actions/local_actions.h"
#include "rules/actions/metadata.h"
#include "rules/registry.h"
#include "simulate/models/script_inputs.h"

namespace willrun::rules {
namespace {

/// Whether the step leaves no files in the workspace but those of this commit.
bool adds_no_files(const Step& step) {
  if (!step.uses) return false;
  if (is_checkout(*step.uses)) return !step.with["repository"] && !step.with["ref"];
  return step.uses->repository.starts_with("actions/setup-");
}

bool is_first_to_add_files(const ActionUse& use) {
  return use.in_job && std::ranges::all_of(use.earlier, adds_no_files);
}

bool lies_in_submodule(const Tree& tree, std::string_view file) {
  for (std::string_view folder = path::parent(file); !folder.empty(); folder = path::parent(folder)) {
    if (tree.find(folder)) return true;
  }
  return false;
}

/// The runner takes any other `image` for a name in a registry.
bool names_dockerfile(std::string_view image) {
  const std::string name = to_lower(path::name(image));
  return name.starts_with("dockerfile.") || name.ends_with("dockerfile");
}

void find_missing_entries(const Tree& tree, const LocalAction& local, Problems& out) {
  const Action& action = *local.action;
  // Many actions are built only for a release.
  if (local.uses.empty()) return;
  const bool is_docker = equal_ignoring_case(action.runtime.text, "docker");
  if (!is_docker && !to_lower(action.runtime.text).starts_with("node")) return;
  for (const Name& entry : action.entry_files) {
    const std::string file = path::join(path::parent(action.file->path()), replace_all(entry.text, "\\", "/"));
    if (entry.text.empty() || is_docker != names_dockerfile(entry.text) || path::escapes(file)) continue;
    if (tree.find(file) || lies_in_submodule(tree, file)) continue;
    // The runner skips the `pre` of a local action.
    const bool is_run = entry.span != (*action.root)["runs"]["pre"].span;
    const bool is_certain = is_run && std::ranges::any_of(local.uses, is_first_to_add_files);
    out.push_back({entry.span, fmt::format("the action runs `{}`, which is not in the repository", abbreviated(file)),
                   "correct the path or commit the file, unless an earlier step builds it",
                   is_certain ? Severity::warning : Severity::note});
  }
}

void check_local_actions(const Analysis& repo, Findings& out) {
  for (const LocalAction& local : repo.derived<local_actions>()) {
    const SourceFile& file = *local.action->file;
    // That we cannot read it says nothing against it.
    if (!file.problem().empty()) continue;
    Problems problems = metadata_problems(*local.action);
    find_missing_entries(repo.tree(), local, problems);
    const std::string_view folder = path::parent(file.path());
    for (const Problem& problem : problems) {
      out.push_back(
          {.severity = std::min(problem.severity, local.uses.empty() ? Severity::warning : Severity::error),
           .span = problem.span ? problem.span : Span::of(file),
           .message = problem.message,
           .help = problem.help.empty() ? "correct this; until then each job that uses the action fails" : problem.help,
           .subjects = {std::string(folder.empty() ? "." : folder)},
           .identity = problem.message});
      if (local.uses.empty() || problem.severity == Severity::note) continue;
      const auto bare = std::ranges::find_if(local.uses, is_first_to_add_files);
      const ActionUse& use = bare == local.uses.end() ? local.uses.front() : *bare;
      out.back().evidence.push_back({use.step->uses->span, "this step uses the action, and fails"});
    }
  }
}

}  // namespace

const Rule invalid_action{
    .name = "invalid-action",
    .summary = "The runner would refuse a local action",
    .what =
        "An error for an action.yml that the runner cannot load: broken YAML, an unknown `using`, a missing or "
        "misplaced key under `runs`, a composite `run` step without `shell`, a malformed expression, or a context "
        "such as `secrets` or `vars` that actions do not have. It is a warning for an action at the root or under "
        ".github/actions that no step here uses.\n\n"
        "A warning for a script or Dockerfile that the action names and the repository lacks, or a note when an "
        "earlier step may have built it. Also a note for a missing `name` or `description`, a composite output "
        "without `value`, and an icon or colour that the Marketplace does not have.",
    .why =
        "GitHub reads an action only when a job gets to it, so a broken one can be merged and fail days later, in a "
        "release or a scheduled run.",
    .fix = "Correct the line that the finding points at.",
    .example = {{".github/workflows/ci.yml", R"(on: pull_request
jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/prepare
)"},
                {".github/actions/prepare/action.yml", R"(name: Prepare
description: Installs the tools
runs:
  using: composite
  steps:
    - run: pip install tox
)"}},
    .check = check_local_actions};

}  // namespace willrun::rules
