#include "report/text/snippet.h"

#include <fmt/format.h>

#include "report/printable.h"

namespace willrun::report {
namespace {

constexpr int snippet_lines = 3;
constexpr std::size_t snippet_line_bytes = 140;
constexpr std::size_t snippet_lead_bytes = 40;

/// The nearest offset at or before `offset` that does not split a character.
std::size_t character_start(std::string_view text, std::size_t offset) {
  if (offset >= text.size()) return text.size();
  for (int back = 0; back < 3 && offset > 0 && (text[offset] & 0xC0) == 0x80; ++back) --offset;
  return offset;
}

MarkedLine mark_line(std::string_view text, std::size_t from, std::size_t to) {
  const bool cut_lead = text.size() > snippet_line_bytes && from > snippet_lead_bytes && to > snippet_line_bytes;
  const std::size_t first = cut_lead ? character_start(text, from - snippet_lead_bytes) : 0;
  const std::size_t last = std::max(from, character_start(text, first + snippet_line_bytes));
  to = std::min(to, last);
  return {.lead = fmt::format("{}{}", cut_lead ? "…" : "", text.substr(first, from - first)),
          .marked = text.substr(from, to - from),
          .rest = fmt::format("{}{}", text.substr(to, last - to), last < text.size() ? "…" : "")};
}

MarkedLine mark_line(Span span, int line) {
  const std::string_view text = span.file->line_text(line);
  const std::size_t start = span.file->line_start(line);
  const auto within = [&](std::size_t offset) { return std::clamp(offset, start, start + text.size()) - start; };
  const std::size_t to = within(span.end());
  const std::size_t from = span.offset >= start ? within(span.offset) : std::min(to, text.find_first_not_of(" \t"));
  MarkedLine marked = mark_line(text, from, to);
  marked.number = line;
  return marked;
}

}  // namespace

std::vector<MarkedLine> lines_around(Span span) {
  std::vector<MarkedLine> lines;
  if (!span || span.file->text().empty()) return lines;
  constexpr int lines_after = 5;
  const int last = span.line() + lines_after;
  for (int line = std::max(1, span.line() - 1); line <= std::min(last, span.file->line_count()); ++line) {
    lines.push_back(mark_line(span, line));
  }
  return lines;
}

void show_snippet(Screen& screen, Span span, Tone tone) {
  if (!span || span.file->text().empty()) return;
  const int first = span.line();
  const int last = span.file->position(span.offset + span.text().find_last_not_of(whitespace) + 1).line;
  const int last_shown = std::min(last, first + snippet_lines - 1);
  const std::size_t digits = std::max<std::size_t>(5, std::to_string(last_shown).size() + 1);
  const auto gutter = [&](std::string_view label) { return fmt::format("{:>{}} | ", label, digits); };
  for (int line = first; line <= last_shown; ++line) {
    const MarkedLine parts = mark_line(span, line);
    screen.line(0, {{gutter(std::to_string(line)), Tone::faint}, {parts.lead}, {parts.marked}, {parts.rest}});
    std::string underline(printed_width(parts.marked), '~');
    if (line == first) underline.replace(0, 1, "^");
    if (underline.empty()) continue;
    screen.line(0, {{gutter(""), Tone::faint}, {padded("", printed_width(parts.lead))}, {underline, tone}});
  }
  if (last > last_shown) screen.line(0, {{gutter("…"), Tone::faint}});
}

}  // namespace willrun::report
