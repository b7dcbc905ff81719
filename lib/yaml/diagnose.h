#pragma once

#include <optional>
#include <string_view>

#include "base/excerpt.h"
#include "base/finding.h"

/// Syntax errors in the terms of whoever wrote the file.
namespace willrun::yaml {

/// What is plain before parsing: the size, the encoding, an unfinished merge.
std::optional<Problem> refuse_early(const Excerpt& source);
/// `reason` and `offset` are yaml-cpp's. The text before `sound_until` is known to be well formed.
Problem explain_syntax_error(const Excerpt& source, std::string_view reason, std::size_t offset,
                             std::size_t sound_until);
/// For what follows the first document; nothing when that is only a `---`.
std::optional<Problem> explain_leftover(const Excerpt& source, std::size_t offset);
Problem unclosed_quote(const Excerpt& source, std::size_t opening);
Problem stray_tag(const Excerpt& source, std::size_t offset);

}  // namespace willrun::yaml
