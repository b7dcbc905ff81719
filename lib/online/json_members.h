#pragma once

#include <string>

namespace willrun::online {

/// Empty unless `object` is one, and has a string under that key.
template <typename Json>
std::string text_member(const Json& object, const char* key) {
  const auto found = object.find(key);
  return found != object.end() && found->is_string() ? found->template get<std::string>() : "";
}

}  // namespace willrun::online
