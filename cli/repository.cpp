#include "cli/repository.h"

#include <fmt/format.h>

#include <chrono>

#include "base/error.h"
#include "base/lists.h"
#include "base/path.h"
#include "cache/record.h"
#include "cli/config.h"
#include "cli/environment.h"
#include "github/pull_request.h"
#include "os/thread_pool.h"
#include "rules/scripts/linters.h"
#include "source/directory_tree.h"
#include "source/memory_tree.h"

namespace willrun::cli {
namespace {

namespace fs = std::filesystem;

bool is_folder(const fs::path& place) {
  std::error_code ignored;
  return fs::is_directory(place, ignored);
}

/// Absolute, with the symlinks among its folders followed. A link to a file keeps its name, which is what git tracks.
fs::path real_place(const fs::path& place) {
  fs::path folder = place;
  while (!is_folder(folder) && folder.has_relative_path()) folder = folder.parent_path();
  return path::join(fs::canonical(folder).string(), place.lexically_relative(folder).string());
}

fs::path starting_folder(const fs::path& directory) {
  if (!is_folder(directory)) throw Error(fmt::format("`{}` is not a folder", path::normalize(directory.string())));
  return fs::canonical(directory);
}

/// Where to look for the root of a typed path. A symlink in a repository must not lead us out to edit another.
fs::path folder_of_anchor(const fs::path& start, const std::string& anchor) {
  fs::path folder = real_place(start / anchor);
  while (!is_folder(folder)) folder = folder.parent_path();
  const std::string typed = path::join(start.string(), anchor);
  if (path::is_within(typed, folder.string())) return folder;
  const std::optional<Git> git = Git::open(start);
  if (git && path::is_within(typed, git->top().string()) && !path::is_within(folder.string(), git->top().string())) {
    throw Error(fmt::format("`{}` leads through a symlink out of the repository at {}", anchor, git->top().string()));
  }
  return folder;
}

Settings names_in_git(const std::optional<Git>& git) {
  if (!git) return {};
  return {.repository = git->remote_repository().value_or(""), .default_branch = git->default_branch().value_or("")};
}

std::shared_ptr<const Tree> files_at(const Git& git, const std::string& revision) {
  if (contains(revision, "...")) return git.commit_tree(git.range_start(revision));
  const auto found = revision == "HEAD" ? git.find_commit(revision) : git.commit(revision);
  return found ? git.commit_tree(*found) : std::make_unique<MemoryTree>();
}

bool has_workflows(const Tree& tree) {
  return std::ranges::any_of(tree.under(workflows_directory), is_workflow_path, &Entry::path);
}

}  // namespace

Repository::Repository(const SourceOptions& source, const std::string& anchor)
    : start_(starting_folder(source.directory)),
      staged_(source.staged),
      needs_notes_(source.needs_notes),
      script_linters_(source.script_linters),
      given_name_(source.repository) {
  find_root(folder_of_anchor(start_, anchor));
  // Asking takes git two runs, which can pass while the files are listed.
  Background names([git = git_] { return names_in_git(git); });
  std::optional<Background<std::shared_ptr<const Tree>>> compared;
  if (git_ && !source.compared.empty()) compared.emplace([&, git = *git_] { return files_at(git, source.compared); });
  std::unique_ptr<const Tree> files = read_tree(source.revision);
  if (git_) git_names_ = names.get();
  if (!files || (source.needs_workflows && !has_workflows(*files))) {
    if (!fs::exists(start_ / anchor) && !commit_) throw Error(fmt::format("`{}` does not exist", anchor));
    const std::string state = commit_ ? " at " + (source.revision.empty() ? "HEAD" : source.revision) : "";
    throw Error(
        fmt::format("no workflows in {}{}", (root_ / workflows_directory).string(), staged_ ? " in the index" : state));
  }
  if (git_ && !source.no_cache && environment("WILLRUN_NO_CACHE") != "1") {
    cache_folder_ = (git_->git_directory() / "willrun-cache").string();
  }
  Config config = load_config(*files);
  snapshot_.emplace(std::move(files), completed(std::move(config.settings)), std::move(config.policy),
                    source.as_of ? *source.as_of : default_day());
  open_cache();
  if (git_ && compared) earlier_trees_.get(source.compared, [&] { return compared->get(); });
}

void Repository::open_cache() {
  cache::Store store(cache_folder_);
  if (!store) return;
  const Settings& settings = current().settings();
  std::string circumstances = cache::record_of(
      {std::to_string(current().as_of().days_since_epoch), settings.repository, settings.default_branch,
       needs_notes_ ? "notes" : "", settings.share_work ? "shared" : "", cache::record_of(script_linters_)});
  for (const std::string& tool : settings.script_linters) {
    const std::string stamp = rules::linter_stamp(rules::linter_named(tool));
    if (stamp.empty()) return;
    cache::add_field(circumstances, stamp);
  }
  results_ = std::make_unique<cache::Results>(std::move(store), std::move(circumstances));
}

const std::string& Repository::default_branch() const {
  const std::string& given = current().settings().default_branch;
  return given.empty() ? analysis().settings().default_branch : given;
}

std::shared_ptr<const Tree> Repository::tree_at(const std::string& revision) const {
  return earlier_trees_.get(revision, [&] { return files_at(git_for("--since"), revision); });
}

Snapshot Repository::snapshot_of(std::shared_ptr<const Tree> files) const {
  Config config;
  bool is_borrowed = false;
  try {
    config = load_config(*files);
  } catch (const Error&) {
    // The commit that mends a configuration must not be refused for the broken one before it.
    config = load_config(tree());
    is_borrowed = true;
  }
  Settings settings = completed(std::move(config.settings));
  // The cache knows only our own circumstances, and takes all else to follow from the files.
  const Settings& ours = current().settings();
  if (is_borrowed || settings.repository != ours.repository || settings.default_branch != ours.default_branch ||
      settings.script_linters != ours.script_linters) {
    settings.cache_folder.clear();
  }
  return {std::move(files), std::move(settings), std::move(config.policy), current().as_of()};
}

void Repository::find_root(const fs::path& from) {
  git_ = Git::open(from);
  root_ = git_ ? git_->top() : from;
  if (git_ && git_->is_bare()) {
    if (path::is_within(start_.string(), root_.string())) start_ = root_;
    return;
  }
  // The search stops at the top of the work tree: workflows above it are another repository's.
  for (fs::path folder = from; !(git_ && folder == git_->top()); folder = folder.parent_path()) {
    if (is_folder(folder / workflows_directory)) {
      root_ = folder;
      break;
    }
    if (!folder.has_relative_path()) break;
  }
  if (git_ && root_ != from) git_ = Git::open(root_);
}

std::unique_ptr<const Tree> Repository::read_tree(const std::string& revision) {
  if (staged_) return git_for("--staged").index_tree();
  if (!revision.empty() || (git_ && git_->is_bare())) {
    commit_ = git_for("--rev").commit(revision.empty() ? "HEAD" : revision);
    return git_->commit_tree(*commit_);
  }
  std::unique_ptr<const Tree> files = git_ ? git_->work_tree() : nullptr;
  if (files && !files->entries().empty()) return files;
  if (!is_folder(root_ / workflows_directory)) return nullptr;
  // A copy that was unpacked into an ignored folder is no part of the repository around it.
  git_.reset();
  return directory_tree(root_);
}

Settings Repository::completed(Settings configured) const {
  configured.follow_outlines = needs_notes_;
  add_all_unique(configured.script_linters, script_linters_);
  if (!given_name_.empty()) configured.repository = given_name_;
  if (configured.repository.empty() && environment("GITHUB_ACTIONS") == "true") {
    configured.repository = environment("GITHUB_REPOSITORY");
  }
  if (configured.repository.empty()) configured.repository = git_names_.repository;
  if (configured.default_branch.empty() && environment("GITHUB_ACTIONS") == "true") {
    configured.default_branch = github::read_default_branch(environment("GITHUB_EVENT_PATH"));
  }
  if (configured.default_branch.empty()) configured.default_branch = git_names_.default_branch;
  configured.share_work = environment("WILLRUN_NO_SHARING") != "1";
  configured.cache_folder = cache_folder_;
  return configured;
}

Date Repository::default_day() const {
  if (commit_) return git_->commit_date(*commit_);
  const auto today = std::chrono::floor<std::chrono::days>(std::chrono::system_clock::now());
  return {static_cast<int>(today.time_since_epoch().count())};
}

const Git& Repository::git_for(std::string_view option) const {
  if (!git_) throw Error(fmt::format("{} needs git, and {} is not in a git repository", option, root_.string()));
  return *git_;
}

std::string Repository::tree_path(const std::string& typed) const {
  const fs::path place = start_ / typed;
  // As written, when that is enough: a link that leaves the repository is still one of its files.
  std::string relative = path::normalize(place.lexically_normal().lexically_relative(root_).string());
  if (path::escapes(relative)) relative = path::normalize(real_place(place).lexically_relative(root_).string());
  if (path::escapes(relative)) throw Error(fmt::format("`{}` is outside the repository at {}", typed, root_.string()));
  return relative;
}

}  // namespace willrun::cli
