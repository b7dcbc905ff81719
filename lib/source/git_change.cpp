#include <fmt/format.h>

#include "base/error.h"
#include "base/lists.h"
#include "os/thread_pool.h"
#include "source/diff_lines.h"
#include "source/git.h"
#include "source/git_tree.h"
#include "source/large_files.h"

namespace willrun {
namespace {

ChangeKind kind_of_status(std::string_view status) {
  if (status.starts_with('A')) return ChangeKind::added;
  if (status.starts_with('D')) return ChangeKind::deleted;
  return status.starts_with('R') ? ChangeKind::renamed : ChangeKind::modified;
}

/// A status, then a path; a rename has its old path between them.
Change parse_name_status(std::string_view output) {
  const auto records = git_records(output);
  Change change;
  for (std::size_t next = 0; next + 1 < records.size();) {
    ChangedFile file{.kind = kind_of_status(records[next++])};
    if (file.kind == ChangeKind::renamed) file.old_path = records[next++];
    file.path = records.at(next++);
    change.push_back(std::move(file));
  }
  return change;
}

/// A path that git lists twice, as it does one that left the index but not the disk, is modified.
Change one_for_each_path(Change change) {
  std::ranges::stable_sort(change, {}, &ChangedFile::path);
  Change merged;
  for (ChangedFile& file : change) {
    if (!merged.empty() && merged.back().path == file.path) {
      merged.back() = {.path = file.path};
    } else {
      merged.push_back(std::move(file));
    }
  }
  return merged;
}

void read_changed_lines(const GitCommand& git, const Strings& sides, Change& change) {
  Strings modified;
  for (const ChangedFile& file : change) {
    if (file.kind == ChangeKind::modified) modified.push_back(file.path);
  }
  if (modified.empty()) return;
  Strings arguments{"--literal-pathspecs",
                    "-c",
                    "core.quotePath=false",
                    "diff",
                    "--unified=0",
                    "--inter-hunk-context=0",
                    "--no-prefix",
                    "--no-color",
                    "--no-renames",
                    "--diff-filter=M",
                    "--no-ext-diff",
                    "--no-textconv",
                    "--ignore-submodules=all",
                    "--relative"};
  append(arguments, sides);
  // Without the blobs there is no patch, and every line counts.
  const ProcessResult patch = git.run(limited_to(modified, std::move(arguments)));
  if (patch.status == 0) add_changed_lines(patch.output, change);
}

Change all_added(const Tree& tree) {
  Change change;
  for (const Entry& entry : tree.entries()) change.push_back({entry.path, ChangeKind::added});
  return change;
}

struct RevisionRange {
  std::string from;
  std::string to;
  bool from_fork = false;
};

RevisionRange parse_range(const std::string& range) {
  const std::size_t dots = range.find("..");
  if (dots == range.npos) throw Error(fmt::format("`{}` is not a range; write `A...B` or `A..B`", range));
  const bool from_fork = range.compare(dots, 3, "...") == 0;
  const auto or_head = [](const std::string& side) { return side.empty() ? "HEAD" : side; };
  return {or_head(range.substr(0, dots)), or_head(range.substr(dots + (from_fork ? 3 : 2))), from_fork};
}

}  // namespace

Change Git::diff(const Strings& sides) const {
  const GitCommand git = git_.without_filters();
  const auto compare = [&](const char* renames) {
    // To tell whether a submodule is dirty, git would run there, under that repository's configuration.
    Strings arguments{
        "diff",       "-z",   "--name-status", "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty",
        "--relative", renames};
    append(arguments, sides);
    arguments.emplace_back("--");
    return git.run(arguments);
  };
  ProcessResult result = compare("-M");
  // A partial clone may lack the blobs that similarity is measured on; exact renames need none.
  if (result.status != 0) result = compare("-M100%");
  if (result.status != 0) fail_with_git_error(result);
  Change change = one_for_each_path(parse_name_status(result.output));
  read_changed_lines(git, sides, change);
  return change;
}

std::string Git::range_start(const std::string& range) const {
  const RevisionRange sides = parse_range(range);
  return sides.from_fork ? merge_base(sides.from, sides.to) : commit(sides.from);
}

Change Git::range_change(const std::string& range) const {
  const RevisionRange sides = parse_range(range);
  Background end([&] { return commit(sides.to); });
  const std::string start = range_start(range);
  return diff({start, end.get()});
}

Change Git::work_tree_change(const std::optional<std::string>& commit) const {
  if (!commit || bare_) return all_added(*work_tree());
  Background untracked([&] { return untracked_paths(git_); });
  Change change = diff({"--end-of-options", *commit});
  drop_unchanged_large_files(git_, *commit, change);
  for (const std::string& file : untracked.get()) {
    change.push_back({std::string(without_suffix(file, "/")), ChangeKind::added});
  }
  return one_for_each_path(std::move(change));
}

Change Git::index_change(const std::optional<std::string>& commit) const {
  if (!commit || bare_) return all_added(*index_tree());
  return diff({"--cached", "--end-of-options", *commit});
}

History Git::history(const std::string& commit, std::size_t count) const {
  const std::string output =
      git_.output({"log", "-z", "--first-parent", "--diff-merges=first-parent", "--root", "--name-status",
                   "--no-renames", "--no-ext-diff", "--no-textconv", "--no-show-signature", "--no-color",
                   "--ignore-submodules=dirty", "--relative", "--encoding=UTF-8", "--format=>%H%n%cs%n%P%n%s",
                   fmt::format("--max-count={}", count), "--end-of-options", commit, "--"});
  History history;
  bool has_parent = true;
  // Each commit's heading is followed by pairs of a status and a path.
  const auto records = git_records(output);
  for (std::size_t next = 0; next < records.size(); ++next) {
    if (records[next].starts_with('>')) {
      const auto fields = split(records[next].substr(1), '\n');
      history.commits.push_back(
          {{std::string(fields.at(0)), std::string(fields.at(1)), std::string(fields.at(3))}, {}});
      has_parent = !fields.at(2).empty();
    } else if (!history.commits.empty()) {
      const ChangeKind kind = kind_of_status(trim(records[next]));
      history.commits.back().second.push_back({std::string(records.at(++next)), kind});
    }
  }
  history.cut_short = !has_parent && git_.line({"rev-parse", "--is-shallow-repository"}) == "true";
  if (history.cut_short) history.commits.back().second.clear();
  return history;
}

}  // namespace willrun
