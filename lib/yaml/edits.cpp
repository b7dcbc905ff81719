#include "yaml/edits.h"

#include <fmt/format.h>

#include "base/regex.h"
#include "yaml/parse.h"

namespace willrun::yaml {
namespace {

std::string single_quoted(std::string_view text) { return "'" + replace_all(text, "'", "''") + "'"; }

std::string written_like(const Node& model, const std::string& entry) {
  const bool plain_is_safe = !entry.empty() && (is_letter(entry.front()) || contains("._", entry.front())) &&
                             contains_any(entry, "/.") && !contains_any(entry, ":#,[]{}'\"\\ ");
  if (model.style == Node::Style::plain && plain_is_safe) return entry;
  if (model.style == Node::Style::double_quoted && !contains_any(entry, "\"\\")) return '"' + entry + '"';
  return single_quoted(entry);
}

Span place_of(const Node& item) { return item.alias ? item.alias : item.span; }

std::string_view line_end_of(const SourceFile& file) {
  if (file.line_end() == '\r' && contains(file.text(), '\r')) return "\r";
  return contains(file.text(), "\r\n") ? "\r\n" : "\n";
}

/// The indentation and dash in front of a block sequence's item.
std::optional<std::string> dash_before(Span item) {
  const std::string_view line = item.file->line_text(item.line());
  const std::size_t dash = line.find_first_not_of(' ');
  if (dash == line.npos || !line.substr(dash).starts_with("- ")) return std::nullopt;
  return std::string(line.substr(0, line.find_first_not_of(' ', dash + 1)));
}

/// Inserts lines after the one that holds `place`, and so after its comment.
Edit lines_after(Span place, std::string_view prefix, const Strings& lines) {
  const SourceFile& file = *place.file;
  const int line = file.position(place.end() - 1).line;
  Edit edit{Span::of(file, file.line_start(line) + file.line_text(line).size())};
  for (const std::string& text : lines) edit.replacement.append(line_end_of(file)).append(prefix).append(text);
  return edit;
}

Strings written_entries(const Node& model, const Strings& entries) {
  Strings written;
  for (const std::string& entry : entries) written.push_back(written_like(model, entry));
  return written;
}

bool are_printable(const Strings& entries) {
  return std::ranges::all_of(entries, [](const std::string& entry) {
    // `${{` would become an expression where the list is an action's input.
    return !contains(entry, "${{") && std::ranges::none_of(entry, [](unsigned char c) { return c < ' '; });
  });
}

Strings dashed_lines(const std::string& dash, const std::vector<Strings>& items) {
  Strings lines;
  for (const Strings& item : items) {
    for (const std::string& line : item)
      lines.push_back((&line == &item.front() ? dash : std::string(dash.size(), ' ')) + line);
  }
  return lines;
}

/// The dash of the list's items, where the first key of one may stand on a line of its own.
std::string dash_of(const Node& list) {
  const std::string_view line = list.span.file->line_text(list.span.line());
  return dash_before(place_of(list.items.front())).value_or(std::string(before(line, '-')) + "- ");
}

std::string with_items_unchecked(const SourceFile& file, const Node& root, std::string_view key,
                                 const std::vector<Strings>& items) {
  std::string text = file.text();
  const std::string end(line_end_of(file));
  const std::string margin(root.pairs.empty() ? 0 : root.pairs.front().key.span.position().column - 1, ' ');
  const Pair* pair = root.pair(key);
  if (!pair) {
    if (!without_prefix(text, byte_order_mark).empty() && !text.ends_with(end)) text += end;
    return text + fmt::format("{}{}:{}{}{}", margin, key, end, join(dashed_lines(margin + "  - ", items), end), end);
  }
  const Node& list = pair->value;
  const Edit edit =
      list.items.empty()
          ? lines_after(list.is_null() ? pair->key.span : list.span, "", dashed_lines(margin + "  - ", items))
          : lines_after(place_of(list.items.back()), "", dashed_lines(dash_of(list), items));
  text.insert(edit.span.offset, edit.replacement);
  // As in `repos: []`.
  if (list.items.empty() && list.span.length > 0) text.erase(list.span.offset - 1, list.span.length + 1);
  return text;
}

bool has_error(const Document& document) {
  return std::ranges::any_of(document.problems, [](const Problem& each) { return each.severity == Severity::error; });
}

}  // namespace

std::optional<std::string> with_items(const SourceFile& file, std::string_view key, const std::vector<Strings>& items) {
  const Document before = parse(file);
  const Node& list = before.root[key];
  if (!(before.root.is_null() || before.root.is_mapping()) || !(list.is_null() || list.is_sequence()) || list.alias)
    return std::nullopt;
  const SourceFile edited(file.path(), with_items_unchecked(file, before.root, key, items));
  const Document after = parse(edited);
  const bool is_as_meant = after.root[key].items.size() == list.items.size() + items.size() &&
                           after.root.pairs.size() == before.root.pairs.size() + (before.root.pair(key) ? 0 : 1);
  return is_as_meant && has_error(after) == has_error(before) ? std::optional(edited.text()) : std::nullopt;
}

std::string as_scalar(std::string_view text) {
  static const Regex plain(R"([A-Za-z_.][\w./-]*(?: [\w./-]+)*)");
  static const Regex typed(R"((?i)null|true|false|yes|no|on|off|[yn]|\.(?:inf|nan|\d.*))");
  if (plain.matches_whole(text) && !typed.matches_whole(text)) return std::string(text);
  const auto is_control = [](unsigned char c) { return c < ' ' || c == '\x7f'; };
  if (std::ranges::none_of(text, is_control)) return single_quoted(text);
  std::string written = "\"";
  for (const char c : text) {
    if (is_control(c) || c == '"' || c == '\\') {
      written += fmt::format("\\x{:02x}", static_cast<unsigned char>(c));
    } else {
      written += c;
    }
  }
  return written + '"';
}

std::optional<Edit> append_entries(const Node& list, const Strings& entries) {
  if (!are_printable(entries)) return std::nullopt;
  if (list.style == Node::Style::literal) {
    const auto lines = split_words(list.text(), "\n");
    if (lines.empty()) return std::nullopt;
    const Span last = list.scalar.locate(lines.back().data() - list.text().data(), lines.back().size());
    const std::string_view line = last.file->line_text(last.line());
    return lines_after(last, line.substr(0, line.find_first_not_of(' ')), entries);
  }
  if (list.items.empty()) return std::nullopt;
  const Node& last = list.items.back();
  const Strings written = written_entries(last, entries);
  if (list.style == Node::Style::flow) {
    return Edit{Span::of(*list.span.file, place_of(last).end()), ", " + join(written, ", ")};
  }
  const auto dash = dash_before(place_of(last));
  return dash ? std::optional(lines_after(place_of(last), *dash, written)) : std::nullopt;
}

std::optional<Edit> replace_entry(const Node& list, Span item, const Strings& entries) {
  const auto found = std::ranges::find(list.items, item, &Node::span);
  if (found == list.items.end() || found->alias || !are_printable(entries)) return std::nullopt;
  const Strings written = written_entries(*found, entries);
  if (list.style == Node::Style::flow) return Edit{item, join(written, ", ")};
  const auto dash = dash_before(item);
  if (!dash) return std::nullopt;
  return Edit{item, join(written, std::string(line_end_of(*item.file)) + *dash)};
}

}  // namespace willrun::yaml
