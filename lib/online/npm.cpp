#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/regex.h"
#include "base/wording.h"
#include "online/json_members.h"
#include "online/services.h"
#include "os/process.h"
#include "os/temporary_folder.h"

namespace willrun::online {
namespace {

/// npm also takes a folder, an archive, an address or `owner/repository`, and would read or clone it.
bool is_registry_name(std::string_view name) {
  static const Regex package(R"((@[a-zA-Z0-9][\w.-]*/\w|[a-zA-Z0-9])[\w.-]*)");
  static const Regex archive(R"((?i)\.(tgz|tar.gz|tar)$)");
  return package.matches_whole(name) && !archive.found_in(name);
}

ProcessResult view_versions(const std::string& package, const Client& client) {
  const std::chrono::milliseconds time = client.time_for("npm's registry");
  const TemporaryFolder folder;
  // `--global` keeps out the .npmrc of any project around the folder. The cache is empty because npm, when it has no
  // network, answers from an old copy, which would lack the versions published since.
  return Process({"npm", "view", "--json", "--global", "--no-update-notifier", "--cache=" + folder.path().string(),
                  fmt::format("--fetch-retries={}", client.bounds().retries),
                  fmt::format("--fetch-retry-mintimeout={}", client.bounds().pause.count()), "--", package, "versions"},
                 {}, time, folder.path().string())
      .finish();
}

Listing read_package(const std::string& package, const Client& client) {
  const ProcessResult result = view_versions(package, client);
  const auto printed = nlohmann::json::parse(result.output, nullptr, false);
  Listing listing;
  if (result.status == 0) {
    // A single version may be printed as a bare string, which iterates as itself.
    for (const nlohmann::json& version : printed) {
      if (version.is_string() && !printed.is_object()) listing.releases.push_back({version.get<std::string>()});
    }
    if (listing.releases.empty()) throw Error("`npm view` printed no versions");
    return listing;
  }
  const auto error = printed.find("error");
  if (error == printed.end()) throw Error("`npm view` failed: " + abbreviated(before(trim(result.errors), '\n')));
  const std::string code = text_member(*error, "code");
  if (code != "E404") throw Error("`npm view` failed with " + abbreviated(code));
  if (contains(text_member(*error, "summary"), "Unpublished")) return {.absent = true};
  throw Error("npm's registry shows no such package, which may be private");
}

}  // namespace

Answer ask_npm(const Question& question, Client& client) {
  if (!is_registry_name(question.name)) throw Error("this is not the name of a package in a registry");
  const Listing& listing = client.listing("npm " + question.name, [&] { return read_package(question.name, client); });
  if (!listing.problem.empty()) throw Error(listing.problem);
  if (listing.absent) return {State::gone, "npm's registry says that the package was unpublished"};
  return look_up(question, listing.releases, Scheme::semver, "npm's registry");
}

}  // namespace willrun::online
