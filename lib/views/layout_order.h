#pragma once

#include <cstddef>
#include <vector>

#include "graph/components.h"

namespace willrun {

/// A column of a layered drawing. Its items are numbers, and one that is in several columns is a lane through them.
struct LayoutColumn {
  /// From the top.
  std::vector<std::size_t> items;
  /// From items of the column before to its own. A lane that is in both is linked to itself.
  Edges links;
};

/// Orders the columns so that few links cross, and no two lanes do. Every item is less than `item_count`.
void lessen_crossings(std::vector<LayoutColumn>& columns, std::size_t item_count);

}  // namespace willrun
