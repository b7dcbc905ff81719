#include "rules/triggers/ref_patterns.h"

#include <fmt/format.h>

#include "base/wording.h"

namespace willrun::rules {
namespace {

struct RefFault {
  std::string cause;
  std::string help;
};

/// After git-check-ref-format(1).
std::optional<RefFault> ref_fault(std::string_view pattern) {
  constexpr auto no_regex = "filters are no regular expressions: write `*`, `**`, `[0-9]` and `+`, with no anchors";
  if (pattern.starts_with('/') || pattern.ends_with('/')) {
    return RefFault{"no name starts or ends with `/`", pattern.starts_with('/') ? no_regex : "add `**` at the end"};
  }
  bool in_class = false;
  for (std::size_t index = 0; index < pattern.size(); ++index) {
    const char c = pattern[index];
    in_class = c == '[' || (in_class && c != ']');
    if (c == '\\' && index + 1 < pattern.size() && !is_letter(pattern[index + 1])) {
      ++index;
    } else if (!in_class && contains(" ~^:\\", c)) {
      return RefFault{fmt::format("no name can hold {}", c == ' ' ? "a space" : fmt::format("`{}`", c)),
                      contains("^\\", c) ? no_regex : "give each name an entry of its own, as git spells it"};
    }
  }
  return std::nullopt;
}

void report_list(const std::optional<Filter>& filter, std::string_view noun, Findings& out) {
  if (!filter) return;
  for (const Pattern& entry : filter->patterns) {
    const auto fault = entry.glob.problem().empty() ? ref_fault(without_prefix(entry.text, "!")) : std::nullopt;
    if (!fault) continue;
    out.push_back({.span = entry.span,
                   .message = fmt::format("`{}` matches no {}: {}", abbreviated(entry.text), noun, fault->cause),
                   .help = fault->help,
                   .subjects = {entry.text}});
  }
}

}  // namespace

void report_impossible_refs(const Workflow& workflow, Findings& out) {
  for (const Trigger& trigger : workflow.triggers) {
    report_list(trigger.branches, "branch", out);
    report_list(trigger.tags, "tag", out);
  }
}

}  // namespace willrun::rules
