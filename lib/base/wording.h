#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/text.h"

namespace willrun {

/// "1 job", "2 jobs".
std::string counted(std::size_t count, std::string_view noun);
/// "a, b and c", or "a, b and 4 more" past `most`.
std::string in_prose(const Strings& items, std::size_t most = 3, std::string_view conjunction = "and");
/// As `in_prose`, with each item in backticks.
std::string quoted_list(const Strings& items, std::size_t most = 3, std::string_view conjunction = "and");
/// One line of at most `most` characters, for quoting repository text in a message.
std::string abbreviated(std::string_view text, std::size_t most = 80);
/// The candidate that `name` is most likely a misspelling of.
std::optional<std::string> nearest(std::string_view name, const Strings& candidates);
/// "did you mean `x`?", or empty.
std::string did_you_mean(std::string_view name, const Strings& candidates);

}  // namespace willrun
