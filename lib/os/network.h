#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "base/text.h"

namespace willrun {

/// An IPv4 address is held as IPv6 maps it: `::ffff:a.b.c.d`.
using IpAddress = std::array<std::uint8_t, 16>;

/// Only the standard spellings: four decimal numbers, or IPv6 without brackets or a zone.
std::optional<IpAddress> parse_ip_address(const std::string& text);

/// The addresses that the system gives for a name; none when it finds none. Throws `Error` after `time_limit`.
Strings resolve_host(const std::string& name, std::chrono::milliseconds time_limit);

}  // namespace willrun
