#pragma once

#include <map>
#include <vector>

namespace willrun {

/// Numbers distinct values in the order in which they first come.
template <typename T>
class Numbering {
 public:
  std::size_t of(const T& value) {
    const auto [known, is_new] = numbers_.try_emplace(value, values_.size());
    if (is_new) values_.push_back(value);
    return known->second;
  }

  const std::vector<T>& values() const { return values_; }

 private:
  std::map<T, std::size_t> numbers_;
  std::vector<T> values_;
};

}  // namespace willrun
