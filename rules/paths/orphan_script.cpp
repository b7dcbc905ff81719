#include <fmt/format.h>

#include <set>

#include "analysis/reach.h"
#include "analysis/unknowns.h"
#include "base/path.h"
#include "rules/registry.h"

namespace willrun::rules {
namespace {

constexpr std::array<std::string_view, 3> ci_folders{".ci", ".github", "ci"};

bool is_standalone_script(const Entry& entry) {
  return entry.kind == EntryKind::file && is_listed(path::extension(entry.path), ".sh .bash .py .ps1 .bat .cmd") &&
         !is_listed(path::name(entry.path), "__init__.py conftest.py") && !contains(entry.path, "/node_modules/");
}

struct Unreached {
  const Entry* script = nullptr;
  /// A script is named by its file name, and a Python module also by its stem.
  std::string_view name;
  bool is_named = false;
};

/// Looks for all names in one pass over a text, since a pass for each would grow with the square of the scripts.
class NameSearch {
 public:
  explicit NameSearch(std::vector<Unreached>& scripts) {
    for (const Unreached& each : scripts) width_ = std::min(width_, each.name.size());
    for (Unreached& each : scripts) buckets_[bucket_of(each.name.data(), width_)].push_back(&each);
  }

  void mark_named(const SourceFile& caller, std::string_view path) {
    const std::string_view text = caller.text();
    const std::size_t width = width_;
    for (std::size_t at = 0; at + width <= text.size(); ++at) {
      for (Unreached* each : buckets_[bucket_of(&text[at], width)]) {
        each->is_named = each->is_named || (text.substr(at).starts_with(each->name) && each->script->path != path);
      }
    }
  }

 private:
  static constexpr std::size_t bucket_count = 4'096;

  static std::size_t bucket_of(const char* text, std::size_t width) {
    const auto byte = [&](std::size_t at) { return std::size_t{static_cast<unsigned char>(text[at])}; };
    return (byte(0) * 961 + byte(width / 2) * 31 + byte(width - 1)) % bucket_count;
  }

  /// How much of a name decides its bucket.
  std::size_t width_ = 8;
  std::array<std::vector<Unreached*>, bucket_count> buckets_;
};

/// The text files that could start a CI script: those in CI folders and in the root, and all that jobs run.
std::set<std::string_view> possible_callers(const Analysis& repo) {
  std::set<std::string_view> files;
  const auto add = [&](std::string_view file) {
    if (is_listed(path::extension(file), ".yml .yaml .sh .bash .py .ps1 .bat .cmd .toml .ini .cfg .mk .json") ||
        path::extension(file).empty() || contains(file, "Dockerfile")) {
      files.insert(file);
    }
  };
  for (const Entry& entry : repo.tree().entries()) {
    if (!contains(entry.path, '/') || has(ci_folders, before(entry.path, '/'))) add(entry.path);
  }
  for (const JobReach* job : repo.reach().jobs()) {
    for (const FileUse& use : job->footprint.uses) {
      if (use.kind >= UseKind::sources) add(use.path);
    }
  }
  return files;
}

void check_orphan_scripts(const Analysis& repo, Findings& out) {
  // One that we cannot read may run any of them.
  if (has_illegible_workflow(repo)) return;
  std::vector<Unreached> unreached;
  for (const std::string_view folder : ci_folders) {
    for (const Entry& entry : repo.tree().under(folder)) {
      if (!is_standalone_script(entry) || !repo.reach().users(entry.path).empty()) continue;
      unreached.push_back({&entry, entry.path.ends_with(".py") ? path::stem(entry.path) : path::name(entry.path)});
    }
  }
  if (unreached.empty()) return;
  NameSearch search(unreached);
  for (const std::string_view caller : possible_callers(repo)) {
    if (const SourceFile* file = repo.tree().read(caller)) search.mark_named(*file, caller);
  }
  for (const auto& [entry, name, is_named] : unreached) {
    if (is_named) continue;
    out.push_back({.severity = Severity::note,
                   .span = Span::of(*repo.tree().read(entry->path)),
                   .message = fmt::format("no job was found that reaches `{}`, and no workflow or CI script names it",
                                          entry->path),
                   .help = "call it from a job or delete it, unless people or another CI system run it",
                   .subjects = {entry->path}});
  }
}

}  // namespace

const Rule orphan_script{
    .name = "orphan-script",
    .summary = "No job reaches a script in a CI folder",
    .what =
        "A note for a script under `.ci`, `.github` or `ci` that no job is known to use, and that no workflow, "
        "CI script or configuration file in the root names.",
    .why = "A test script that no job calls looks like coverage, and the versions pinned in it go stale unseen.",
    .fix = "Call it from a job, or delete it.",
    .example = {{".github/workflows/ci.yml", R"(on: pull_request
jobs:
  test:
    runs-on: ubuntu-latest
    steps: [run: make test]
)"},
                {"ci/test-models.sh", "pytest models\n"}},
    .check = check_orphan_scripts};

}  // namespace willrun::rules
