#pragma once

#include <map>
#include <optional>

#include "rules/registry.h"

namespace willrun {

/// An entry of the configuration's `ignore`. A list that is empty allows anything.
struct Ignore {
  Span span;
  Strings rules;
  /// Each is a path, a folder or a glob.
  Strings files;
  Strings subjects;
};

/// What a repository's configuration says about findings.
struct Policy {
  /// Nothing for a rule that is off.
  std::map<std::string, std::optional<Severity>, std::less<>> severities;
  std::vector<Ignore> ignores;
  /// The settings of another tool that have no effect here.
  std::vector<Evidence> passed_over;
};

/// As `run`, but with the policy and the suppression comments applied, and with those that hide nothing reported.
Findings review(const Analysis& repo, const Policy& policy, std::span<const rules::Rule* const> chosen);

}  // namespace willrun
