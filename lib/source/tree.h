#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "base/memo.h"
#include "base/source_file.h"
#include "base/text.h"
#include "glob/glob.h"

namespace willrun {

/// A submodule is one path, with nothing under it.
enum class EntryKind : std::uint8_t { file, symlink, submodule };

struct Entry {
  std::string path;
  EntryKind kind = EntryKind::file;
  /// The blob's name, for entries that come from git.
  std::string object;
};

/// A file's bytes or a symlink's target, or why they cannot be had.
struct EntryContents {
  std::string text;
  std::string problem;

  static constexpr std::string_view not_in_clone = "its contents are not in this clone";
  static EntryContents too_large();
};

/// The files of a repository, read-only. All reading goes through here, so nothing outside the root is ever read.
/// Paths are normalized and relative to the root, which is the empty path. Safe to share between threads.
class Tree {
 public:
  Tree(const Tree&) = delete;
  Tree& operator=(const Tree&) = delete;
  virtual ~Tree() = default;

  /// Sorted by path.
  std::span<const Entry> entries() const { return entries_; }
  std::span<const Entry> with_prefix(std::string_view prefix) const;
  /// Everything below a directory, at any depth.
  std::span<const Entry> under(std::string_view directory) const;
  const Entry* find(std::string_view path) const;
  /// As git sees it, a symlink is a file and a submodule is neither. Call `resolve` first to follow symlinks.
  bool is_file(std::string_view path) const;
  bool is_directory(std::string_view path) const;
  /// Whether any entry, in any folder, has this name.
  bool has_name(std::string_view name) const;

  /// The first entry that certainly or possibly matches.
  const Entry* first_match(const Glob& glob) const;
  std::vector<const Entry*> matching(const Glob& glob) const;

  /// Follows symlinks in every segment. The result need not exist; nothing when it leaves the root or loops.
  std::optional<std::string> resolve(std::string_view path) const;
  /// Follows symlinks. Null when no file is there; a file that cannot be read is empty and has a `problem()`.
  const SourceFile* read(std::string_view path) const;
  /// For one of `entries()`. A symlink is not followed, and gives its target as text.
  const SourceFile& contents(const Entry& entry) const;
  /// What `contents` has given or would give, without counting as a read. No other thread may be reading.
  EntryContents peek(const Entry& entry) const;

  /// Those that have been read so far. No other thread may be reading.
  std::vector<const SourceFile*> files_read() const;
  /// Whether `other` has the same paths, and the same contents in all that has been read here. An analysis would then
  /// have found the same in both. No other thread may be reading.
  bool read_alike(const Tree& other) const;

 protected:
  using Contents = EntryContents;

  Tree() = default;
  /// Sorts the entries. Forgets what has been read.
  void set_entries(std::vector<Entry> entries);
  /// A file's bytes, or a symlink's target. Called from any thread.
  virtual Contents load(const Entry& entry) const = 0;

 private:
  struct Slot {
    std::once_flag loaded;
    std::unique_ptr<SourceFile> file;
  };

  std::vector<Entry> entries_;
  /// Every entry, and with null every directory. Scripts make us look up far more paths than there are.
  std::unordered_map<std::string_view, const Entry*, TextHash> by_path_;
  Lazy<std::unordered_set<std::string_view, TextHash>> names_;
  /// One for each entry, so that readers share no lock.
  mutable std::vector<Slot> slots_;
};

}  // namespace willrun
