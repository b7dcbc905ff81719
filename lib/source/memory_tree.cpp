#include "source/memory_tree.h"

#include "base/limits.h"

namespace willrun {

MemoryTree::MemoryTree(std::initializer_list<std::pair<std::string, std::string>> files) {
  for (const auto& [path, text] : files) add(path, text);
}

MemoryTree::MemoryTree(const Tree& base) : base_(&base) { set_entries({base.entries().begin(), base.entries().end()}); }

void MemoryTree::add(const std::string& path, std::string text) { put(path, EntryKind::file, std::move(text)); }

void MemoryTree::add_symlink(const std::string& path, std::string target) {
  put(path, EntryKind::symlink, std::move(target));
}

void MemoryTree::add_submodule(const std::string& path) { put(path, EntryKind::submodule, {}); }

void MemoryTree::remove(const std::string& path) { set_entries(entries_without(path)); }

void MemoryTree::put(const std::string& path, EntryKind kind, std::string text) {
  texts_[path] = std::move(text);
  std::vector<Entry> changed = entries_without(path);
  changed.push_back({.path = path, .kind = kind});
  set_entries(std::move(changed));
}

std::vector<Entry> MemoryTree::entries_without(const std::string& path) const {
  std::vector<Entry> kept(entries().begin(), entries().end());
  std::erase_if(kept, [&](const Entry& entry) { return entry.path == path; });
  return kept;
}

Tree::Contents MemoryTree::load(const Entry& entry) const {
  if (const auto own = texts_.find(entry.path); own != texts_.end()) {
    return own->second.size() > limits::file_bytes ? Contents::too_large() : Contents{.text = own->second};
  }
  const SourceFile& file = base_->contents(*base_->find(entry.path));
  return {file.text(), file.problem()};
}

}  // namespace willrun
