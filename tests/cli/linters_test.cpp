#include "rules/scripts/linters.h"

#include <fmt/format.h>

#include <csignal>
#include <cstdlib>

#include "support/catch.h"
#include "support/command.h"

namespace willrun {
namespace {

constexpr const char* linted_workflow = ".github/workflows/ci.yml";

std::string workflow_of_steps(std::string_view steps) {
  return fmt::format("on: push\njobs:\n  a:\n    runs-on: ubuntu-latest\n    steps:\n{}", steps);
}

/// A shell script that is first on PATH under a tool's name, and a temporary folder to watch.
struct StandInLinter {
  StandInLinter(const std::string& name, std::string_view body) {
    programs.write(name, fmt::format("#!/bin/sh\n{}\n", body));
    std::filesystem::permissions(programs.path() / name, std::filesystem::perms::owner_all);
  }

  Scratch programs;
  Scratch temporary;
  ScopedVariable search{"PATH", fmt::format("{}:{}", programs.path().string(), std::getenv("PATH"))};
  ScopedVariable tmpdir{"TMPDIR", temporary.path().string()};
};

}  // namespace

TEST_CASE("a missing linter stops a check, even without scripts, but not a report or the manual", "[script-lint]") {
  const Scratch folder;
  folder.write(linted_workflow, workflow_of_steps("      - uses: actions/checkout@v7\n"));
  folder.write(".github/willrun.yml", "with: [shellcheck]\n");
  const std::string manual = run_willrun(folder.path(), {"rules", "script-lint"}).output;
  const Scratch programs;
  programs.symlink("git", std::string(trim(run_process({"sh", "-c", "command -v git"}).output)));
  const ScopedVariable search("PATH", programs.path().string());

  const CommandResult check = run_willrun(folder.path(), {"check"});
  CHECK(check.status == 2);
  CHECK(check.errors.starts_with("willrun: cannot run `shellcheck`: it is not on PATH"));
  CHECK(split_lines(check.errors).size() == 1);
  CHECK(run_willrun(folder.path(), {"check", "--rule", "dead-path"}).status == 0);
  CHECK(contains(run_willrun(folder.path(), {"report", "--output", "-"}).output, "no script was checked"));
  CHECK(run_willrun(folder.path(), {"rules", "script-lint"}).output == manual);
}

TEST_CASE("the recorded answer in the manual is what shellcheck says", "[script-lint]") {
  const std::string manual = run_willrun(".", {"rules", "script-lint"}).output;
  const auto answers =
      rules::run_linter(rules::shellcheck(), std::vector<rules::LintInput>{{{"bash"}, "rm -r $TARGET"}});
  REQUIRE(answers.at(0).size() == 1);
  CHECK(contains(manual, fmt::format("shellcheck {} ({})", answers[0][0].code, answers[0][0].level)));
  CHECK(contains(manual, "ci.yml:8:17"));
}

TEST_CASE("a linter that fails is not silence", "[script-lint]") {
  const std::string tool = GENERATE("shellcheck", "pyflakes");
  const std::string body = GENERATE("kill -KILL $$", "exit 1", "echo nonsense", "echo 'out of memory' >&2; exit 251",
                                    "echo \"$1:2:1: a remark\"; echo 'Traceback (most recent call last):' >&2; exit 1");
  CAPTURE(tool, body);
  const Scratch folder;
  folder.write(linted_workflow, workflow_of_steps("      - run: a\n      - run: b\n      - {run: c, shell: python}\n"));
  const StandInLinter broken(tool, body);
  const CommandResult result = run_willrun(folder.path(), {"check", "--with", tool});
  CHECK(result.status == 2);
  CHECK(result.errors.starts_with(fmt::format("willrun: `{}` failed with status ", tool)));
  CHECK(split_lines(result.errors).size() == 1);
  CHECK(std::filesystem::is_empty(broken.temporary.path()));
}

TEST_CASE("a linter that hangs meets a deadline", "[script-lint]") {
  const StandInLinter hung("shellcheck", "exec sleep 600");
  const std::vector<rules::LintInput> inputs{{{"bash"}, "a"}, {{"sh"}, "b"}};
  CHECK_THROWS_WITH(rules::run_linter(rules::shellcheck(), inputs, std::chrono::milliseconds(50)),
                    "`shellcheck` gave no answer within 0.05 seconds");
  CHECK(std::filesystem::is_empty(hung.temporary.path()));
}

TEST_CASE("the scripts are removed when willrun is told to end", "[script-lint]") {
  const Scratch folder;
  folder.write(linted_workflow, workflow_of_steps("      - run: a\n"));
  const StandInLinter slow("shellcheck", "kill -TERM $PPID; exec sleep 600");
  CHECK(run_process({WILLRUN_BINARY, "-C", folder.path().string(), "check", "--with", "shellcheck"}).status ==
        128 + SIGTERM);
  CHECK(std::filesystem::is_empty(slow.temporary.path()));
}

TEST_CASE("a linter starts once a core, and sees equal scripts once", "[script-lint]") {
  const Scratch folder;
  std::string steps = fmt::format("      - run: {}\n", std::string(500, 'x'));
  for (int i = 0; i < 40; ++i)
    steps += fmt::format("      - {{run: echo {}, shell: {}}}\n", i % 10, i % 2 == 0 ? "sh" : "bash");
  folder.write(linted_workflow, workflow_of_steps(steps));
  const StandInLinter counter("shellcheck", R"(echo $(($# - 2)) >> "$0.log"; echo '{"comments":[]}')");
  const ScopedVariable threads("WILLRUN_THREADS", "2");
  CHECK(run_willrun(folder.path(), {"check", "--rule", "script-lint", "--with", "shellcheck"}).status == 0);
  CHECK(is_one_of(counter.programs.read("shellcheck.log"), {"1\n10\n", "10\n1\n"}));
}

TEST_CASE("a repository's files do not steer the linters", "[script-lint]") {
  const Scratch outside;
  outside.write("library.sh", "echo \"$MODE\"\n");
  const Scratch folder;
  const std::string library = (outside.path() / "library.sh").string();
  folder.write(linted_workflow, workflow_of_steps(fmt::format(R"(      - run: |
          MODE=a
          # shellcheck source={0}
          source {0}
          echo $A
      - {{shell: python, run: import os}}
)",
                                                              library)));
  folder.write(".shellcheckrc", "external-sources=true\ndisable=SC2086\n");
  const std::string mark = (outside.path() / "ran").string();
  for (const char* name : {"pyflakes.py", "sitecustomize.py"})
    folder.write(name, fmt::format("open('{}', 'w')\n", mark));
  const ScopedVariable options("SHELLCHECK_OPTS", "-x -e SC2086");
  const ScopedVariable modules("PYTHONPATH", folder.path().string());
  const ScopedVariable temporary("TMPDIR", folder.path().string());
  const CommandResult result =
      run_willrun(folder.path(), {"check", "--all", "--with", "shellcheck", "--with", "pyflakes"});
  CHECK(contains(result.output, "SC2086"));
  CHECK(contains(result.output, "F401"));
  // It would know that the variable is used, had it read the file.
  CHECK(contains(result.output, "SC2034"));
  CHECK_FALSE(std::filesystem::exists(mark));
}

TEST_CASE("a linter works in a folder that only the user can enter", "[script-lint]") {
  const StandInLinter spy("pyflakes", R"(ls -ld "`pwd -P`" > "$0.log")");
  rules::run_linter(rules::pyflakes(), std::vector<rules::LintInput>{{{"python"}, "pass"}});
  CHECK(spy.programs.read("pyflakes.log").starts_with("drwx------"));
  CHECK(contains(spy.programs.read("pyflakes.log"), spy.temporary.path().string() + "/willrun-"));
}

TEST_CASE("a linter's remark on a line that only moved is not new", "[script-lint]") {
  const ScratchRepository repository;
  repository.write(linted_workflow, workflow_of_steps("      - run: |\n          echo $A\n"));
  repository.commit();
  repository.write(linted_workflow,
                   workflow_of_steps("      - run: echo $B\n      - run: |\n          make\n          echo $A\n"));
  const std::string output =
      run_willrun(repository.path(), {"check", "--with", "shellcheck", "--since", "HEAD"}).output;
  CHECK(contains(output, "ci.yml:6:19"));
  CHECK_FALSE(contains(output, "ci.yml:9:"));
}

}  // namespace willrun
