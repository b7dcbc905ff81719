#pragma once

#include "base/verdict.h"
#include "rules/scripts/embedded_scripts.h"

/// A linter sees a script without the values of its `${{ }}` and without its environment.
namespace willrun::rules {

/// The text with each `${{ }}` replaced by as many underscores, so that offsets stay as they are.
std::string with_placeholders(const Field& script);

/// Whether a remark, which is one of `all`, is true of the script as GitHub runs it; `maybe` when that depends on code
/// which the tool did not see.
Verdict holds_on_github(const Remark& remark, const Remarks& all, const EmbeddedScript& script);

/// The lines of `text` that some of its bytes touch.
std::string_view lines_around(std::string_view text, std::size_t offset, std::size_t length);

}  // namespace willrun::rules
