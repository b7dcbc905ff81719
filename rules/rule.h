#pragma once

#include <string_view>
#include <vector>

#include "analysis/analysis.h"
#include "base/finding.h"

namespace willrun::rules {

struct ExampleFile {
  std::string_view path;
  std::string_view text;
};

/// A rule and its documentation: `willrun rules NAME` and docs/rules.md are both made from this.
struct Rule {
  std::string_view name;
  /// One line.
  std::string_view summary;
  /// Markdown paragraphs: what is reported and at which severity, why it matters, and what to do.
  std::string_view what;
  std::string_view why;
  std::string_view fix;
  /// A whole repository in which the rule finds something, which a test checks.
  std::vector<ExampleFile> example;
  /// Adds its findings; the caller fills in their `rule`.
  void (*check)(const Analysis& repo, Findings& out) = nullptr;
};

}  // namespace willrun::rules
