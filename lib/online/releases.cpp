#include "online/releases.h"

#include <fmt/format.h>

#include "base/wording.h"

namespace willrun::online {
namespace {

std::optional<Version> asked_version(const Question& question, Scheme scheme) {
  return Version::parse(without_suffix(without_suffix(question.version, ".*"), ".x"), scheme);
}

bool takes_in(const Question& question, const Version& asked, const Version& listed) {
  return question.series ? listed.starts_like(asked, asked.release.size()) : listed == asked;
}

/// `2.9.0` takes any build, such as `2.9.0+cpu`, but that takes only itself.
bool is_asked_build(const Question& question, const Release& release) {
  const std::string_view build = after(question.version, '+');
  const auto parts = [](std::string_view text) { return replace_all(replace_all(to_lower(text), "_", "."), "-", "."); };
  return build.empty() || parts(build) == parts(after(release.version, '+'));
}

}  // namespace

Answer look_up(const Question& question, const Releases& releases, Scheme scheme, std::string_view source) {
  const auto asked = asked_version(question, scheme);
  if (!asked) return {.reason = "the version is not one that can be compared"};
  Answer answer{State::gone, fmt::format("{} lists other versions, but not this one", source),
                newer_release(question, releases, scheme)};
  for (const Release& release : releases) {
    const auto listed = Version::parse(release.version, scheme);
    if (!listed || !takes_in(question, *asked, *listed)) continue;
    if (scheme == Scheme::pep440 && !is_asked_build(question, release)) continue;
    if (!release.yanked) return {State::exists, "", answer.newer};
    answer.state = State::yanked;
    answer.reason = fmt::format("{} marks it as yanked", source);
    if (!release.note.empty()) answer.reason += ": " + abbreviated(release.note);
  }
  return answer;
}

std::string newer_release(const Question& question, const Releases& releases, Scheme scheme) {
  const auto asked = asked_version(question, scheme);
  if (!asked) return "";
  Version newest = *asked;
  std::string_view text;
  for (const Release& release : releases) {
    const auto listed = Version::parse(release.version, scheme);
    if (!listed || release.yanked || listed->is_prerelease() || *listed <= newest) continue;
    if (takes_in(question, *asked, *listed)) continue;
    newest = *listed;
    text = before(release.version, '+');
  }
  return std::string(text);
}

}  // namespace willrun::online
