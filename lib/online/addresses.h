#pragma once

#include <optional>
#include <string>
#include <string_view>

/// Which addresses a repository may send us to. Nothing here touches the network.
namespace willrun::online {

/// An https address without credentials.
struct Url {
  /// As `host_named` gives it.
  std::string host;
  int port = 443;
  /// The path and the query.
  std::string target;

  /// Spelled so that curl cannot find another host in it than we did.
  std::string text() const;
};

/// A name or an IP address in lower case, without a final dot or brackets. Nothing for any other text, nor for a
/// spelling of an IP address that programs disagree about, such as `0x7f.1` or `2130706433`.
std::optional<std::string> host_named(std::string_view text);

/// Throws `Error` for anything but a plain https address. The message never repeats credentials.
Url parse_url(std::string_view text);
/// Where a `Location` header leads. Throws as `parse_url` does.
Url redirected(const Url& from, std::string_view location);

/// Whether it is an IP address of the open internet.
bool is_public_address(const std::string& address);
/// False for an IP address that is not public, and for a name that only a local network can know.
bool may_be_public(const std::string& host);

}  // namespace willrun::online
