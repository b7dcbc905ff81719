#include "rules/scripts/placeholders.h"

namespace willrun::rules {
namespace {

/// That of `${{a}}`.
constexpr std::string_view shortest_placeholder = "______";

/// Variables come from `env:`, the runner and earlier steps, and sourced files are left unread on purpose.
constexpr std::string_view about_surroundings = "SC1091 SC2153 SC2154";
/// These take a placeholder for a constant, for no number, for a single word or for the same as another. They may
/// point beside it.
constexpr std::string_view about_constants =
    "SC2041 SC2043 SC2050 SC2066 SC2071 SC2072 SC2078 SC2094 SC2152 SC2157 SC2170 SC2182 SC2183 SC2193 SC2194 SC2195 "
    "SC2221 SC2222 SC2224 SC2225 SC2226 SC2241 SC2242 SC2309";
constexpr std::string_view about_syntax = "SC1009 SC1072 SC1073 E999";
/// Code that the tool did not see may use the name, or define it.
constexpr std::string_view about_names = "SC2034 F401 F821 F841";

bool overlaps_hole(const Field& script, std::size_t start, std::size_t end) {
  const auto& holes = script.content.holes;
  const auto next =
      std::ranges::partition_point(holes, [&](const auto& hole) { return hole.offset + hole.length <= start; });
  return next != holes.end() && next->offset < std::max(end, start + 1);
}

bool is_about_placeholder(const Remark& remark, const Remarks& all, const Field& script) {
  if (script.content.holes.empty()) return false;
  if (contains(remark.message, shortest_placeholder)) return true;
  if (is_listed(remark.code, about_syntax)) {
    // shellcheck tells of one failure in several remarks, of which SC1072 is where it stopped.
    return std::ranges::any_of(all, [&](const Remark& stop) {
      return is_listed(stop.code, "SC1072 E999") && overlaps_hole(script, stop.offset, stop.offset + stop.length);
    });
  }
  if (!is_listed(remark.code, about_constants)) return false;
  const std::string_view text = script.text();
  const std::string_view lines = lines_around(text, remark.offset, remark.length);
  const auto start = static_cast<std::size_t>(lines.data() - text.data());
  // A pattern is compared with the word after `case`, and with the other patterns.
  const bool is_pattern = is_listed(remark.code, "SC2195 SC2221 SC2222");
  return overlaps_hole(script, is_pattern ? std::min(text.rfind("case ", start), start) : start, start + lines.size());
}

/// Whether an expression is a whole line, and so stands for statements.
bool has_unseen_statements(const Field& script) {
  return std::ranges::any_of(script.content.holes, [&](const expr::Template::Hole& hole) {
    const std::string_view text = script.text();
    const std::string_view left = text.substr(0, hole.offset);
    const std::size_t previous = left.find_last_not_of(" \t");
    const std::size_t next = text.find_first_not_of(" \t", hole.offset + hole.length);
    return (previous == text.npos || text[previous] == '\n') && (next == text.npos || text[next] == '\n');
  });
}

}  // namespace

std::string with_placeholders(const Field& script) {
  std::string text = script.text();
  for (const auto& hole : script.content.holes) text.replace(hole.offset, hole.length, hole.length, '_');
  return text;
}

Verdict holds_on_github(const Remark& remark, const Remarks& all, const EmbeddedScript& script) {
  if (is_listed(remark.code, about_surroundings) || is_about_placeholder(remark, all, *script.field))
    return Verdict::no;
  if (remark.code == "SC2034") {
    // A variable from `env:` is exported already, so the programs that the script starts see its new value.
    const std::string_view name = before(remark.message, ' ');
    const auto sets_it = [&](const Field* env) { return (*env)[name] && (*env)[name].name() == name; };
    if (std::ranges::any_of(script.environments, sets_it)) return Verdict::no;
    const auto is_unread_source = [](const Remark& other) { return other.code == "SC1090" || other.code == "SC1091"; };
    if (std::ranges::any_of(all, is_unread_source)) return Verdict::maybe;
  }
  const bool needs_all_code = is_listed(remark.code, about_names) || is_listed(remark.code, about_syntax);
  return needs_all_code && has_unseen_statements(*script.field) ? Verdict::maybe : Verdict::yes;
}

std::string_view lines_around(std::string_view text, std::size_t offset, std::size_t length) {
  const std::size_t start = text.substr(0, offset).rfind('\n') + 1;
  return text.substr(start, text.find('\n', offset + length) - start);
}

}  // namespace willrun::rules
