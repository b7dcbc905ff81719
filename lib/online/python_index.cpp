#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/lists.h"
#include "base/regex.h"
#include "online/https.h"
#include "online/json_members.h"
#include "online/services.h"

// The simple repository API: PEP 503 for its HTML, PEP 691 for its JSON, and PEP 592 for yanking.
namespace willrun::online {
namespace {

constexpr std::string_view simple_json = "application/vnd.pypi.simple.v1+json";

/// Collects the versions in the names of one project's files.
class ProjectFiles {
 public:
  explicit ProjectFiles(const std::string& project)
      : file_name_(fmt::format(R"((?i)^{}-(?:([^-]+)-.*\.(?:whl|egg)|(.+?)\.(?:tar\.\w+|tar|tgz|zip))$)",
                               replace_all(project, "-", "[-_.]+"))) {}

  void read_json(const std::string& page) {
    const auto project = nlohmann::json::parse(page, nullptr, false);
    const auto files = project.find("files");
    if (files == project.end()) return;
    for (const nlohmann::json& file : *files) {
      const auto mark = file.find("yanked");
      const std::string note = text_member(file, "yanked");
      add(text_member(file, "filename"), !note.empty() || (mark != file.end() && *mark == true), note);
    }
  }

  /// Goes by the links and not by their text, as pip does.
  void read_html(std::string_view page) {
    static const Regex anchor(R"((?i)<a\s(?:[^<>"']|"[^"]*"|'[^']*')*>)");
    static const Regex attribute(R"re(([\w-]+)(?:\s*=\s*("[^"]*"|'[^']*'|[^\s>]*))?)re");
    for (const Regex::Match& tag : anchor.find_all(page)) {
      std::string_view link;
      std::optional<std::string_view> yanked;
      for (const Regex::Match& pair : attribute.find_all(tag[0])) {
        if (equal_ignoring_case(pair[1], "href")) link = before(before(trim(pair[2], "\"'"), '#'), '?');
        if (equal_ignoring_case(pair[1], "data-yanked")) yanked = trim(pair[2], "\"'");
      }
      const std::string file = to_lower(link.substr(link.rfind('/') + 1));
      add(replace_all(replace_all(file, "%2b", "+"), "%21", "!"), yanked.has_value(), yanked.value_or(""));
    }
  }

  Releases releases;

 private:
  void add(std::string_view file, bool yanked, std::string_view note) {
    const auto match = file_name_.find(file);
    if (match) releases.push_back({std::string((*match)[(*match)[1].empty() ? 2 : 1]), yanked, std::string(note)});
  }

  Regex file_name_;
};

Listing read_project(const std::string& page, const std::string& project, Client& client) {
  const Reply reply =
      get_page(parse_url(page),
               fmt::format("{}, application/vnd.pypi.simple.v1+html;q=0.2, text/html;q=0.1", simple_json), client);
  if (reply.not_found()) {
    return {.problem = fmt::format("{} shows no such project, which may be private", reply.url.host), .absent = true};
  }
  if (!reply.ok()) throw Error(reply.summary());
  ProjectFiles files(project);
  if (reply.content_type.ends_with("json")) {
    files.read_json(reply.body);
  } else {
    files.read_html(reply.body);
  }
  // So it is with a page that asks us to log in.
  if (files.releases.empty()) throw Error(fmt::format("the page from {} lists no file of the project", reply.url.host));
  return {.releases = std::move(files.releases)};
}

/// Whether the version is of a sort that the index has none of, such as `2.9.0+cpu` or a nightly. The job then has
/// another index, from a setting that we did not see.
bool is_foreign(const Question& question, const Releases& releases) {
  const auto lacks = [&](std::string_view mark) {
    return contains(question.version, mark) &&
           std::ranges::none_of(releases, [&](const Release& each) { return contains(each.version, mark); });
  };
  return lacks("+") || lacks("dev");
}

}  // namespace

Answer ask_python_indexes(const Question& question, Client& client) {
  static const Regex separators("[-_.]+");
  static const Regex valid_name("[a-z0-9]+(-[a-z0-9]+)*");
  const std::string project = separators.replace(to_lower(question.name), "-", true);
  if (!valid_name.matches_whole(project)) throw Error("this is not the name of a Python project");
  if (question.indexes.size() > client.bounds().indexes) {
    throw Error(fmt::format("it has more than {} indexes", client.bounds().indexes));
  }
  Releases releases;
  Strings sources;
  std::string doubt;
  for (const std::string& index :
       question.indexes.empty() ? Strings{std::string(default_python_index)} : question.indexes) {
    const std::string_view root = without_suffix(index, "/");
    const std::string page = fmt::format("{}/{}/", root, project);
    const Listing& listing = client.listing(page, [&] { return read_project(page, project, client); });
    append(releases, listing.releases);
    if (!listing.releases.empty()) sources.emplace_back(root);
    // PyPI hides nothing, but another index may hide a project from those who do not log in.
    const bool is_sure = listing.problem.empty() || (listing.absent && root == default_python_index);
    if (doubt.empty() && !is_sure) doubt = listing.problem;
  }
  if (releases.empty())
    throw Error(doubt.empty() ? "PyPI has no such project, so it may be in a private index" : doubt);
  Answer answer = look_up(question, releases, Scheme::pep440, join(sources, " with "));
  if (answer.state == State::gone && question.indexes.empty() && is_foreign(question, releases)) {
    doubt = "PyPI has no build of this sort, so it may come from another index";
  }
  if (answer.state == State::exists || doubt.empty()) return answer;
  return {.reason = doubt, .newer = answer.newer};
}

}  // namespace willrun::online
