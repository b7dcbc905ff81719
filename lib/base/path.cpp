#include "base/path.h"

#include "base/text.h"

namespace willrun::path {

namespace {

/// Most paths are. This errs towards `false` for a name that starts with two dots.
bool is_normal(std::string_view path) {
  char previous = '/';
  for (std::size_t at = path.starts_with('/') ? 1 : 0; at < path.size(); previous = path[at++]) {
    if (previous != '/') continue;
    if (path[at] == '/' || (path[at] == '.' && (at + 1 == path.size() || path[at + 1] == '.' || path[at + 1] == '/')))
      return false;
  }
  return previous != '/';
}

}  // namespace

std::string normalize(std::string_view path) {
  if (is_normal(path)) return std::string(path);
  const bool absolute = path.starts_with('/');
  std::string result = absolute ? "/" : "";
  result.reserve(path.size());
  for (; !path.empty(); path = after(path, '/')) {
    const std::string_view segment = before(path, '/');
    if (segment.empty() || segment == ".") continue;
    if (segment == ".." && !result.empty() && name(result) != "..") {
      result.resize(parent(result).size());
      continue;
    }
    if (!result.empty() && result.back() != '/') result += '/';
    result += segment;
  }
  return result;
}

std::string join(std::string_view directory, std::string_view path) {
  if (directory.empty() || path.starts_with('/')) return normalize(path);
  std::string whole;
  whole.reserve(directory.size() + 1 + path.size());
  whole.append(directory).append(1, '/').append(path);
  if (!is_normal(whole)) whole = normalize(whole);
  return whole;
}

std::string_view parent(std::string_view path) {
  const auto slash = path.rfind('/');
  if (slash == path.npos) return path.substr(0, 0);
  return path.substr(0, slash == 0 ? 1 : slash);
}

std::string_view name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string_view stem(std::string_view path) { return without_suffix(name(path), extension(path)); }

std::string_view extension(std::string_view path) {
  const std::string_view file = name(path);
  const auto dot = file.rfind('.');
  return file.substr(dot == file.npos || dot == 0 ? file.size() : dot);
}

bool is_within(std::string_view path, std::string_view directory) {
  if (directory.empty() || path == directory) return true;
  return path.starts_with(directory) && (directory.back() == '/' || path[directory.size()] == '/');
}

bool escapes(std::string_view path) { return path.starts_with('/') || path == ".." || path.starts_with("../"); }

}  // namespace willrun::path
