#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/date.h"
#include "base/version.h"
#include "footprint/footprints.h"

/// The versions that a repository's CI asks for, the ranges that it declares, and where each is written.
namespace willrun::pins {

enum class Kind : std::uint8_t {
  action,
  runner,
  /// A language or its toolchain.
  runtime,
  image,
  /// A package from pip or conda.
  python,
  npm,
  cargo,
  download,
  /// A module that `go install` or `go run` fetches.
  go,
  /// A repository at a commit or a tag.
  git,
  /// A repository of pre-commit hooks.
  hook,
  /// A program whose version is a variable's value or an action's input, wherever it comes from.
  tool,
};

/// The name of the runtime that a local JavaScript action asks for.
constexpr std::string_view action_runtime = "runs.using";

constexpr std::string_view default_index = "https://pypi.org/simple";

using Jobs = std::vector<const Footprint*>;

struct Pin {
  Kind kind = Kind::python;
  /// Normalized. An action's is its repository, and a runner's its whole label.
  std::string name;
  /// As written: an image's whole tag, and for an action on a commit what its comment says. Empty for a runner and for
  /// an action on a branch.
  std::string version;
  /// Where the version is written.
  Span span;
  /// The command or key that takes the version, when that is somewhere else.
  Span use;
  /// Whether a job that may run was found to use it.
  bool reached = false;
  /// Whether it stands for the newest of a series, as `v4` and `3.12` do.
  bool series = false;
  /// Whether it is one of several on purpose: in a matrix, behind an environment marker, or in a generated lock file.
  bool varied = false;
  /// Those that reach it. `collect` keeps none for actions, runners and images.
  Jobs jobs;
  /// Where the rest of the version is written, when it is put together from several values.
  std::vector<Span> parts;
  /// What follows an action's `@`.
  std::string ref;
  /// A download's whole URL, or the git URL of a commit, tag or hook. Empty unless all of it is known.
  std::string address;
  /// The Python indexes that the installing commands would ask; empty for the default one alone. With only extra
  /// indexes, `default_index` comes first. One that we cannot know has `unknown_mark` in it.
  Strings indexes;
  /// Whether a Python package or a runtime comes from conda's channels.
  bool conda = false;
};

/// The versions of a package or runtime that a manifest allows.
struct Range {
  Kind kind = Kind::python;
  std::string name;
  std::string text;
  Scheme scheme = Scheme::pep440;
  Span span;
  /// Whether it binds those who install the project, rather than its developers.
  bool published = false;
};

/// A fixed version of a file that is fetched and then unpacked or run, with no checksum or signature checked.
struct UnverifiedDownload {
  /// `…` stands for a part that we cannot know.
  std::string url;
  std::string name;
  std::string version;
  Span fetch;
  Span use;
  bool reached = false;
};

/// A top-level job, and what it uses.
struct JobInput {
  const Job* job = nullptr;
  /// Null when no event starts the job.
  const Footprint* footprint = nullptr;
};

/// Each list is sorted: pins and ranges by name and then place, downloads by place.
struct Inventory {
  std::vector<Pin> pins;
  std::vector<Range> ranges;
  std::vector<UnverifiedDownload> unverified;
  /// Manifests that could not be read, or not to their end.
  std::vector<Evidence> unknowns;
  /// Those whose pins these are.
  std::vector<JobInput> jobs;
};

/// What the rules judge: the pins that commands and workflow keys are seen to take.
Inventory collect(const CiModel& model, const Footprints& footprints, std::span<const JobInput> jobs);
/// Those, and all else that a maintainer would have to update. It reads much more, so the rules do without it.
Inventory survey(const CiModel& model, const Footprints& footprints, Inventory collected);

/// The runs of pins that share a name.
std::vector<std::span<const Pin>> by_name(const Inventory& inventory);

/// The day in a nightly's version, such as `2.9.0.dev20260312` or `1.0.0-nightly.20260312`.
std::optional<Date> nightly_date(std::string_view version);

}  // namespace willrun::pins
