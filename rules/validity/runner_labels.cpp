#include "rules/validity/runner_labels.h"

#include <fmt/format.h>

#include <array>

#include "base/regex.h"
#include "base/wording.h"
#include "pins/retirements.h"

namespace willrun::runner_labels {
namespace {

/// From "Available Images" in the README of actions/runner-images, in December 2026, newest first. The images that
/// are shut down are in pins/retirement_tables.h.
constexpr std::string_view hosted_labels =
    "ubuntu-latest ubuntu-26.04 ubuntu-26.04-arm ubuntu-24.04 ubuntu-24.04-arm ubuntu-22.04 ubuntu-22.04-arm "
    "ubuntu-slim windows-latest windows-2025 windows-2025-vs2026 windows-2022 windows-11-arm windows-11-vs2026-arm "
    "macos-latest macos-latest-large macos-latest-xlarge macos-26 macos-26-intel macos-26-large macos-26-xlarge "
    "macos-15 macos-15-intel macos-15-large macos-15-xlarge xcode-27 xcode-27-xlarge";

/// What GitHub gives to a self-hosted runner.
constexpr std::string_view default_labels = "self-hosted linux windows macos x64 arm arm64";

struct ImageSeries {
  /// Its group is the version.
  std::string_view pattern;
  long long newest = 0;
};

constexpr auto image_series = std::to_array<ImageSeries>({
    {R"(ubuntu-(\d\d)\.\d\d)", 26},
    {R"(windows-(20\d\d))", 2025},
    {R"(windows-(1\d))", 11},
    {R"(windows-\d+-vs(\d{4}))", 2026},
    {R"(macos-(\d\d))", 26},
    {R"(xcode-(\d\d))", 27},
});

bool is_newer_image(std::string_view label) {
  return std::ranges::any_of(image_series, [&](const ImageSeries& series) {
    const auto match = Regex::cached(fmt::format("^{}(?:-|$)", series.pattern)).find(label);
    return match && parse_integer((*match)[1]) > series.newest;
  });
}

bool is_retired_image(std::string_view label) {
  static const Date in_the_end = *Date::parse("2999-01-01");
  return pins::retirement_of({.kind = pins::Kind::runner, .name = std::string(label)}, in_the_end).has_value();
}

/// An organization names its larger runners itself, mostly by an image and a size.
bool is_larger_runner(std::string_view label) {
  static const Regex sized(R"((ubuntu|windows|macos)-(latest|\d[\d.]*)([-_]\w+)*[-_])"
                           R"((\d+[-_]?(cores?|v?cpus?|gb|x\d*)|[1-9]\d{0,2}|[sml]|x+l)([-_]\w+)*)");
  return sized.matches_whole(label);
}

std::string only(std::string_view text, bool (*wanted)(char)) {
  std::string kept;
  std::ranges::copy_if(text, std::back_inserter(kept), wanted);
  return kept;
}

/// One character added, dropped or changed, or two swapped.
bool is_one_slip_apart(std::string_view left, std::string_view right) {
  while (!left.empty() && !right.empty() && left.front() == right.front()) {
    left.remove_prefix(1);
    right.remove_prefix(1);
  }
  while (!left.empty() && !right.empty() && left.back() == right.back()) {
    left.remove_suffix(1);
    right.remove_suffix(1);
  }
  return (left.size() <= 1 && right.size() <= 1) ||
         (left.size() == 2 && right.size() == 2 && left[0] == right[1] && left[1] == right[0]);
}

/// Stricter than `nearest`, which would take `ubuntu-large` for `ubuntu-latest`.
bool is_misspelling(std::string_view label, std::string_view known) {
  return only(label, is_digit) == only(known, is_digit) &&
         (is_one_slip_apart(label, known) || only(label, is_letter) == only(known, is_letter));
}

std::string with_githubs_system_name(std::string_view label) {
  const std::string_view system = before(label, '-');
  const std::string_view rest = label.substr(system.size());
  if (system == "linux") return fmt::format("ubuntu{}", rest);
  if (system == "win") return fmt::format("windows{}", rest);
  return is_listed(system, "mac osx macosx") ? fmt::format("macos{}", rest) : std::string(label);
}

std::string_view system_of(std::string_view label) {
  if (!is_githubs(label)) return {};
  const std::string_view name = before(label, '-');
  if (name == "ubuntu") return "linux";
  if (name == "xcode") return "macos";
  return is_listed(name, "linux windows macos") ? name : std::string_view();
}

}  // namespace

bool is_githubs(std::string_view label) {
  return is_listed(label, hosted_labels) || is_listed(label, default_labels) || is_retired_image(label) ||
         is_newer_image(label) || is_larger_runner(label);
}

std::string meant_by(std::string_view label, bool own_machines) {
  if (is_misspelling(label, "self-hosted")) return "self-hosted";
  if (own_machines) return "";
  const std::string renamed = with_githubs_system_name(label);
  Strings same_system;
  for (const std::string_view known : split_words(hosted_labels)) {
    if (is_misspelling(renamed, known)) return std::string(known);
    if (before(known, '-') == before(label, '-')) same_system.emplace_back(known);
  }
  static const Regex versioned(R"((ubuntu|windows|macos)-[\d.]+(-arm|-intel|-x?large)?)");
  if (!versioned.matches_whole(label)) return "";
  const auto completed = std::ranges::find_if(same_system, [&](const auto& known) { return known.starts_with(label); });
  return completed != same_system.end() ? *completed : nearest(label, same_system).value_or(same_system.front());
}

bool exclude_each_other(std::string_view first, std::string_view second, bool own_machines) {
  const std::string_view system = system_of(first);
  const std::string_view other_system = system_of(second);
  if (system.empty() || other_system.empty()) return false;
  if (system != other_system) return true;
  const auto version = [](std::string_view label) { return only(before(after(label, '-'), '-'), is_digit); };
  return !own_machines && !version(first).empty() && !version(second).empty() && version(first) != version(second);
}

}  // namespace willrun::runner_labels
