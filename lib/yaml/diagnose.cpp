#include "yaml/diagnose.h"

#include <fmt/format.h>

#include "base/limits.h"
#include "base/wording.h"
#include "yaml/scan.h"

namespace willrun::yaml {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

std::size_t line_begin(std::string_view text, std::size_t offset) { return text.substr(0, offset).rfind('\n') + 1; }

Span rest_of_line(const Excerpt& source, std::size_t offset) {
  return source.locate(offset, line_end(source.text(), offset) - offset);
}

/// A quote that is left open runs to the end of the file, or stops in the middle of a later line.
std::size_t runaway_quote(std::string_view text, std::size_t from, std::size_t to) {
  for (std::size_t at = skip_blank(text, from); at < to; at = skip_blank(text, at + 1)) {
    if (!contains("'\"", text[at]) || (at > 0 && !contains(" \n[,{", text[at - 1]))) continue;
    const std::size_t closing = closing_quote(text, at);
    if (closing == nowhere) return at;
    const char next = character_at(text, closing + 1);
    if (contains(text.substr(at, closing - at), '\n') && next != '\0' && !contains(" \n,]}", next)) return at;
    at = closing;
  }
  return nowhere;
}

std::size_t indenting_tab(std::string_view text, std::size_t offset) {
  const std::size_t first = text.find_first_not_of(' ', line_begin(text, offset));
  return character_at(text, first) == '\t' ? first : nowhere;
}

/// For a value at `offset` that starts with a character which YAML reserves.
std::optional<Problem> reserved_start(const Excerpt& source, std::size_t offset) {
  const std::string_view text = source.text();
  const std::size_t begin = text.substr(0, offset).find_last_of(" \n[,{") + 1;
  const std::string_view word = text.substr(begin, word_end(text, begin) - begin);
  const Span span = source.locate(begin, word.size());
  if (word.starts_with('!')) return stray_tag(source, begin);
  if (word.starts_with('*')) {
    return Problem{span, fmt::format("YAML reads `{}` as an alias, and no anchor has that name", abbreviated(word)),
                   "put a pattern that starts with `*` in quotes; an anchor must come before its aliases"};
  }
  if (word.starts_with("```")) {
    return Problem{span, "this is a Markdown code fence, not YAML", "delete the fences above and below the text"};
  }
  if (word.empty() || !contains("@`%", word.front())) return std::nullopt;
  return Problem{span, fmt::format("a value without quotes cannot start with the character {}", word.front()),
                 "put the value in quotes"};
}

Problem reword(Span span, std::string_view reason) {
  if (reason == "illegal map value") {
    return {span, "YAML does not expect a `:` here",
            "put a value that holds `: ` in quotes, or line this key up with the others"};
  }
  if (is_one_of(reason, {"end of map not found", "end of sequence not found", "illegal block entry"})) {
    return {span, "this does not continue the mapping or list above it",
            "check the indentation, and that nothing follows a closing quote or bracket"};
  }
  if (is_one_of(reason, {"end of sequence flow not found", "end of map flow not found", "illegal flow end"})) {
    return {span, "a `[` or `{` before this point is not closed properly",
            "close it, and put entries that hold brackets or `${{ }}` in quotes"};
  }
  if (reason == "unexpected character in block scalar") {
    return {span, "text follows a `|` or `>` on the same line",
            "start the text on the next line, or put the whole value in quotes"};
  }
  if (reason.starts_with("unknown escape character")) {
    return {span, "a backslash in double quotes starts an escape that YAML does not know",
            "use single quotes, or double the backslash"};
  }
  return {span, fmt::format("this is not valid YAML: {}", abbreviated(reason))};
}

}  // namespace

std::optional<Problem> refuse_early(const Excerpt& source) {
  const std::string_view text = source.text();
  if (text.size() > limits::workflow_bytes) {
    return Problem{source.locate(0, 0),
                   fmt::format("the file is larger than {} MiB", limits::workflow_bytes / limits::mebibyte),
                   "move scripts into files of their own, or split it"};
  }
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") || contains(text.substr(0, 2), '\0')) {
    return Problem{source.locate(0, 0), "the file is encoded as UTF-16", "save it as UTF-8"};
  }
  // yaml-cpp takes U+0004 for the end of its input, and U+0000 for an escape.
  if (const std::size_t at = std::min(text.find('\0'), text.find('\x04')); at != nowhere) {
    return Problem{source.locate(at, 0), "YAML does not allow this control character", "delete it"};
  }
  const std::size_t marker = text.starts_with("<<<<<<< ") ? 0 : text.find("\n<<<<<<< ");
  if (marker == nowhere) return std::nullopt;
  return Problem{rest_of_line(source, text.find('<', marker)), "the file holds merge-conflict markers",
                 "finish the merge"};
}

Problem explain_syntax_error(const Excerpt& source, std::string_view reason, std::size_t offset,
                             std::size_t sound_until) {
  const std::string_view text = source.text();
  offset = std::min(offset, text.size());
  if (const std::size_t tab = indenting_tab(text, offset); tab != nowhere) {
    return {source.locate(tab, 1), "this line is indented with a tab", "YAML allows only spaces in indentation"};
  }
  if (const std::size_t quote = runaway_quote(text, sound_until, offset); quote != nowhere) {
    return unclosed_quote(source, quote);
  }
  if (auto problem = reserved_start(source, offset)) return *std::move(problem);
  if (offset == text.size()) offset = text.find_last_not_of(whitespace) + 1;
  return reword(rest_of_line(source, offset), reason);
}

std::optional<Problem> explain_leftover(const Excerpt& source, std::size_t offset) {
  const std::string_view text = source.text();
  const Span span = rest_of_line(source, offset);
  if (!text.substr(offset).starts_with("---")) {
    return Problem{span, "this text belongs to no key or list", "check the indentation, or delete it"};
  }
  if (skip_blank(text, offset + 3) == text.size()) return std::nullopt;
  return Problem{span, "a second YAML document starts here", "a file holds one document; move this one to its own"};
}

Problem unclosed_quote(const Excerpt& source, std::size_t opening) {
  return {rest_of_line(source, opening), "this quote is not closed",
          fmt::format("add the closing {}", source.text()[opening])};
}

Problem stray_tag(const Excerpt& source, std::size_t offset) {
  const std::string_view text = source.text();
  const std::string_view word = text.substr(offset, word_end(text, offset) - offset);
  return {source.locate(offset, word.size()),
          fmt::format("YAML reads `{}` as a tag, because it starts with `!`", abbreviated(word)),
          "put the value in quotes, or a condition in `${{ }}`"};
}

}  // namespace willrun::yaml
