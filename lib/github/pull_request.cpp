#include "github/pull_request.h"

#include <fmt/format.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/regex.h"
#include "base/wording.h"

namespace willrun::github {
namespace {

using Json = nlohmann::json;

constexpr int most_pages = 100;

/// Null when any step of the dotted path is missing, as the repository of a deleted fork is.
const Json& field(const Json& object, std::string_view path) {
  static const Json null;
  const Json* value = &object;
  for (const std::string_view key : split(path, '.')) {
    const auto found = value->find(std::string(key));
    if (found == value->end()) return null;
    value = &*found;
  }
  return *value;
}

std::string text_field(const Json& object, std::string_view path) {
  const Json& value = field(object, path);
  return value.is_string() ? value.get<std::string>() : "";
}

long long number_field(const Json& object, std::string_view path) {
  const Json& value = field(object, path);
  return value.is_number_integer() ? value.get<long long>() : 0;
}

Json read_event(const std::string& event_path) {
  std::ifstream file(event_path);
  return Json::parse(file, nullptr, /*allow_exceptions=*/false);
}

Json body_of(const Response& response) { return Json::parse(response.body, nullptr, /*allow_exceptions=*/false); }

[[noreturn]] void fail_to(std::string_view aim, const Response& response) {
  constexpr std::size_t longest = 200;
  throw Error(fmt::format("cannot {}: GitHub answered {} {}", aim, response.status,
                          abbreviated(text_field(body_of(response), "message"), longest)));
}

/// An installation's token, as Actions gives a job, has no user to ask about.
std::string token_owner(const Api& api) {
  const Response response = api.request("GET", "/user");
  if (response.status == 403 || response.status == 404) return "github-actions[bot]";
  if (!response.ok()) fail_to("find the token's owner", response);
  return text_field(body_of(response), "login");
}

struct Search {
  bool forbidden = false;
  long long id = 0;
  std::string text;
};

Search find_comment(const Api& api, const std::string& comments, const KeptComment& wanted) {
  std::string author = wanted.author;
  std::string page = comments + "?per_page=100";
  for (int pages = 0; !page.empty(); ++pages) {
    if (pages == most_pages) throw Error(fmt::format("there are over {} pages of comments", pages));
    const Response response = api.request("GET", page);
    if (response.status == 403) return {.forbidden = true};
    const Json list = body_of(response);
    if (!response.ok() || !list.is_array()) fail_to("list the comments", response);
    for (const Json& comment : list) {
      std::string text = text_field(comment, "body");
      if (!text.starts_with(wanted.marker)) continue;
      if (author.empty()) author = token_owner(api);
      if (equal_ignoring_case(text_field(comment, "user.login"), author)) {
        return {.id = number_field(comment, "id"), .text = std::move(text)};
      }
    }
    page = api.next_page(response);
  }
  return {};
}

}  // namespace

std::optional<PullRequest> read_pull_request(const std::string& event_path) {
  const Json event = read_event(event_path);
  if (!event.is_object()) throw Error(fmt::format("cannot read an event from {} (GITHUB_EVENT_PATH)", event_path));
  const Json& given = field(event, "pull_request");
  if (!given.is_object()) return std::nullopt;
  PullRequest pull_request{.repository = text_field(given, "base.repo.full_name"),
                           .number = std::max(number_field(given, "number"), number_field(event, "number")),
                           .base_branch = text_field(given, "base.ref"),
                           .base_commit = text_field(given, "base.sha"),
                           .head_commit = text_field(given, "head.sha"),
                           .draft = field(given, "draft") == true,
                           .closed = text_field(given, "state") == "closed"};
  if (pull_request.repository.empty()) pull_request.repository = text_field(event, "repository.full_name");
  pull_request.fork = text_field(given, "head.repo.full_name") != pull_request.repository;
  for (const Json& label : field(given, "labels")) pull_request.labels.push_back(text_field(label, "name"));
  return pull_request;
}

std::string read_default_branch(const std::string& event_path) {
  return text_field(read_event(event_path), "repository.default_branch");
}

Posted keep_comment(const Api& api, const PullRequest& pull_request, const KeptComment& comment) {
  if (pull_request.number <= 0 || !Regex(R"([\w.-]+/[\w.-]+)").matches_whole(pull_request.repository)) {
    throw Error("the event does not name the pull request's repository and number");
  }
  const std::string issues = fmt::format("/repos/{}/issues", pull_request.repository);
  const std::string comments = fmt::format("{}/{}/comments", issues, pull_request.number);
  const Search found = find_comment(api, comments, comment);
  if (found.forbidden) return Posted::forbidden;
  if (found.id == 0 && !comment.create) return Posted::absent;
  // An edit in the browser stores carriage returns.
  if (trim(replace_all(found.text, "\r\n", "\n")) == trim(comment.text)) return Posted::unchanged;

  const std::string json = Json{{"body", comment.text}}.dump();
  const Response response = found.id == 0 ? api.request("POST", comments, json)
                                          : api.request("PATCH", fmt::format("{}/comments/{}", issues, found.id), json);
  if (response.status == 403) return Posted::forbidden;
  if (!response.ok()) fail_to("post the comment", response);
  return found.id == 0 ? Posted::created : Posted::edited;
}

}  // namespace willrun::github
