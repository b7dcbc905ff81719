#pragma once

#include <map>
#include <type_traits>
#include <vector>

namespace willrun::report {

/// Gathers the items that have equal keys, in the order in which each key first appears.
template <typename Item, typename KeyOf>
std::vector<std::vector<const Item*>> grouped(const std::vector<Item>& items, KeyOf key_of) {
  std::map<std::invoke_result_t<KeyOf, const Item&>, std::size_t> places;
  std::vector<std::vector<const Item*>> groups;
  for (const Item& item : items) {
    const auto [place, is_new] = places.try_emplace(key_of(item), groups.size());
    if (is_new) groups.emplace_back();
    groups[place->second].push_back(&item);
  }
  return groups;
}

}  // namespace willrun::report
