#pragma once

#include <mutex>
#include <set>

#include "base/memo.h"
#include "online/online.h"
#include "online/releases.h"

namespace willrun::online {

/// What a service lists for a name: some releases, or else why there are none.
struct Listing {
  Releases releases;
  std::string problem;
  /// Whether the service answered that it has no such name.
  bool absent = false;
};

/// What the questions of one run share. Any thread may use it.
class Client {
 public:
  explicit Client(const Inquiry& inquiry)
      : inquiry_(inquiry), deadline_(std::chrono::steady_clock::now() + inquiry.bounds.all_requests) {}

  const Bounds& bounds() const { return inquiry_.bounds; }
  bool allows(const std::string& host) const;

  /// How long the next request may take. Throws `Error` when the run's time is over, or the host has had enough.
  std::chrono::milliseconds time_for(const std::string& host) const;
  /// Ends all requests to a host that says they are too many. Throws `Error` to say so.
  [[noreturn]] void back_off(const std::string& host);
  /// Waits before another try. False when `retries` were enough.
  bool pause_to_retry(int retries) const;

  /// Each key is read once, however many versions are asked about. An `Error` becomes the listing's problem.
  const Listing& listing(const std::string& key, const std::function<Listing()>& read) const;

 private:
  const Inquiry& inquiry_;
  std::chrono::steady_clock::time_point deadline_;
  mutable std::mutex mutex_;
  std::set<std::string> limiting_;
  Memo<std::string, Listing> listings_;
};

}  // namespace willrun::online
