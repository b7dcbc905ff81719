#include "source/git_tree.h"

#include <mutex>

#include "base/limits.h"
#include "base/lists.h"
#include "base/path.h"
#include "os/thread_pool.h"
#include "source/disk.h"
#include "source/disk_survey.h"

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
  static EntryContents missing() { return {.problem = std::string(EntryContents::not_in_clone)}; }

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

EntryKind entry_kind(Disk::Kind kind) {
  if (kind == Disk::Kind::directory) return EntryKind::submodule;
  return kind == Disk::Kind::symlink ? EntryKind::symlink : EntryKind::file;
}

Disk::Kind disk_kind(EntryKind kind) {
  if (kind == EntryKind::submodule) return Disk::Kind::directory;
  return kind == EntryKind::symlink ? Disk::Kind::symlink : Disk::Kind::file;
}

Strings listed_paths(const GitCommand& git, const Strings& arguments) {
  const std::string listing = git.output(arguments);
  const auto records = git_records(listing);
  return {records.begin(), records.end()};
}

/// The paths of `git add --intent-to-add`, which the index lists as empty files and a commit leaves out. Sorted.
Strings intended_paths(const GitCommand& git) {
  const auto added = [&](const char* visibility) {
    Strings paths = listed_paths(git, {"diff", "--cached", "-z", "--name-only", "--no-renames", "--no-ext-diff",
                                       "--relative", "--diff-filter=A", visibility});
    std::ranges::sort(paths);
    return paths;
  };
  const Strings all = added("--ita-visible-in-index");
  Strings intended;
  if (!all.empty()) std::ranges::set_difference(all, added("--ita-invisible-in-index"), std::back_inserter(intended));
  return intended;
}

std::vector<Entry> tracked_entries(const std::vector<IndexRecord>& records, DiskSurvey& survey) {
  std::vector<Entry> entries;
  entries.reserve(records.size());
  for (const IndexRecord& record : records) {
    const auto on_disk = survey.kind(record.path, disk_kind(record.kind));
    if (on_disk && (on_disk != Disk::Kind::directory || record.kind == EntryKind::submodule)) {
      entries.push_back({std::string(record.path), entry_kind(*on_disk)});
    } else if (!on_disk && record.outside_sparse_cone) {
      entries.push_back({std::string(record.path), record.kind, std::string(record.object)});
    }
  }
  return entries;
}

}  // namespace

Strings limited_to(const Strings& places, Strings arguments) {
  arguments.emplace_back("--");
  // git tries every pathspec on every path, so past a point it is quicker to let it look everywhere.
  constexpr std::size_t most_places = 256;
  if (places.size() <= most_places) append(arguments, places);
  return arguments;
}

Strings untracked_paths(const GitCommand& git, const Strings& places) {
  return listed_paths(git,
                      limited_to(places, {"--literal-pathspecs", "ls-files", "-z", "--others", "--exclude-standard"}));
}

std::unique_ptr<Tree> list_work_tree(const GitCommand& git) {
  Disk disk(git.directory());
  const std::string listing = index_listing(git);
  const std::vector<IndexRecord> records = index_records(listing);
  std::vector<std::string_view> tracked(records.size());
  std::ranges::transform(records, tracked.begin(), &IndexRecord::path);
  DiskSurvey survey(disk, tracked);
  std::vector<Entry> entries = tracked_entries(records, survey);
  // Left to itself, git would walk all the folders again.
  const Strings places = survey.others();
  for (const std::string& listed : places.empty() ? Strings() : untracked_paths(git, places)) {
    const std::string_view file = without_suffix(listed, "/");
    if (const auto on_disk = survey.kind(file, Disk::Kind::file))
      entries.push_back({std::string(file), entry_kind(*on_disk)});
  }
  return std::make_unique<GitTree>(git, std::move(entries), std::move(disk));
}

std::unique_ptr<Tree> list_index(const GitCommand& git) {
  Background search([&] { return intended_paths(git); });
  const std::string listing = index_listing(git);
  const Strings intended = search.get();
  std::vector<Entry> entries;
  for (const IndexRecord& record : index_records(listing)) {
    if (std::binary_search(intended.begin(), intended.end(), record.path)) continue;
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
