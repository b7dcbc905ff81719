#include <fmt/format.h>

#include "base/lists.h"
#include "base/wording.h"
#include "pins/copies.h"
#include "pins/retirements.h"
#include "rules/dormancy.h"
#include "rules/pins/pin_checks.h"
#include "rules/registry.h"

namespace willrun::rules {
namespace {

using pins::Pin;
using pins::Retirement;

/// PyTorch's nightly index, the most generous that we know, lists 60 daily builds.
constexpr int nightly_days = 60;

struct AgedPin {
  const Pin* pin = nullptr;
  Date built;
  /// Set when nothing else keeps it from being a warning.
  Dormancy excuse = Dormancy::live;
};

void report_nightlies(const Analysis& repo, const pins::Documents& documents, const std::vector<AgedPin>& aged,
                      Severity severity, Findings& out) {
  if (aged.empty()) return;
  const AgedPin& oldest = *std::ranges::min_element(aged, {}, &AgedPin::built);
  const Pin& pin = *oldest.pin;
  std::vector<const Pin*> places;
  places.reserve(aged.size());
  for (const AgedPin& each : aged) places.push_back(each.pin);
  std::vector<Evidence> evidence = pins::evidence_of(places);
  append(evidence, documents.copies(places));
  out.push_back({.severity = severity,
                 .span = pin.span,
                 .message = fmt::format("`{}` is pinned to the nightly `{}`, which is {} days old", pin.name,
                                        pin.version, repo.as_of() - oldest.built),
                 .help = severity == Severity::warning
                             ? "move to a release or a newer nightly; nightly indexes drop their old builds"
                             : "move to a release or a newer nightly, or delete the pin if nothing needs it",
                 .subjects = {pin.name},
                 .evidence = std::move(evidence),
                 .identity = fmt::format("{} nightly {}", pin.name, name_of(severity))});
  demote(out.back(), oldest.excuse);
}

void check_nightlies(const Analysis& repo, const pins::Documents& documents, std::span<const Pin> named,
                     Findings& out) {
  std::vector<AgedPin> expiring;
  std::vector<AgedPin> others;
  for (const Pin& pin : named) {
    const auto built = pins::nightly_date(pin.version);
    if (!built || repo.as_of() - *built <= nightly_days) continue;
    // npm, crates.io and image registries keep what was published.
    const bool expires = pin.kind == pins::Kind::python || pin.kind == pins::Kind::download;
    const bool will_fail = pin.reached && expires;
    const Dormancy dormancy = will_fail ? dormancy_at(repo, pin.span) : Dormancy::live;
    (will_fail && !is_dormant(dormancy) ? expiring : others).push_back({&pin, *built, dormancy});
  }
  report_nightlies(repo, documents, expiring, Severity::warning, out);
  report_nightlies(repo, documents, others, Severity::note, out);
}

std::string described(const Pin& pin) {
  if (pin.kind == pins::Kind::runner) return fmt::format("the runner `{}`", pin.name);
  if (pin.name == pins::action_runtime) return "this action";
  if (pin.version.empty()) return fmt::format("`{}`", pin.name);
  return fmt::format("`{}{}{}`", pin.name, pin.kind == pins::Kind::action ? '@' : ' ', pin.version);
}

/// Why a retirement that would be a warning is none in this place; `live` when it is one.
Dormancy excuse_for(const Analysis& repo, const Pin& pin, Retirement::Urgency urgency) {
  const Dormancy dormancy = dormancy_at(repo, pin.span);
  const bool stops_release = dormancy == Dormancy::release_by_hand && urgency == Retirement::Urgency::shut_down;
  return stops_release ? Dormancy::live : dormancy;
}

/// The message names one version, so the others are counted apart.
std::string count_of_places(const Pin& named, std::span<const Pin* const> places) {
  const auto same = static_cast<std::size_t>(std::ranges::count(places, named.version, &Pin::version));
  Strings counts;
  if (same > 1) counts.push_back(fmt::format("1 of {} places", same));
  if (same < places.size()) {
    counts.push_back(fmt::format("{} in {}",
                                 pins::versions_of(places).size() > 2 ? "other versions" : "another version",
                                 counted(places.size() - same, "more place")));
  }
  return counts.empty() ? "" : fmt::format(" ({})", join(counts, "; "));
}

void check_retirements(const Analysis& repo, std::span<const Pin> named, Findings& out) {
  struct Retired {
    const Pin* pin = nullptr;
    Retirement retirement;
    Severity severity = Severity::note;
    Dormancy excuse = Dormancy::live;
  };
  std::vector<Retired> retired;
  for (const Pin& pin : named) {
    auto retirement = pins::retirement_of(pin, repo.as_of());
    if (!retirement) continue;
    const bool matters = retirement->urgency >= Retirement::Urgency::unsupported;
    const Dormancy excuse = matters ? excuse_for(repo, pin, retirement->urgency) : Dormancy::live;
    const bool pressing = pin.reached && matters && excuse == Dormancy::live;
    retired.push_back({&pin, std::move(*retirement), pressing ? Severity::warning : Severity::note, excuse});
  }
  if (retired.empty()) return;
  const Retired& worst = *std::ranges::max_element(
      retired, {}, [](const Retired& each) { return std::pair(each.severity, each.retirement.urgency); });
  // Milder places are listed too, unless they only have a milder fault.
  std::vector<const Pin*> places;
  for (const Retired& each : retired) {
    if (each.severity == worst.severity || each.retirement.urgency >= Retirement::Urgency::unsupported)
      places.push_back(each.pin);
  }
  const auto& [urgency, fate, advice, source] = worst.retirement;
  out.push_back({.severity = worst.severity,
                 .span = worst.pin->span,
                 .message = fmt::format("{} {}{}", described(*worst.pin), fate, count_of_places(*worst.pin, places)),
                 .help = source.empty() ? advice : fmt::format("{} (source: {})", advice, source),
                 .subjects = {worst.pin->name},
                 .evidence = pins::evidence_of(places),
                 .identity = worst.pin->name});
  demote(out.back(), worst.excuse);
}

void check_staleness(const Analysis& repo, Findings& out) {
  const pins::Documents documents(repo.tree());
  for (const std::span<const Pin> named : pins::by_name(repo.pins())) {
    check_nightlies(repo, documents, named, out);
    check_retirements(repo, named, out);
  }
  check_ended_images(repo, out);
}

}  // namespace

const Rule stale_pin{
    .name = "stale-pin",
    .summary = "An old nightly, or a retired runner, action, runtime or image",
    .what =
        "A warning for a dated nightly build that a job installs or downloads and that is more than 60 days old, for "
        "a hosted runner or an action from 90 days before it is shut down, and for an action that is built for Node "
        "12 or 16. What is merely old is a note: an earlier deprecation, "
        "an archived action, an action on Node 20, a "
        "Python or Node past its end of life, a nightly in a registry that keeps them, and any pin that no job was "
        "found to use. An image of an ended Debian, Ubuntu or CentOS is a warning when a job or its Dockerfile then "
        "installs packages from mirrors that no longer have them, nothing once the sources point at the archive, and "
        "otherwise a note. One finding lists every place for a name. Ages are measured from `--as-of`.\n\n"
        "All of these are notes in a workflow that is parked or only started by hand. One that has an `environment` or "
        "the permission to publish is still warned of what will make it fail.\n\n"
        "With `--online`, a pin that is gone or yanked is a warning, and an answer about a nightly replaces the guess "
        "from its age.",
    .why =
        "These break with no change on your side. A nightly index drops old builds, a job that asks for a retired "
        "runner never starts, and an old action is forced onto a Node that it was not tested with. A release that is "
        "only old keeps working, and is not reported.",
    .fix = "Move to the version that the finding names, in every place that it lists.",
    .example = {{".github/workflows/ci.yml", R"(on: pull_request
jobs:
  test:
    runs-on: ubuntu-20.04
    steps:
      - run: pip install --pre torch==2.6.0.dev20241019
)"}},
    .check = check_staleness,
    .note_reasons = dormancy_reasons};

}  // namespace willrun::rules
