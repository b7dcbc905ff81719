#include <fmt/format.h>

#include "base/wording.h"
#include "report/copy_wording.h"
#include "report/history_wording.h"
#include "report/printable.h"
#include "report/screen.h"
#include "report/text/snippet.h"
#include "report/text/text.h"

namespace willrun::report {
namespace {

void show_table(Screen& screen, const Table& table) {
  std::vector<std::size_t> widths;
  for (const Strings& row : table.rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], printed_width(row[i]));
  }
  for (std::size_t index = 0; index < table.rows.size(); ++index) {
    const Strings& row = table.rows[index];
    std::string cells;
    for (std::size_t i = 0; i < row.size(); ++i) cells += padded(row[i], i + 1 < row.size() ? widths[i] + 2 : 0);
    if (table.marked_row == index) {
      screen.line(2, {{"> ", Tone::strong}, {cells, Tone::strong}});
    } else {
      screen.line(4, {{cells, index == 0 ? Tone::faint : Tone::plain}});
    }
  }
}

void show_replay(Screen& screen, const Replay& replay) {
  constexpr std::size_t short_name = 10;
  screen.line(2, {{"history: ", Tone::cyan}, {describe_replay(replay)}});
  for (const Commit& commit : replay.examples) {
    screen.line(4, {{fmt::format("{} {} ", commit.name.substr(0, short_name), commit.date), Tone::faint},
                    {abbreviated(commit.subject)}});
  }
}

void show_copies(Screen& screen, const Mistake& mistake, TextStyle style) {
  const std::vector<Evidence> links = copy_links(mistake);
  for (std::size_t index = 0; index < links.size(); ++index) {
    const Finding& copy = *mistake.copies[index];
    screen.evidence(2, links[index], {"also: ", Tone::cyan});
    if (style.all) screen.chain(4, copy.evidence);
    if (copy.replay && copy.replay->missed > 0) {
      screen.line(4, {{"history: ", Tone::cyan}, {describe_replay(*copy.replay)}});
    }
  }
}

void show_mistake(Screen& screen, const Mistake& mistake, TextStyle style) {
  const Finding& finding = *mistake.first;
  const Position position = finding.span.position();
  const Tone tone = tone_of(finding.severity);
  const std::string place =
      finding.span ? fmt::format("{}:{}:{}: ", finding.span.path(), position.line, position.column) : "";
  screen.paragraph();
  screen.line(0, {{place, Tone::strong},
                  {fmt::format("{}: ", name_of(finding.severity)), tone},
                  {finding.message, Tone::strong},
                  {fmt::format(" [{}]", finding.rule), Tone::faint}});
  show_snippet(screen, finding.span, tone);
  screen.chain(2, finding.evidence);
  show_table(screen, finding.table);
  if (finding.replay) show_replay(screen, *finding.replay);
  if (!finding.help.empty()) screen.line(2, {{"help: ", Tone::green}, {finding.help}});
  show_copies(screen, mistake, style);
}

void show_lead(Screen& screen, const Mistakes& mistakes) {
  std::size_t number = 0;
  for (const Mistake* mistake : most_worth_doing(mistakes)) {
    const Finding& finding = *mistake->first;
    if (number == 0) screen.line(0, {{"Start with these:", Tone::strong}});
    const std::string place = finding.span ? fmt::format("{}:{}: ", finding.span.path(), finding.span.line()) : "";
    screen.line(2, {{fmt::format("{}. ", ++number), tone_of(finding.severity)},
                    {place, Tone::faint},
                    {finding.message},
                    {mistake->copies.empty() ? "" : fmt::format(" (and {})", counted_copies(mistake->copies.size()))}});
  }
}

std::string shown_count(const Mistakes& mistakes) {
  const auto severity_of = [](const Mistake& mistake) { return mistake.first->severity; };
  Strings counts;
  for (const Severity severity : {Severity::error, Severity::warning, Severity::note}) {
    const auto count = static_cast<std::size_t>(std::ranges::count(mistakes, severity, severity_of));
    if (count > 0) counts.push_back(counted(count, name_of(severity)));
  }
  return counts.empty() ? "No errors or warnings" : in_prose(counts);
}

std::string unshown_count(const Audit& audit, bool all) {
  Strings counts;
  if (audit.hidden_notes > 0) counts.push_back(counted(audit.hidden_notes, "hidden note"));
  if (!audit.unknowns.empty()) {
    counts.push_back(counted(audit.unknowns.size(), "place") + " that could not be followed");
  }
  return counts.empty() ? "" : fmt::format("; {}{}", in_prose(counts), all ? "" : " (see --all)");
}

}  // namespace

std::string findings_text(const Findings& findings, TextStyle style) {
  Screen screen(style.colour);
  for (const Mistake& mistake : ranked_mistakes(findings)) show_mistake(screen, mistake, style);
  return screen.take();
}

std::string check_text(const Audit& audit, TextStyle style) {
  Screen screen(style.colour);
  const Mistakes mistakes = audit.mistakes();
  show_lead(screen, mistakes);
  for (const Mistake& mistake : mistakes) show_mistake(screen, mistake, style);
  if (style.all && !audit.unknowns.empty()) {
    screen.paragraph();
    screen.line(0, {{"Could not be followed:", Tone::strong}});
    screen.chain(2, audit.unknowns);
  }
  screen.paragraph();
  if (audit.history) screen.line(0, {{describe_extent(*audit.history)}});
  const std::size_t copies = audit.findings.size() - mistakes.size();
  screen.line(0, {{shown_count(mistakes), Tone::strong},
                  {copies == 0 ? "" : fmt::format(" (and {})", counted_copies(copies))},
                  {audit.workflows == 0 ? "" : " in " + counted(audit.workflows, "workflow")},
                  {unshown_count(audit, style.all)},
                  {"."}});
  return screen.take();
}

}  // namespace willrun::report
