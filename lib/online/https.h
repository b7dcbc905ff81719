#pragma once

#include "online/addresses.h"
#include "online/client.h"

/// Requests through curl. Each hop of a redirect passes the address rules. Both calls throw `Error` when an address is
/// refused or gives no answer.
namespace willrun::online {

struct Reply {
  /// After the redirects.
  Url url;
  int status = 0;
  std::string content_type;
  std::string location;
  /// Only read on success.
  std::string body;

  bool ok() const { return status == 200 || status == 206; }
  bool not_found() const { return status == 404 || status == 410; }
  /// "pypi.org answers with status 403".
  std::string summary() const;
};

/// A whole page. One that is too long, or breaks off, is no answer.
Reply get_page(const Url& url, std::string_view accept, Client& client);
/// The start of a file, even from a server that sends all of it.
Reply get_first_bytes(const Url& url, Client& client);

}  // namespace willrun::online
