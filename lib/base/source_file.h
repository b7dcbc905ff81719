#pragma once

#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

namespace willrun {

/// Both start at 1. Columns count characters, and a byte-order mark is none.
struct Position {
  int line = 1;
  int column = 1;
};

/// A repository file, byte for byte. The `Tree` that read it keeps it alive.
class SourceFile {
 public:
  SourceFile(std::string path, std::string text, std::string problem = {});

  const std::string& path() const { return path_; }
  const std::string& text() const { return text_; }
  /// Why the file could not be read, as a phrase such as "it is larger than 4 MiB"; empty when it was.
  const std::string& problem() const { return problem_; }

  /// A carriage return ends lines only in a file that has no line feed. Elsewhere, bash takes it for text.
  char line_end() const { return text_.find('\n') == std::string::npos ? '\r' : '\n'; }
  Position position(std::size_t offset) const;
  int line_at(std::size_t offset) const;
  int line_count() const;
  /// Past the last line, this is the size of the file.
  std::size_t line_start(int line) const;
  /// Without its line end.
  std::string_view line_text(int line) const;

 private:
  const std::vector<std::uint32_t>& line_starts() const;

  std::string path_;
  std::string text_;
  std::string problem_;
  mutable std::once_flag indexed_;
  mutable std::vector<std::uint32_t> line_starts_;
};

/// A range of bytes in a file, or nowhere.
struct Span {
  const SourceFile* file = nullptr;
  std::uint32_t offset = 0;
  std::uint32_t length = 0;

  static Span of(const SourceFile& file, std::size_t offset = 0, std::size_t length = 0);

  explicit operator bool() const { return file != nullptr; }
  std::uint32_t end() const { return offset + length; }
  std::string_view path() const { return file ? std::string_view(file->path()) : std::string_view(); }
  std::string_view text() const;
  Position position() const { return file ? file->position(offset) : Position{}; }
  int line() const { return file ? file->line_at(offset) : 1; }

  bool operator==(const Span&) const = default;
};

/// Orders by path and offset, so that output never depends on addresses.
bool operator<(const Span& left, const Span& right);

}  // namespace willrun
