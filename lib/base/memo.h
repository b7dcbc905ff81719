#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <optional>
#include <utility>

namespace willrun {

/// A value computed on first use, once, from any thread.
template <typename T>
class Lazy {
 public:
  template <typename Compute>
  const T& get(Compute&& compute) const {
    if (!ready_.load(std::memory_order_acquire)) {
      const std::lock_guard lock(mutex_);
      if (!value_) value_.emplace(std::forward<Compute>(compute)());
      ready_.store(true, std::memory_order_release);
    }
    return *value_;
  }

 private:
  mutable std::mutex mutex_;
  mutable std::atomic<bool> ready_ = false;
  mutable std::optional<T> value_;
};

/// A `Lazy` for each key. References stay valid, and computing one value may ask for another.
template <typename Key, typename T>
class Memo {
 public:
  template <typename Lookup, typename Compute>
  const T& get(const Lookup& key, Compute&& compute) const {
    return slot(key).get(std::forward<Compute>(compute));
  }

 private:
  template <typename Lookup>
  const Lazy<T>& slot(const Lookup& key) const {
    const std::lock_guard lock(mutex_);
    const auto found = slots_.find(key);
    return found != slots_.end() ? found->second : slots_[Key(key)];
  }

  mutable std::mutex mutex_;
  mutable std::map<Key, Lazy<T>, std::less<>> slots_;
};

}  // namespace willrun
