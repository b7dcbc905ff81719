#include "base/path.h"

#include "base/text.h"

namespace willrun::path {

std::string normalize(std::string_view path) {
  const bool absolute = path.starts_with('/');
  std::string result = absolute ? "/" : "";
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
  return normalize(std::string(directory).append("/").append(path));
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
