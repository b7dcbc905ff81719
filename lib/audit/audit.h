#pragma once

#include <string>

#include "audit/result.h"
#include "audit/snapshot.h"
#include "online/online.h"

namespace willrun {

/// Which findings are wanted. The default is every warning and error.
struct AuditRequest {
  /// Empty for all rules.
  Strings rules;
  /// Files and folders, relative to the root; empty for the whole repository.
  Strings paths;
  bool with_notes = false;
  /// A revision whose findings are left out; empty for none.
  std::string since;
  /// What `--online` has learned; null without it. The state at `since` is judged by the same answers.
  const online::Answers* answers = nullptr;
};

/// Runs the rules, applies the configuration and the suppressions, and subtracts what `since` already had.
/// Throws `Error` for an unknown revision.
Audit run_audit(const Revisions& repository, const AuditRequest& request = {});

/// What a finding that would be `usual` becomes; nothing for a rule that is off.
std::optional<Severity> configured_severity(const Policy& policy, const rules::Rule& rule, Severity usual);

/// What could not be read of an earlier state, if anything. Any finding may depend on any file, so none can then be
/// called new.
std::string why_not_comparable(const Tree& earlier, const Tree& later);

/// Turns the findings into unknowns, unless `obstacle`, from `why_not_comparable`, is empty.
Audit withholding(Audit audit, const std::string& obstacle);

/// Sorted findings as an audit: cut down to the request, with the notes counted if they are not wanted.
Audit make_audit(const Analysis& repo, const AuditRequest& request, Findings findings);

}  // namespace willrun
