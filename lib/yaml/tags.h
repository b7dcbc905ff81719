#pragma once

#include <optional>

#include "base/finding.h"

namespace willrun::yaml {

constexpr std::string_view standard_tag_prefix = "tag:yaml.org,2002:";

/// Why GitHub refuses a scalar with the tag `!!type`, which is written at `span`.
std::optional<Problem> check_standard_tag(std::string_view type, const std::string& value, bool plain, Span span);

}  // namespace willrun::yaml
