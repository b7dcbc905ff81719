#include "source/tree.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/limits.h"
#include "base/path.h"
#include "base/text.h"

namespace willrun {
namespace {

template <typename Entries>
auto first_not_before(const Entries& entries, std::string_view path) {
  return std::partition_point(entries.begin(), entries.end(), [&](const Entry& entry) { return entry.path < path; });
}

}  // namespace

EntryContents EntryContents::too_large() {
  return {.problem = fmt::format("it is larger than {} MiB", limits::file_bytes / limits::mebibyte)};
}

void Tree::set_entries(std::vector<Entry> entries) {
  const auto by_path = [](const Entry& left, const Entry& right) { return left.path < right.path; };
  // git's lists come sorted, and additions go at the end.
  const auto unsorted = std::is_sorted_until(entries.begin(), entries.end(), by_path);
  std::sort(unsorted, entries.end(), by_path);
  std::inplace_merge(entries.begin(), unsorted, entries.end(), by_path);
  entries_ = std::move(entries);
  slots_ = std::vector<Slot>(entries_.size());
  by_path_.clear();
  by_path_.reserve(entries_.size() * 2);
  std::optional<std::string_view> previous;
  for (const Entry& entry : entries_) {
    by_path_.emplace(entry.path, &entry);
    std::string_view folder = path::parent(entry.path);
    if (std::exchange(previous, folder) == folder) continue;
    while (by_path_.try_emplace(folder).second) folder = path::parent(folder);
  }
}

std::span<const Entry> Tree::with_prefix(std::string_view prefix) const {
  const auto first = first_not_before(entries_, prefix);
  return {first, std::partition_point(first, entries_.end(),
                                      [&](const Entry& entry) { return entry.path.starts_with(prefix); })};
}

std::span<const Entry> Tree::under(std::string_view directory) const {
  return directory.empty() ? entries() : with_prefix(std::string(directory) + '/');
}

const Entry* Tree::find(std::string_view path) const {
  const auto found = by_path_.find(path);
  return found == by_path_.end() ? nullptr : found->second;
}

bool Tree::is_file(std::string_view path) const {
  const Entry* entry = find(path);
  return entry && entry->kind != EntryKind::submodule;
}

bool Tree::is_directory(std::string_view path) const {
  const auto found = by_path_.find(path);
  return path.empty() || (found != by_path_.end() && !found->second);
}

bool Tree::has_name(std::string_view name) const {
  const auto collect = [&] {
    std::unordered_set<std::string_view, TextHash> names(entries_.size());
    for (const Entry& entry : entries_) names.insert(path::name(entry.path));
    return names;
  };
  return names_.get(collect).contains(name);
}

const Entry* Tree::first_match(const Glob& glob) const {
  for (const Entry& entry : with_prefix(glob.prefix())) {
    if (glob.matches(entry.path) != Verdict::no) return &entry;
  }
  return nullptr;
}

std::vector<const Entry*> Tree::matching(const Glob& glob) const {
  std::vector<const Entry*> found;
  for (const Entry& entry : with_prefix(glob.prefix())) {
    if (glob.matches(entry.path) != Verdict::no) found.push_back(&entry);
  }
  return found;
}

std::optional<std::string> Tree::resolve(std::string_view path) const {
  if (path.starts_with('/')) return std::nullopt;
  // No symlink lies on the way to a path that is listed.
  const auto listed = by_path_.find(path);
  if (listed != by_path_.end() && (!listed->second || listed->second->kind != EntryKind::symlink))
    return std::string(path);
  std::string resolved;
  resolved.reserve(path.size());
  std::string redirected;
  for (int hops = 0; !path.empty();) {
    const std::string_view segment = before(path, '/');
    path = after(path, '/');
    if (segment.empty() || segment == ".") continue;
    if (segment == "..") {
      if (resolved.empty()) return std::nullopt;
      resolved.resize(path::parent(resolved).size());
      continue;
    }
    if (!resolved.empty()) resolved += '/';
    resolved += segment;
    const Entry* link = find(resolved);
    if (!link || link->kind != EntryKind::symlink) continue;
    const std::string& target = contents(*link).text();
    if (++hops > limits::symlink_hops || target.empty() || target.starts_with('/')) return std::nullopt;
    redirected = fmt::format("{}/{}", target, path);
    path = redirected;
    resolved.resize(path::parent(resolved).size());
  }
  return resolved;
}

const SourceFile* Tree::read(std::string_view path) const {
  const Entry* entry = find(path);
  if (!entry || entry->kind == EntryKind::symlink) {
    const auto resolved = resolve(path);
    entry = resolved ? find(*resolved) : nullptr;
  }
  return entry && entry->kind == EntryKind::file ? &contents(*entry) : nullptr;
}

const SourceFile& Tree::contents(const Entry& entry) const {
  Slot& slot = slots_[static_cast<std::size_t>(&entry - entries_.data())];
  std::call_once(slot.loaded, [&] {
    Contents loaded = load(entry);
    slot.file = std::make_unique<SourceFile>(entry.path, std::move(loaded.text), std::move(loaded.problem));
  });
  return *slot.file;
}

EntryContents Tree::peek(const Entry& entry) const {
  const SourceFile* file = slots_[static_cast<std::size_t>(&entry - entries_.data())].file.get();
  return file ? EntryContents{file->text(), file->problem()} : load(entry);
}

std::vector<const SourceFile*> Tree::files_read() const {
  std::vector<const SourceFile*> files;
  for (const Slot& slot : slots_) {
    if (slot.file) files.push_back(slot.file.get());
  }
  return files;
}

bool Tree::read_alike(const Tree& other) const {
  return std::ranges::equal(entries_, other.entries_, [&](const Entry& ours, const Entry& theirs) {
    if (ours.path != theirs.path || ours.kind != theirs.kind) return false;
    const SourceFile* read = slots_[static_cast<std::size_t>(&ours - entries_.data())].file.get();
    if (!read) return true;
    if (!ours.object.empty() && !theirs.object.empty()) return ours.object == theirs.object;
    return read->text() == other.contents(theirs).text() && read->problem() == other.contents(theirs).problem();
  });
}

}  // namespace willrun
