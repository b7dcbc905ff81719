#include <fmt/format.h>

#include "base/limits.h"
#include "base/regex.h"
#include "base/text.h"
#include "glob/syntax.h"

namespace willrun::globs {
namespace {

/// `{a,b}` or `(a|b)`.
struct Group {
  std::vector<std::string_view> choices;
  std::size_t length = 0;
};

/// Reads the group that opens `text`. `marks` is its opener, separator and closer. Nothing when it is not closed.
std::optional<Group> read_group(std::string_view text, std::string_view marks) {
  Group group;
  int depth = 0;
  for (std::size_t at = 1, start = 1; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '\\') {
      ++at;
    } else if (depth == 0 && (c == marks[1] || c == marks[2])) {
      group.choices.push_back(text.substr(start, at - start));
      start = group.length = at + 1;
      if (c == marks[2]) return group;
    } else if (c == marks[0] || c == marks[2]) {
      depth += c == marks[0] ? 1 : -1;
    }
  }
  return std::nullopt;
}

/// The members of `1..3` or `a..c`. None for a range that is padded, stepped or too long.
Strings range_members(std::string_view range) {
  const std::string_view from = range.substr(0, range.find(".."));
  const std::string_view to = range.substr(from.size() + 2);
  const bool letters = from.size() == 1 && to.size() == 1 && is_letter(from[0]) && is_letter(to[0]);
  const auto end_of = [&](std::string_view end) -> long long {
    if (letters) return static_cast<unsigned char>(end[0]);
    return end.size() > 1 && end[0] == '0' ? -1 : parse_integer(end).value_or(-1);
  };
  const long long low = std::min(end_of(from), end_of(to));
  const long long high = std::max(end_of(from), end_of(to));
  if (low < 0 || high - low >= static_cast<long long>(limits::glob_expansions)) return {};
  Strings members;
  for (long long step = 0; step <= high - low; ++step) {
    members.push_back(letters ? std::string(1, static_cast<char>(low + step)) : std::to_string(low + step));
  }
  return members;
}

/// Looks for braces from `from` on. False when they give too many patterns.
bool expand_braces(std::string_view pattern, std::size_t from, Strings& results) {
  for (std::size_t at = from; at < pattern.size(); at += pattern[at] == '\\' ? 2 : 1) {
    const auto group = pattern[at] == '{' ? read_group(pattern.substr(at), "{,}") : std::nullopt;
    if (!group || (group->choices.size() == 1 && !contains(group->choices[0], ".."))) continue;
    const Strings choices = group->choices.size() == 1 ? range_members(group->choices[0])
                                                       : Strings(group->choices.begin(), group->choices.end());
    return !choices.empty() && std::ranges::all_of(choices, [&](const std::string& choice) {
      const std::string expanded =
          fmt::format("{}{}{}", pattern.substr(0, at), choice, pattern.substr(at + group->length));
      return expand_braces(expanded, at, results);
    });
  }
  results.emplace_back(pattern);
  return results.size() <= limits::glob_expansions;
}

std::size_t total_size(const Strings& patterns) {
  std::size_t bytes = 0;
  for (const std::string& pattern : patterns) bytes += pattern.size();
  return bytes;
}

/// Reads patterns whose braces are already expanded.
class ShellStyleReader {
 public:
  ShellStyleReader(Glob::Options options, Reading reading) : options_(options), wide_(reading == Reading::wide) {}

  bool gave_up() const { return gave_up_; }

  Sequence read(std::string_view rest, bool starts_name = true, int depth = 0) {
    Sequence sequence;
    if (depth > limits::expression_depth) gave_up_ = true;
    while (!rest.empty() && !gave_up_) {
      std::size_t length = read_parentheses(rest, sequence, starts_name, depth);
      if (length == 0) length = read_wildcard(rest, sequence, starts_name);
      if (length == 0) length = read_character(rest, sequence, starts_name);
      starts_name = rest[length - 1] == '/';
      rest.remove_prefix(length);
    }
    return sequence;
  }

 private:
  // Each of these gives the number of bytes it read, or 0 when something else comes next.

