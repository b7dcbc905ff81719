#include "source/git.h"

#include <fmt/format.h>

#include <cstdlib>

#include "base/error.h"
#include "source/git_tree.h"

namespace willrun {
namespace {

namespace fs = std::filesystem;

struct Discovery {
  GitCommand git;
  fs::path git_directory;
  /// Nothing without a work tree.
  std::optional<fs::path> top;
};

std::optional<Discovery> discover(const fs::path& directory, const Strings& environment) {
  GitCommand git(directory, environment);
  const ProcessResult result = git.run({"rev-parse", "--is-inside-work-tree", "--absolute-git-dir", "--show-cdup"});
  if (result.status != 0 && contains(result.errors, "not a git repository")) return std::nullopt;
  const auto lines = split(result.output, '\n');
  if (result.status != 0 || lines.size() < 3) fail_with_git_error(result);
  Discovery found{std::move(git), lines[1]};
  if (lines[0] == "true") found.top = fs::canonical(directory / lines[2]);
  return found;
}

/// We run git in another folder than ours, where a relative path would mean something else.
Strings anchored_git_variables() {
  Strings variables;
  for (const char* name : {"GIT_DIR", "GIT_WORK_TREE"}) {
    const char* value = std::getenv(name);
    if (value && *value) variables.push_back(fmt::format("{}={}", name, fs::absolute(value).string()));
  }
  return variables;
}

/// A hook gets GIT_DIR without GIT_WORK_TREE, which makes git take whatever folder it is run in for the top.
std::optional<Discovery> discover_in_hook(const fs::path& directory, const fs::path& hooks_repository) {
  auto found = discover(directory, {"GIT_DIR"});
  if (!found) return discover(directory, anchored_git_variables());
  std::error_code absent;
  const bool same = fs::equivalent(hooks_repository, found->git_directory, absent) ||
                    (found->top && fs::equivalent(*found->top / hooks_repository, found->git_directory, absent));
  if (!same) found->git = GitCommand(directory, {"GIT_DIR", "GIT_INDEX_FILE"});
  return found;
}

/// The remote most likely to be the repository that pull requests go to.
std::optional<std::string> main_remote(const Strings& remotes) {
  for (const char* usual : {"upstream", "origin"}) {
    if (std::ranges::find(remotes, usual) != remotes.end()) return usual;
  }
  return remotes.empty() ? std::nullopt : std::optional(remotes.front());
}

/// From `https://host/owner/name.git`, `ssh://git@host:22/owner/name` or `git@host:owner/name.git`.
std::optional<std::string> repository_in_url(std::string_view url) {
  if (url.starts_with("file:") || !contains(before(url, '/'), ':')) return std::nullopt;
  std::string_view location = after(url, ':');
  if (location.starts_with("//")) location = after(location.substr(2), '/');
  const auto segments = split_words(location, "/");
  if (segments.size() < 2) return std::nullopt;
  return fmt::format("{}/{}", segments[segments.size() - 2], without_suffix(segments.back(), ".git"));
}

}  // namespace

std::optional<Git> Git::open(const fs::path& directory) {
  const fs::path start = fs::absolute(directory.empty() ? "." : directory);
  const char* given = std::getenv("GIT_DIR");
  auto found = given && !std::getenv("GIT_WORK_TREE") ? discover_in_hook(start, given)
                                                      : discover(start, anchored_git_variables());
  if (!found) return std::nullopt;
  Git repository;
  repository.git_ = std::move(found->git);
  repository.bare_ = !found->top;
  repository.top_ = found->top.value_or(found->git_directory);
  repository.git_directory_ = std::move(found->git_directory);
  return repository;
}

std::unique_ptr<Tree> Git::work_tree() const {
  if (bare_) throw Error("a bare repository has no files on disk; name a commit with --rev");
  return list_work_tree(git_);
}

std::unique_ptr<Tree> Git::index_tree() const {
  if (bare_) throw Error("a bare repository has no index; name a commit with --rev");
  return list_index(git_);
}

std::unique_ptr<Tree> Git::commit_tree(const std::string& commit) const { return list_commit(git_, commit); }

std::optional<std::string> Git::find_commit(const std::string& revision) const {
  // To git, `^name` is an exclusion.
  if (revision.starts_with('-') || revision.starts_with('^')) return std::nullopt;
  return git_.line({"rev-parse", "--quiet", "--verify", revision + "^{commit}"});
}

std::string Git::commit(const std::string& revision) const {
  if (auto found = find_commit(revision)) return std::move(*found);
  throw Error(with_fetch_advice(fmt::format("`{}` names no commit in this repository", revision)));
}

std::string Git::with_fetch_advice(const std::string& message) const {
  if (git_.line({"rev-parse", "--is-shallow-repository"}) != "true") return message;
  return message +
         "; the clone is shallow, so fetch the history and the branch with `git fetch --unshallow`, "
         "or set `fetch-depth: 0` on actions/checkout";
}

Date Git::commit_date(const std::string& commit) const {
  constexpr long long seconds_a_day = 86'400;
  const std::string line = git_.output({"rev-list", "--max-count=1", "--timestamp", "--end-of-options", commit, "--"});
  return {static_cast<int>(parse_integer(before(line, ' ')).value_or(0) / seconds_a_day)};
}

std::optional<std::string> Git::default_branch() const {
  if (const auto ref = git_.line({"symbolic-ref", "--quiet", "refs/remotes/origin/HEAD"})) {
    return std::string(without_prefix(*ref, "refs/remotes/origin/"));
  }
  return bare_ ? current_branch() : std::nullopt;
}

std::optional<std::string> Git::current_branch() const {
  const auto ref = git_.line({"symbolic-ref", "--quiet", "HEAD"});
  return ref ? std::optional(std::string(without_prefix(*ref, "refs/heads/"))) : std::nullopt;
}

std::optional<std::string> Git::remote_repository() const {
  const ProcessResult settings = git_.run({"config", "-z", "--get-regexp", R"(^remote\..*\.url$)"});
  Strings remotes;
  TextMap<std::string> repositories;
  for (const std::string_view setting : git_records(settings.output)) {
    auto repository = repository_in_url(after(setting, '\n'));
    if (!repository) continue;
    remotes.emplace_back(without_suffix(after(before(setting, '\n'), '.'), ".url"));
    repositories.emplace(remotes.back(), std::move(*repository));
  }
  const auto remote = main_remote(remotes);
  return remote ? std::optional(repositories.at(*remote)) : std::nullopt;
}

std::string Git::fork_point(const std::string& base, const std::string& head) const {
  const std::string refs = git_.output({"for-each-ref", "--format=%(refname:lstrip=2)", "refs/remotes/*/" + base});
  Strings remotes;
  for (const std::string_view ref : split_lines(refs)) {
    if (after(ref, '/') == base) remotes.emplace_back(before(ref, '/'));
  }
  const auto remote = main_remote(remotes);
  return merge_base(remote ? fmt::format("refs/remotes/{}/{}", *remote, base) : base, head);
}

std::string Git::merge_base(const std::string& left, const std::string& right) const {
  if (auto found = git_.line({"merge-base", "--end-of-options", left, right})) return std::move(*found);
  // These throw the better message when a name is at fault.
  commit(left);
  commit(right);
  throw Error(with_fetch_advice(fmt::format("`{}` and `{}` have no commit in common", left, right)));
}

}  // namespace willrun
