#pragma once

#include <map>
#include <set>

#include "rules/rule.h"

namespace willrun {

/// The findings of an earlier state of a repository, compared subject by subject.
class Baseline {
 public:
  /// `tree` is the earlier state, and must outlive this.
  Baseline(const Tree& tree, const Findings& findings) : Baseline(tree, claims_of(findings)) {}
  Baseline(const Tree& tree, std::string_view claims);
  /// All that a baseline needs of the findings, as a text that can be kept.
  static std::string claims_of(const Findings& findings);

  /// Those of `repo`'s findings that have a new subject or have grown graver, narrowed to that where the rule can.
  Findings newer(const Analysis& repo, Findings findings) const;
  /// Whether any subject of a finding is here, in the same file and at least as grave.
  bool shares(const Finding& finding) const;

 private:
  /// One subject of one finding.
  struct Claim {
    Severity severity = Severity::note;
    /// The files of its evidence.
    std::shared_ptr<const std::set<std::string>> places;
  };

  /// By what is claimed, then by file, since a thousand workflows may have one mistake.
  using Claims = std::map<std::string, std::multimap<std::string, Claim>>;
  /// Each claim accounts for one later subject, so that a second copy of a mistake is new.
  using Spent = std::set<const Claim*>;

  bool spend(const Finding& finding, const std::string& subject, const Tree* moved_in, Spent& spent) const;
  bool holds_folder_of(const Finding& finding, const std::string& subject) const;

  const Tree& tree_;
  Claims claims_;
};

}  // namespace willrun
