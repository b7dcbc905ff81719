#include <fmt/format.h>

#include "analysis/every_pin.h"
#include "audit/audit.h"
#include "audit/fixer.h"
#include "base/error.h"
#include "base/lists.h"
#include "base/wording.h"
#include "cache/record.h"
#include "cli/add_ignores.h"
#include "cli/asking.h"
#include "cli/choices.h"
#include "cli/commands.h"
#include "cli/history.h"
#include "cli/tool_formats.h"
#include "report/data/json.h"
#include "report/printable.h"
#include "report/text/text.h"
#include "rules/scripts/linters.h"

namespace willrun::cli {
namespace {

void refuse_contradictions(const Options& options) {
  if (options.fix && options.diff) throw Error("give --fix or --diff, not both");
  if (options.fix && (options.source.staged || !options.source.revision.empty())) {
    throw Error("--fix changes the files on disk, so it cannot be used with --rev or --staged; --diff can");
  }
  if (options.diff && options.format != "text") throw Error("--diff prints a patch, so it takes no --format");
  if (options.online && (options.fix || options.diff))
    throw Error("--online finds nothing for --fix or --diff to mend");
  if (options.ignore_reason.empty()) return;
  if (trim(options.ignore_reason).empty()) throw Error("--add-ignores needs a reason that is not blank");
  if (options.fix || options.diff) throw Error("run --fix first, and then --add-ignores for what is left");
  if (options.source.staged || !options.source.revision.empty())
    throw Error("--add-ignores changes the files on disk, so it cannot be used with --rev or --staged");
  if (options.online) throw Error("an offline check would call the ignores for --online unused, so give only one");
}

bool runs(const rules::Rule& rule, const Options& options, const Repository& repository) {
  return has(rules::chosen(options.rules), &rule) && configured_severity(repository.policy(), rule, Severity::warning);
}

/// The rule passes over a tool that is absent, as the commands that only describe should. A check must not pass so.
void require_linters(const Options& options, const Repository& repository, Session& session) {
  if (!runs(rules::script_lint, options, repository)) return;
  const Strings& tools = repository.current().settings().script_linters;
  if (tools.empty() && !options.rules.empty()) {
    session.tell("script-lint checks nothing without `--with shellcheck` or `--with pyflakes`");
  }
  for (const std::string& tool : tools) rules::require_installed(rules::linter_named(tool));
}

AuditRequest request_of(const Options& options, const Repository& repository) {
  // A run must not fail for a reason that it does not show.
  AuditRequest request{
      .rules = options.rules, .with_notes = options.all || options.fail_on == Severity::note, .since = options.since};
  for (const std::string& typed : options.paths) {
    const std::string part = repository.tree_path(typed);
    if (!part.empty() && !repository.tree().find(part) && !repository.tree().is_directory(part)) {
      throw Error(
          fmt::format("`{}` is not a file or folder of the repository at {}", typed, repository.root().string()));
    }
    request.paths.push_back(part);
  }
  return request;
}

Status status_of(const Findings& findings, std::optional<Severity> fail_on) {
  const auto fails = [&](const Finding& finding) { return fail_on && finding.severity >= *fail_on; };
  return std::ranges::any_of(findings, fails) ? Status::findings : Status::clean;
}

Outcome show_audit(Audit audit, const Options& options, const Repository& repository, Session& session) {
  if (!audit.withheld.empty()) session.tell(audit.withheld);
  if (options.history > 0) add_history(options.history, repository, session, audit);
  const Status status = status_of(audit.findings, options.fail_on);
  if (auto text = in_tool_format(options.format, audit.findings)) return {std::move(*text), status};
  if (options.format == "json") return {report::check_json(audit), status};
  return {report::check_text(audit, {session.colour(), options.all}), status};
}

/// In a file or pipe a patch must be exact, but a terminal would obey the control characters in it.
std::string shown_patch(const Fixes& fixes, const Session& session) {
  std::string patch = as_patch(fixes.files);
  if (!session.on_terminal()) return patch;
  std::string shown;
  for (const std::string_view line : split_lines(patch)) shown += report::printable(without_suffix(line, "\r")) + '\n';
  return shown;
}

void tell_fixes(const Fixes& fixes, std::string_view verb, Session& session) {
  for (const std::string& line : fixes.fixed) session.tell(fmt::format("{} {}", verb, line));
  for (const std::string& line : fixes.declined) session.tell("declined " + line);
  std::string summary =
      fmt::format("{} {} in {}", verb, counted(fixes.fixed.size(), "finding"), counted(fixes.files.size(), "file"));
  if (!fixes.declined.empty()) summary += fmt::format("; declined {}", fixes.declined.size());
  const std::size_t by_hand = fixes.remaining.findings.size() - fixes.declined.size();
  if (by_hand > 0) summary += fmt::format("; no certain edit for {}", counted(by_hand, "finding"));
  session.tell(summary);
}

/// Shows what a check finds afterwards, which is nothing unless one finding was hiding another.
Outcome add_ignores(const Options& options, const SourceOptions& source, const AuditRequest& request,
                    const Repository& repository, Session& session) {
  if (repository.commit()) throw Error("a bare repository has no configuration to add to");
  const Audit audit = run_audit(repository, request);
  if (audit.findings.empty()) {
    session.tell("there is nothing to ignore");
    return show_audit(audit, options, repository, session);
  }
  const Rewrite config = config_ignoring(repository.tree(), audit.findings, options.ignore_reason);
  write_files(repository.root(), {config});
  session.tell(fmt::format("ignored {} in {}", counted(audit.findings.size(), "finding"), config.path));
  const Repository changed(source, options.paths.empty() ? "" : options.paths.front());
  return show_audit(run_audit(changed, request), options, changed, session);
}

}  // namespace

Outcome run_check(const Options& options, Session& session) {
  refuse_contradictions(options);
  SourceOptions source = options.source;
  source.needs_workflows = options.since.empty();
  source.compared = options.since;
  source.needs_notes = options.all || options.fail_on == Severity::note;
  const Repository& repository = session.open(source, options.paths.empty() ? "" : options.paths.front());
  require_linters(options, repository, session);
  AuditRequest request = request_of(options, repository);
  if (!options.ignore_reason.empty()) return add_ignores(options, source, request, repository, session);
  online::Answers answers;
  if (options.online && runs(rules::stale_pin, options, repository)) {
    std::vector<const pins::Pin*> asked;
    for (const pins::Pin& pin : every_pin(repository.analysis()).pins) asked.push_back(&pin);
    answers = ask_about(asked, options, session);
    request.answers = &answers;
  }
  if (!options.fix && !options.diff) {
    const auto check = [&] { return show_audit(run_audit(repository, request), options, repository, session); };
    if (options.online || options.history > 0) return check();
    return session.answer(cache::record_of(request.paths), options.since, check);
  }

  if (options.fix && repository.commit()) throw Error("a bare repository has no files to fix; use --diff");
  const Fixes fixes = find_fixes(repository, request);
  if (options.fix) write_files(repository.root(), fixes.files);
  tell_fixes(fixes, options.fix ? "fixed" : "would fix", session);
  if (options.fix) return show_audit(fixes.remaining, options, repository, session);
  return {.output = shown_patch(fixes, session),
          .status = status_of(run_audit(repository, request).findings, options.fail_on)};
}

}  // namespace willrun::cli
