#pragma once

#include <string_view>
#include <vector>

#include "base/text.h"
#include "rules/rule.h"

namespace willrun::cli {

/// Throws `Error`, with the nearest choice or the first few, unless `value` is among `choices`.
void require_choice(std::string_view noun, std::string_view value, const Strings& choices);

/// In the registry's order, and all of them when no name is given. Throws `Error` for an unknown name.
std::vector<const rules::Rule*> chosen_rules(const Strings& names);

}  // namespace willrun::cli
