#include <fmt/format.h>

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"
#include "shell/syntax/parser.h"

namespace willrun::shell {

Parser::Nesting::Nesting(const Parser& parser) : depth_(parser.shared_.depth) {
  if (depth_ >= limits::shell_nesting) {
    throw Failure{{parser.origin(parser.next_), fmt::format("nested more than {} deep", limits::shell_nesting)}, true};
  }
  ++depth_;
}

bool Parser::take(std::string_view token) {
  if (!at(token)) return false;
  next_ += token.size();
  return true;
}

std::string_view Parser::take_any(std::initializer_list<std::string_view> tokens) {
  for (const std::string_view token : tokens) {
    if (take(token)) return token;
  }
  return {};
}

void Parser::expect(std::string_view token) {
  if (!take(token)) fail_expecting(fmt::format("`{}`", token));
}

/// The next word as written, if it is short enough to be a reserved one.
std::string_view Parser::peek_keyword() const {
  constexpr std::size_t longest = std::string_view("function").size();
  const std::string_view rest = text_.substr(next_);
  std::size_t size = 0;
  for (; size < rest.size() && !is_metacharacter(rest[size]); ++size) {
    if (rest[size] == '\\' && peek(size + 1) == '\n' && is_metacharacter(peek(size + 2))) break;
    if (size == longest) return {};
  }
  return rest.substr(0, size);
}

bool Parser::take_keyword(std::string_view keyword) {
  if (!at(keyword) || peek_keyword() != keyword) return false;
  next_ += keyword.size();
  return true;
}

void Parser::expect_keyword(std::string_view keyword) {
  if (!take_keyword(keyword)) fail_expecting(fmt::format("`{}`", keyword));
}

/// Also skips line continuations and a comment, so it is only for use between words.
void Parser::skip_blanks() {
  while (true) {
    const char c = peek();
    if (c == ' ' || c == '\t') {
      ++next_;
    } else if (c == '#') {
      next_ = std::min(text_.find('\n', next_), text_.size());
    } else if (c != '\\' || !take("\\\n")) {
      return;
    }
  }
}

void Parser::skip_blank_lines() {
  for (skip_blanks(); take("\n"); skip_blanks()) read_here_documents();
}

/// `start` itself when no variable name starts there.
std::size_t Parser::name_end(std::size_t start) const {
  if (start < text_.size() && is_digit(text_[start])) return start;
  while (start < text_.size() && is_word_character(text_[start])) ++start;
  return start;
}

/// Looks ahead, minding only quotes, for what closes a bracket opened before `start`; else the end of the text.
std::size_t Parser::find_closing(std::size_t start, char open, char close) const {
  std::size_t offset = start;
  char quote = '\0';
  for (int depth = 0; offset < text_.size(); ++offset) {
    const char c = text_[offset];
    if (c == '\\' && quote != '\'') {
      ++offset;
    } else if (quote != '\0') {
      if (c == quote) quote = '\0';
    } else if (c == '\'' || c == '"') {
      quote = c;
    } else if (c == open) {
      ++depth;
    } else if (c == close && depth-- == 0) {
      break;
    }
  }
  if (offset - start > shared_.lookahead_left) throw Failure{{origin(start), "too many unclosed brackets"}, true};
  shared_.lookahead_left -= offset - start;
  return std::min(offset, text_.size());
}

/// As in bash, `((` is two subshells unless both close together. Deciding first means never parsing twice.
bool Parser::at_arithmetic() const {
  if (!at("((")) return false;
  const std::size_t inner = find_closing(next_ + 2, '(', ')');
  return inner + 1 >= text_.size() || text_[inner + 1] == ')';
}

std::uint32_t Parser::origin(std::size_t offset) const {
  return origins_.empty() ? static_cast<std::uint32_t>(offset) : origins_[offset];
}

Range Parser::range_from(std::size_t start) const { return {origin(start), origin(next_) - origin(start)}; }

void Parser::fail_unclosed(std::size_t start, std::string_view opening) const {
  throw Failure{{origin(start), fmt::format("this {} is never closed", opening)}};
}

void Parser::fail_expecting(std::string_view wanted) const {
  std::string found = "another word";
  if (at_end()) {
    found = "the end of the script";
  } else if (peek() == '\n') {
    found = "the end of the line";
  } else if (is_metacharacter(peek())) {
    found = fmt::format("`{}`", peek());
  } else if (at_list_end()) {
    found = fmt::format("`{}`", peek_keyword());
  }
  throw Failure{{origin(next_), fmt::format("expected {}, found {}", wanted, found)}};
}

}  // namespace willrun::shell
