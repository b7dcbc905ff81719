#include "yaml/scan.h"

#include <algorithm>
#include <charconv>

#include "base/text.h"

namespace willrun::yaml {
namespace {

using Style = Node::Style;

Style style_starting_with(char first) {
  if (first == '\'') return Style::single_quoted;
  if (first == '"') return Style::double_quoted;
  if (first == '|') return Style::literal;
  return first == '>' ? Style::folded : Style::plain;
}

/// How long an escape sequence is as written, and in UTF-8.
struct Escape {
  std::size_t written = 2;
  std::size_t decoded = 1;
};

Escape measure_escape(std::string_view text) {
  const char letter = character_at(text, 1);
  if (letter == 'L' || letter == 'P') return {2, 3};
  if (!contains("xuU", letter)) return {};
  const std::string_view digits = text.substr(2, letter == 'x' ? 2 : letter == 'u' ? 4 : 8);
  unsigned code = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), code, 16);
  return {2 + digits.size(), code < 0x80 ? 1U : code < 0x800 ? 2U : code < 0x10000 ? 3U : 4U};
}

/// Walks a scalar's value and its source side by side, and notes where they fall out of step.
class Aligner {
 public:
  Aligner(const Excerpt& source, const std::string& value, std::size_t start)
      : source_(source), text_(source.text()), value_(value), start_(source.locate(start, 0)) {}

  /// For a plain or quoted scalar, from its first character. Returns where the value ran out.
  std::size_t follow_flow(std::size_t at, Style style) {
    if (text_.substr(at).starts_with(value_) && !contains_any(value_, "\\'\n")) return take(at, value_.size());
    while (!finished() && at < text_.size()) {
      if (is_space(text_[at])) {
        at = follow_whitespace(at);
      } else if (style == Style::double_quoted && text_[at] == '\\') {
        at = follow_escape(at);
      } else if (style == Style::single_quoted && text_[at] == '\'') {
        at = take(at, 1) + 1;
      } else {
        at = take(at, CharacterSet(" \t\r\n\\'").find(text_, at + 1) - at);
      }
    }
    return std::min(at, text_.size());
  }

  /// For a block scalar, from its first line. Returns the end of the last line with text, or zero.
  std::size_t follow_block(std::size_t at, Style style) {
    const std::size_t indent = block_indent(at);
    std::size_t content_end = 0;
    while (!finished() && at < text_.size()) {
      const std::size_t begin = std::min(CharacterSet(" ").skip(text_, at), at + indent);
      const std::size_t end = line_end(text_, begin);
      const bool has_text = end > begin;
      if (has_text) content_end = take(begin, end - begin);
      const char next = character_at(value_, placed_);
      if (next == '\n' || (has_text && style == Style::folded && next == ' ')) take(end, 1);
      at = end + 1;
    }
    return content_end;
  }

  Excerpt finish() { return {value_, start_, std::move(shifts_)}; }

 private:
  bool finished() const { return placed_ >= value_.size(); }

  /// The next `length` bytes of the value are those at `at`. Returns where they end.
  std::size_t take(std::size_t at, std::size_t length) {
    length = std::min(length, value_.size() - placed_);
    if (length == 0) return at;
    const Span place = source_.locate(at, length);
    if (length > 1 && place.length != length) {
      // The source has shifts of its own here.
      take(take(at, length / 2), length - length / 2);
      return at + length;
    }
    const Excerpt::Shift last = shifts_.empty() ? Excerpt::Shift{0, start_.offset} : shifts_.back();
    if (placed_ == 0) {
      start_.offset = place.offset;
    } else if (last.file_offset + (placed_ - last.text_offset) != place.offset) {
      shifts_.push_back({static_cast<std::uint32_t>(placed_), place.offset});
    }
    placed_ += length;
    return at + length;
  }

