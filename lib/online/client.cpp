#include "online/client.h"

#include <fmt/format.h>

#include <thread>

#include "base/error.h"
#include "base/lists.h"

namespace willrun::online {
namespace {

[[noreturn]] void fail_for_rate_limit(const std::string& host) {
  throw Error(fmt::format("{} answers that there were too many requests", host));
}

}  // namespace

bool Client::allows(const std::string& host) const { return has(inquiry_.allowed_hosts, host); }

std::chrono::milliseconds Client::time_for(const std::string& host) const {
  const std::lock_guard lock(mutex_);
  if (limiting_.contains(host)) fail_for_rate_limit(host);
  const auto left = std::chrono::floor<std::chrono::milliseconds>(deadline_ - std::chrono::steady_clock::now());
  if (left.count() <= 0) throw Error("the time for all questions ran out");
  return std::min(left, bounds().one_request);
}

void Client::back_off(const std::string& host) {
  const std::lock_guard lock(mutex_);
  limiting_.insert(host);
  fail_for_rate_limit(host);
}

bool Client::pause_to_retry(int retries) const {
  if (retries >= bounds().retries) return false;
  std::this_thread::sleep_for(bounds().pause * (1 << retries));
  return true;
}

const Listing& Client::listing(const std::string& key, const std::function<Listing()>& read) const {
  return listings_.get(key, [&] {
    try {
      Listing found = read();
      sort_unique(found.releases);
      return found;
    } catch (const Error& error) {
      return Listing{.problem = error.what()};
    }
  });
}

}  // namespace willrun::online
