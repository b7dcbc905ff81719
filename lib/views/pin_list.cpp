#include "views/pin_list.h"

#include <fmt/format.h>

#include <array>
#include <set>

#include "analysis/analysis.h"
#include "analysis/every_pin.h"
#include "analysis/reach.h"
#include "base/error.h"
#include "base/lists.h"
#include "base/path.h"
#include "base/regex.h"
#include "base/wording.h"
#include "pins/names.h"
#include "pins/retirements.h"
#include "pins/standing.h"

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

const PinKindName& kind_name_of(const pins::Pin& pin) {
  // Every kind has a row, so one that is not found earlier is the last.
  return *std::ranges::find(pin_kind_names.begin(), pin_kind_names.end() - 1, pin.kind, &PinKindName::kind);
}

using PinGroup = std::vector<const pins::Pin*>;

/// A program is one thing whether it is installed, downloaded or cloned, unless two registries share its name.
std::vector<PinGroup> things_of(const pins::Inventory& inventory) {
  std::map<std::string, std::set<std::string_view>> ecosystems;
  for (const pins::Pin& pin : inventory.pins) {
    if (!kind_name_of(pin).ecosystem.empty()) ecosystems[pins::name_key(pin.name)].insert(kind_name_of(pin).ecosystem);
  }
  std::map<std::pair<std::string, std::string_view>, PinGroup> groups;
  for (const pins::Pin& pin : inventory.pins) {
    const auto [name, version] = pins::listed_as(pin);
    if (version.empty()) continue;
    const PinKindName& kind = kind_name_of(pin);
    const std::string key = pins::name_key(name);
    const std::string_view ecosystem = ecosystems[key].size() > 1 ? kind.ecosystem : "";
    groups[{key, is_listed(kind.name, "image action runner") ? kind.name : ecosystem}].push_back(&pin);
  }
  std::vector<PinGroup> things;
  things.reserve(groups.size());
  for (auto& [key, group] : groups) things.push_back(std::move(group));
  return things;
}

/// A pin of `3.x` is kept as the series `3`.
std::string version_shown(const PinGroup& group) {
  const std::string version(pins::listed_as(*group.front()).version);
  const auto has_wildcard = [&](const pins::Pin* pin) { return contains(pin->span.text(), version + ".x"); };
  return std::ranges::any_of(group, has_wildcard) ? version + ".x" : version;
}

/// Orders numbers by their value, wherever they stand.
std::string version_order(std::string_view version) {
  static const Regex number(R"(\d+)");
  constexpr std::size_t width = 12;
  std::string padded;
  for (const Regex::Match& match : number.find_all(version)) padded += fmt::format("{:0>{}}", match[0], width);
  return padded.append(" ").append(version);
}

std::string line_shown(Span span) {
  const std::string_view line = trim(without_prefix(span.file->line_text(span.line()), byte_order_mark));
  return abbreviated(line, longest_pin_line);
}

PinnedVersion pinned_version(PinGroup group, const std::map<const Footprint*, PinUser>& users, Date as_of) {
  PinnedVersion version{.version = version_shown(group)};
  std::map<std::pair<std::string_view, int>, PinPlace> places;
  for (const pins::Pin* pin : group) {
    if (const auto day = pins::nightly_date(pin->version)) version.age_days = as_of - *day;
    if (const auto retirement = pins::retirement_of(*pin, as_of)) version.fate = retirement->fate;
    std::vector<Span> spans{pin->span};
    append(spans, pin->parts);
    for (const Span span : spans) {
      PinPlace& place = places[{span.path(), span.line()}];
      if (!place.span) place = {span, line_shown(span)};
      for (const Footprint* job : pin->jobs) place.jobs.push_back(users.at(job));
    }
  }
  for (auto& [line, place] : places) {
    sort_unique(place.jobs);
    version.places.push_back(std::move(place));
  }
  version.pins = std::move(group);
  return version;
}

/// By an action's commit, the pin whose comment names it most exactly. A vaguer comment has often been left behind.
std::map<std::string_view, const pins::Pin*> commit_labels(const PinGroup& group) {
  std::map<std::string_view, const pins::Pin*> labels;
  for (const pins::Pin* pin : group) {
    if (pin->kind != pins::Kind::action || !pins::is_commit(pin->ref)) continue;
    const pins::Pin*& label = labels.try_emplace(pin->ref, pin).first->second;
    if (std::ranges::count(pin->version, '.') > std::ranges::count(label->version, '.')) label = pin;
  }
  return labels;
}

/// The places of each version that is worth listing, the newest first, with the pin that names it in front.
std::vector<PinGroup> versions_of(const PinGroup& group, pins::Standings& standings, bool is_asked_for) {
  using pins::Standing;
  const auto labels = commit_labels(group);
  std::map<std::string, std::pair<PinGroup, bool>, std::greater<>> versions;
  for (const pins::Pin* pin : group) {
    const Standing standing = standings.of(*pin);
    if (standing < (is_asked_for ? Standing::on_request : Standing::supporting)) continue;
    const auto label = labels.find(pin->ref);
    const pins::Pin* naming = label == labels.end() ? pin : label->second;
    auto& [alike, is_shown] = versions[version_order(pins::bare_version(pins::listed_as(*naming).version))];
    alike.push_back(pin);
    if (label != labels.end() && naming == pin) std::swap(alike.front(), alike.back());
    is_shown = is_shown || is_asked_for || standing == Standing::firm;
  }
  std::vector<PinGroup> shown;
  for (auto& [order, version] : versions) {
    if (version.second) shown.push_back(std::move(version.first));
  }
  return shown;
}

PinList only_named(PinList list, const Strings& names) {
  const auto answers_to = [](const PinnedThing& thing, std::string_view name) {
    return pins::name_key(thing.name) == pins::name_key(name) ||
           pins::name_key(path::name(thing.name)) == pins::name_key(name);
  };
  for (const std::string& name : names) {
    if (std::ranges::any_of(list, [&](const PinnedThing& thing) { return answers_to(thing, name); })) continue;
    Strings known;
    Strings longer;
    for (const PinnedThing& thing : list) {
      known.push_back(thing.name);
      if (contains(pins::name_key(thing.name), pins::name_key(name))) add_unique(longer, thing.name);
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

}  // namespace

PinList make_pin_list(const Analysis& repo, const Strings& names) {
  std::map<const Footprint*, PinUser> users;
  for (const JobReach* job : repo.reach().jobs())
    users[&job->footprint] = {job->job.workflow->path(), job->job.job->id};
  pins::Standings standings(every_pin(repo), path::name(repo.settings().repository));
  PinList list;
  for (const PinGroup& group : things_of(every_pin(repo))) {
    // The kinds are listed from the one that says most of a thing.
    const pins::Pin& first = *std::ranges::min(group, {}, [](const pins::Pin* pin) { return &kind_name_of(*pin); });
    PinnedThing thing{std::string(pins::listed_as(first).name), kind_name_of(first).name,
                      kind_name_of(first).ecosystem};
    for (PinGroup& alike : versions_of(group, standings, !names.empty()))
      thing.versions.push_back(pinned_version(std::move(alike), users, repo.as_of()));
    if (!thing.versions.empty()) list.push_back(std::move(thing));
  }
  std::ranges::stable_sort(list, {}, &PinnedThing::name);
  return only_named(std::move(list), names);
}

}  // namespace willrun
