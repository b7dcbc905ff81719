#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/regex.h"
#include "github/api.h"
#include "online/json_members.h"
#include "online/services.h"

namespace willrun::online {
namespace {

/// Nothing in it can leave the path, start a query, or be one of gh's placeholders, such as `{owner}`.
bool is_plain_path(std::string_view text) {
  static const Regex segments(R"(\.?[\w-][\w.+-]*(/\.?[\w-][\w.+-]*)*)");
  return segments.matches_whole(text);
}

github::Response get_from_repository(const std::string& repository, const std::string& rest, Client& client) {
  if (!is_plain_path(repository) || std::ranges::count(repository, '/') != 1) {
    throw Error("this is not the name of a repository on GitHub");
  }
  const std::string host = "api.github.com";
  for (int retries = 0;; ++retries) {
    // A rate limit lasts for minutes, so we give up where `request` would begin to wait.
    const github::Api api{"https://" + host, [&](const std::string&) { client.back_off(host); }, client.time_for(host)};
    github::Response response = api.request("GET", fmt::format("/repos/{}{}", repository, rest));
    if (response.status < 500 || !client.pause_to_retry(retries)) return response;
  }
}

[[noreturn]] void fail_for_status(const github::Response& response, const std::string& repository) {
  if (response.status == 404) throw Error(fmt::format("GitHub does not show {}, which may be private", repository));
  throw Error(fmt::format("GitHub answers with status {}", response.status));
}

}  // namespace

bool is_public_repository(const std::string& repository, Client& client) {
  const github::Response response = get_from_repository(repository, "", client);
  if (!response.ok()) fail_for_status(response, repository);
  const auto about = nlohmann::json::parse(response.body, nullptr, false);
  const auto is_private = about.find("private");
  return is_private != about.end() && *is_private == false;
}

std::string newer_on_github(const std::string& repository, const Question& question, Client& client) {
  if (question.version.empty()) return "";
  const Listing& latest = client.listing("github " + repository, [&] {
    const github::Response response = get_from_repository(repository, "/releases/latest", client);
    return Listing{.releases = {{text_member(nlohmann::json::parse(response.body, nullptr, false), "tag_name")}}};
  });
  return newer_release(question, latest.releases, Scheme::semver);
}

Answer ask_github(const Question& question, Client& client) {
  if (!is_plain_path(question.ref)) throw Error("this is not a plain tag, branch or commit");
  // This takes a tag, a branch or a commit, as `uses:` does. It answers 404 only about the repository.
  const github::Response response = get_from_repository(
      question.name, fmt::format("/commits/{}?per_page=1", replace_all(question.ref, "+", "%2B")), client);
  if (response.ok()) return {State::exists, "", newer_on_github(question.name, question, client)};
  if (response.status != 422 || !contains(response.body, "No commit found")) fail_for_status(response, question.name);
  return {State::gone, fmt::format("GitHub has no tag, branch or commit `{}` in {}", question.ref, question.name),
          newer_on_github(question.name, question, client)};
}

}  // namespace willrun::online
