#include <fmt/format.h>

#include "base/error.h"
#include "base/regex.h"
#include "online/https.h"
#include "online/services.h"

namespace willrun::online {
namespace {

bool names_archive(const Url& url) {
  static const Regex archive(
      R"((?i)\.(tar|t?gz|t?bz2?|t?xz|zst|lz4?|zip|7z|whl|jar|aar|nupkg|conda|deb|rpm|apk|dmg|pkg|msi|exe|appimage)$)");
  return archive.found_in(before(url.target, '?'));
}

/// Servers mislabel archives, so the label alone is not enough.
bool is_web_page(const Reply& reply) {
  const std::string start = to_lower(trim(without_prefix(reply.body, byte_order_mark)));
  return start.starts_with("<!doctype html") || start.starts_with("<html") ||
         (reply.content_type == "text/html" && start.starts_with('<'));
}

bool is_login_page(const Url& url) {
  static const Regex login(R"((?i)\b(log[-_]?in|sign[-_]?in|sso|saml|oauth2?|authorize)\b)");
  return login.found_in(url.text());
}

/// `owner/name`, or empty for an address that is not in a repository on GitHub.
std::string repository_at(const Url& url) {
  const auto segments = split_words(before(url.target, '?'), "/");
  if (segments.size() < 3 || !is_listed(url.host, "github.com codeload.github.com raw.githubusercontent.com"))
    return "";
  return fmt::format("{}/{}", segments[0], segments[1]);
}

Answer judge_download(const Url& url, const std::string& repository, Client& client) {
  const Reply reply = get_first_bytes(url, client);
  if (reply.not_found()) {
    if (!repository.empty() && !is_public_repository(repository, client)) {
      throw Error(fmt::format("{} is private, and no credentials are sent for a download", repository));
    }
    return {State::gone, fmt::format("{} answers with status {}", url.text(), reply.status)};
  }
  if (!reply.ok()) throw Error(reply.summary());
  if (!is_web_page(reply)) return {State::exists};
  if (reply.url.text() != url.text() && is_login_page(reply.url)) throw Error(reply.url.host + " asks for a login");
  if (!names_archive(url)) throw Error(reply.url.host + " answers with a web page, which may not be the file");
  return {State::gone, url.text() + " answers with a web page instead of the archive"};
}

}  // namespace

Answer ask_download(const Question& question, Client& client) {
  const Url url = parse_url(question.name);
  const std::string repository = repository_at(url);
  Answer answer = judge_download(url, repository, client);
  // The version in another tag, such as `cli-v1.2`, may belong to one of several products.
  const auto is_tag = [&](std::string_view before_version) {
    return contains(url.target, fmt::format("/{}{}/", before_version, question.version)) ||
           contains(url.target, fmt::format("/{}{}.", before_version, question.version));
  };
  if (!repository.empty() && (is_tag("") || is_tag("v"))) answer.newer = newer_on_github(repository, question, client);
  return answer;
}

}  // namespace willrun::online
