#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <future>
#include <memory>

/// The one pool that all threads come from.
namespace willrun {

/// How many threads may work at once; 0 for one a core. With 1, all work is done in order by the thread that asks.
void set_thread_count(std::size_t count);
std::size_t thread_count();

/// Work that is offered to the pool. If no thread has taken it by the time it is waited for, the waiter does it.
class PoolTask {
 public:
  /// `work` must not throw.
  explicit PoolTask(std::function<void()> work);
  PoolTask(PoolTask&&) = default;
  /// Waits, since the work may refer to its owner's variables.
  ~PoolTask() { wait(); }
  void wait();

  struct State;

 private:
  std::shared_ptr<State> state_;
};

/// A result that is computed while its owner does something else.
template <typename Result>
class Background {
 public:
  template <typename Work>
  explicit Background(Work work) : Background(std::make_shared<std::packaged_task<Result()>>(std::move(work)), {}) {}

  /// Once only. Rethrows what the work threw.
  Result get() {
    task_.wait();
    return result_.get();
  }
  bool ends_within(std::chrono::milliseconds time) const { return result_.wait_for(time) == std::future_status::ready; }

 private:
  Background(const std::shared_ptr<std::packaged_task<Result()>>& work, std::nullptr_t)
      : result_(work->get_future()), task_([work] { (*work)(); }) {}

  std::future<Result> result_;
  PoolTask task_;
};

template <typename Work>
Background(Work) -> Background<std::invoke_result_t<Work>>;

/// Calls `work(0)` to `work(count - 1)` on all cores, and rethrows an exception from any of them.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace willrun
