#pragma once

#include <cstddef>
#include <utility>
#include <vector>

namespace willrun {

using Edges = std::vector<std::pair<std::size_t, std::size_t>>;

/// The number of each vertex's strongly connected component. An edge lies on a cycle when its ends have the same
/// number, and otherwise leads to a lower one.
std::vector<std::size_t> strong_components(std::size_t vertex_count, const Edges& edges);

}  // namespace willrun
