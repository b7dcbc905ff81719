#include <fmt/format.h>
#include <sys/stat.h>

#include <array>

#include "base/error.h"
#include "base/limits.h"
#include "os/process.h"
#include "os/thread_pool.h"
#include "source/directory_tree.h"
#include "source/git.h"
#include "source/memory_tree.h"
#include "support/catch.h"
#include "support/scratch.h"

namespace willrun {
namespace {

std::string text_in_tree(const Tree& tree, std::string_view path) {
  const SourceFile* file = tree.read(path);
  if (!file) return "(none)";
  return file->problem().empty() ? file->text() : fmt::format("({})", file->problem());
}

Lines tree_listing(const Tree& tree) {
  Lines lines;
  for (const Entry& entry : tree.entries()) {
    constexpr std::array marks{"=", "->", " submodule "};
    lines.push_back(entry.path + marks.at(static_cast<std::size_t>(entry.kind)) + text_in_tree(tree, entry.path));
  }
  return lines;
}

Lines change_listing(const Change& change) {
  Lines lines;
  for (const ChangedFile& file : change) {
    constexpr std::array marks{"+", "~", "-", ">"};
    lines.push_back(file.old_path + marks.at(static_cast<std::size_t>(file.kind)) + file.path);
  }
  return lines;
}

template <typename Action>
std::string error_thrown_by(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "(no error)";
}

Git git_in(const std::filesystem::path& directory) { return Git::open(directory).value(); }

TEST_CASE("a process takes and gives more than a pipe holds", "[source][process]") {
  const std::string large(limits::mebibyte, 'x');
  const ProcessResult echoed = run_process({"sh", "-c", "head -c 200000 /dev/zero >&2; cat; exit 3"}, large);
  CHECK(echoed.status == 3);
  CHECK((echoed.output == large));
  CHECK(echoed.errors.size() == 200'000);
  CHECK(run_process({"true"}, large).status == 0);
  CHECK(run_process({"sh", "-c", "kill -9 $$"}).status == 137);
  CHECK(run_process({"sh", "-c", "echo $A ${HOME-unset} $0", "$(b)"}, {}, {"A=1", "HOME"}).output == "1 unset $(b)\n");
  CHECK(error_thrown_by([] { run_process({"willrun-absent"}); }) == "cannot run `willrun-absent`: it is not on PATH");
}

TEST_CASE("a tree finds files and folders", "[source]") {
  MemoryTree tree{{"a/b.sh", "1"}, {"a.txt", "2"}, {"a/c/d.sh", "3"}, {"ab", "4"}};
  tree.add_submodule("vendor");
  CHECK(tree.under("a").size() == 2);
  CHECK(tree.under("").size() == 5);
  CHECK(tree.with_prefix("a").size() == 4);
  CHECK(tree.is_directory("a/c"));
  CHECK_FALSE(tree.is_directory("ab"));
  CHECK(tree.is_file("ab"));
  CHECK_FALSE(tree.is_file("vendor"));
  CHECK(tree.first_match(Glob::filter("a/c/**"))->path == "a/c/d.sh");
  CHECK(tree.matching(Glob::filter("**.sh")).size() == 2);

  const Tree& base = tree;
  MemoryTree edited(base);
  edited.add("ab", "5");
  edited.remove("a/b.sh");
  CHECK(tree_listing(edited) == Lines{"a.txt=2", "a/c/d.sh=3", "ab=5", "vendor submodule (none)"});
  CHECK(text_in_tree(tree, "ab") == "4");
}

TEST_CASE("symlinks are followed only inside the root", "[source]") {
  MemoryTree tree{{"a/b/c", "1"}, {"a/d", "2"}};
  tree.add_symlink("folder", "a/b");
  tree.add_symlink("a/chain", "../folder/../d");
  tree.add_symlink("up", "a/../..");
  tree.add_symlink("absolute", "/a/d");
  tree.add_symlink("loop", "loop");
  CHECK(tree.resolve("folder/new") == "a/b/new");
  CHECK(tree.resolve("") == "");
  CHECK(tree.read("folder/c") == tree.read("a/b/c"));
  CHECK(text_in_tree(tree, "a/chain") == "2");
  for (const char* path : {"up/a/d", "absolute", "loop", "../a/d", "/a/d"}) {
    CHECK_FALSE(tree.resolve(path));
    CHECK_FALSE(tree.read(path));
  }
}

TEST_CASE("reading from disk stays inside the root and never blocks", "[source]") {
  const Scratch outside;
  outside.write("file", "private");
  const ScratchRepository repo;
  for (const char* file : {"folder/file", "link", "pipe"}) repo.write(file, "ours");
  repo.commit();
  const bool through_git = GENERATE(true, false);
  const auto list = [&] { return through_git ? git_in(repo.path()).work_tree() : directory_tree(repo.path()); };
  const auto listed_earlier = list();
  for (const char* file : {"folder", "link", "pipe"}) repo.remove(file);
  repo.symlink("folder", outside.path());
  repo.symlink("link", outside.path() / "file");
  REQUIRE(mkfifo((repo.path() / "pipe").c_str(), S_IRWXU) == 0);

  CHECK(text_in_tree(*listed_earlier, "folder/file").starts_with("(it cannot be opened"));
  CHECK(text_in_tree(*listed_earlier, "link").starts_with("(it cannot be opened"));
  CHECK(text_in_tree(*listed_earlier, "pipe") == "(it is not a regular file)");
  Lines expected{"folder->(none)", "link->(none)"};
  if (through_git) expected.emplace_back("pipe=(it is not a regular file)");
  CHECK(tree_listing(*list()) == expected);
}

TEST_CASE("the disk, the index and a commit are three trees", "[source]") {
  CHECK_FALSE(Git::open(Scratch().path()));
  const ScratchRepository repo;
  const Git git = git_in(repo.path());
  repo.write(".git/info/exclude", "*.log");
  repo.write("a b/\xC3\xA9\t", "1");
  repo.write("gone", "2");
  repo.symlink("link", "a b/\xC3\xA9\t");
  CHECK_FALSE(git.find_commit("HEAD"));
  CHECK(git.index_change(std::nullopt).empty());
  CHECK(change_listing(git.work_tree_change(std::nullopt)) == Lines{"+a b/\xC3\xA9\t", "+gone", "+link"});

  const std::string first = repo.commit();
  repo.write("a b/\xC3\xA9\t", "staged");
  repo.git({"add", "."});
  repo.git({"update-index", "--add", "--cacheinfo", fmt::format("160000,{},vendor", first)});
  std::filesystem::create_directory(repo.path() / "vendor");
  repo.write("a b/\xC3\xA9\t", "disk");
  repo.write("a b/new", "3");
  repo.write("build.log");
  repo.remove("gone");
  CHECK(git.commit_date(first).text() == "2024-03-05");
  CHECK(tree_listing(*git.commit_tree(first)) == Lines{"a b/\xC3\xA9\t=1", "gone=2", "link->1"});
  CHECK(tree_listing(*git.index_tree()) ==
        Lines{"a b/\xC3\xA9\t=staged", "gone=2", "link->staged", "vendor submodule (none)"});
  CHECK(tree_listing(*git.work_tree()) ==
        Lines{"a b/new=3", "a b/\xC3\xA9\t=disk", "link->disk", "vendor submodule (none)"});
  CHECK(change_listing(git.index_change(first)) == Lines{"~a b/\xC3\xA9\t", "+vendor"});
  CHECK(change_listing(git.work_tree_change(first)) == Lines{"+a b/new", "~a b/\xC3\xA9\t", "-gone", "+vendor"});

  const Git below = git_in(repo.path() / "a b");
  CHECK(below.top() == repo.path());
  CHECK(tree_listing(*below.commit_tree(first)) == Lines{"\xC3\xA9\t=1"});
  CHECK(tree_listing(*below.work_tree()) == Lines{"new=3", "\xC3\xA9\t=disk"});
  CHECK(change_listing(below.work_tree_change(first)) == Lines{"+new", "~\xC3\xA9\t"});
}

TEST_CASE("a large file or a missing blob is a problem of that file alone", "[source]") {
  const ScratchRepository repo;
  repo.write("large", std::string(limits::file_bytes + 1, 'x'));
  repo.write("missing", "1");
  repo.write("small", "2");
  repo.commit();
  repo.remove(".git/objects/" + repo.git({"rev-parse", "HEAD:missing"}).insert(2, "/"));
  const Git git = git_in(repo.path());
  const Lines expected{"large=(it is larger than 4 MiB)", "missing=(its contents are not in this clone)", "small=2"};
  CHECK(tree_listing(*git.commit_tree("HEAD")) == expected);
  CHECK(text_in_tree(*git.work_tree(), "large") == "(it is larger than 4 MiB)");

  const auto shared = git.index_tree();
  parallel_for(12, [&](std::size_t turn) { shared->read(shared->entries()[turn % 3].path); });
  CHECK(tree_listing(*shared) == expected);
}

TEST_CASE("branches are compared from where they parted", "[source]") {
  const ScratchRepository repo;
  repo.write("old", "the same text");
  repo.write("both", "0");
  const std::string fork = repo.commit();
  repo.write("both", "main");
  repo.write("later");
  const std::string tip = repo.commit();
  repo.git({"checkout", "-qb", "topic", fork});
  repo.git({"mv", "old", "new"});
  repo.write("both", "topic");
  repo.commit();
  const Git git = git_in(repo.path());
  CHECK(git.fork_point("main", "HEAD") == fork);
  CHECK(change_listing(git.range_change("main...")) == Lines{"~both", "old>new"});
  CHECK(change_listing(git.range_change("main..topic")) == Lines{"~both", "-later", "old>new"});
  CHECK(error_thrown_by([&] { git.range_change("main"); }) == "`main` is not a range; write `A...B` or `A..B`");
  CHECK(error_thrown_by([&] { git.fork_point("dev", "HEAD"); }) == "`dev` names no commit in this repository");

  CHECK_THROWS(repo.git({"merge", "main"}));
  CHECK(tree_listing(*git.index_tree()) == Lines{"both=topic", "later=", "new=the same text"});
  CHECK(git.work_tree()->entries().size() == 3);
  CHECK(change_listing(git.index_change("HEAD")) == Lines{"~both", "+later"});

  repo.git({"update-ref", "refs/remotes/origin/topic", tip});
  CHECK(git.fork_point("topic", "main") == tip);
}

TEST_CASE("the repository's name comes from its remotes", "[source]") {
  const ScratchRepository repo;
  const Git git = git_in(repo.path());
  repo.git({"remote", "add", "disk", "/srv/git/thing.git"});
  CHECK_FALSE(git.remote_repository());
  repo.git({"remote", "add", "other", "ssh://git@example.invalid:22/one/name"});
  CHECK(git.remote_repository() == "one/name");
  repo.git({"remote", "add", "origin", "git@example.invalid:two/name.git"});
  CHECK(git.remote_repository() == "two/name");
  repo.git({"remote", "add", "upstream", "https://example.invalid/three/name.js.git/"});
  CHECK(git.remote_repository() == "three/name.js");
  CHECK_FALSE(git.default_branch());
}

TEST_CASE("every kind of clone can be read", "[source]") {
  const ScratchRepository origin;
  origin.write("in/a", "1");
  origin.write("out/b", "old");
  origin.commit();
  origin.remove("out/b");
  origin.write("out/c", "2");
  const std::string tip = origin.commit();
  origin.git({"config", "uploadpack.allowFilter", "true"});
  const std::string url = "file://" + origin.path().string();
  const Lines files{"in/a=1", "out/c=2"};
  const Scratch clone;

  SECTION("bare, with a branch named HEAD") {
    clone.git({"clone", "--mirror", url, "."});
    clone.git({"update-ref", "refs/heads/HEAD", "main~"});
    const Git git = git_in(clone.path());
    CHECK(git.is_bare());
    CHECK(git.top() == clone.path());
    CHECK(git.default_branch() == "main");
    CHECK(git.commit("HEAD") == tip);
    CHECK(tree_listing(*git.commit_tree(tip)) == files);
    CHECK(contains(error_thrown_by([&] { git.work_tree(); }), "--rev"));
  }
  SECTION("shallow") {
    clone.git({"clone", "--depth=1", url, "."});
    CHECK(git_in(clone.path()).default_branch() == "main");
    CHECK(contains(error_thrown_by([&] { git_in(clone.path()).commit("HEAD~"); }), "git fetch --unshallow"));
  }
  SECTION("sparse") {
    clone.git({"clone", url, "."});
    clone.git({"sparse-checkout", "set", "--cone", "--sparse-index", "in"});
    REQUIRE_FALSE(std::filesystem::exists(clone.path() / "out"));
    CHECK(tree_listing(*git_in(clone.path()).work_tree()) == files);
    CHECK(git_in(clone.path()).work_tree_change(tip).empty());
  }
  SECTION("partial, from which nothing is fetched") {
    clone.git({"clone", "--bare", "--filter=blob:none", url, "."});
    const Git git = git_in(clone.path());
    CHECK(change_listing(git.range_change("HEAD~..HEAD")) == Lines{"-out/b", "+out/c"});
    CHECK(tree_listing(*git.commit_tree(tip)) ==
          Lines{"in/a=(its contents are not in this clone)", "out/c=(its contents are not in this clone)"});
  }
  SECTION("a linked work tree, from a hook") {
    origin.git({"worktree", "add", "--detach", clone.path()});
    const ScopedVariable directory("GIT_DIR", clone.git({"rev-parse", "--absolute-git-dir"}));
    const Git git = git_in(clone.path() / "in");
    CHECK(git.top() == clone.path());
    CHECK(tree_listing(*git.index_tree()) == Lines{"a=1"});
  }
  SECTION("a hook's own index, by relative paths") {
    const ScopedVariable directory("GIT_DIR", ".git");
    const ScopedVariable index("GIT_INDEX_FILE", ".git/next-index");
    origin.write("in/d", "3");
    origin.git({"add", "in/d"});
    CHECK(tree_listing(*git_in(origin.path() / "in").index_tree()) == Lines{"d=3"});
  }
}

TEST_CASE("a repository cannot make git run a program or take an option", "[source]") {
  const Scratch outside;
  const ScratchRepository repo;
  repo.write(".gitattributes", "* filter=a=b diff=custom\ntouched filter=long\n");
  repo.write("edited", "1");
  repo.write("touched", "2");
  const std::string first = repo.commit();
  const std::string marker = outside.path() / "marker";
  const std::string hook = repo.path() / ".git/hooks/post-index-change";
  repo.write(hook, fmt::format("#!/bin/sh\ntouch '{}'\n", marker));
  std::filesystem::permissions(hook, std::filesystem::perms::owner_all);
  for (const char* key : {"core.fsmonitor", "diff.external", "diff.custom.command", "diff.custom.textconv",
                          "filter.a=b.clean", "filter.long.process"}) {
    repo.git({"config", key, hook});
  }
  repo.git({"config", "filter.long.required", "true"});
  repo.write("edited", "3");
  std::filesystem::last_write_time(repo.path() / "touched",
                                   std::filesystem::last_write_time(hook) - std::chrono::hours(1));

  const Git git = git_in(repo.path());
  CHECK(change_listing(git.work_tree_change(first)) == Lines{"~edited"});
  CHECK(git.index_change(first).empty());
  CHECK(text_in_tree(*git.work_tree(), "edited") == "3");
  CHECK(text_in_tree(*git.index_tree(), "edited") == "1");

  const std::string option = "--output=" + marker;
  CHECK_FALSE(git.find_commit(option));
  CHECK_THROWS_AS(git.commit_tree(option), Error);
  CHECK_THROWS_AS(git.commit_date(option), Error);
  CHECK_THROWS_AS(git.fork_point(option, option), Error);
  CHECK_THROWS_AS(git.range_change(option + "..HEAD"), Error);
  CHECK_THROWS_AS(git.work_tree_change(option), Error);
  CHECK_THROWS_AS(git.index_change(option), Error);
  CHECK(directory_tree(outside.path())->entries().empty());
}

}  // namespace
}  // namespace willrun
