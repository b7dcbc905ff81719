#include "yaml/pasted.h"

#include <fmt/format.h>

#include <array>

#include "base/regex.h"

namespace willrun::yaml {
namespace {

struct LookAlike {
  std::string_view bytes;
  std::string_view name;
  /// What was meant; empty for a character that does not show.
  std::string_view plain;

  bool is_blank() const { return trim(plain).empty(); }
};

constexpr auto look_alikes = std::to_array<LookAlike>({{"\u00A0", "a no-break space (U+00A0)", " "},
                                                       {"\u202F", "a narrow no-break space (U+202F)", " "},
                                                       {"\u2002", "an en space (U+2002)", " "},
                                                       {"\u2003", "an em space (U+2003)", " "},
                                                       {"\u2009", "a thin space (U+2009)", " "},
                                                       {"\u3000", "an ideographic space (U+3000)", " "},
                                                       {"\u00AD", "a soft hyphen (U+00AD)", ""},
                                                       {"\u200B", "a zero-width space (U+200B)", ""},
                                                       {"\u200C", "a zero-width non-joiner (U+200C)", ""},
                                                       {"\u200D", "a zero-width joiner (U+200D)", ""},
                                                       {"\u200E", "a left-to-right mark (U+200E)", ""},
                                                       {"\u2060", "a word joiner (U+2060)", ""},
                                                       {"\uFEFF", "a zero-width no-break space (U+FEFF)", ""},
                                                       {"\u2018", "a typographic quote (U+2018)", "'"},
                                                       {"\u2019", "a typographic quote (U+2019)", "'"},
                                                       {"\u201C", "a typographic quote (U+201C)", "\""},
                                                       {"\u201D", "a typographic quote (U+201D)", "\""},
                                                       {"\u2010", "a typographic hyphen (U+2010)", "-"},
                                                       {"\u2011", "a no-break hyphen (U+2011)", "-"},
                                                       {"\u2013", "an en dash (U+2013)", "-"},
                                                       {"\u2014", "an em dash (U+2014)", "-"},
                                                       {"\u2212", "a minus sign (U+2212)", "-"}});

const LookAlike* look_alike_at(std::string_view text) {
  if (text.empty() || static_cast<unsigned char>(text.front()) < 0x80) return nullptr;
  const auto* found =
      std::ranges::find_if(look_alikes, [&](const LookAlike& each) { return text.starts_with(each.bytes); });
  return found == look_alikes.end() ? nullptr : found;
}

std::string remedy_for(const LookAlike& character) {
  if (character.plain.empty()) return "delete it; it does not show, and often comes with pasted text";
  return fmt::format("type a plain {} in its place; it often comes with pasted text",
                     character.is_blank() ? "space" : fmt::format("`{}`", character.plain));
}

/// One in a line's indentation, as its dash, in its key, or as the space after the key.
std::optional<Problem> look_alike_as_syntax(const SourceFile& file, int line) {
  const std::string_view text = file.line_text(line);
  const auto lead = Regex::cached(R"(^[ -]*([\w.-]*)(: *)?)").find(text);
  if (!lead) return std::nullopt;
  const std::size_t at = lead->front().size();
  const LookAlike* character = look_alike_at(text.substr(at));
  if (!character) return std::nullopt;
  const std::string_view colon = lead->at(2);
  const std::string_view rest = text.substr(at + character->bytes.size());
  const bool in_key = colon.empty() && before(rest, ' ').ends_with(':');
  const bool starts_line = colon.empty() && lead->at(1).empty() && (character->is_blank() || character->plain == "-");
  const bool follows_key = character->is_blank() && !colon.empty() && (colon == ":" || trim(rest).empty());
  if (!(in_key || starts_line || follows_key)) return std::nullopt;
  return Problem{Span::of(file, file.line_start(line) + at, character->bytes.size()),
                 fmt::format("this is {}, which YAML takes for ordinary text", character->name),
                 remedy_for(*character)};
}

/// Looks as far as the first line with content after `last`, since a list that is read as text is blamed on its key.
std::optional<Problem> first_look_alike_as_syntax(const SourceFile& file, int last) {
  // Lines that are deeper than this continue a value, where any character may stand.
  std::size_t value_depth = std::string_view::npos;
  for (int line = 1; line <= file.line_count(); ++line) {
    const std::string_view text = file.line_text(line);
    const std::string_view content = before(trim(text), '#');
    if (content.empty() || text.find_first_not_of(' ') > value_depth) continue;
    if (auto problem = look_alike_as_syntax(file, line)) return problem;
    if (line > last) break;
    const bool has_value = !trim(after(content, ':')).empty();
    value_depth = has_value ? text.find_first_not_of(" -") : std::string_view::npos;
  }
  return std::nullopt;
}

void name_look_alike_within(Problem& problem) {
  const std::string_view text = std::string_view(problem.span.file->text()).substr(problem.span.offset);
  for (std::size_t at = 0; at < std::min<std::size_t>(problem.span.length, text.size()) && text[at] != '\n'; ++at) {
    const LookAlike* character = look_alike_at(text.substr(at));
    if (!character) continue;
    problem.message += fmt::format("; the text holds {}", character->name);
    if (problem.help.empty()) problem.help = remedy_for(*character);
    return;
  }
}

}  // namespace

void blame_pasted_characters(Problems& problems) {
  Span last;
  for (Problem& problem : problems) {
    if (!problem.span) continue;
    name_look_alike_within(problem);
    last = std::max(last, problem.span);
  }
  std::optional<Problem> cause = last ? first_look_alike_as_syntax(*last.file, last.line()) : std::nullopt;
  if (!cause) return;
  cause->severity = std::ranges::max(problems, {}, &Problem::severity).severity;
  problems = {*std::move(cause)};
}

}  // namespace willrun::yaml
