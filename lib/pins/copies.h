#pragma once

#include "base/finding.h"
#include "pins/pins.h"

/// Searches of plain text for a version that is already known.
namespace willrun::pins {

/// The places where `version` stands alone, rather than within a longer version.
std::vector<Span> occurrences(const SourceFile& file, std::string_view version);
/// Whether the span's line has a package's name, in any spelling.
bool line_names(Span span, std::string_view name);
bool is_in_comment(Span span);

/// Finds copies of versions in documents. It reads only those likely to have one: at the root, beside a pin, or with
/// a path that names the package or the file that pins it.
class Documents {
 public:
  explicit Documents(const Tree& tree) : tree_(tree) {}

  /// The pins share a name.
  std::vector<Evidence> copies(std::span<const Pin* const> pins, std::span<const Range* const> ranges = {}) const;

 private:
  Strings likely_documents(std::span<const Pin* const> pins) const;

  const Tree& tree_;
  Lazy<std::vector<std::string_view>> paths_;
};

/// For each pin, where it is written and what takes it from there.
std::vector<Evidence> evidence_of(std::span<const Pin* const> pins);
/// In the order of the pins, each once.
Strings versions_of(std::span<const Pin* const> pins);

}  // namespace willrun::pins
