#include "footprint/call.h"

namespace willrun {

Call Call::from(std::size_t first) const {
  return {{words.begin() + static_cast<std::ptrdiff_t>(first), words.end()}, directory, span, certain};
}

Strings Call::options(std::string_view names) const {
  Strings values;
  for (std::size_t index = 1; index < words.size(); ++index) {
    const std::string& word = words[index];
    if (!word.starts_with('-') || !is_listed(before(word, '='), names)) continue;
    if (contains(word, '=')) {
      values.emplace_back(after(word, '='));
    } else if (index + 1 < words.size()) {
      values.push_back(words[++index]);
    }
  }
  return values;
}

std::optional<std::string> Call::option(std::string_view names) const {
  Strings values = options(names);
  return values.empty() ? std::nullopt : std::optional(std::move(values.back()));
}

Strings Call::operands(std::string_view valued_options) const {
  Strings found;
  for (std::size_t index = 1; index < words.size(); ++index) {
    if (!words[index].starts_with('-')) {
      found.push_back(words[index]);
    } else if (is_listed(words[index], valued_options)) {
      ++index;
    }
  }
  return found;
}

}  // namespace willrun
