#pragma once

#include <optional>
#include <string>

#include "base/finding.h"

namespace willrun::cli {

/// Findings as `github`, `sarif` or `lintrunner`; nothing for any other format.
std::optional<std::string> in_tool_format(std::string_view format, const Findings& findings);

}  // namespace willrun::cli
