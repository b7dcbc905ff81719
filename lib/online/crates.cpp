#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/regex.h"
#include "online/https.h"
#include "online/json_members.h"
#include "online/services.h"

// The sparse index, as "Registry Index" in the Cargo book describes it.
namespace willrun::online {
namespace {

std::string index_folder(const std::string& crate) {
  if (crate.size() < 3) return std::to_string(crate.size());
  if (crate.size() == 3) return fmt::format("3/{}", crate.front());
  return fmt::format("{}/{}", crate.substr(0, 2), crate.substr(2, 2));
}

Listing read_crate(const std::string& page, Client& client) {
  const Reply reply = get_page(parse_url(page), "text/plain", client);
  if (reply.not_found()) throw Error("crates.io has no such crate, so it may be in another registry");
  if (!reply.ok()) throw Error(reply.summary());
  Listing listing;
  for (const std::string_view line : split_words(reply.body, "\r\n")) {
    const auto entry = nlohmann::json::parse(line, nullptr, false);
    std::string version = text_member(entry, "vers");
    if (version.empty()) throw Error(fmt::format("the page from {} is not a list of versions", reply.url.host));
    const auto yanked = entry.find("yanked");
    listing.releases.push_back({std::move(version), yanked != entry.end() && *yanked == true});
  }
  if (listing.releases.empty()) throw Error(fmt::format("the page from {} is empty", reply.url.host));
  return listing;
}

}  // namespace

Answer ask_crates_io(const Question& question, Client& client) {
  static const Regex valid_name(R"([a-z][\w-]{0,63})");
  const std::string crate = to_lower(question.name);
  if (!valid_name.matches_whole(crate)) throw Error("this is not the name of a crate");
  const std::string page = fmt::format("https://index.crates.io/{}/{}", index_folder(crate), crate);
  const Listing& listing = client.listing(page, [&] { return read_crate(page, client); });
  if (!listing.problem.empty()) throw Error(listing.problem);
  return look_up(question, listing.releases, Scheme::semver, "crates.io");
}

}  // namespace willrun::online
