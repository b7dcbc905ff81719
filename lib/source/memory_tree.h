#pragma once

#include <initializer_list>
#include <map>

#include "source/tree.h"

namespace willrun {

/// A repository held in memory, for tests and for trying edits before they are written.
class MemoryTree : public Tree {
 public:
  MemoryTree() = default;
  MemoryTree(std::initializer_list<std::pair<std::string, std::string>> files);
  /// Starts as a view of `base`, which must outlive it.
  explicit MemoryTree(const Tree& base);

  /// Each adds or replaces one entry. Call them before anything is read.
  void add(const std::string& path, std::string text = {});
  void add_symlink(const std::string& path, std::string target);
  void add_submodule(const std::string& path);
  void remove(const std::string& path);

 private:
  Contents load(const Entry& entry) const override;
  void put(const std::string& path, EntryKind kind, std::string text);
  std::vector<Entry> entries_without(const std::string& path) const;

  const Tree* base_ = nullptr;
  std::map<std::string, std::string> texts_;
};

}  // namespace willrun
