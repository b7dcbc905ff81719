#include "online/https.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/lists.h"
#include "base/wording.h"
#include "os/network.h"
#include "os/process.h"

namespace willrun::online {
namespace {

struct Request {
  /// For curl.
  Strings options;
  /// Where we hang up.
  std::size_t most_bytes = 0;
};

/// A failure that another try may mend.
class BrokenConnection : public Error {
 public:
  using Error::Error;
};

[[noreturn]] void refuse_private(const std::string& host) {
  throw Error(fmt::format("{0} is a private or local address; `--allow-host {0}` allows it", host));
}

/// The options that tie curl to addresses that we have checked. A proxy would look the name up again.
Strings route_to(const Url& url, const Client& client) {
  if (client.allows(url.host)) return {};
  if (!may_be_public(url.host)) refuse_private(url.host);
  Strings options{"--noproxy", "*"};
  if (parse_ip_address(url.host)) return options;
  Strings addresses = resolve_host(url.host, client.time_for(url.host));
  if (addresses.empty()) throw Error(fmt::format("no address was found for {}", url.host));
  for (std::string& address : addresses) {
    if (!is_public_address(address)) refuse_private(url.host);
    if (contains(address, ':')) address = fmt::format("[{}]", address);
  }
  append(options, Strings{"--resolve", fmt::format("{}:{}:{}", url.host, url.port, join(addresses, ","))});
  return options;
}

/// Skips interim replies, such as 103. False when curl ends first.
bool read_headers(Process& curl, std::size_t most_bytes, Reply& reply) {
  std::size_t bytes = 0;
  while (const auto line = curl.receive_line()) {
    bytes += line->size() + 1;
    if (bytes > most_bytes) throw Error(fmt::format("the headers from {} are too long", reply.url.host));
    const std::string name = to_lower(before(*line, ':'));
    if (trim(*line).empty()) {
      if (reply.status >= 200) return true;
      reply = {.url = reply.url};
    } else if (reply.status == 0) {
      reply.status = static_cast<int>(parse_integer(trim(after(*line, ' ').substr(0, 3))).value_or(0));
    } else if (name == "location") {
      reply.location = trim(after(*line, ':'));
    } else if (name == "content-type") {
      reply.content_type = to_lower(trim(before(after(*line, ':'), ';')));
    }
  }
  return false;
}

Reply call_curl(const Url& url, const Request& request, const Client& client) {
  // `--disable`, which passes over .curlrc, works only as the first. Without that file, curl reads no .netrc or
  // cookies.
  Strings arguments{"curl",      "--disable",   "--silent", "--show-error", "--globoff",
                    "--include", "--no-buffer", "--proto",  "=https",       "--suppress-connect-headers"};
  append(arguments, route_to(url, client));
  append(arguments, request.options);
  const std::chrono::milliseconds time = client.time_for(url.host);
  // We keep the time ourselves. This only ends a curl that outlives us.
  const auto seconds = std::chrono::ceil<std::chrono::seconds>(time).count() + 1;
  append(arguments, Strings{"--max-time", std::to_string(seconds), "--url", url.text()});

  Process curl(arguments, {}, time);
  Reply reply{.url = url};
  const bool answered = read_headers(curl, client.bounds().header_bytes, reply);
  if (answered && !reply.ok()) return reply;
  if (auto start = curl.receive(request.most_bytes)) {
    reply.body = std::move(*start);
    return reply;
  }
  ProcessResult result = curl.finish();
  if (answered && result.status == 0) {
    reply.body = std::move(result.output);
    return reply;
  }
  const std::string problem =
      fmt::format("no answer from {}: {}", url.host, abbreviated(before(trim(result.errors), '\n'), 120));
  // Could not connect, a partial file, an empty reply, and failures to send or to receive.
  if (is_listed(std::to_string(result.status), "7 18 52 55 56")) throw BrokenConnection(problem);
  throw Error(problem);
}

Reply call_with_retries(const Url& url, const Request& request, Client& client) {
  for (int retries = 0;; ++retries) {
    try {
      Reply reply = call_curl(url, request, client);
      if (reply.status == 429) client.back_off(url.host);
      if (reply.status < 500 || !client.pause_to_retry(retries)) return reply;
    } catch (const BrokenConnection&) {
      if (!client.pause_to_retry(retries)) throw;
    }
  }
}

Reply follow_redirects(const Url& url, const Request& request, Client& client) {
  Reply reply = call_with_retries(url, request, client);
  for (int hops = 0; reply.status / 100 == 3 && !reply.location.empty(); ++hops) {
    if (hops == client.bounds().redirects) throw Error(fmt::format("{} redirects more than {} times", url.host, hops));
    try {
      reply = call_with_retries(redirected(reply.url, reply.location), request, client);
    } catch (const Error& error) {
      throw Error(fmt::format("after a redirect from {}, {}", reply.url.host, error.what()));
    }
  }
  return reply;
}

}  // namespace

std::string Reply::summary() const { return fmt::format("{} answers with status {}", url.host, status); }

Reply get_page(const Url& url, std::string_view accept, Client& client) {
  const std::size_t most = client.bounds().index_page_bytes;
  Reply reply =
      follow_redirects(url, {{"--compressed", "--header", fmt::format("Accept: {}", accept)}, most + 1}, client);
  if (reply.body.size() > most) throw Error(fmt::format("the page from {} is longer than {} bytes", url.host, most));
  return reply;
}

Reply get_first_bytes(const Url& url, Client& client) {
  const std::size_t most = client.bounds().download_bytes;
  return follow_redirects(url, {{"--range", fmt::format("0-{}", most - 1)}, most}, client);
}

}  // namespace willrun::online
