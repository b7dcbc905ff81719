#pragma once

#include <cstddef>
#include <functional>

namespace willrun {

/// Calls `work(0)` to `work(count - 1)` on all cores, and rethrows an exception from any of them.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace willrun
