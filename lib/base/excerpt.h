#pragma once

#include <string>
#include <vector>

#include "base/source_file.h"

namespace willrun {

/// Text as a parser should see it, with the way back to where each byte is written: a file without its byte-order
/// mark and carriage returns, or a YAML scalar without its quotes and indentation.
class Excerpt {
 public:
  /// From `text_offset` on, the text runs in step with the file from `file_offset`.
  struct Shift {
    std::uint32_t text_offset = 0;
    std::uint32_t file_offset = 0;
  };

  Excerpt() = default;
  /// The text starts at `start`; `shifts` are in ascending order.
  Excerpt(std::string text, Span start, std::vector<Shift> shifts = {});

  static Excerpt of(const SourceFile& file);
  /// Text that is written nowhere, such as the argument of `eval`. Every part of it is located at `cause`.
  static Excerpt computed(std::string text, Span cause);

  const std::string& text() const { return text_; }
  Span locate(std::size_t offset, std::size_t length) const;
  Span span() const { return locate(0, text_.size()); }
  Excerpt slice(std::size_t offset, std::size_t length) const;

 private:
  std::size_t file_offset(std::size_t offset) const;

  std::string text_;
  Span start_;
  std::vector<Shift> shifts_;
  bool computed_ = false;
};

}  // namespace willrun
