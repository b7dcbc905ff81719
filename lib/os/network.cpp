#include "os/network.h"

#include <arpa/inet.h>

#include "base/lists.h"
#include "os/process.h"

namespace willrun {

std::optional<IpAddress> parse_ip_address(const std::string& text) {
  const std::string mapped = contains(text, ':') ? text : "::ffff:" + text;
  IpAddress address{};
  if (inet_pton(AF_INET6, mapped.c_str(), address.data()) != 1) return std::nullopt;
  return address;
}

/// getaddrinfo takes no time limit, and in the static program it would need the shared libraries of our own glibc.
Strings resolve_host(const std::string& name, std::chrono::milliseconds time_limit) {
  const ProcessResult result = run_process({"getent", "ahosts", name}, {}, {}, time_limit);
  Strings addresses;
  for (const std::string_view line : split_lines(result.output)) add_unique(addresses, before(line, ' '));
  return addresses;
}

}  // namespace willrun
