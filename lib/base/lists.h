#pragma once

#include <algorithm>
#include <iterator>
#include <utility>
#include <vector>

namespace willrun {

template <typename Items, typename Item>
bool has(const Items& items, const Item& item) {
  return std::find(std::begin(items), std::end(items), item) != std::end(items);
}

/// For short lists whose order matters. Returns whether the item was new.
template <typename T, typename Item>
bool add_unique(std::vector<T>& items, Item&& item) {
  if (has(items, item)) return false;
  items.emplace_back(std::forward<Item>(item));
  return true;
}

template <typename T, typename Items>
void add_all_unique(std::vector<T>& items, const Items& more) {
  for (const auto& item : more) add_unique(items, item);
}

template <typename T, typename Items>
void append(std::vector<T>& items, const Items& more) {
  items.insert(items.end(), std::begin(more), std::end(more));
}

template <typename T>
void sort_unique(std::vector<T>& items) {
  std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

}  // namespace willrun
