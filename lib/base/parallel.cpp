#include "base/parallel.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace willrun {

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work) {
  // More threads than this cost more in start-up and memory than a run of milliseconds can win back.
  constexpr std::size_t most_threads = 8;
  const std::size_t threads = std::min({count, most_threads, std::size_t{std::thread::hardware_concurrency()}});
  std::atomic<std::size_t> next = 0;
  const auto drain = [&] {
    for (std::size_t index = next++; index < count; index = next++) work(index);
  };
  std::vector<std::future<void>> workers;
  for (std::size_t started = 1; started < threads; ++started) workers.push_back(std::async(std::launch::async, drain));
  drain();
  for (auto& worker : workers) worker.get();
}

}  // namespace willrun
