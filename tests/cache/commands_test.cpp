#include <fmt/format.h>

#include <random>
#include <set>

#include "os/file_stamp.h"
#include "os/process.h"
#include "support/catch.h"
#include "support/command.h"
#include "support/lint.h"

namespace willrun {
namespace {

std::string workflow_for_paths(std::string_view paths, std::string_view command) {
  return fmt::format("on: {{pull_request: {{paths: [{}, .github/**]}}}}\njobs:\n{}", paths,
                     job_running("test", command));
}

/// Files, each with the texts that it may have. Several have the same length.
const std::vector<std::pair<std::string, Strings>>& editable_files() {
  static const std::vector<std::pair<std::string, Strings>> files{
      {".github/workflows/a.yml",
       {workflow_for_paths("src/**", "bash ci/test.sh"), workflow_for_paths("ci/**", "bash ci/test.sh"),
        workflow_for_paths("gone/**", "make test"), "on: push\njobs: {}\n"}},
      {".github/workflows/b.yml",
       {workflow_for_paths("lib/**", "bash ci/b.sh"), workflow_for_paths("ci/*", "bash ci/a.sh")}},
      {".github/willrun.yml",
       {"rules: {missing-path: note}\n", "rules: {dead-path: off}\n", "default-branch: trunk\n", "rules: ["}},
      {"ci/test.sh", {"bash ci/a.sh", "bash ci/b.sh", "bash ci/$(cat ci/choice).sh"}},
      {"ci/a.sh", {"pytest src", "pytest lib"}},
      {"ci/b.sh", {"pytest src", ". ci/a.sh"}},
      {"ci/choice", {"a", "b"}},
      {"Makefile", {"test:\n\tbash ci/a.sh\n", "test:\n\tbash ci/b.sh\n"}},
      {"src/test_one.py", {"def test_a(): pass", "def test_b(): pass"}},
      {"lib/code.c", {"int a;", "int b;"}},
  };
  return files;
}

void write_first_texts(const Scratch& repository) {
  for (const auto& [file, texts] : editable_files()) {
    if (file != ".github/willrun.yml") repository.write(file, texts.front());
  }
}

std::string all_that_is_said(const Scratch& repository, const Strings& arguments) {
  const CommandResult result = run_willrun(repository.path(), arguments);
  return fmt::format("{}\n{}\n{}", result.status, result.output, result.errors);
}

/// Changes whenever the cache is written to.
std::set<std::string> stamps_of_cache(const Scratch& repository) {
  std::set<std::string> stamps;
  std::error_code absent;
  for (const auto& file : std::filesystem::directory_iterator(repository.path() / ".git/willrun-cache", absent)) {
    stamps.insert(file_stamp(file.path()));
  }
  return stamps;
}

}  // namespace

TEST_CASE("after any sequence of edits, the cache gives what a run without it gives", "[cache]") {
  const ScopedVariable cache("WILLRUN_NO_CACHE", std::nullopt);
  std::mt19937 random(GENERATE(1U, 2U, 3U));
  const auto any_of = [&](const auto& choices) { return choices[random() % choices.size()]; };
  const std::vector<Strings> commands{{"check", "--all", "--format", "json"},
                                      {"check", "--staged", "--since", "HEAD"},
                                      {"check", "--since", "HEAD", "--all"},
                                      {"plan", "--all"}};
  const ScratchRepository repository;
  write_first_texts(repository);
  repository.commit();
  repository.git({"checkout", "--quiet", "-b", "topic"});
  std::set<std::string> answers;
  for (int step = 0; step < 20; ++step) {
    const auto [file, texts] = any_of(editable_files());
    random() % 6 == 0 ? repository.remove(file) : repository.write(file, any_of(texts));
    if (random() % 3 != 0) repository.git({"add", "--all"});
    for (Strings command : commands) {
      INFO(fmt::format("step {}, {}: {}", step, file, join(command, " ")));
      const std::string cached = all_that_is_said(repository, command);
      command.emplace_back("--no-cache");
      REQUIRE(cached == all_that_is_said(repository, command));
      answers.insert(cached);
    }
    if (random() % 3 == 0) repository.git({"commit", "--quiet", "--allow-empty", "--message", "step"});
  }
  CHECK(answers.size() > 10);
}

TEST_CASE("an answer is recalled while nothing that was read changes, also under a new commit", "[cache]") {
  const ScopedVariable cache("WILLRUN_NO_CACHE", std::nullopt);
  Strings command = GENERATE(Strings{"check"}, Strings{"check", "--staged", "--since", "HEAD"});
  append(command, Strings{"--as-of", "2026-12-25"});
  const ScratchRepository repository;
  write_first_texts(repository);
  repository.commit();
  const std::string first = all_that_is_said(repository, command);
  const auto stamps = stamps_of_cache(repository);
  REQUIRE_FALSE(stamps.empty());
  CHECK(repository.git({"status", "--porcelain", "--ignored"}).empty());

  repository.write("lib/code.c", "int c;");
  repository.commit();
  CHECK(all_that_is_said(repository, command) == first);
  CHECK(stamps_of_cache(repository) == stamps);

  repository.write("ci/a.sh", "pytest lib");
  repository.commit();
  all_that_is_said(repository, command);
  CHECK(stamps_of_cache(repository) != stamps);
}

TEST_CASE("the flag and the variable each keep the cache from being written", "[cache]") {
  const ScratchRepository repository;
  write_first_texts(repository);
  {
    const ScopedVariable cache("WILLRUN_NO_CACHE", std::nullopt);
    CHECK(run_willrun(repository.path(), {"check", "--no-cache"}).status == 1);
    CHECK(run_willrun(repository.path(), {"rules", "--no-cache"}).status == 0);
  }
  const ScopedVariable cache("WILLRUN_NO_CACHE", "1");
  CHECK(run_willrun(repository.path(), {"check"}).status == 1);
  CHECK_FALSE(std::filesystem::exists(repository.path() / ".git/willrun-cache"));
}

TEST_CASE("shellcheck sees a script again only when it or shellcheck has changed", "[cache]") {
  const ScopedVariable cache("WILLRUN_NO_CACHE", std::nullopt);
  const Scratch programs;
  // It notes how many scripts it is given, and passes them on.
  const std::string counter = fmt::format(R"(#!/usr/bin/python3
import os, sys
with open("{}/seen", "a") as seen: seen.write("x" * sum(map(os.path.isfile, sys.argv[1:])))
os.execv("{}", sys.argv)
)",
                                          programs.path().string(), find_program("shellcheck").value_or(""));
  programs.write("shellcheck", counter);
  std::filesystem::permissions(programs.path() / "shellcheck", std::filesystem::perms::owner_all);
  const ScopedVariable search("PATH", fmt::format("{}:{}", programs.path().string(), std::getenv("PATH")));
  const ScratchRepository repository;
  const auto scripts_seen = [&](std::string_view second) {
    repository.write(".github/workflows/ci.yml",
                     "on: push\njobs:\n" + job_running("a", "rm $A") + job_running("b", second));
    programs.write("seen");
    const std::string said = all_that_is_said(repository, {"check", "--with", "shellcheck"});
    const std::size_t count = programs.read("seen").size();
    CHECK(contains(said, "SC2086"));
    CHECK(said == all_that_is_said(repository, {"check", "--with", "shellcheck", "--no-cache"}));
    return count;
  };
  CHECK(scripts_seen("rm $B") == 2);
  CHECK(scripts_seen("rm $B") == 0);
  CHECK(scripts_seen("cd $C") == 1);
  programs.write("shellcheck", counter + "# Another version.\n");
  CHECK(scripts_seen("cd $C") == 2);

  // A version manager's script may run another version each time.
  programs.write("real", counter);
  programs.write("shellcheck",
                 fmt::format("#!/bin/sh\nexec /usr/bin/python3 {}/real \"$@\"\n", programs.path().string()));
  CHECK(scripts_seen("cd $C") == 2);
  CHECK(scripts_seen("cd $C") == 2);
}

}  // namespace willrun
