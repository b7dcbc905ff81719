#pragma once

#include <map>
#include <set>

#include "audit/policy.h"
#include "audit/suppression_comments.h"

namespace willrun {

/// A repository's suppression comments and configured ignores, and which of them have hidden something.
class Suppressions {
 public:
  Suppressions(const Analysis& repo, const Policy& policy);

  /// What is left of a finding.
  std::optional<Finding> apply(Finding finding);
  /// Reports those that have hidden nothing although their rules ran. `shown` is what `apply` has left.
  Findings unused(const Strings& rules_run, bool all_chosen, const Findings& shown);

 private:
  struct Names {
    Strings written;
    std::vector<Glob> globs;

    explicit Names(const Strings& names);
    bool match(std::string_view name) const;
  };

  struct Entry {
    const Ignore* ignore = nullptr;
    Names files;
    Names subjects;
    bool used = false;

    bool concerns(const Finding& finding) const;
  };

  const std::vector<SuppressionComment>& comments_in(const SourceFile& file);
  bool commented(const std::string& rule, Span place);
  bool commented_in_evidence(const Finding& finding);
  bool ignored(const Finding& finding, const std::string* subject);

  const Analysis& repo_;
  std::vector<Entry> entries_;
  std::map<std::string_view, std::vector<SuppressionComment>> comments_;
  std::set<const SuppressionComment*> used_comments_;
};

}  // namespace willrun
