#include "pins/retirements.h"

#include <fmt/format.h>

#include <limits>

#include "base/path.h"
#include "pins/public_action_table.h"
#include "pins/public_actions.h"
#include "pins/retirement_tables.h"

namespace willrun::pins {
namespace {

using Urgency = Retirement::Urgency;

constexpr int days_of_notice = 90;
constexpr long long newest_retired_node = 20;

/// Whether a day of the tables is at most `days_ahead` away.
bool has_come(std::string_view day, Date as_of, int days_ahead = 0) {
  const auto date = Date::parse(day);
  return date && *date - as_of <= days_ahead;
}

std::string shutdown_phrase(std::string_view day, Date as_of) {
  return fmt::format("{} on {}", has_come(day, as_of) ? "was shut down" : "will be shut down", day);
}

std::optional<Retirement> runner_retirement(std::string_view label, Date as_of) {
  for (const tables::RunnerImage& image : tables::runner_images) {
    if (!label.starts_with(image.label)) continue;
    std::string_view variant = label.substr(image.label.size());
    if (!variant.empty() && !is_listed(variant, tables::runner_variants)) continue;
    const bool imminent = has_come(image.ends, as_of, days_of_notice);
    if (!imminent && !has_come(image.deprecated, as_of)) continue;
    if (variant == "-xl") variant = "-large";
    if (variant == ".0") variant = "";
    if (variant.empty() && is_listed(image.label, tables::intel_macs)) variant = "-intel";
    return Retirement{imminent ? Urgency::shut_down : Urgency::old, shutdown_phrase(image.ends, as_of),
                      fmt::format("move to `{}{}` or later", image.successor, variant), std::string(image.source)};
  }
  return std::nullopt;
}

/// Node 20 is merely old; what was built for an earlier one has gone without support for years.
std::optional<Retirement> node_retirement(long long node, Date as_of) {
  if (node > newest_retired_node || !has_come(node == 20 ? tables::node24_forced : tables::node16_ended, as_of))
    return std::nullopt;
  return Retirement{
      node == 20 ? Urgency::old : Urgency::unsupported,
      fmt::format("is built for Node {}, which GitHub's runners have retired", node == 20 ? "20" : "16 or earlier")};
}

/// The major version of the Node in a `runs.using`; nothing for a composite or Docker action.
std::optional<long long> node_in(std::string_view runtime) { return parse_integer(without_prefix(runtime, "node")); }

/// A repository with several actions releases them together, so that the first stands for all.
std::string_view first_action_in(const std::string& repository) {
  const auto* row = std::ranges::find_if(tables::public_actions, [&](const tables::PublicActionRow& each) {
    return path::is_within(each.name, repository);
  });
  return row == std::end(tables::public_actions) ? std::string_view() : row->name;
}

/// The first major from which on none is built for a retired Node, or else the newest; 0 for an unlisted action.
long long successor_of(std::string_view action) {
  const std::vector<PublicAction> majors = public_action_majors(action);
  if (majors.empty()) return 0;
  auto first = majors.end() - 1;
  while (first != majors.begin() &&
         node_in((first - 1)->runtime).value_or(newest_retired_node + 1) > newest_retired_node)
    --first;
  return first->major_version;
}

std::optional<Retirement> action_retirement(const Pin& pin, Date as_of) {
  for (const tables::ArchivedAction& row : tables::archived_actions) {
    if (!is_listed(pin.name, row.names)) continue;
    return Retirement{Urgency::old, "is archived and gets no more fixes", fmt::format("use {} instead", row.instead),
                      std::string(tables::archived_source)};
  }
  auto version = Version::parse(pin.version, Scheme::semver);
  // A tag such as `v3-node20` is a backport for GitHub Enterprise Server.
  if (!version || version->is_prerelease()) return std::nullopt;
  const std::string_view action = first_action_in(pin.name);
  const auto declared = public_action(action, *version);
  const long long successor = successor_of(action);
  const auto advice = [&](long long major) { return fmt::format("move to `{}@v{}` or later", pin.name, major); };
  if (pin.series) version->release.push_back(std::numeric_limits<long long>::max());
  for (const tables::Shutdown& row : tables::shutdowns) {
    if (row.name == pin.name && has_come(row.day, as_of, days_of_notice) &&
        admits(row.versions, *version, Scheme::semver) == Verdict::yes)
      return Retirement{Urgency::shut_down, shutdown_phrase(row.day, as_of),
                        advice(row.successor > 0 ? row.successor : successor), std::string(row.source)};
  }
  const auto node = declared ? node_in(declared->runtime) : std::nullopt;
  // The newest major may have moved on since the table was made.
  if (!node || declared->major_version >= successor) return std::nullopt;
  auto retirement = node_retirement(*node, as_of);
  if (retirement) {
    retirement->advice = advice(successor);
    retirement->source = "`runs.using` in its action.yml";
  }
  return retirement;
}

std::optional<Retirement> runtime_retirement(const Pin& pin, Date as_of) {
  const auto version = Version::parse(before(pin.version, '-'));
  if (!version) return std::nullopt;
  if (pin.name == action_runtime) {
    auto retirement = node_retirement(version->part(0), as_of);
    if (retirement) retirement->advice = "set `runs.using` to `node24`, and test the action on it";
    return retirement;
  }
  for (const tables::EndOfLife& row : tables::ends_of_life) {
    if (row.runtime != pin.name || !has_come(row.day, as_of) ||
        admits(row.versions, *version, Scheme::semver) != Verdict::yes)
      continue;
    return Retirement{Urgency::old, fmt::format("reached its end of life in {}", row.day.substr(0, 7)),
                      "move to a supported version, unless the job is there to test this one", std::string(row.source)};
  }
  return std::nullopt;
}

}  // namespace

std::optional<Retirement> retirement_of(const Pin& pin, Date as_of) {
  if (pin.kind == Kind::runner) return runner_retirement(pin.name, as_of);
  if (pin.kind == Kind::action) return action_retirement(pin, as_of);
  if (pin.kind == Kind::runtime || pin.kind == Kind::image) return runtime_retirement(pin, as_of);
  return std::nullopt;
}

}  // namespace willrun::pins
