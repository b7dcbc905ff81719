#include <fmt/format.h>

#include "os/process.h"
#include "source/git.h"
#include "support/catch.h"
#include "support/command.h"
#include "support/lint.h"

namespace willrun {
namespace {

const std::string main_workflow = ".github/workflows/main.yml";

std::string filtered_job(std::string_view entries, std::string_view command) {
  return fmt::format("on:\n  pull_request:\n    paths:\n      - {}\n{}jobs:\n{}", main_workflow, entries,
                     job_running("work", command));
}

}  // namespace

TEST_CASE("a write that fails changes nothing", "[edges]") {
  const ScratchRepository project;
  project.write(main_workflow, filtered_job("      - ./app/**\n", "echo " + std::string(2'000, 'x')));
  project.write("app/main.c");
  project.write("page.html", "earlier");
  project.commit();
  const std::string command = GENERATE("check --fix", "report -o page.html");
  const auto run_within = [&](const char* blocks) {
    return run_process({"sh", "-c", fmt::format(R"(ulimit -f {}; exec "$0" -C "$1" {})", blocks, command),
                        WILLRUN_BINARY, project.path().string()});
  };
  const ProcessResult failed = run_within("1");
  CHECK(failed.status == 2);
  CHECK_THAT(failed.errors, holds_text("File too large"));
  CHECK(project.git({"status", "--porcelain"}).empty());
  CHECK(run_within("10000").status == 0);
  CHECK(project.git({"status", "--porcelain"}).starts_with("M "));
}

TEST_CASE("the Actions event gives the default branch, and says when a pull request is closed", "[edges]") {
  const ScratchRepository project;
  project.write(main_workflow, "on:\n  push:\n    branches: [release]\njobs:\n" + job_running("work", "true"));
  project.commit();
  const Scratch runner;
  const ScopedVariable event("GITHUB_EVENT_PATH", (runner.path() / "event").string());
  const auto set_state = [&](std::string_view state) {
    runner.write("event", replace_all(R"({"repository": {"default_branch": "trunk"},
      "pull_request": {"state": "?", "head": {"sha": "abc"}}})",
                                      "?", state));
  };
  const auto starts = [&](bool in_actions) {
    const Strings arguments{"plan", "--event", "push", "--changed", "a", "--format", "json"};
    return contains(run_willrun(project.path(), arguments, in_actions).output, R"("starts": "yes")");
  };
  CHECK(starts(true));
  set_state("open");
  CHECK(starts(false));
  CHECK_FALSE(starts(true));
  CHECK(run_willrun(project.path(), {"comment"}, true).status == 2);
  set_state("closed");
  const CommandResult closed = run_willrun(project.path(), {"comment", "--post"}, true);
  CHECK(closed.status == 0);
  CHECK_THAT(closed.errors, holds_text("is closed"));
  project.write(".github/willrun.yml", "default-branch: release\n");
  CHECK(starts(true));
}

TEST_CASE("a large file that matches its pointer has not changed", "[edges]") {
  const ScratchRepository project;
  project.write(".gitattributes", "*.dat filter=lfs\n");
  for (const char* file : {"same.dat", "edited.dat", "unfiltered.txt"}) {
    project.write(file,
                  "version https://git-lfs.github.com/spec/v1\n"
                  "oid sha256:ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad\nsize 3\n");
  }
  const std::string commit = project.commit();
  project.write("same.dat", "abc");
  project.write("edited.dat", "abd");
  project.write("unfiltered.txt", "abc");
  CHECK(Git::open(project.path()).value().work_tree_change(commit) == Change{{"edited.dat"}, {"unfiltered.txt"}});
}

TEST_CASE("no finding is new while the earlier state cannot be read", "[edges]") {
  const ScratchRepository project;
  project.write("app/main.c");
  project.write(main_workflow, filtered_job("      - app/**\n", "true"));
  project.commit();
  const std::string blob = project.git({"rev-parse", "HEAD:" + main_workflow});
  project.write(main_workflow, filtered_job("      - ./app/**\n", "true"));
  CHECK(run_willrun(project.path(), {"check", "--since", "HEAD"}).status == 1);
  project.remove(fmt::format(".git/objects/{}/{}", blob.substr(0, 2), blob.substr(2)));
  const CommandResult result = run_willrun(project.path(), {"check", "--since", "HEAD", "--format", "json"});
  CHECK(result.status == 0);
  CHECK_THAT(result.output, holds_text("cannot tell whether this `dead-path` finding is new"));
  CHECK_THAT(result.errors, holds_text("left out 1 finding") && holds_text("not in this clone"));
  CHECK(run_willrun(project.path(), {"check", "--since", "HEAD", "--diff"}).output.empty());
}

TEST_CASE("a workflow's findings include those in the files that it uses", "[edges]") {
  const Scratch project;
  project.write(main_workflow, "on: push\njobs:\n  call:\n    uses: ./.github/workflows/called.yml\n");
  project.write(".github/workflows/called.yml", "on: workflow_call\njobs:\n" + job_running("work", "sh deps.sh"));
  project.write(".github/workflows/other.yml", "on: push\njobs:\n" + job_running("work", "true"));
  project.write("deps.sh", "pip install --pre arrays==1.0.0.dev20200101\n");
  const auto shows_pin = [&](const std::string& name) {
    return contains(run_willrun(project.path(), {"check", "--all", ".github/workflows/" + name}).output, "stale-pin");
  };
  CHECK(shows_pin("main.yml"));
  CHECK(shows_pin("called.yml"));
  CHECK_FALSE(shows_pin("other.yml"));
}

TEST_CASE("a fix may bring a note to light, but not a warning", "[edges]") {
  const auto [command, fixed] = GENERATE(table<std::string, bool>({{"cat aux/x.sh", true}, {"sh aux/x.sh", false}}));
  const Scratch project;
  project.write(main_workflow, filtered_job("      - '**'\n      - '!./aux/**'\n", command));
  project.write("aux/x.sh", "echo x\n");
  run_willrun(project.path(), {"check", "--fix"});
  CHECK(contains(project.read(main_workflow), "'!aux/**'") == fixed);
}

TEST_CASE("a fix keeps the file's line ends", "[edges]") {
  const std::string line_end = GENERATE("\r", "\r\n", "\n");
  const Scratch project;
  project.write(main_workflow, replace_all(filtered_job("      - app/**\n", "sh x.sh"), "\n", line_end));
  project.write("app/main.c");
  project.write("x.sh", "echo x\n");
  CHECK(run_willrun(project.path(), {"check", "--fix"}).status == 0);
  CHECK(project.read(main_workflow) ==
        replace_all(filtered_job("      - app/**\n      - x.sh\n", "sh x.sh"), "\n", line_end));
}

TEST_CASE("SARIF leaves the line hash to the upload", "[edges]") {
  const Scratch project;
  project.write(main_workflow, "on: push\n");
  CHECK_THAT(run_willrun(project.path(), {"check", "--format", "sarif"}).output,
             holds_text("willrunFingerprint/v1") && !holds_text("primaryLocationLineHash"));
}

TEST_CASE("the configuration takes a severity in any case, and names a pasted character", "[edges]") {
  const Scratch project;
  project.write(main_workflow, "on: push\n");
  const auto check_with = [&](std::string_view rule) {
    project.write(".github/willrun.yml", fmt::format("rules:\n  {}\n", rule));
    return run_willrun(project.path(), {"check"});
  };
  CHECK(check_with("invalid-workflow: Off").status == 0);
  CHECK(check_with("invalid-workflow: WARNING").status == 1);
  CHECK_THAT(check_with("invalid-workflow: Of").errors, holds_text("unknown severity `Of`"));
  CHECK_THAT(check_with("invalid-workflow:\u00A0off").errors, holds_text(":2:20: this is a no-break space"));
  CHECK_THAT(check_with("invalid-workflow: \u201Coff\u201D").errors, holds_text("a typographic quote"));
  CHECK_THAT(check_with("\ndefault-branch: \u2018main\u2019").errors, holds_text("a typographic quote"));
  CHECK(check_with("\ndefault-branch: 'main'").status == 1);
}

}  // namespace willrun
