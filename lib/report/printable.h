#pragma once

#include <string>
#include <string_view>

namespace willrun::report {

/// One line that a terminal shows and does not obey. A tab becomes spaces and the unknown mark `…`; other control
/// characters, changes of writing direction and bytes that are not UTF-8 become escapes such as `\x1b`.
std::string printable(std::string_view text);

/// How many terminal columns `printable(text)` takes.
std::size_t printed_width(std::string_view text);

/// With spaces after it, so that it prints at least `width` columns.
std::string padded(std::string_view text, std::size_t width);

}  // namespace willrun::report
