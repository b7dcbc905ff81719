#include "os/thread_pool.h"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace willrun {

struct PoolTask::State {
  std::function<void()> work;
  std::once_flag done;

  /// The work is let go before its owner goes on, so that no result or exception is freed by the pool later.
  void run() {
    std::call_once(done, [&] { std::exchange(work, nullptr)(); });
  }
};

namespace {

/// More than this cost more in start-up and memory than a run of milliseconds can win back.
constexpr std::size_t most_cores = 8;

std::atomic<std::size_t> chosen_thread_count = 0;

/// It starts a thread whenever none is idle, because a busy one may only be waiting, for git or for another's result.
class Pool {
 public:
  void offer(std::shared_ptr<PoolTask::State> task) {
    constexpr std::size_t threads_for_each_core = 4;
    const std::lock_guard lock(mutex_);
    waiting_.push_back(std::move(task));
    if (waiting_.size() > idle_ && started_ < threads_for_each_core * thread_count()) {
      // Without a thread, whoever waits for the task runs it.
      if (start_thread()) ++started_;
    }
    offered_.notify_one();
  }

 private:
  /// The limits on nesting assume a main thread's stack. `std::thread` gets 512 KiB on macOS, and 128 KiB with musl.
  bool start_thread() {
    constexpr std::size_t stack_bytes = 8 << 20;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_bytes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    const auto run = [](void* pool) -> void* {
      static_cast<Pool*>(pool)->serve();
      return nullptr;
    };
    pthread_t thread{};
    const bool started = pthread_create(&thread, &attributes, run, this) == 0;
    pthread_attr_destroy(&attributes);
    return started;
  }

  void serve() {
    for (std::unique_lock lock(mutex_);; lock.lock()) {
      ++idle_;
      offered_.wait(lock, [&] { return !waiting_.empty(); });
      --idle_;
      const auto task = std::move(waiting_.front());
      waiting_.pop_front();
      lock.unlock();
      task->run();
    }
  }

  std::mutex mutex_;
  std::condition_variable offered_;
  std::deque<std::shared_ptr<PoolTask::State>> waiting_;
  std::size_t idle_ = 0;
  std::size_t started_ = 0;
};

}  // namespace

void set_thread_count(std::size_t count) { chosen_thread_count = count; }

std::size_t thread_count() {
  static const std::size_t cores = std::clamp<std::size_t>(std::thread::hardware_concurrency(), 1, most_cores);
  return chosen_thread_count == 0 ? cores : chosen_thread_count.load();
}

PoolTask::PoolTask(std::function<void()> work) : state_(std::make_shared<State>()) {
  // Never destroyed, so that the program can exit while its threads sleep.
  static Pool& pool = *new Pool;
  state_->work = std::move(work);
  if (thread_count() == 1) {
    wait();
  } else {
    pool.offer(state_);
  }
}

void PoolTask::wait() {
  if (state_) state_->run();
}

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  const auto drain = [&] {
    for (std::size_t index = next++; index < count; index = next++) work(index);
  };
  std::vector<Background<void>> helpers;
  while (helpers.size() + 1 < std::min(count, thread_count())) helpers.emplace_back(drain);
  drain();
  for (Background<void>& helper : helpers) helper.get();
}

}  // namespace willrun
