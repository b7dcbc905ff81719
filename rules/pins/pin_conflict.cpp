#include <fmt/format.h>

#include "base/limits.h"
#include "base/lists.h"
#include "base/path.h"
#include "base/wording.h"
#include "pins/copies.h"
#include "rules/dormancy.h"
#include "rules/pins/pin_checks.h"
#include "rules/registry.h"

namespace willrun::rules {
namespace {

using pins::Kind;
using pins::Pin;
using pins::Range;
using PinList = std::vector<const Pin*>;
using RangeList = std::vector<const Range*>;

/// A downloaded archive is another way to get a Python package of the same name.
Kind ecosystem_of(const Pin& pin) { return pin.kind == Kind::download ? Kind::python : pin.kind; }

bool installs(const Pin& pin, const Range& range) {
  return std::ranges::any_of(pin.jobs, [&](const Footprint* job) {
    const FileUse* use = job->use_of(range.span.path());
    return use && use->kind == UseKind::installs;
  });
}

/// One job may build several projects, each into an environment of its own.
bool is_of_another_project(const Pin& pin, const Range& range) {
  const bool is_in_list = is_listed(path::extension(pin.span.path()), ".txt .in");
  return is_in_list && !path::is_within(pin.span.path(), path::parent(range.span.path()));
}

/// What the root's manifest publishes holds for the whole repository; any other range, for the jobs that install it.
/// Runtimes are left to `check_toolchains`.
bool governs(const Range& range, const Pin& pin) {
  if (range.kind != ecosystem_of(pin) || range.kind == Kind::runtime || !pin.reached) return false;
  return (range.published && !contains(range.span.path(), '/')) ||
         (installs(pin, range) && !is_of_another_project(pin, range));
}

Verdict within(const Pin& pin, const Range& range) {
  const auto version = Version::parse(pin.version, range.scheme);
  if (!version || range.text.size() > limits::pin_word_bytes) return Verdict::maybe;
  return pin.series ? admits_series(range.text, *version, range.scheme) : admits(range.text, *version, range.scheme);
}

/// A file's ranges for one name are alternatives, chosen by markers or extras.
RangeList violated_ranges(const Pin& pin, std::span<const Range> ranges) {
  if (ranges.size() > limits::versions_for_name) return {};
  RangeList violated;
  RangeList met;
  for (const Range& range : ranges) {
    if (governs(range, pin)) (within(pin, range) == Verdict::no ? violated : met).push_back(&range);
  }
  std::erase_if(violated, [&](const Range* range) {
    return std::ranges::any_of(met, [&](const Range* other) {
      return other->span.file == range->span.file && other->published == range->published;
    });
  });
  return violated;
}

Finding conflict(const pins::Documents& documents, const Pin& at, const PinList& copies, const RangeList& ranges) {
  Finding finding{.severity = Severity::note, .span = at.span, .subjects = {at.name}, .identity = at.name};
  for (const Range* range : ranges)
    finding.evidence.push_back({range->span, fmt::format("declares `{}`", range->text)});
  append(finding.evidence, pins::evidence_of(copies));
  if (at.kind != Kind::action) append(finding.evidence, documents.copies(copies, ranges));
  return finding;
}

std::optional<Finding> range_conflict(const pins::Documents& documents, const PinList& copies,
                                      std::span<const Range> ranges) {
  PinList outside;
  RangeList violated;
  bool some_inside = false;
  for (const Pin* pin : copies) {
    const RangeList own = violated_ranges(*pin, ranges);
    if (!own.empty()) outside.push_back(pin);
    add_all_unique(violated, own);
    some_inside = some_inside || (own.empty() && pin->reached);
  }
  // A matrix may reach past the range on purpose.
  if (some_inside) std::erase_if(outside, [](const Pin* pin) { return pin->varied; });
  if (outside.empty()) return std::nullopt;
  const Pin& first = *outside.front();
  const Range& range = *std::ranges::max(violated_ranges(first, ranges), {}, &Range::published);
  Finding finding = conflict(documents, first, copies, violated);
  std::erase_if(outside, [&](const Pin* pin) { return within(*pin, range) != Verdict::no; });
  if (range.published && range.kind == Kind::python && !some_inside) finding.severity = Severity::warning;
  finding.message = fmt::format("CI installs `{}` {}, outside the range `{}` that {} declares", first.name,
                                in_prose(pins::versions_of(outside)), range.text, range.span.path());
  finding.help = "change the range to take in what CI tests, or pin a version inside it";
  return finding;
}

/// `v4` agrees with `v4.2.2`, and `1.0` with `1.0.0`.
bool agree(const Pin& left, const Pin& right) {
  const Scheme scheme = ecosystem_of(left) == Kind::python ? Scheme::pep440 : Scheme::semver;
  const auto one = Version::parse(left.version, scheme);
  const auto other = Version::parse(right.version, scheme);
  if (!one || !other) return true;
  return *one == *other || (left.series && other->starts_like(*one, one->release.size())) ||
         (right.series && one->starts_like(*other, other->release.size()));
}

std::optional<Finding> copy_conflict(const pins::Documents& documents, PinList copies) {
  // Jobs choose their runtimes and base systems freely.
  std::erase_if(copies, [](const Pin* pin) {
    return pin->varied || pin->kind == Kind::runtime || (pin->kind == Kind::image && pin->series);
  });
  if (copies.empty()) return std::nullopt;
  const Pin& most_exact = **std::ranges::max_element(
      copies, {}, [](const Pin* pin) { return std::pair(!pin->series, pin->version.size()); });
  if (std::ranges::all_of(copies, [&](const Pin* pin) { return agree(*pin, most_exact); })) return std::nullopt;
  Finding finding = conflict(documents, *copies.front(), copies, {});
  finding.message =
      fmt::format("`{}` is pinned to different versions: {}", most_exact.name, in_prose(pins::versions_of(copies), 4));
  finding.help = "unless they differ on purpose, choose one version and write it in one place";
  return finding;
}

void check_conflicts(const Analysis& repo, Findings& out) {
  Findings of_hooks;
  check_hook_versions(repo, of_hooks);
  append(out, of_hooks);
  check_toolchains(repo, out);
  const pins::Inventory& inventory = repo.pins();
  const pins::Documents documents(repo.tree());
  for (const std::span<const Pin> named : pins::by_name(inventory)) {
    if (std::ranges::count(of_hooks, named.front().name, &Finding::identity) > 0) continue;
    const auto ranges = std::ranges::equal_range(inventory.ranges, named.front().name, {}, &Range::name);
    std::map<Kind, PinList> ecosystems;
    for (const Pin& pin : named) {
      if (!pin.version.empty()) ecosystems[ecosystem_of(pin)].push_back(&pin);
    }
    for (const auto& [kind, copies] : ecosystems) {
      auto finding = range_conflict(documents, copies, {ranges.begin(), ranges.end()});
      if (!finding) finding = copy_conflict(documents, copies);
      if (finding) out.push_back(std::move(*finding));
    }
  }
}

}  // namespace

const Rule pin_conflict{
    .name = "pin-conflict",
    .summary = "Copies of a version disagree, or CI's version is outside the declared range",
    .what =
        "A warning when every version of a Python package that jobs pin, by installing or downloading it, lies "
        "outside the range that pyproject.toml publishes. A note when only some do, when the range is in a "
        "requirements file, package.json or a group for developers, and when copies of a version merely differ. One "
        "finding lists every copy of a name, with those in nearby documents. The versions of a matrix, and those "
        "behind environment markers, differ on purpose and are no conflict. "
        "A warning, too, when a job or one row of its matrix builds or installs a project with a Go, Python, Node or "
        "Rust that the project's `go` line, `requires-python`, `engines` or `rust-version` rules out. That is a note "
        "where Go downloads a newer toolchain, or the job is ready for the failure. And a warning when CI runs another "
        "version of a linter than .pre-commit-config.yaml names.",
    .why =
        "When CI's version is outside the range, users cannot install what was tested. A version that is written by "
        "hand in several places gets updated in some of them. A toolchain outside the manifest's range fails the job, "
        "often a release job that seldom runs.",
    .fix =
        "Change the range or the pin. Keep a version that several jobs need in one file, such as a constraints file, "
        "and read it from there.",
    .example = {{".github/workflows/ci.yml", R"(on: pull_request
jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - run: pip install numpy==2.1.0
)"},
                {"pyproject.toml", R"([project]
name = "sample"
dependencies = ["numpy>=1.24,<2"]
)"}},
    .check = check_conflicts,
    .note_reasons = dormancy_reasons};

}  // namespace willrun::rules
