// The other places where a known version is written, such as `python3.12` and a cache's key.
#include <set>

#include "base/limits.h"
#include "pins/sources.h"
#include "pins/survey/parts.h"

namespace willrun::pins {
namespace {

constexpr CharacterSet digits = "0123456789";
constexpr CharacterSet numerals = "0123456789.";

std::string_view leading_number(std::string_view text) { return trim(text.substr(0, numerals.skip(text)), "."); }

/// Whether the text ends in the name, with only punctuation, a `v` or the word `version` after it.
bool ends_in_name(std::string_view lead, std::string_view name) {
  const auto hyphenated = [](std::string text) {
    std::ranges::replace_if(text, CharacterSet(" \t\"'=:@/([,$~^"), '-');
    return normalized_name(text);
  };
  const std::string words = '-' + hyphenated(replace_all(lead, "\\n", " "));
  return without_suffix(without_suffix(words, "-v"), "-version").ends_with('-' + hyphenated(std::string(name)));
}

/// `lead` and `rest` are the text before the number and from it on.
bool repeats(const Pin& pin, std::string_view lead, std::string_view rest, bool in_yaml) {
  const auto [name, whole] = listed_as(pin);
  const std::string_view version = bare_version(whole);
  if (!rest.starts_with(version)) return false;
  const std::string_view tail = rest.substr(version.size());
  const char next = tail.empty() ? ' ' : tail.front();
  if (is_letter(next) || is_digit(next) || (next == '.' && tail.size() > 1 && is_digit(tail[1]))) return false;
  if (pin.kind != Kind::runner && pin.kind != Kind::image) {
    // Neither a bound nor a package's classifier is a pin, and an image's tag is another thing's version.
    const bool is_tag = lead.ends_with(':') && pin.kind != Kind::runtime;
    return !is_tag && !lead.ends_with(":: ") && !trim(lead, " =").ends_with('>') && contains(version, '.') &&
           ends_in_name(lead, name);
  }
  const std::string start = std::string(name) + (pin.kind == Kind::runner ? '-' : ':');
  if (contains("-_", next) || !lead.ends_with(start) || (pin.kind == Kind::runner && !in_yaml)) return false;
  return lead.size() == start.size() || contains(" \"'[,=", lead[lead.size() - start.size() - 1]);
}

}  // namespace

void add_repeats(const SurveyedFiles& files, std::vector<Pin>& pins) {
  constexpr std::size_t longest_lead = 80;
  TextMap<std::vector<const Pin*>> by_number;
  std::set<std::tuple<Kind, std::string_view, std::string_view>> seen;
  std::set<std::tuple<const SourceFile*, int, std::string_view>> taken;
  for (const Pin& pin : pins) {
    const auto [name, version] = listed_as(pin);
    const std::string_view number = leading_number(bare_version(version));
    taken.emplace(pin.span.file, pin.span.line(), number);
    if (pin.kind == Kind::action || number.empty() || !seen.emplace(pin.kind, name, version).second) continue;
    std::vector<const Pin*>& alike = by_number[std::string(number)];
    if (alike.size() < limits::version_occurrences) alike.push_back(&pin);
  }
  std::vector<Pin> found;
  for (const auto& [file_path, file] : files) {
    if (!file.sets_up && file.syntax != SurveyedFile::Syntax::manifest) continue;
    for (const std::string_view line : file.lines) {
      for (std::size_t at = digits.find(line); at < line.size(); at = digits.find(line, numerals.skip(line, at))) {
        const std::string_view number = leading_number(line.substr(at));
        const auto alike = by_number.find(number);
        const Span span = file.span_of(number);
        if (alike == by_number.end()) continue;
        const std::string_view lead = line.substr(0, at).substr(at - std::min(at, longest_lead));
        for (const Pin* pin : alike->second) {
          // Several runners may share a line, and a number.
          if (pin->kind != Kind::runner && taken.contains({span.file, span.line(), number})) continue;
          if (repeats(*pin, lead, line.substr(at), file.syntax == SurveyedFile::Syntax::yaml))
            found.push_back({.kind = pin->kind,
                             .name = pin->name,
                             .version = pin->version,
                             .span = span,
                             .series = pin->series,
                             .ref = pin->ref,
                             .address = pin->address,
                             .indexes = pin->indexes,
                             .conda = pin->conda});
        }
      }
    }
  }
  std::ranges::move(found, std::back_inserter(pins));
}

}  // namespace willrun::pins
