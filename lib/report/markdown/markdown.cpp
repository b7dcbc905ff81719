#include "report/markdown/markdown.h"

#include <fmt/format.h>

#include "base/wording.h"
#include "report/printable.h"

namespace willrun::report {
namespace {

constexpr std::size_t longest_name = 300;
constexpr std::size_t longest_message = 1'000;

std::string backticks_around(std::string_view text, std::size_t fewest) {
  std::size_t run = 0;
  for (const char c : text) {
    run = c == '`' ? run + 1 : 0;
    fewest = std::max(fewest, run + 1);
  }
  std::string backticks(fewest, '`');
  return backticks;
}

std::string code_span(std::string_view shown) {
  const bool needs_padding = shown.empty() || contains("` ", shown.front()) || contains("` ", shown.back());
  return fmt::format("{0}{1}{2}{1}{0}", backticks_around(shown, 1), needs_padding ? " " : "", shown);
}

/// `GH-1` would link to an issue.
bool is_plain_word(std::string_view word) {
  const auto is_plain = [](char c) { return is_letter(c) || is_digit(c) || contains("-'%", c); };
  return std::ranges::all_of(word, is_plain) && !contains(to_lower(word), "gh-");
}

/// A backtick in the middle of a word opens nothing.
std::size_t quotation_start(std::string_view text) {
  std::size_t at = text.find('`');
  while (at != text.npos && at > 0 && is_word_character(text[at - 1])) at = text.find('`', at + 1);
  return std::min(at, text.size());
}

/// For the text after an opening backtick. What is quoted may hold backticks of its own, so it ends at the last one
/// before the next quotation. That cannot start until a backtick has ended a word.
std::size_t quotation_end(std::string_view text) {
  std::size_t end = text.size();
  for (std::size_t at = text.find('`'); at != text.npos; at = text.find('`', at + 1)) {
    if (end < at && contains(" (", text[at - 1])) break;
    if (at + 1 == text.size() || !is_word_character(text[at + 1])) end = at;
  }
  return end;
}

/// Joins code that touches other code, since their backticks would run together.
class ProseWriter {
 public:
  void code(std::string_view text) { code_ += text; }

  void words(std::string_view text) {
    for (const std::string_view word : split(text, ' ')) {
      if (word.data() != text.data()) plain(" ");
      const std::string_view core = trim(word, "(),;:\"?");
      if (core.empty()) {
        plain(word);
        continue;
      }
      const std::string_view name = without_suffix(core, ".");
      const auto start = static_cast<std::size_t>(core.data() - word.data());
      // A word between colons is an emoji.
      if (contains(word.substr(0, start), ':')) {
        code(word);
        continue;
      }
      plain(word.substr(0, start));
      is_plain_word(name) ? plain(name) : code(name);
      plain(word.substr(start + name.size()));
    }
  }

  std::string take() {
    close_code();
    return std::move(text_);
  }

 private:
  void plain(std::string_view text) {
    if (text.empty()) return;
    close_code();
    text_ += text;
  }

  void close_code() {
    if (!code_.empty()) text_ += code_span(replace_all(code_, "##[", "##\\x5b"));
    code_.clear();
  }

  std::string text_;
  std::string code_;
};

}  // namespace

std::string log_text(std::string_view text, std::size_t most) {
  std::string shown = replace_all(printable(text), "##[", "##\\x5b");
  std::size_t characters = 0;
  for (std::size_t offset = 0; offset < shown.size(); ++offset) {
    const bool starts_character = (shown[offset] & 0xC0) != 0x80;
    if (starts_character && ++characters > most) return shown.substr(0, offset) + "…";
  }
  return shown;
}

std::string markdown_code(std::string_view text) { return code_span(log_text(text, longest_name)); }

std::string markdown_list(const Strings& items, std::size_t most) {
  Strings spans(items.size());
  for (std::size_t index = 0; index < items.size() && index <= most; ++index) {
    spans[index] = markdown_code(items[index]);
  }
  return in_prose(spans, most);
}

std::string markdown_prose(std::string_view message) {
  const std::string shown = log_text(message, longest_message);
  ProseWriter writer;
  for (std::string_view rest = shown; !rest.empty();) {
    const std::size_t start = quotation_start(rest);
    writer.words(rest.substr(0, start));
    rest = after(rest.substr(start), '`');
    const std::size_t end = quotation_end(rest);
    writer.code(rest.substr(0, end));
    rest = after(rest.substr(end), '`');
  }
  return writer.take();
}

std::string markdown_diff(std::string_view patch, std::string_view indent) {
  const std::string fence = backticks_around(patch, 3);
  std::string block = fmt::format("{}{}diff\n", indent, fence);
  for (const std::string_view line : split_lines(patch)) {
    std::string shown = log_text(trim(line, "\r\t"), longest_name);
    // A runner skips white space before the `::` of a command, and a line of context starts with a space.
    if (shown.starts_with(' ')) shown = replace_all(shown, "::", "\\x3a:");
    block += fmt::format("{}{}\n", indent, shown);
  }
  return fmt::format("{}{}{}\n", block, indent, fence);
}

}  // namespace willrun::report
