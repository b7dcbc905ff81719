#include "base/source_file.h"

#include <algorithm>
#include <tuple>

#include "base/text.h"

namespace willrun {

SourceFile::SourceFile(std::string path, std::string text, std::string problem)
    : path_(std::move(path)), text_(std::move(text)), problem_(std::move(problem)) {}

const std::vector<std::uint32_t>& SourceFile::line_starts() const {
  std::call_once(indexed_, [this] {
    line_starts_.push_back(text_.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
    for (auto end = text_.find('\n'); end != std::string::npos; end = text_.find('\n', end + 1)) {
      line_starts_.push_back(end + 1);
    }
  });
  return line_starts_;
}

Position SourceFile::position(std::size_t offset) const {
  const auto& starts = line_starts();
  offset = std::clamp<std::size_t>(offset, starts.front(), text_.size());
  const auto next = std::ranges::upper_bound(starts, offset);
  const std::size_t start = *std::prev(next);
  return {.line = static_cast<int>(next - starts.begin()),
          .column = static_cast<int>(character_count(std::string_view(text_).substr(start, offset - start))) + 1};
}

int SourceFile::line_count() const { return static_cast<int>(line_starts().size()); }

std::size_t SourceFile::line_start(int line) const {
  return line > line_count() ? text_.size() : line_starts()[std::max(line, 1) - 1];
}

std::string_view SourceFile::line_text(int line) const {
  const std::size_t start = line_start(line);
  const std::string_view text = std::string_view(text_).substr(start, line_start(line + 1) - start);
  return without_suffix(without_suffix(text, "\n"), "\r");
}

Span Span::of(const SourceFile& file, std::size_t offset, std::size_t length) {
  return {&file, static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(length)};
}

std::string_view Span::text() const {
  if (!file || offset > file->text().size()) return {};
  return std::string_view(file->text()).substr(offset, length);
}

bool operator<(const Span& left, const Span& right) {
  return std::tuple(left.path(), left.offset, left.length) < std::tuple(right.path(), right.offset, right.length);
}

}  // namespace willrun
