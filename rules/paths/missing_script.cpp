#include <fmt/format.h>

#include "analysis/reach.h"
#include "base/path.h"
#include "rules/paths/moved_files.h"
#include "rules/registry.h"

namespace willrun::rules {
namespace {

/// Whether the path lies where files come from elsewhere: in a submodule, or under a name that git is told to ignore.
bool comes_from_elsewhere(const Tree& tree, const std::string& file) {
  for (std::string_view folder = path::parent(file);; folder = path::parent(folder)) {
    if (tree.find(folder)) return true;
    const SourceFile* ignore = tree.read(path::join(folder, ".gitignore"));
    const std::string_view inside = without_prefix(std::string_view(file).substr(folder.size()), "/");
    for (int line = 1; ignore && line <= ignore->line_count(); ++line) {
      const std::string_view pattern = trim(without_prefix(ignore->line_text(line), "**/"), " /");
      for (std::string_view part = inside; !pattern.empty() && !part.empty(); part = path::parent(part)) {
        if (wildcard_match(pattern, contains(pattern, '/') ? part : path::name(part))) return true;
      }
    }
    if (folder.empty()) return false;
  }
}

std::optional<Finding> describe_missing(const Tree& tree, const MissingFile& missing) {
  const bool is_action = path::name(missing.path) == "action.yml";
  const bool is_script =
      is_listed(path::extension(missing.path), ".sh .bash .py .ps1 .bat .cmd .js .mjs .cjs .ts .rb .pl");
  if (!(is_action || is_script) || missing.maybe_created || missing.certainty < Certainty::conditional)
    return std::nullopt;
  const std::string gone(is_action ? path::parent(missing.path) : missing.path);
  // In a folder that is not tracked, any file may be generated or downloaded. CI's own folders are always tracked.
  const bool in_known_folder =
      path::parent(gone).empty() || tree.is_directory(path::parent(gone)) || gone.starts_with(".github/");
  if (!in_known_folder || comes_from_elsewhere(tree, missing.path)) return std::nullopt;
  const auto moved = likely_new_place(tree, gone);
  Finding finding{.severity = missing.certainty == Certainty::certain ? Severity::warning : Severity::note,
                  .span = missing.span,
                  .message = is_action ? fmt::format("`{}` holds no action", gone)
                                       : fmt::format("this runs `{}`, which does not exist", gone),
                  .help = moved ? fmt::format("it may be `{}`; correct the path", *moved)
                                : "correct the path, restore the file, or remove this use of it",
                  .subjects = {gone}};
  missing.steps.append_to(finding.evidence);
  return finding;
}

void check_missing_scripts(const Analysis& repo, Findings& out) {
  std::map<std::pair<Span, std::string_view>, const MissingFile*> places;
  for (const JobReach* job : repo.reach().jobs()) {
    // Other repositories call it, and it runs their files.
    if (job->job.workflow->only_called() || !job->may_run) continue;
    for (const auto& trace : job->footprint.traces) {
      for (const MissingFile& missing : trace->missing) {
        const MissingFile*& kept = places[{missing.span, missing.path}];
        if (!kept || missing.certainty > kept->certainty) kept = &missing;
      }
    }
  }
  // Each finding costs a search of the repository for the file's new place.
  constexpr std::size_t most_in_file = 100;
  std::map<const SourceFile*, std::size_t> reported;
  for (const auto& [place, missing] : places) {
    if (reported[missing->span.file] == most_in_file) continue;
    auto finding = describe_missing(repo.tree(), *missing);
    if (!finding) continue;
    const auto same = std::ranges::find_if(out, [&](const Finding& other) {
      return other.span.file == finding->span.file && other.subjects == finding->subjects;
    });
    if (same == out.end()) {
      ++reported[missing->span.file];
      out.push_back(std::move(*finding));
    } else {
      same->severity = std::max(same->severity, finding->severity);
      same->evidence.push_back({finding->span, "it is used here too"});
    }
  }
}

}  // namespace

const Rule missing_script{
    .name = "missing-script",
    .summary = "A job runs a repository file that does not exist",
    .what =
        "A job runs a script, or uses a local action, at a path in the checkout where there is none. The finding "
        "names the likely new place. It is a note when a condition that willrun cannot decide guards the command. "
        "Paths that the job may have created, that git ignores, or that lie in a submodule or an untracked "
        "folder are not reported.",
    .why = "The job fails when it gets there, which for a scheduled or rarely started job can go unseen for months.",
    .fix = "Correct the path, restore the file, or remove the step.",
    .example = {{".github/workflows/ci.yml", R"(on: pull_request
jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - run: bash ci/run-tests.sh
)"},
                {"ci/run_tests.sh", "make test\n"}},
    .check = check_missing_scripts};

}  // namespace willrun::rules
