#include "audit/audit.h"

#include <fmt/format.h>

#include "analysis/unknowns.h"
#include "audit/baseline.h"
#include "audit/scope.h"
#include "audit/suppressions.h"
#include "base/lists.h"
#include "base/wording.h"
#include "cache/record.h"
#include "os/thread_pool.h"
#include "rules/pins/lost_pins.h"

namespace willrun {
namespace {

Findings within(const Scope& scope, Findings findings) {
  std::erase_if(findings, [&](const Finding& finding) { return !scope.holds(finding); });
  return findings;
}

bool is_shown(const AuditRequest& request, const Finding& finding) {
  return request.with_notes || finding.severity > Severity::note;
}

/// With answers, `stale-pin` runs apart from the other rules. None of its suppressions is then called unused, which is
/// right, since one may be idle only for want of an answer.
Findings review_for(const AuditRequest& request, const Snapshot& state) {
  std::vector<const rules::Rule*> chosen = rules::chosen(request.rules);
  const std::optional<Severity> severity = configured_severity(state.policy(), rules::stale_pin, Severity::warning);
  const bool has_answers = request.answers && severity && std::erase(chosen, &rules::stale_pin) > 0;
  Findings findings = review(state.analysis(), state.policy(), chosen);
  if (!has_answers) return findings;
  Suppressions suppressions(state.analysis(), state.policy());
  for (Finding& finding : rules::stale_pins_given(state.analysis(), *request.answers)) {
    finding.severity =
        configured_severity(state.policy(), rules::stale_pin, finding.severity).value_or(finding.severity);
    if (auto left = suppressions.apply(std::move(finding))) findings.push_back(std::move(*left));
  }
  rules::sort_by_place(findings);
  return findings;
}

/// Keeps the findings of each state that `--since` meets, since today's index is tomorrow's `HEAD`.
class KeptClaims {
 public:
  KeptClaims(const Revisions& repository, const AuditRequest& request)
      : results_(request.answers ? nullptr : repository.results()),
        question_(cache::record_of({"claims", cache::record_of(request.rules)})) {}

  std::optional<std::string> recall(const Snapshot& state) const {
    return serves(state) ? results_->recall(question_, {&state.tree()}) : std::nullopt;
  }

  void keep(const Snapshot& state, const Findings& findings) const {
    if (!serves(state)) return;
    // `why_not_comparable` must meet these again.
    const auto is_unreadable = [](const SourceFile* file) { return !file->problem().empty(); };
    if (std::ranges::any_of(state.tree().files_read(), is_unreadable)) return;
    results_->keep(question_, {&state.tree()}, Baseline::claims_of(findings));
  }

 private:
  bool serves(const Snapshot& state) const { return results_ && !state.settings().cache_folder.empty(); }

  cache::Results* results_;
  std::string question_;
};

Baseline baseline_of(const Snapshot& state, const AuditRequest& request, const KeptClaims& kept) {
  if (const auto claims = kept.recall(state)) return {state.tree(), *claims};
  const Findings findings = review_for(request, state);
  kept.keep(state, findings);
  return {state.tree(), findings};
}

Audit audit_since(const Revisions& repository, const AuditRequest& request, Findings findings,
                  std::shared_ptr<const Tree> old_files) {
  const Analysis& repo = repository.analysis();
  const KeptClaims kept(repository, request);
  kept.keep(repository.current(), findings);
  findings = within(Scope(repo, request), std::move(findings));
  std::erase_if(findings, [&](const Finding& finding) { return !is_shown(request, finding); });
  // Most commits add no file and touch nothing of CI.
  if (findings.empty() || repository.tree().read_alike(*old_files)) return make_audit(repo, request, {});
  const Snapshot base = repository.snapshot_of(std::move(old_files));
  const Baseline known = baseline_of(base, request, kept);
  return withholding(make_audit(repo, request, known.newer(repo, std::move(findings))),
                     why_not_comparable(base.tree(), repo.tree()));
}

}  // namespace

std::optional<Severity> configured_severity(const Policy& policy, const rules::Rule& rule, Severity usual) {
  const auto set = policy.severities.find(rule.name);
  return set == policy.severities.end() ? usual : set->second;
}

std::string why_not_comparable(const Tree& earlier, const Tree& later) {
  for (const SourceFile* file : earlier.files_read()) {
    if (file->problem().empty()) continue;
    // What neither side can read makes no difference between them, and nor does a large file that is gone.
    const Entry* now = later.find(file->path());
    if (now ? later.contents(*now).problem().empty() : file->problem() == EntryContents::not_in_clone) {
      return fmt::format("the earlier `{}` cannot be read, as {}", file->path(), file->problem());
    }
  }
  return "";
}

Audit withholding(Audit audit, const std::string& obstacle) {
  if (obstacle.empty() || audit.findings.empty()) return audit;
  audit.withheld =
      fmt::format("left out {} that may not be new: {}", counted(audit.findings.size(), "finding"), obstacle);
  for (const Finding& finding : std::exchange(audit.findings, {})) {
    audit.unknowns.push_back(
        {finding.span, fmt::format("cannot tell whether this `{}` finding is new: {}", finding.rule, obstacle)});
  }
  sort_unique(audit.unknowns);
  return audit;
}

Audit make_audit(const Analysis& repo, const AuditRequest& request, Findings findings) {
  const Scope scope(repo, request);
  Audit audit{.as_of = repo.as_of(), .findings = within(scope, std::move(findings))};
  audit.hidden_notes =
      std::erase_if(audit.findings, [&](const Finding& finding) { return !is_shown(request, finding); });
  for (const Workflow& workflow : repo.graph().workflows()) {
    if (scope.names(workflow.path())) ++audit.workflows;
  }
  audit.stakes = Stakes(repo, audit.findings);
  audit.unknowns = find_unknowns(repo);
  if (request.answers) {
    append(audit.unknowns, rules::unanswered_pins(repo, *request.answers));
    sort_unique(audit.unknowns);
  }
  std::erase_if(audit.unknowns, [&](const Evidence& place) { return !scope.holds(place.span); });
  return audit;
}

Audit run_audit(const Revisions& repository, const AuditRequest& request) {
  const Analysis& repo = repository.analysis();
  std::optional<Background<std::shared_ptr<const Tree>>> base;
  if (!request.since.empty()) base.emplace([&] { return repository.tree_at(request.since); });
  Findings findings = review_for(request, repository.current());
  if (base) return audit_since(repository, request, std::move(findings), base->get());
  Audit audit = make_audit(repo, request, std::move(findings));
  // Only in a check of everything, so that a hook does not repeat it with each commit.
  if (request.paths.empty()) append(audit.unknowns, repository.policy().passed_over);
  sort_unique(audit.unknowns);
  return audit;
}

}  // namespace willrun
