#include "pins/images_ended.h"

#include <fmt/format.h>

#include "base/command_line.h"
#include "base/partial_text.h"
#include "base/path.h"

namespace willrun::pins {
namespace {

/// Beside Docker's official images, which have no owner in their names.
constexpr std::string_view stock_publishers =
    "library amd64 arm32v5 arm32v7 arm64v8 i386 ppc64le riscv64 s390x centos nvidia";

bool is_release(std::string_view word, const tables::EndedRelease& release) {
  // A point release, such as `10.13` or `7.9.2009`, counts too.
  return word == release.version || (word.starts_with(release.version) && word[release.version.size()] == '.');
}

bool tag_names(std::string_view name, std::string_view tag, const tables::EndedRelease& release) {
  const auto words = split_words(tag, "-_");
  if (name == release.distribution && !words.empty() && is_release(words.front(), release)) return true;
  // The last image under this name was of CentOS 8.
  if (name == "centos" && is_one_of(tag, {"", "latest"})) return release.distribution == name && release.version == "8";
  return std::ranges::any_of(words, [&](std::string_view word) {
    return word == release.codename ||
           (word.starts_with(release.distribution) && is_release(word.substr(release.distribution.size()), release));
  });
}

}  // namespace

std::string EndedImage::title() const {
  const std::string name = fmt::format("{} {}", distribution->title, release->version);
  return release->codename.empty() ? name : fmt::format("{} ({})", name, release->codename);
}

bool EndedImage::asks_mirrors(const Strings& words) const {
  if (words.empty() || !is_listed(path::name(words.front()), distribution->package_managers)) return false;
  const Strings operands = operands_of(words, "-o -t -c");
  return !operands.empty() &&
         is_listed(operands.front(), "update install upgrade dist-upgrade build-dep groupinstall makecache") &&
         !last_option_value(words, "--disablerepo --repo") && !contains(join(words, " "), "Dir::Etc");
}

std::optional<EndedImage> ended_image(std::string_view image, Date as_of) {
  const std::string tagged = to_lower(before(image, '@'));
  const std::string_view name = before(path::name(tagged), ':');
  const std::string_view tag = after(path::name(tagged), ':');
  if (!is_known(name) || (tag.empty() && contains(image, '@'))) return std::nullopt;
  for (const tables::EndedRelease& release : tables::ended_releases) {
    const auto ended = Date::parse(release.ended);
    if (!ended || *ended >= as_of || !tag_names(name, tag, release)) continue;
    // ROS had releases named Kinetic and Lunar before Ubuntu did.
    if (is_one_of(release.codename, {"kinetic", "lunar"}) && name != release.distribution) continue;
    const std::string_view owner = path::name(path::parent(tagged));
    return EndedImage{&*std::ranges::find(tables::distributions, release.distribution, &tables::Distribution::name),
                      &release, is_one_of(owner, {"", "docker.io"}) || is_listed(owner, stock_publishers)};
  }
  return std::nullopt;
}

}  // namespace willrun::pins