  /// One line break folds into a space; of several, all but the first are kept.
  std::size_t follow_whitespace(std::size_t at) {
    const std::size_t end = blanks.skip(text_, at);
    const std::size_t first_break = text_.substr(0, end).find('\n', at);
    if (first_break == std::string_view::npos) return take(at, end - at);
    if (!take_line_breaks(first_break + 1, end)) take(first_break, 1);
    return end;
  }

  bool take_line_breaks(std::size_t from, std::size_t to) {
    const std::size_t before = placed_;
    for (std::size_t at = from; at < to; ++at) {
      if (text_[at] == '\n') take(at, 1);
    }
    return placed_ != before;
  }

  std::size_t follow_escape(std::size_t at) {
    if (character_at(text_, at + 1) == '\n') {
      const std::size_t end = blanks.skip(text_, at + 2);
      take_line_breaks(at + 2, end);
      return end;
    }
    const Escape escape = measure_escape(text_.substr(at));
    take(at + escape.written - std::min(escape.decoded, escape.written), escape.decoded);
    return at + escape.written;
  }

  /// What the first line with text lost on its way into the value.
  std::size_t block_indent(std::size_t first_line) const {
    const auto leading = [](std::string_view lines) {
      const std::size_t first = CharacterSet(" \n").skip(lines, 0);
      return first - (lines.substr(0, first).rfind('\n') + 1);
    };
    if (trim(value_, " \n").empty()) return text_.size();
    const std::size_t written = leading(text_.substr(first_line));
    return written - std::min(written, leading(value_));
  }

  const Excerpt& source_;
  std::string_view text_;
  const std::string& value_;
  Span start_;
  std::size_t placed_ = 0;
  std::vector<Excerpt::Shift> shifts_;
};

}  // namespace

std::size_t line_end(std::string_view text, std::size_t from) { return std::min(text.find('\n', from), text.size()); }

std::size_t word_end(std::string_view text, std::size_t from) { return CharacterSet(" \t\r\n,[]{}").find(text, from); }

std::size_t skip_blank(std::string_view text, std::size_t from) {
  std::size_t at = blanks.skip(text, from);
  while (character_at(text, at) == '#') at = blanks.skip(text, line_end(text, at));
  return at;
}

std::size_t skip_properties(std::string_view text, std::size_t from) {
  // At most one anchor and one tag.
  for (int i = 0; i < 2 && contains("&!", character_at(text, from)); ++i) {
    // A tag in full, `!<tag:yaml.org,2002:str>`, holds a comma.
    from = skip_blank(text, text.substr(from).starts_with("!<") ? blanks.find(text, from) : word_end(text, from));
  }
  return from;
}

std::size_t closing_quote(std::string_view text, std::size_t opening) {
  const char quote = text[opening];
  for (std::size_t at = opening + 1; at < text.size(); ++at) {
    const bool escapes = quote == '"' ? text[at] == '\\' : text[at] == quote && character_at(text, at + 1) == quote;
    if (escapes) {
      ++at;
    } else if (text[at] == quote) {
      return at;
    }
  }
  return std::string_view::npos;
}

PlacedScalar place_scalar(const Excerpt& source, std::size_t begin, const std::string& value) {
  const std::string_view text = source.text();
  const Style style = style_starting_with(character_at(text, begin));
  const bool quoted = style == Style::single_quoted || style == Style::double_quoted;
  Aligner aligner(source, value, quoted ? begin + 1 : begin);
  std::size_t end = 0;
  if (quoted) {
    aligner.follow_flow(begin + 1, style);
    end = std::min(closing_quote(text, begin), text.size() - 1) + 1;
  } else if (style == Style::plain) {
    end = aligner.follow_flow(begin, style);
  } else {
    const std::size_t first_line = std::min(line_end(text, begin) + 1, text.size());
    end = std::max(CharacterSet("+-0123456789").skip(text, begin + 1), aligner.follow_block(first_line, style));
  }
  return {{.kind = Node::Kind::scalar,
           .style = style,
           .span = source.locate(begin, end - begin),
           .scalar = aligner.finish()},
          end};
}

}  // namespace willrun::yaml
