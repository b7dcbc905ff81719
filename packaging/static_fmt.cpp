// Debian ships fmt only as a shared library, so the static binary compiles the library's part from its headers.
#include <fmt/format-inl.h>

// The headers declare these `extern`.
template auto fmt::detail::thousands_sep_impl<char>(locale_ref) -> thousands_sep_result<char>;
template auto fmt::detail::decimal_point_impl<char>(locale_ref) -> char;
