#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "simulate/run.h"

namespace willrun {

/// Shares the result of running a job's steps between all matrix rows, callers and events that would give those steps
/// the same answers. Safe to share between threads.
template <typename Result>
class ReadCache {
 public:
  /// `compute` must learn all it knows of the event through `context`, which must be fresh.
  template <typename Compute>
  std::shared_ptr<const Result> get(JobContext& context, const Compute& compute) const {
    const bool change_is_known = context.run().event().change != nullptr;
    for (std::size_t index = 0; const Entry* entry = entry_at(context.job(), index); ++index) {
      if (!(entry->read_change && change_is_known) && context.would_read(entry->reads)) return entry->result;
    }
    auto result = std::make_shared<const Result>(compute());
    // A result for one particular change is not asked for twice, and would only lengthen the search.
    const bool saw_change = context.has_read_change() ||
                            std::ranges::any_of(context.reads(), [](auto& read) { return !read.result.gates.empty(); });
    if (!(change_is_known && saw_change)) {
      const std::lock_guard lock(mutex_);
      entries_[&context.job()].push_back({context.reads(), context.has_read_change(), result});
    }
    return result;
  }

 private:
  struct Entry {
    std::vector<Read> reads;
    bool read_change = false;
    std::shared_ptr<const Result> result;
  };

  // Checking an entry may run other jobs, which come back here, so the lock is not held for it.
  const Entry* entry_at(const Job& job, std::size_t index) const {
    const std::lock_guard lock(mutex_);
    const auto found = entries_.find(&job);
    return found != entries_.end() && index < found->second.size() ? &found->second[index] : nullptr;
  }

  mutable std::mutex mutex_;
  mutable std::unordered_map<const Job*, std::deque<Entry>> entries_;
};

}  // namespace willrun
