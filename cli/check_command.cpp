#include <fmt/core.h>

#include "base/error.h"
#include "base/path.h"
#include "cli/choices.h"
#include "cli/commands.h"
#include "cli/history.h"
#include "report/json.h"
#include "report/text.h"
#include "rules/registry.h"

namespace willrun::cli {
namespace {

/// The files and folders that the user asked about.
struct Scope {
  Strings paths;

  bool covers(std::string_view file) const {
    return std::ranges::any_of(paths, [&](const std::string& part) { return path::is_within(file, part); });
  }

  /// A finding also belongs to the files that it is about, and one in a script to the workflows that lead there.
  bool covers(const Finding& finding) const {
    const auto is_covered = [&](const std::string& subject) { return covers(subject); };
    const auto leads_there = [&](const Evidence& link) { return covers(link.span.path()); };
    return covers(finding.span.path()) || std::ranges::any_of(finding.subjects, is_covered) ||
           (!is_workflow_path(finding.span.path()) && std::ranges::any_of(finding.evidence, leads_there));
  }
};

Scope scope_of(const Repository& repository, const Strings& typed_paths) {
  if (typed_paths.empty()) return {.paths = {""}};
  Scope scope;
  for (const std::string& typed : typed_paths) {
    const std::string part = repository.tree_path(typed);
    if (!part.empty() && !repository.tree().find(part) && !repository.tree().is_directory(part)) {
      throw Error(
          fmt::format("`{}` is not a file or folder of the repository at {}", typed, repository.root().string()));
    }
    scope.paths.push_back(part);
  }
  return scope;
}

Audit make_audit(const Analysis& repo, Findings findings, const Scope& scope, bool with_notes) {
  Audit audit{.as_of = repo.as_of(), .findings = std::move(findings), .unknowns = repo.unknowns()};
  for (const Workflow& workflow : repo.graph().workflows()) audit.workflows += scope.covers(workflow.path()) ? 1 : 0;
  std::erase_if(audit.findings, [&](const Finding& finding) { return !scope.covers(finding); });
  std::erase_if(audit.unknowns, [&](const Evidence& place) { return !scope.covers(place.span.path()); });
  audit.hidden_notes = std::erase_if(
      audit.findings, [&](const Finding& finding) { return !with_notes && finding.severity == Severity::note; });
  return audit;
}

Status status_of(const Findings& findings, std::optional<Severity> fail_on) {
  const auto fails = [&](const Finding& finding) { return fail_on && finding.severity >= *fail_on; };
  return std::ranges::any_of(findings, fails) ? Status::findings : Status::clean;
}

}  // namespace

Outcome run_check(const Options& options, Session& session) {
  const std::vector<const rules::Rule*> chosen = chosen_rules(options.rules);
  const Repository& repository = session.open(options.source, options.paths.empty() ? "" : options.paths.front());
  const Scope scope = scope_of(repository, options.paths);
  // A run must not fail for a reason that it does not show.
  const bool with_notes = options.all || options.fail_on == Severity::note;
  const Analysis& repo = repository.analysis();
  Audit audit = make_audit(repo, rules::run(repo, chosen), scope, with_notes);
  if (options.history > 0) add_history(options.history, repository, session, audit);
  return {.output = options.format == "json" ? report::check_json(audit)
                                             : report::check_text(audit, {session.colour(), options.all}),
          .status = status_of(audit.findings, options.fail_on)};
}

}  // namespace willrun::cli
