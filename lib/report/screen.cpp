#include "report/screen.h"

#include <fmt/format.h>

#include <array>

#include "base/path.h"
#include "base/wording.h"
#include "report/printable.h"

namespace willrun::report {

Tone tone_of(Severity severity) {
  return std::array{Tone::cyan, Tone::yellow, Tone::red}.at(static_cast<std::size_t>(severity));
}

Tone tone_of(Verdict verdict) {
  return std::array{Tone::red, Tone::yellow, Tone::green}.at(static_cast<std::size_t>(verdict));
}

void Screen::line(std::size_t indent, std::initializer_list<Phrase> phrases) {
  static constexpr std::array<std::string_view, 7> codes{"", "1", "2", "1;31", "1;33", "1;32", "1;36"};
  text_.append(indent, ' ');
  for (const Phrase& phrase : phrases) {
    const std::string shown = printable(phrase.text);
    const std::string_view code = codes.at(static_cast<std::size_t>(phrase.tone));
    text_ += colour_ && !code.empty() && !shown.empty() ? fmt::format("\x1b[{}m{}\x1b[0m", code, shown) : shown;
  }
  while (text_.ends_with(' ')) text_.pop_back();
  text_ += '\n';
}

void Screen::evidence(std::size_t indent, const Evidence& link, Phrase label) {
  const std::string place = link.span ? fmt::format("{}:{}: ", link.span.path(), link.span.line()) : "";
  line(indent, {label, {place, Tone::faint}, {link.text}});
}

void Screen::chain(std::size_t indent, std::span<const Evidence> links, Phrase label) {
  if (links.empty()) return;
  evidence(indent, links.front(), label);
  for (const Evidence& link : links.subspan(1)) evidence(indent + printed_width(label.text), link);
}

void Screen::paragraph() {
  if (!text_.empty() && !text_.ends_with("\n\n")) text_ += '\n';
}

std::string job_name(std::string_view workflow, std::string_view id) {
  return fmt::format("{}:{}", path::name(workflow), id);
}

std::string the_labels(const Strings& labels) {
  return fmt::format("the label{} {}", labels.size() == 1 ? "" : "s", quoted_list(labels, labels.size()));
}

}  // namespace willrun::report
