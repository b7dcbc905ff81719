#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "base/change.h"
#include "base/date.h"
#include "base/history.h"
#include "source/git_command.h"
#include "source/tree.h"

namespace willrun {

/// A git repository, reached through the `git` program. Failures throw `Error` with a line that says what to do.
class Git {
 public:
  /// Nothing when `directory` is in no repository. When it lies below the top of the work tree, trees and changes
  /// hold only what is under it, with paths relative to it.
  static std::optional<Git> open(const std::filesystem::path& directory);

  bool is_bare() const { return bare_; }
  /// The top of the work tree, or a bare repository's folder.
  const std::filesystem::path& top() const { return top_; }
  /// `.git`, or the work tree's own folder in it.
  const std::filesystem::path& git_directory() const { return git_directory_; }

  /// Tracked files that are still on disk, and new ones that are not ignored.
  std::unique_ptr<Tree> work_tree() const;
  /// Honours GIT_INDEX_FILE.
  std::unique_ptr<Tree> index_tree() const;
  std::unique_ptr<Tree> commit_tree(const std::string& commit) const;

  /// The full name of a commit, if there is one.
  std::optional<std::string> find_commit(const std::string& revision) const;
  /// As `find_commit`, but throws; in a shallow clone the message says what to fetch.
  std::string commit(const std::string& revision) const;
  Date commit_date(const std::string& commit) const;
  /// From `origin/HEAD`, or a bare repository's `HEAD`.
  std::optional<std::string> default_branch() const;
  /// Nothing when `HEAD` is detached.
  std::optional<std::string> current_branch() const;
  /// `owner/name` from the remote `upstream`, else `origin`, else the first.
  std::optional<std::string> remote_repository() const;

  /// Where `head` left the branch `base`, which is looked up on the remotes first and then locally.
  std::string fork_point(const std::string& base, const std::string& head) const;
  /// `A...B` or `A..B`, as `git diff` reads them, with renames found.
  Change range_change(const std::string& range) const;
  /// The commit that `range_change` compares with.
  std::string range_start(const std::string& range) const;
  /// From a commit to the files on disk, new ones included. Without a commit, every file is added.
  Change work_tree_change(const std::optional<std::string>& commit) const;
  Change index_change(const std::optional<std::string>& commit) const;
  /// At most `count` commits, from `commit` back. A rename is a deletion and an addition, which needs no blobs.
  History history(const std::string& commit, std::size_t count) const;

 private:
  Change diff(const Strings& sides) const;
  std::string merge_base(const std::string& left, const std::string& right) const;
  std::string with_fetch_advice(const std::string& message) const;

  GitCommand git_;
  std::filesystem::path top_;
  std::filesystem::path git_directory_;
  bool bare_ = false;
};

}  // namespace willrun
