#pragma once

#include <deque>
#include <list>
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
    const std::shared_ptr<const Change>& change = context.run().event().change;
    if (auto found = find(context, nullptr)) return found;
    if (auto found = change ? find(context, change.get()) : nullptr) return found;
    auto result = std::make_shared<const Result>(compute());
    const bool saw_change = context.has_read_change() ||
                            std::ranges::any_of(context.reads(), [](auto& read) { return !read.result.gates.empty(); });
    const std::lock_guard lock(mutex_);
    std::list<Shelf>& shelves = shelves_of(context.job());

    const Change* key = saw_change ? change.get() : nullptr;
    auto shelf = std::ranges::find(shelves, key, &Shelf::change);
    if (shelf == shelves.end()) shelf = shelves.insert(shelf, {key, key ? change : nullptr});
    shelf->entries.push_back({context.reads(), context.has_read_change(), result});
    return result;
  }

 private:
  struct Entry {
    std::vector<Read> reads;
    bool read_change = false;
    std::shared_ptr<const Result> result;
  };

  /// The results that hold for one change, which go when it does, or else those that hold for any.
  struct Shelf {
    const Change* change = nullptr;
    std::weak_ptr<const Change> lifetime;
    std::deque<Entry> entries;
  };

  std::shared_ptr<const Result> find(JobContext& context, const Change* change) const {
    const bool is_other_change = context.run().event().change.get() != change;
    for (std::size_t index = 0; const Entry* entry = entry_at(context.job(), change, index); ++index) {
      if (!(entry->read_change && is_other_change) && context.would_read(entry->reads)) return entry->result;
    }
    return nullptr;
  }

  std::list<Shelf>& shelves_of(const Job& job) const {
    std::list<Shelf>& shelves = shelves_[&job];
    shelves.remove_if([](const Shelf& shelf) { return shelf.change && shelf.lifetime.expired(); });
    return shelves;
  }

  // Checking an entry may run other jobs, which come back here, so the lock is not held for it.
  const Entry* entry_at(const Job& job, const Change* change, std::size_t index) const {
    const std::lock_guard lock(mutex_);
    const std::list<Shelf>& shelves = shelves_of(job);
    const auto shelf = std::ranges::find(shelves, change, &Shelf::change);
    return shelf != shelves.end() && index < shelf->entries.size() ? &shelf->entries[index] : nullptr;
  }

  mutable std::mutex mutex_;
  mutable std::unordered_map<const Job*, std::list<Shelf>> shelves_;
};

}  // namespace willrun
