#include "views/pin_list.h"

#include <fmt/core.h>

#include <array>

#include "analysis/analysis.h"
#include "analysis/every_pin.h"
#include "analysis/reach.h"
#include "base/error.h"
#include "base/lists.h"
#include "base/path.h"
#include "base/wording.h"
#include "pins/retirements.h"

namespace willrun {
namespace {

struct PinKindName {
  pins::Kind kind;
  std::string_view name;
  std::string_view ecosystem;
};

constexpr auto pin_kind_names = std::to_array<PinKindName>({
    {pins::Kind::runtime, "runtime"},
    {pins::Kind::python, "package", "python"},
    {pins::Kind::npm, "package", "npm"},
    {pins::Kind::cargo, "package", "cargo"},
    {pins::Kind::go, "package", "go"},
    {pins::Kind::download, "download"},
    {pins::Kind::git, "repository"},
    {pins::Kind::tool, "tool"},
    {pins::Kind::hook, "hook"},
    {pins::Kind::image, "image"},
    {pins::Kind::action, "action"},
    {pins::Kind::runner, "runner"},
});

constexpr std::size_t longest_pin_line = 160;

std::string bare_name(std::string_view name) {
  std::string bare = to_lower(name);
  std::erase_if(bare, [](char c) { return contains("-_.", c); });
  return bare;
}

}  // namespace

PinList make_pin_list(const Analysis& repo) {
  std::map<const Footprint*, PinUser> users;
  for (const JobReach* job : repo.reach().jobs())
    users[&job->footprint] = {job->job.workflow->path(), job->job.job->id};
  std::map<std::pair<std::string, pins::Kind>, std::map<std::string, PinnedVersion>> things;
  for (const pins::Pin& pin : every_pin(repo).pins) {
    PinnedVersion& version = things[{pin.name, pin.kind}][pin.version];
    version.version = pin.version;
    version.pins.push_back(&pin);
    if (const auto day = pins::nightly_date(pin.version)) version.age_days = repo.as_of() - *day;
    if (const auto retirement = pins::retirement_of(pin, repo.as_of())) version.fate = retirement->fate;
    PinPlace place{pin.span, abbreviated(trim(pin.span.file->line_text(pin.span.line())), longest_pin_line)};
    for (const Footprint* job : pin.jobs) place.jobs.push_back(users[job]);
    sort_unique(place.jobs);
    version.places.push_back(std::move(place));
  }
  PinList list;
  for (auto& [key, versions] : things) {
    const PinKindName& kind = *std::ranges::find(pin_kind_names, key.second, &PinKindName::kind);
    list.push_back({key.first, kind.name, kind.ecosystem});
    for (auto& [text, version] : versions) list.back().versions.push_back(std::move(version));
  }
  return list;
}

PinList narrowed(PinList list, const Strings& names) {
  const auto answers_to = [](const PinnedThing& thing, std::string_view name) {
    return bare_name(thing.name) == bare_name(name) || bare_name(path::name(thing.name)) == bare_name(name);
  };
  for (const std::string& name : names) {
    if (std::ranges::any_of(list, [&](const PinnedThing& thing) { return answers_to(thing, name); })) continue;
    Strings known;
    Strings longer;
    for (const PinnedThing& thing : list) {
      known.push_back(thing.name);
      if (contains(bare_name(thing.name), bare_name(name))) add_unique(longer, thing.name);
    }
    std::string advice = did_you_mean(name, known);
    if (advice.empty() && !longer.empty()) advice = fmt::format("did you mean {}?", quoted_list(longer, 3, "or"));
    throw Error(fmt::format("no pin is named `{}`; {}", name, advice.empty() ? "`willrun pins` lists them" : advice));
  }
  std::erase_if(list, [&](const PinnedThing& thing) {
    return !names.empty() && std::ranges::none_of(names, [&](auto& name) { return answers_to(thing, name); });
  });
  return list;
}

}  // namespace willrun