  std::size_t read_parentheses(std::string_view rest, Sequence& sequence, bool starts_name, int depth) {
    const bool is_extglob = options_.extglobs && contains("@?*+!", rest[0]) && rest.substr(1).starts_with('(');
    // Only picomatch takes bare parentheses for a group.
    if (!is_extglob && !(wide_ && rest[0] == '(')) return 0;
    const auto group = read_group(rest.substr(is_extglob ? 1 : 0), "(|)");
    if (!group) return 0;
    const std::string_view written = rest.substr(0, group->length + (is_extglob ? 1 : 0));
    Strings choices;
    for (const std::string_view choice : group->choices) {
      std::string& regex = choices.emplace_back();
      for (const Piece& piece : read(choice, starts_name, depth + 1)) regex += regex_of(piece, options_.dotfiles);
    }
    if (!is_extglob) choices.push_back(Regex::escape(written));
    std::string regex = fmt::format("(?:{})", join(choices, "|"));
    if (rest[0] == '!') {
      const auto is_exclusion = [](const Piece& piece) { return piece.kind == Piece::Kind::exclusion; };
      if (depth > 0 || std::ranges::any_of(sequence, is_exclusion)) gave_up_ = true;
      // Before more text, picomatch excludes whatever starts with a choice, unless that text is just an extension.
      const std::string_view tail = rest.substr(written.size());
      const bool before_extension =
          contains(written, '*') && tail.starts_with('.') && !contains_any(tail.substr(1), "./");
      if (!wide_ && !tail.empty() && !before_extension) regex += "[^/]*";
      sequence.push_back({Piece::Kind::exclusion, std::move(regex), contains(written, '/')});
    } else {
      if (contains("?*+", rest[0])) regex += rest[0];
      sequence.push_back({Piece::Kind::regex, std::move(regex)});
    }
    return written.size();
  }

  std::size_t read_wildcard(std::string_view rest, Sequence& sequence, bool starts_name) const {
    if (rest[0] == '*') return read_stars(rest, sequence, starts_name);
    if (rest[0] == '?') {
      sequence.push_back({Piece::Kind::regex, fmt::format("[^/{}]", hidden_dot)});
      return 1;
    }
    const auto members = rest[0] == '[' ? read_character_class(rest) : std::nullopt;
    if (!members || contains(rest.substr(0, members->length), '/')) return 0;
    const std::string listed = class_members(members->ranges);
    std::string regex = members->negated ? fmt::format("[^{}/{}]", listed, hidden_dot) : fmt::format("[{}]", listed);
    // Picomatch also lets a class match its own text, as in a folder named `[id]`.
    if (wide_) regex = fmt::format("(?:{}|{})", regex, Regex::escape(rest.substr(0, members->length)));
    sequence.push_back({Piece::Kind::regex, std::move(regex)});
    return members->length;
  }

  std::size_t read_stars(std::string_view rest, Sequence& sequence, bool starts_name) const {
    std::size_t stars = std::min(rest.find_first_not_of('*'), rest.size());
    if (stars > 1 && options_.extglobs && rest.substr(stars).starts_with('(')) --stars;
    if (stars == 2 && starts_name && rest.starts_with("**/")) {
      sequence.push_back({Piece::Kind::folders});
      return 3;
    }
    // Inside a name, as in `**.js`, minimatch stays in the folder, and picomatch does not always.
    const bool crosses = stars > 1 && (wide_ || (starts_name && rest == "**"));
    sequence.push_back({crosses ? Piece::Kind::anything : Piece::Kind::within_name});
    return stars;
  }

  std::size_t read_character(std::string_view rest, Sequence& sequence, bool starts_name) const {
    const std::size_t at = rest[0] == '\\' && rest.size() > 1 ? 1 : 0;
    const char c = rest[at] == '.' && starts_name && !options_.dotfiles ? hidden_dot : rest[at];
    add_literal(sequence, {&c, 1});
    return at + 1;
  }

  Glob::Options options_;
  bool wide_;
  bool gave_up_ = false;
};

/// The patterns that picomatch matches as well: it drops a leading `./`, and lets `dir/**` match `dir`.
void add_picomatch_forms(Strings& patterns) {
  for (std::size_t i = 0, count = patterns.size(); i < count; ++i) {
    const std::string relative(without_prefix(patterns[i], "./"));
    if (relative != patterns[i]) patterns.push_back(relative);
    if (relative.ends_with("/**") && !relative.ends_with("*/**"))
      patterns.emplace_back(without_suffix(relative, "/**"));
  }
}

}  // namespace

Translation translate_shell_style(std::string_view pattern, Glob::Options options, Reading reading) {
  if (pattern.empty()) return {.problem = "it is empty"};
  // Each opener may start a search to the end of the pattern, in every expansion.
  if (std::ranges::count_if(pattern, [](char c) { return contains("{([", c); }) > limits::glob_brackets) return {};
  if (!options.dotfiles && contains(pattern, hidden_dot)) return {};
  Strings patterns;
  if (!expand_braces(pattern, 0, patterns) || total_size(patterns) > limits::glob_expanded_bytes) return {};
  if (reading == Reading::wide) add_picomatch_forms(patterns);
  ShellStyleReader reader(options, reading);
  Translation translation;
  for (const std::string& expanded : patterns) translation.sequences.push_back(reader.read(expanded));
  return reader.gave_up() ? Translation{} : translation;
}

}  // namespace willrun::globs
