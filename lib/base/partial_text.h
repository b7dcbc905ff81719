#pragma once

#include <string>
#include <string_view>

#include "base/verdict.h"

/// Text that we know only in part. One reserved byte stands for any run of characters, so that `"$UNKNOWN/ci/x.sh"`
/// keeps its known end, and values pass between expressions and shell as plain strings.
namespace willrun {

constexpr char unknown_mark = '\x01';
constexpr std::string_view unknown_text = "\x01";

constexpr bool is_known(std::string_view text) { return text.find(unknown_mark) == text.npos; }

std::string_view known_prefix(std::string_view text);
std::string_view known_suffix(std::string_view text);

Verdict text_is_empty(std::string_view text);
Verdict text_equals(std::string_view left, std::string_view right);
Verdict text_contains(std::string_view text, std::string_view part);
Verdict text_starts_with(std::string_view text, std::string_view prefix);
Verdict text_ends_with(std::string_view text, std::string_view suffix);

/// What is known of a text that is one of the two: their common start and end.
std::string either_text(std::string_view left, std::string_view right);

}  // namespace willrun
