#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "audit/snapshot.h"
#include "cli/options.h"
#include "source/git.h"

namespace willrun::cli {

/// The state of a repository that the command line names, and its analysis.
class Repository : public Revisions {
 public:
  /// Looks for the root upward from the starting folder, or from `anchor`, a path as the user typed it. Throws `Error`
  /// when there is no such place, no such revision or no workflow, and for a mistake in the configuration.
  Repository(const SourceOptions& source, const std::string& anchor);

  const std::filesystem::path& root() const { return root_; }
  /// Nothing for a folder that git does not manage.
  const std::optional<Git>& git() const { return git_; }
  /// Throws `Error`, which names the option, when there is no git.
  const Git& git_for(std::string_view option) const;
  /// The commit that is read, if it is not the index or the files on disk.
  const std::optional<std::string>& commit() const { return commit_; }
  bool staged() const { return staged_; }
  const Snapshot& current() const override { return *snapshot_; }
  /// The same tree for the same revision, so that it knows all that has been read of it.
  std::shared_ptr<const Tree> tree_at(const std::string& revision) const override;
  Snapshot snapshot_of(std::shared_ptr<const Tree> files) const override;
  cache::Results* results() const override { return results_.get(); }
  /// It analyzes the workflows only when nothing else says.
  const std::string& default_branch() const;

  /// A path that the user typed, relative to the root. It need not exist. Throws `Error` when it is outside.
  std::string tree_path(const std::string& typed) const;

 private:
  void find_root(const std::filesystem::path& from);
  std::unique_ptr<const Tree> read_tree(const std::string& revision);
  Settings completed(Settings configured) const;
  Date default_day() const;
  void open_cache();

  /// The folder that typed paths are relative to.
  std::filesystem::path start_;
  std::filesystem::path root_;
  std::optional<Git> git_;
  std::optional<std::string> commit_;
  bool staged_ = false;
  bool needs_notes_ = true;
  /// The values of `--with`.
  Strings script_linters_;
  /// The value of `--repository`.
  std::string given_name_;
  /// The repository's name and default branch, as far as git knows them.
  Settings git_names_;
  /// Empty without a cache.
  std::string cache_folder_;
  std::optional<Snapshot> snapshot_;
  Memo<std::string, std::shared_ptr<const Tree>> earlier_trees_;
  std::unique_ptr<cache::Results> results_;
};

}  // namespace willrun::cli
