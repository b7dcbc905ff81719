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
    const char mark = line_end();
    for (auto end = text_.find(mark); end != std::string::npos; end = text_.find(mark, end + 1)) {
      line_starts_.push_back(end + 1);
    }
  });
  return line_starts_;
}

Position SourceFile::position(std::size_t offset) const {
  const int line = line_at(offset);
  const std::size_t start = line_start(line);
  const std::string_view lead = std::string_view(text_).substr(start, std::max(offset, start) - start);
  return {line, static_cast<int>(character_count(lead)) + 1};
}

int SourceFile::line_at(std::size_t offset) const {
  const auto& starts = line_starts();
  return std::max(static_cast<int>(std::ranges::upper_bound(starts, offset) - starts.begin()), 1);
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
