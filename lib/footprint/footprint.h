#pragma once

#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "base/finding.h"
#include "deps/build.h"
#include "simulate/gate.h"
#include "source/tree.h"

namespace willrun {

/// From the weakest to the strongest. A manifest or lock file is installed; secondary configuration is only read.
enum class UseKind : std::uint8_t { reads, installs, builds, imports, tests, sources, executes };

enum class Certainty : std::uint8_t {
  /// Named or imported in a file that we do not interpret. This can quiet a warning, but never makes a finding.
  mentioned,
  /// Some link in the chain is a guess at a path.
  guessed,
  /// Behind a condition that we could not decide.
  conditional,
  certain,
};

std::string_view name_of(UseKind kind);
std::string_view name_of(Certainty certainty);

/// How a job comes to a file.
enum class Via : std::uint8_t {
  /// A workflow or action names it.
  named,
  /// A tool that is run there reads it unasked, as cargo reads Cargo.lock.
  tool,
  /// Another script names it.
  script,
  tool_in_script,
  /// A package that the job builds depends on it.
  dependency,
};

constexpr bool is_through_script(Via via) { return via == Via::script || via == Via::tool_in_script; }

/// Evidence that grows at its end and shares its start with other chains.
class Chain {
 public:
  Chain then(Evidence link) const;
  Chain followed_by(const Chain& rest) const;
  void append_to(std::vector<Evidence>& evidence) const;
  /// Null when it is empty.
  const Evidence* last() const;

 private:
  struct Link;
  std::shared_ptr<const Link> last_;
};

/// Which files under a directory a test runner picks up. It stays a pattern so that a new test matches it.
struct TestPattern {
  /// Wildcards over file names.
  Strings names;
  /// Paths and wildcards from the root.
  Strings ignored;

  bool operator==(const TestPattern&) const = default;
};

/// The offsets of the commands and steps that are reached in a file, sorted. A file that we do not interpret is the
/// one site 0.
using Sites = std::vector<std::uint32_t>;

struct FileUse {
  /// A directory ends in `/`, and the root is empty.
  std::string path;
  UseKind kind = UseKind::reads;
  Certainty certainty = Certainty::certain;
  /// Whether we followed its commands.
  bool interpreted = false;
  Via via = Via::named;
  /// For a directory that is a test root.
  std::optional<TestPattern> tests;
  /// For what a package is built from.
  const deps::Package* package = nullptr;
  const deps::Sources* sources = nullptr;
  Sites certain_sites;
  /// The certain ones too.
  Sites possible_sites;
  /// Commands such as `echo` and tests, which count only when a diff touches them.
  Sites trivial_sites;
  /// From the top-level job through the workflows that it calls, and from there through steps and scripts.
  Chain calls;
  Chain steps;

  bool is_directory() const { return path.empty() || path.back() == '/'; }
  /// Whether it is this file, or a directory or test root that takes it in. The file need not exist.
  bool covers(std::string_view file) const;
  /// The tracked files that it covers.
  std::vector<const Entry*> files(const Tree& tree) const;
  std::vector<Evidence> evidence() const;
};

/// A script or action that a job runs, at a path in the repository where there is none.
struct MissingFile {
  std::string path;
  Span span;
  Certainty certainty = Certainty::certain;
  /// Whether an earlier command or step of the job may have made it.
  bool maybe_created = false;
  Chain steps;
};

/// A command that installs, downloads, unpacks or verifies something, with its variables expanded.
struct Acquisition {
  Span span;
  Strings words;
  bool certain = true;
};

/// A place where we lost track of a job.
struct BlindSpot {
  Evidence place;
  /// The files that the job may run there, as a pattern for `wildcard_match`; empty when nothing points at any.
  std::string files;
  /// Whether it may build them, rather than run them.
  bool builds = false;

  bool operator==(const BlindSpot&) const = default;
  bool operator<(const BlindSpot& other) const {
    return std::tie(place, files, builds) < std::tie(other.place, other.files, other.builds);
  }
};

/// A step that runs only for some changed files.
struct GatedStep {
  const Step* step = nullptr;
  Gates gates;
};

/// What the steps of one job instance do.
struct Trace {
  std::vector<FileUse> uses;
  std::vector<MissingFile> missing;
  /// In the order they run.
  std::vector<Acquisition> acquisitions;
  std::vector<BlindSpot> unknowns;
  /// The dependencies between the packages that it builds.
  std::vector<deps::Link> links;
  std::vector<GatedStep> gated_steps;
  /// How many it took to follow them.
  std::size_t commands = 0;
};

/// The files that a top-level job uses, over its whole matrix and all the jobs that it calls.
struct Footprint {
  /// Sorted by path. A directory may appear more than once, with different patterns.
  std::vector<FileUse> uses;
  std::vector<std::shared_ptr<const Trace>> traces;

  /// The strongest use that covers a file; null when there is none.
  const FileUse* use_of(std::string_view file) const;
  bool has_gated_steps() const;
  /// The gated step that a use is reached through, if any.
  const GatedStep* gated_step_of(const FileUse& use) const;
};

/// Spelled as `FileUse::path` spells a directory.
std::string_view enclosing_folder(std::string_view path);
/// How good an account of its file a use is, with its certainty held to `limit`.
inline auto strength(const FileUse& use, Certainty limit = Certainty::certain) {
  // Installing a package says less of one of its tests or scripts than even a doubtful run does.
  const int depth = use.kind == UseKind::reads ? 0 : use.kind == UseKind::builds ? 1 : 2;
  return std::tuple(depth, std::min(use.certainty, limit), !is_through_script(use.via), !use.is_directory(), use.kind);
}

inline bool is_stronger(const FileUse& left, const FileUse& right) { return strength(left) > strength(right); }

}  // namespace willrun
