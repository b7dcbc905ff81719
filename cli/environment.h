#pragma once

#include <cstdlib>
#include <string>

namespace willrun::cli {

/// Empty when the variable is not set.
inline std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

}  // namespace willrun::cli
