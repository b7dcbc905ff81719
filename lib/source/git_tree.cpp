#include "source/git_tree.h"

#include <future>
#include <mutex>

#include "base/limits.h"
#include "base/path.h"
#include "source/disk.h"

namespace willrun {
namespace {

/// Reads blobs through one `git cat-file --batch`, started when it is first needed.
class BlobReader {
 public:
  explicit BlobReader(GitCommand git) : git_(std::move(git)) {}

  EntryContents read(const std::string& object) {
    const std::lock_guard lock(mutex_);
    if (!process_) process_ = git_.start({"cat-file", "--batch"});
    const std::string request = object + '\n';
    process_->send(request);
    // `<object> <type> <size>`, or `<object> missing`; in a partial clone, git may exit instead.
    const std::optional<std::string> header = process_->receive_line();
    if (!header) return abandon(missing());
    const auto stated = parse_integer(after(after(*header, ' '), ' '));
    if (!stated) return missing();
    const auto size = static_cast<std::size_t>(*stated);
    if (size > limits::file_bytes) return abandon(EntryContents::too_large());
    std::optional<std::string> text = process_->receive(size);
    if (!text || !process_->receive_line()) return abandon(missing());
    return {.text = std::move(*text)};
  }

 private:
  static EntryContents missing() { return {.problem = "its contents are not in this clone"}; }

  EntryContents abandon(EntryContents problem) {
    process_.reset();
    return problem;
  }

  GitCommand git_;
  std::mutex mutex_;
  std::unique_ptr<Process> process_;
};

/// An entry that names a blob is read from git, and any other from the disk.
class GitTree : public Tree {
 public:
  GitTree(const GitCommand& git, std::vector<Entry> listed, std::optional<Disk> disk = std::nullopt)
      : blobs_(git), disk_(std::move(disk)) {
    set_entries(std::move(listed));
  }

 private:
  Contents load(const Entry& entry) const override {
    return entry.object.empty() ? disk_->read(entry) : blobs_.read(entry.object);
  }

  mutable BlobReader blobs_;
  std::optional<Disk> disk_;
};

EntryKind kind_of_mode(std::string_view mode) {
  if (mode == "120000") return EntryKind::symlink;
  return mode == "160000" ? EntryKind::submodule : EntryKind::file;
}

struct IndexRecord {
  std::string_view path;
  std::string_view object;
  EntryKind kind = EntryKind::file;
  bool outside_sparse_cone = false;
};

std::string index_listing(const GitCommand& git) { return git.output({"ls-files", "-z", "-t", "--stage"}); }

/// Each record is `<tag> <mode> <object> <stage>\t<path>`. Of the sides of a conflict, ours (stage 2) is preferred.
std::vector<IndexRecord> index_records(std::string_view listing) {
  std::vector<IndexRecord> records;
  for (const std::string_view line : git_records(listing)) {
    const std::string_view fields = after(before(line, '\t'), ' ');
    const IndexRecord record{after(line, '\t'), before(after(fields, ' '), ' '), kind_of_mode(before(fields, ' ')),
                             line.starts_with('S')};
    if (records.empty() || records.back().path != record.path) {
      records.push_back(record);
    } else if (fields.ends_with('2')) {
      records.back() = record;
    }
  }
  return records;
}

/// What is on disk at a path. Listing each folder once is several times cheaper than asking about each file.
class DiskSurvey {
 public:
  explicit DiskSurvey(const Disk& disk) : disk_(disk) {}

  std::optional<Disk::Kind> kind(std::string_view file) {
    const std::string_view directory = path::parent(file);
    auto listed = listings_.find(directory);
    if (listed == listings_.end()) listed = listings_.emplace(directory, disk_.list(directory)).first;
    const std::string_view name = path::name(file);
    const auto& items = listed->second;
    const auto item = std::ranges::partition_point(items, [&](const Disk::Item& other) { return other.name < name; });
    return item != items.end() && item->name == name ? std::optional(item->kind) : std::nullopt;
  }

 private:
  const Disk& disk_;
  TextMap<std::vector<Disk::Item>> listings_;
};

EntryKind entry_kind(Disk::Kind kind) {
  if (kind == Disk::Kind::directory) return EntryKind::submodule;
  return kind == Disk::Kind::symlink ? EntryKind::symlink : EntryKind::file;
}

std::vector<Entry> tracked_entries(std::string_view listing, DiskSurvey& survey) {
  const std::vector<IndexRecord> records = index_records(listing);
  std::vector<Entry> entries;
  entries.reserve(records.size());
  for (const IndexRecord& record : records) {
    const auto on_disk = survey.kind(record.path);
    if (on_disk && (on_disk != Disk::Kind::directory || record.kind == EntryKind::submodule)) {
      entries.push_back({std::string(record.path), entry_kind(*on_disk)});
    } else if (!on_disk && record.outside_sparse_cone) {
      entries.push_back({std::string(record.path), record.kind, std::string(record.object)});
    }
  }
  return entries;
}

}  // namespace

Strings untracked_paths(const GitCommand& git) {
  const std::string listing = git.output({"ls-files", "-z", "--others", "--exclude-standard"});
  const auto records = git_records(listing);
  return {records.begin(), records.end()};
}

std::unique_ptr<Tree> list_work_tree(const GitCommand& git) {
  auto untracked = std::async(std::launch::async, [&] { return untracked_paths(git); });
  Disk disk(git.directory());
  DiskSurvey survey(disk);
  std::vector<Entry> entries = tracked_entries(index_listing(git), survey);
  for (const std::string& listed : untracked.get()) {
    const std::string_view file = without_suffix(listed, "/");
    if (const auto on_disk = survey.kind(file)) entries.push_back({std::string(file), entry_kind(*on_disk)});
  }
  return std::make_unique<GitTree>(git, std::move(entries), std::move(disk));
}

std::unique_ptr<Tree> list_index(const GitCommand& git) {
  const std::string listing = index_listing(git);
  std::vector<Entry> entries;
  for (const IndexRecord& record : index_records(listing)) {
    entries.push_back({std::string(record.path), record.kind, std::string(record.object)});
  }
  return std::make_unique<GitTree>(git, std::move(entries));
}

std::unique_ptr<Tree> list_commit(const GitCommand& git, const std::string& commit) {
  const std::string listing = git.output({"ls-tree", "-r", "-z", "--end-of-options", commit});
  std::vector<Entry> entries;
  // Each record is `<mode> <type> <object>\t<path>`.
  for (const std::string_view line : git_records(listing)) {
    const std::string_view fields = before(line, '\t');
    entries.push_back({std::string(after(line, '\t')), kind_of_mode(before(fields, ' ')),
                       std::string(after(after(fields, ' '), ' '))});
  }
  return std::make_unique<GitTree>(git, std::move(entries));
}

}  // namespace willrun
