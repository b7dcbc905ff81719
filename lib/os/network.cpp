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
  Strings addresses;
#ifdef __APPLE__
  const ProcessResult result = run_process({"dscacheutil", "-q", "host", "-a", "name", name}, {}, {}, time_limit);
  for (const std::string_view line : split_lines(result.output)) {
    if (is_listed(before(line, ':'), "ip_address ipv6_address")) add_unique(addresses, trim(after(line, ':')));
  }
#else
  const ProcessResult result = run_process({"getent", "ahosts", name}, {}, {}, time_limit);
  for (const std::string_view line : split_lines(result.output)) add_unique(addresses, before(line, ' '));
#endif
  return addresses;
}

}  // namespace willrun
