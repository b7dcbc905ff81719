#include "base/excerpt.h"

#include <algorithm>

#include "base/text.h"

namespace willrun {

Excerpt::Excerpt(std::string text, Span start, std::vector<Shift> shifts)
    : text_(std::move(text)), start_(start), shifts_(std::move(shifts)) {}

Excerpt Excerpt::of(const SourceFile& file) {
  const std::string& raw = file.text();
  const std::size_t start = raw.starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
  std::string text;
  std::vector<Shift> shifts;
  std::size_t from = start;
  for (auto end = raw.find("\r\n", from); end != std::string::npos; end = raw.find("\r\n", from)) {
    text.append(raw, from, end - from).push_back('\n');
    from = end + 2;
    shifts.push_back({static_cast<std::uint32_t>(text.size()), static_cast<std::uint32_t>(from)});
  }
  text.append(raw, from);
  if (file.line_end() == '\r') std::ranges::replace(text, '\r', '\n');
  return {std::move(text), Span::of(file, start), std::move(shifts)};
}

Excerpt Excerpt::computed(std::string text, Span cause) {
  Excerpt excerpt(std::move(text), cause);
  excerpt.computed_ = true;
  return excerpt;
}

std::size_t Excerpt::file_offset(std::size_t offset) const {
  const auto next = std::ranges::upper_bound(shifts_, offset, {}, &Shift::text_offset);
  if (next == shifts_.begin()) return start_.offset + offset;
  return std::prev(next)->file_offset + (offset - std::prev(next)->text_offset);
}

Span Excerpt::locate(std::size_t offset, std::size_t length) const {
  if (computed_ || !start_) return start_;
  const std::size_t size = start_.file->text().size();
  const std::size_t first = std::min(file_offset(offset), size);
  const std::size_t end = length == 0 ? first : std::clamp(file_offset(offset + length - 1) + 1, first, size);
  return Span::of(*start_.file, first, end - first);
}

Excerpt Excerpt::slice(std::size_t offset, std::size_t length) const {
  std::string text = text_.substr(offset, length);
  if (computed_) return computed(std::move(text), start_);
  std::vector<Shift> shifts;
  for (auto shift = std::ranges::upper_bound(shifts_, offset, {}, &Shift::text_offset);
       shift != shifts_.end() && shift->text_offset < offset + text.size(); ++shift) {
    shifts.push_back({static_cast<std::uint32_t>(shift->text_offset - offset), shift->file_offset});
  }
  return {std::move(text), locate(offset, 0), std::move(shifts)};
}

}  // namespace willrun
