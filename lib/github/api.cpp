#include "github/api.h"

#include <fmt/format.h>

#include <thread>

#include "base/error.h"
#include "base/lists.h"
#include "base/wording.h"
#include "os/process.h"

namespace willrun::github {
namespace {

using std::chrono::seconds;

constexpr int most_retries = 3;
constexpr std::chrono::minutes longest_wait{5};

/// `gh api --include` prints the status line, the headers, a blank line and the body, whatever the status.
Response parse_response(const ProcessResult& result, const std::string& url) {
  std::string_view rest = result.output;
  const auto next_line = [&] {
    const std::string_view line = trim(before(rest, '\n'));
    rest = after(rest, '\n');
    return line;
  };
  const std::string_view status_line = next_line();
  const auto status = parse_integer(before(after(status_line, ' '), ' '));
  if (!status_line.starts_with("HTTP/") || !status) {
    throw Error(fmt::format("`gh api` got no answer from {}: {}", url, trim(before(trim(result.errors), '\n'))));
  }
  Response response{.status = static_cast<int>(*status)};
  for (std::string_view line = next_line(); !line.empty(); line = next_line()) {
    response.headers[to_lower(before(line, ':'))] = trim(after(line, ':'));
  }
  response.body = rest;
  return response;
}

Response call_gh(const std::string& method, const std::string& url, std::string_view json,
                 std::chrono::milliseconds time_limit) {
  Strings arguments{"gh", "api", "--include", "--method", method};
  if (!json.empty()) append(arguments, Strings{"--input", "-"});
  append(arguments, Strings{"--", url});
  // Each of these would colour or add to what we parse.
  const Strings environment{"GH_NO_UPDATE_NOTIFIER=1", "GH_FORCE_TTY", "CLICOLOR_FORCE", "GH_DEBUG", "DEBUG"};
  return parse_response(run_process(arguments, json, environment, time_limit), url);
}

}  // namespace

std::string_view Response::header(const std::string& name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? std::string_view() : found->second;
}

std::optional<seconds> rate_limit_wait(const Response& response, int retries, seconds now) {
  if (response.status != 403 && response.status != 429) return std::nullopt;
  if (const auto wait = parse_integer(response.header("retry-after"))) return seconds(std::max(*wait, 0LL));
  const bool spent = response.header("x-ratelimit-remaining") == "0";
  if (const auto reset = parse_integer(response.header("x-ratelimit-reset")); spent && reset) {
    return std::max(seconds(*reset), now) - now;
  }
  // A 403 that shows no sign of a limit is a matter of permission.
  if (response.status == 403 && !spent && !contains(to_lower(response.body), "rate limit")) return std::nullopt;
  return std::chrono::minutes(1 << retries);
}

Response Api::request(const std::string& method, const std::string& path, std::string_view json) const {
  for (int retries = 0;; ++retries) {
    Response response = call_gh(method, root + path, json, time_limit);
    const auto now = std::chrono::floor<seconds>(std::chrono::system_clock::now().time_since_epoch());
    const std::optional<seconds> wait = rate_limit_wait(response, retries, now);
    if (!wait) return response;
    const std::string length = counted(static_cast<std::size_t>(wait->count()), "second");
    if (retries == most_retries || *wait > longest_wait) {
      throw Error(fmt::format("GitHub's rate limit holds for {} more; run this again later", length));
    }
    tell(fmt::format("waiting {} for GitHub's rate limit", length));
    std::this_thread::sleep_for(*wait);
  }
}

std::string Api::next_page(const Response& response) const {
  for (const std::string_view link : split(response.header("link"), ',')) {
    if (!contains(after(link, '>'), "rel=\"next\"")) continue;
    const std::string_view url = before(after(link, '<'), '>');
    if (!url.starts_with(root + '/')) throw Error(fmt::format("the next page, {}, is not under {}", url, root));
    return std::string(url.substr(root.size()));
  }
  return "";
}

}  // namespace willrun::github
