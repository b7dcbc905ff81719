#include "online/addresses.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/partial_text.h"
#include "base/regex.h"
#include "os/network.h"

namespace willrun::online {
namespace {

/// From IANA's special-purpose registries, with multicast. The last is Azure's host agent, which looks public.
constexpr std::string_view closed_ipv4 =
    "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24 192.0.2.0/24 "
    "192.88.99.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 224.0.0.0/3 168.63.129.16/32";
constexpr std::string_view global_ipv6 = "2000::/3";
/// Teredo and 6to4, which wrap any IPv4 address, and the ranges for examples.
constexpr std::string_view closed_ipv6 = "2001::/23 2001:db8::/32 2002::/16 3fff::/20";
/// Mapped addresses and NAT64, which end in the IPv4 address that they lead to.
constexpr std::string_view ending_in_ipv4 = "::ffff:0:0/96 64:ff9b::/96";

/// An IPv4 network is compared with the address's last four bytes.
bool is_in_any(const IpAddress& address, std::string_view networks) {
  return std::ranges::any_of(split_words(networks), [&](std::string_view network) {
    const IpAddress start = parse_ip_address(std::string(before(network, '/'))).value_or(IpAddress{});
    const std::size_t first = contains(network, ':') ? 0 : 96;
    const std::size_t end = first + static_cast<std::size_t>(parse_integer(after(network, '/')).value_or(0));
    for (std::size_t bit = first; bit < end; ++bit) {
      if (((address[bit / 8] ^ start[bit / 8]) & (0x80 >> (bit % 8))) != 0) return false;
    }
    return true;
  });
}

std::string percent_encoded(std::string_view target) {
  std::string encoded;
  for (const unsigned char byte : target) {
    if (byte > ' ' && byte < 0x7F && byte != '\\') {
      encoded += static_cast<char>(byte);
    } else {
      encoded += fmt::format("%{:02X}", byte);
    }
  }
  return encoded;
}

}  // namespace

std::string Url::text() const {
  return fmt::format("https://{}{}{}", contains(host, ':') ? fmt::format("[{}]", host) : host,
                     port == Url().port ? "" : fmt::format(":{}", port), target);
}

std::optional<std::string> host_named(std::string_view text) {
  static const Regex name(R"([a-z0-9][\w-]{0,62}(\.\w[\w-]{0,62}){0,15})");
  static const Regex ends_in_number(R"((^|\.)(\d+|0x[0-9a-f]*)$)");
  static const Regex ipv6(R"([0-9a-f]*:[0-9a-f:.]+)");
  const bool bracketed = text.starts_with('[') && text.ends_with(']');
  std::string host = to_lower(bracketed ? text.substr(1, text.size() - 2) : without_suffix(text, "."));
  const bool is_name = !bracketed && name.matches_whole(host);
  if (!is_name && !ipv6.matches_whole(host)) return std::nullopt;
  if ((!is_name || ends_in_number.found_in(host)) && !parse_ip_address(host)) return std::nullopt;
  return host;
}

Url parse_url(std::string_view text) {
  static const Regex host_and_port(R"(^(\[.*\]|[^:]*)(?::(\d{1,5}))?$)");
  constexpr std::string_view scheme = "https://";
  constexpr int last_port = 65'535;
  if (!is_known(text)) throw Error("a part of the address is only known at run time");
  if (!equal_ignoring_case(text.substr(0, scheme.size()), scheme)) throw Error("only https addresses are asked");
  const std::string_view rest = before(text.substr(scheme.size()), '#');
  const std::string_view authority = before(before(rest, '/'), '?');
  if (contains(authority, '@')) throw Error("the address holds credentials, which are never sent");
  const auto parts = host_and_port.find(authority);
  const auto host = parts ? host_named((*parts)[1]) : std::nullopt;
  if (!host) throw Error("the address has no plain host name");
  const auto port = static_cast<int>(parse_integer((*parts)[2]).value_or(Url().port));
  if (port == 0 || port > last_port) throw Error("the address has no valid port");
  return {*host, port, '/' + percent_encoded(without_prefix(rest.substr(authority.size()), "/"))};
}

Url redirected(const Url& from, std::string_view location) {
  static const Regex scheme(R"(^[a-zA-Z][a-zA-Z0-9+.-]*:)");
  if (scheme.found_in(location)) return parse_url(location);
  if (location.starts_with("//")) return parse_url(fmt::format("https:{}", location));
  std::string_view kept = before(from.target, '?');
  if (!location.starts_with('?')) kept = kept.substr(0, location.starts_with('/') ? 0 : kept.rfind('/') + 1);
  return parse_url(Url{from.host, from.port, fmt::format("{}{}", kept, location)}.text());
}

bool is_public_address(const std::string& address) {
  const auto bytes = parse_ip_address(address);
  if (!bytes) return false;
  if (is_in_any(*bytes, ending_in_ipv4)) return !is_in_any(*bytes, closed_ipv4);
  return is_in_any(*bytes, global_ipv6) && !is_in_any(*bytes, closed_ipv6);
}

bool may_be_public(const std::string& host) {
  if (parse_ip_address(host)) return is_public_address(host);
  const std::size_t dot = host.rfind('.');
  return dot != host.npos && !is_listed(host.substr(dot + 1), "localhost localdomain local internal arpa");
}

}  // namespace willrun::online
