#pragma once

#include <stdexcept>
#include <string_view>

#include "base/source_file.h"

/// Each target feeds any bytes to one of our parsers and to what uses its result, and throws if an invariant breaks.
namespace willrun::fuzz {

/// As a bare expression, a condition, a template and JSON.
void expression(std::string_view input);
/// A pattern, then a path on each further line.
void glob(std::string_view input);
/// Files, each after a line `--- PATH`, for all rules. The one named `run` is the script of a job with a path filter.
/// This reaches every reader of manifests, task runners, Dockerfiles and imports, and the checks of workflows.
void repository(std::string_view input);
/// A script, in which each `@@` is a placeholder.
void shell(std::string_view input);
/// A range, then a version on each further line.
void version(std::string_view input);
/// As a workflow and as an action.
void yaml(std::string_view input);

inline void require(bool holds, const char* invariant) {
  if (!holds) throw std::logic_error(invariant);
}

/// For anything that has an `offset` and a `length`.
template <typename Place>
void require_inside(const Place& place, std::string_view text) {
  require(place.offset <= text.size() && place.length <= text.size() - place.offset, "a place lies inside its text");
}

inline void require_in_file(Span span) {
  if (span) require_inside(span, span.file->text());
}

}  // namespace willrun::fuzz
