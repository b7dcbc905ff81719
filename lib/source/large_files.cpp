#include "source/large_files.h"

#include <set>

#include "base/regex.h"
#include "os/file_stamp.h"
#include "source/git_tree.h"

namespace willrun {
namespace {

std::set<std::string> modified_with_filter(const GitCommand& git, const Change& change) {
  std::string paths;
  for (const ChangedFile& file : change) {
    if (file.kind == ChangeKind::modified) paths.append(file.path).push_back('\0');
  }
  if (paths.empty()) return {};
  const ProcessResult attributes = git.run({"check-attr", "-z", "--stdin", "filter"}, paths);
  // A path, the attribute and its value.
  const auto records = git_records(attributes.output);
  std::set<std::string> filtered;
  for (std::size_t next = 0; next + 2 < records.size(); next += 3) {
    if (!is_one_of(records[next + 2], {"unspecified", "unset"})) filtered.emplace(records[next]);
  }
  return filtered;
}

bool matches_pointer(const std::filesystem::path& file, std::string_view pointer) {
  const auto stated = Regex::cached(R"(^version \S+\noid sha256:([0-9a-f]{64})\nsize (\d+)\n$)").find(pointer);
  std::error_code absent;
  if (!stated || !std::filesystem::is_regular_file(std::filesystem::symlink_status(file, absent))) return false;
  return std::to_string(std::filesystem::file_size(file, absent)) == stated->at(2) && sha256_of(file) == stated->at(1);
}

}  // namespace

void drop_unchanged_large_files(const GitCommand& git, const std::string& commit, Change& change) {
  const std::set<std::string> filtered = modified_with_filter(git, change);
  if (filtered.empty()) return;
  const std::unique_ptr<Tree> stored = list_commit(git, commit);
  std::erase_if(change, [&](const ChangedFile& file) {
    const SourceFile* pointer = filtered.contains(file.path) ? stored->read(file.path) : nullptr;
    return pointer && matches_pointer(git.directory() / file.path, pointer->text());
  });
}

}  // namespace willrun
