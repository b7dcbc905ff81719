#pragma once

#include <string>
#include <string_view>

/// Slash-separated paths as text; nothing here touches the disk. The repository's root is the empty path.
namespace willrun::path {

/// Resolves `.` and `..` and drops repeated and final slashes. A relative path may keep leading `..` segments.
std::string normalize(std::string_view path);
/// Normalized; an absolute `path` replaces `directory`.
std::string join(std::string_view directory, std::string_view path);
std::string_view parent(std::string_view path);
std::string_view name(std::string_view path);
/// The name without its extension.
std::string_view stem(std::string_view path);
/// With its dot; empty for `Makefile` and `.gitignore`.
std::string_view extension(std::string_view path);
/// Whether `path` is `directory` or lies under it.
bool is_within(std::string_view path, std::string_view directory);
/// Whether a normalized path is absolute or climbs above its start.
bool escapes(std::string_view path);

}  // namespace willrun::path
