#include "report/data/annotations.h"

#include <fmt/format.h>

#include "report/markdown/gap_section.h"
#include "report/markdown/markdown.h"

namespace willrun::report {
namespace {

/// A runner cuts a message at 4,096 characters, so the evidence gives way before the help does.
constexpr std::size_t longest_description_line = 1'000;
constexpr std::size_t most_evidence_bytes = 2'000;

std::string percent_escaped(std::string_view text, std::string_view special) {
  std::string escaped;
  for (const char c : text) {
    escaped += contains(special, c) ? fmt::format("%{:02X}", static_cast<unsigned char>(c)) : std::string(1, c);
  }
  return escaped;
}

std::string command_data(std::string_view text) { return percent_escaped(text, "%\r\n"); }

std::string command_property(std::string_view text) {
  return percent_escaped(log_text(text, longest_description_line), "%:,");
}

std::string finding_annotation(const Finding& finding) {
  const Position start = finding.span.position();
  const std::string place = finding.span ? fmt::format("file={},line={},col={},", command_property(finding.span.path()),
                                                       start.line, start.column)
                                         : "";
  return fmt::format("::{} {}title={}::{}\n", finding.severity == Severity::note ? "notice" : name_of(finding.severity),
                     place, command_property("willrun " + finding.rule), command_data(finding_description(finding)));
}

std::string gap_annotation(const ChangeGap& gap, bool is_hint, bool fork) {
  return fmt::format("::{} file={},title=willrun {}::{}\n", is_hint ? "notice" : "warning", command_property(gap.file),
                     is_hint ? "hint" : "gap",
                     command_data(log_text(gap_message(gap, is_hint, fork), longest_description_line)));
}

}  // namespace

std::string finding_description(const Finding& finding) {
  std::string evidence;
  for (const Evidence& link : finding.evidence) {
    const std::string line =
        log_text(link.span ? fmt::format("at {}:{}: {}", link.span.path(), link.span.line(), link.text) : link.text,
                 longest_description_line);
    if (evidence.size() + line.size() > most_evidence_bytes) {
      evidence += "\n…";
      break;
    }
    evidence += "\n" + line;
  }
  return fmt::format("{}{}{}{}", log_text(finding.message, longest_description_line), evidence,
                     finding.help.empty() ? "" : "\nhelp: ", log_text(finding.help, longest_description_line));
}

std::string finding_annotations(const Findings& findings) {
  std::string text;
  for (const Finding& finding : findings) text += finding_annotation(finding);
  return text;
}

std::string review_annotations(const Review& review) {
  // GitHub shows only a step's first ten of each level, which many files in one gap would use up.
  std::string text = finding_annotations(review.findings);
  for (const UnrunTest& test : review.unrun_tests) {
    text += finding_annotation({.rule = "orphan-test",
                                .span = test.list,
                                .message = fmt::format("no job runs the new test `{}`", test.file),
                                .help = fmt::format("add `{}` here", test.entry)});
  }
  for (const ChangeGap& gap : review.gaps) text += gap_annotation(gap, false, review.fork);
  for (const ChangeGap& hint : review.hints) text += gap_annotation(hint, true, review.fork);
  return text;
}

}  // namespace willrun::report
