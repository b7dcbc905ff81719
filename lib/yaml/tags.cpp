#include "yaml/tags.h"

#include <fmt/format.h>

#include <array>

#include "base/regex.h"
#include "base/wording.h"

namespace willrun::yaml {

std::optional<Problem> check_standard_tag(std::string_view type, const std::string& value, bool plain, Span span) {
  if (type == "str") return std::nullopt;
  // YAML 1.2's core schema.
  static const std::array<std::pair<std::string_view, Regex>, 4> spellings{{
      {"null", Regex("|~|null|Null|NULL")},
      {"bool", Regex("true|True|TRUE|false|False|FALSE")},
      {"int", Regex("[-+]?[0-9]+|0o[0-7]+|0x[0-9a-fA-F]+")},
      {"float", Regex(R"([-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?|[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))")},
  }};
  for (const auto& [name, spelling] : spellings) {
    if (name != type) continue;
    if (!plain)
      return Problem{span, fmt::format("`!!{}` cannot stand before quoted or block text", type), "remove the tag"};
    if (spelling.matches_whole(value)) return std::nullopt;
    return Problem{span, fmt::format("`{}` is no `!!{}`", abbreviated(value), type),
                   "remove the tag, or correct the value"};
  }
  return Problem{span, fmt::format("GitHub does not support the tag `!!{}`", abbreviated(type)), "remove the tag"};
}

}  // namespace willrun::yaml
