#include <fmt/core.h>

#include "base/lists.h"
#include "pins/copies.h"
#include "pins/retirements.h"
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
    (pin.reached && expires ? expiring : others).push_back({&pin, *built});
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

/// A workflow that is only started by hand is often dormant, and gets mended only when it fails.
Retirement::Urgency least_warned(const Analysis& repo, const Pin& pin) {
  const Workflow* workflow = repo.graph().workflow(pin.span.path());
  const bool manual = workflow && workflow->triggers.size() == 1 && workflow->trigger("workflow_dispatch");
  return manual ? Retirement::Urgency::shut_down : Retirement::Urgency::unsupported;
}

void check_retirements(const Analysis& repo, std::span<const Pin> named, Findings& out) {
  struct Retired {
    const Pin* pin = nullptr;
    Retirement retirement;
    Severity severity = Severity::note;
  };
  std::vector<Retired> retired;
  for (const Pin& pin : named) {
    auto retirement = pins::retirement_of(pin, repo.as_of());
    if (!retirement) continue;
    const bool pressing = pin.reached && retirement->urgency >= least_warned(repo, pin);
    retired.push_back({&pin, std::move(*retirement), pressing ? Severity::warning : Severity::note});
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
  const std::string elsewhere = places.size() > 1 ? fmt::format(" (1 of {} places)", places.size()) : "";
  out.push_back({.severity = worst.severity,
                 .span = worst.pin->span,
                 .message = fmt::format("{} {}{}", described(*worst.pin), fate, elsewhere),
                 .help = source.empty() ? advice : fmt::format("{} (source: {})", advice, source),
                 .subjects = {worst.pin->name},
                 .evidence = pins::evidence_of(places),
                 .identity = worst.pin->name});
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
        "12 or 16, unless its workflow is only started by hand. What is merely old is a note: an earlier deprecation, "
        "an archived action, an action on Node 20, a "
        "Python or Node past its end of life, a nightly in a registry that keeps them, and any pin that no job was "
        "found to use. An image of an ended Debian, Ubuntu or CentOS is a warning when a job or its Dockerfile then "
        "installs packages from mirrors that no longer have them, nothing once the sources point at the archive, and "
        "otherwise a note. One finding lists every place for a name. Ages are measured from `--as-of`.",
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
    .check = check_staleness};

}  // namespace willrun::rules
