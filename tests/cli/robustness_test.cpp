#include <fmt/format.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/fsuid.h>
#endif

#include <nlohmann/json.hpp>

#include "base/limits.h"
#include "support/catch.h"
#include "support/command.h"

namespace willrun {
namespace {

const std::string sturdy_workflow = ".github/workflows/test.yml";

std::string workflow_with_steps(std::string_view steps) {
  return fmt::format(
      "on:\n  pull_request:\n    paths: ['.github/**', 'src/**']\njobs:\n  test:\n    runs-on: ubuntu-latest\n"
      "    steps:\n      - uses: actions/checkout@v7\n{}",
      steps);
}

/// Each finding as `file:line:column rule subjects`, then each unknown as `file:line? text`.
Lines audit_lines(const std::filesystem::path& folder, Strings arguments = {}) {
  arguments.insert(arguments.begin(), {"check", "--as-of", "2026-12-25", "--format", "json"});
  const CommandResult result = run_willrun(folder, arguments);
  INFO(result.errors);
  REQUIRE(result.errors.empty());
  const nlohmann::json document = nlohmann::json::parse(result.output);
  Lines lines;
  for (const auto& finding : document["findings"]) {
    lines.push_back(fmt::format("{}:{}:{} {} {}", finding["file"].get<std::string>(), finding["line"].get<int>(),
                                finding["column"].get<int>(), finding["rule"].get<std::string>(),
                                join(finding["subjects"].get<Strings>(), ",")));
  }
  for (const auto& unknown : document["unknowns"]) {
    lines.push_back(fmt::format("{}:{}? {}", unknown["file"].get<std::string>(), unknown["line"].get<int>(),
                                unknown["text"].get<std::string>()));
  }
  return lines;
}

/// Its filter leaves out the one script that it runs.
struct LeakyProject : ScratchRepository {
  LeakyProject() {
    write(sturdy_workflow, workflow_with_steps("      - run: bash tools/test.sh\n"));
    write("tools/test.sh", "./src/check\n");
    write("src/main.c");
  }

  const Lines leak{sturdy_workflow + ":3:5 missing-path tools/test.sh"};
};

/// Root may read anything, so it opens files as nobody for a while. That holds for this thread alone.
class WithoutPrivilege {
 public:
  WithoutPrivilege() { open_files_as(geteuid() == 0 ? nobody : geteuid()); }
  WithoutPrivilege(const WithoutPrivilege&) = delete;
  WithoutPrivilege& operator=(const WithoutPrivilege&) = delete;
  ~WithoutPrivilege() { open_files_as(geteuid()); }

 private:
  /// Other systems have no such call, so do not run the tests as root there.
  static void open_files_as([[maybe_unused]] uid_t user) {
#ifdef __linux__
    setfsuid(user);
#endif
  }

  ScopedVariable one_thread_{"WILLRUN_THREADS", "1"};
  static constexpr uid_t nobody = 65'534;
};

std::string repeated_lines(std::string_view line, std::size_t count) {
  std::string text;
  while (count-- > 0) text += line;
  return text;
}

}  // namespace

TEST_CASE("files give the same findings however they are saved", "[robustness]") {
  const std::vector<std::pair<std::string, std::string>> files{
      {sturdy_workflow, workflow_with_steps("      - run: make 检查\n      - run: bash 'outils/été 1.sh'\n")},
      {"Makefile", "检查:\n\tpip install \\\n\t  -r pins.txt\n"},
      {"pins.txt", "numpy\ntorch==2.1.0.dev20230101\n"},
      {"outils/été 1.sh", "if true; then\n  echo é; bash outils/gone.sh\nfi\n"}};
  const std::string line_end = GENERATE("\n", "\r\n", "\r");
  const bool marked = GENERATE(false, true);
  const Scratch project;
  project.write("src/main.c");
  for (const auto& [name, text] : files) {
    // The marked ones also lack their last line end.
    const std::string saved = marked ? std::string(byte_order_mark).append(without_suffix(text, "\n")) : text;
    project.write(name, replace_all(saved, "\n", line_end));
  }
  CHECK(audit_lines(project.path()) == Lines{sturdy_workflow + ":3:5 missing-path outils/été 1.sh",
                                             "outils/été 1.sh:2:11 missing-script outils/gone.sh",
                                             "pins.txt:2:1 stale-pin torch"});
}

TEST_CASE_METHOD(LeakyProject, "a carriage return amid line feeds is text", "[robustness]") {
  write("src/test.sh", "# drop \r (if any\nbash src/gone.sh\n");
  write(sturdy_workflow, workflow_with_steps("      - run: bash src/test.sh\n"));
  CHECK(audit_lines(path()) == Lines{"src/test.sh:2:1 missing-script src/gone.sh"});
}

TEST_CASE_METHOD(LeakyProject, "only a workflow that cannot be read may hide a script's caller", "[robustness]") {
  write("ci/spare.sh");
  write(".github/workflows/other.yml", "# on: push\n");
  CHECK(audit_lines(path(), {"--all", "--rule", "orphan-script"}) ==
        Lines{"ci/spare.sh:1:1 orphan-script ci/spare.sh"});
  write(".github/workflows/other.yml", "\xFF\xFEo");
  CHECK(audit_lines(path(), {"--all", "--rule", "orphan-script"}).empty());
}

TEST_CASE_METHOD(LeakyProject, "a Latin-1 byte is one column", "[robustness]") {
  write("src/test.sh", "echo \xA9\xB0\xE9; bash src/gone.sh\n");
  write(sturdy_workflow, workflow_with_steps("      - run: bash src/test.sh\n"));
  CHECK(audit_lines(path()) == Lines{"src/test.sh:1:11 missing-script src/gone.sh"});
}

TEST_CASE_METHOD(LeakyProject, "what cannot be read is an unknown that names the cause", "[robustness]") {
  const auto unknown_after = [&](std::string_view steps) {
    write(sturdy_workflow, workflow_with_steps(steps));
    const Lines lines = audit_lines(path());
    REQUIRE(lines.size() == 1);
    return lines.front();
  };
  SECTION("UTF-16") {
    write("src/pins.txt", std::string_view("\xFF\xFE"
                                           "a\0\n\0",
                                           6));
    CHECK(unknown_after("      - run: pip install -r src/pins.txt\n") ==
          "src/pins.txt:1? cannot read this file: it is saved as UTF-16, and willrun reads UTF-8");
  }
  SECTION("an action in conflict") {
    write("src/action.yml", "<<<<<<< HEAD\nruns:\n  using: composite\n=======\n>>>>>>> topic\n");
    write(sturdy_workflow, workflow_with_steps("      - uses: ./src\n"));
    const Lines lines = audit_lines(path());
    REQUIRE(lines.size() == 2);
    CHECK(lines[0] == "src/action.yml:1:1 invalid-action src");
    CHECK(lines[1].starts_with("src/action.yml:1? the action cannot be read: "));
  }
  SECTION("a broken manifest") {
    write("pyproject.toml", "[project]\nname = \n");
    CHECK(unknown_after("").starts_with("pyproject.toml:2? the file is not valid TOML: "));
  }
  SECTION("a linked workflow") {
    symlink(".github/workflows/link.yml", "test.yml");
    CHECK(unknown_after("") == ".github/workflows/link.yml:1? this is a symlink, which is not read as a workflow");
  }
  SECTION("too many steps") {
    CHECK(unknown_after(repeated_lines("      - run: x\n", limits::job_instances)) ==
          sturdy_workflow + ":4104? the job takes more than 4096 steps");
  }
  SECTION("too many requirements") {
    write("requirements.txt", repeated_lines("a>=1\n", limits::requirements_in_file + 1));
    CHECK(unknown_after("") == "requirements.txt:2001? only the first 2000 requirements are read");
  }
  SECTION("an action that uses itself") {
    write("src/action.yml", "runs:\n  using: composite\n  steps:\n    - uses: ./src\n");
    CHECK(unknown_after("      - uses: ./src\n") == "src/action.yml:4? actions are nested more than 9 deep");
  }
}

TEST_CASE_METHOD(LeakyProject, "a pattern past the limit is an unknown, and makes no warning", "[robustness]") {
  write(sturdy_workflow, replace_all(read(sturdy_workflow), "src/**", std::string(limits::glob_length + 1, 'x')));
  CHECK(audit_lines(path()) == Lines{sturdy_workflow + ":3? this pattern is too long or involved to match"});
}

TEST_CASE_METHOD(LeakyProject, "a file's missing scripts are reported up to a limit", "[robustness]") {
  std::string script;
  for (int index = 0; index < 150; ++index) script += fmt::format("bash src/{}.sh;", index);
  write("tools/test.sh", script);
  CHECK(audit_lines(path(), {"--rule", "missing-script"}).size() == 100);
}

TEST_CASE_METHOD(LeakyProject, "git in any state gives the same findings", "[robustness]") {
  SECTION("no commit yet") {
    git({"add", "."});
    CHECK(audit_lines(path(), {"--staged", "--since", "HEAD"}) == leak);
  }
  SECTION("a merge in conflict") {
    commit();
    git({"switch", "--quiet", "--create", "topic"});
    write("src/main.c", "theirs");
    commit();
    git({"switch", "--quiet", "main"});
    write("src/main.c", "ours");
    commit();
    REQUIRE_THROWS(git({"merge", "topic"}));
    REQUIRE(contains(git({"ls-files", "--unmerged"}), "src/main.c"));
    CHECK(audit_lines(path(), {"--staged"}) == leak);
  }
  SECTION("a sparse checkout without the workflows") {
    commit();
    git({"sparse-checkout", "set", "src"});
    REQUIRE_FALSE(std::filesystem::exists(path() / ".github"));
  }
  SECTION("SHA-256") {
    remove(".git");
    git({"init", "--quiet", "--object-format=sha256"});
    commit();
    CHECK(audit_lines(path(), {"--rev", "HEAD"}) == leak);
  }
  SECTION("settings that change what git prints") {
    commit();
    for (const char* key : {"core.quotepath", "diff.relative", "log.showSignature"}) git({"config", key, "true"});
    git({"config", "color.ui", "always"});
    CHECK(audit_lines(path(), {"--staged", "--history", "5"}) == leak);
  }
  SECTION("a file that is only meant to be added") {
    commit();
    write(".github/workflows/draft.yml", "on: push\njobs:\n  a:\n    runs-on: x\n    steps: [run: make]\n");
    git({"add", "--intent-to-add", "."});
    CHECK(audit_lines(path(), {"--staged"}) == leak);
  }
  CHECK(audit_lines(path()) == leak);
}

TEST_CASE_METHOD(LeakyProject, "a workflow that a partial clone lacks is an unknown", "[robustness]") {
  commit();
  git({"config", "uploadpack.allowFilter", "true"});
  const Scratch clone;
  clone.git({"clone", "--bare", "--filter=blob:none", "file://" + path().string(), "."});
  CHECK(audit_lines(clone.path()) ==
        Lines{sturdy_workflow + ":1? cannot read this file: its contents are not in this clone"});
}

TEST_CASE_METHOD(LeakyProject, "a folder that may not be listed is not taken for deleted", "[robustness]") {
  using std::filesystem::perms;
  commit();
  std::filesystem::permissions(path(), perms::all);
  for (const char* folder : {"src", "tools"}) std::filesystem::permissions(path() / folder, perms::none);
  Lines lines;
  {
    const WithoutPrivilege unprivileged;
    lines = audit_lines(path());
  }
  for (const char* folder : {"src", "tools"}) std::filesystem::permissions(path() / folder, perms::owner_all);
  CHECK(has(lines, leak.front()));
  CHECK(has(lines, "tools/test.sh:1? cannot read this file: it cannot be opened (permission denied)"));
  CHECK_FALSE(contains(join(lines, "\n"), "dead-path"));
}

TEST_CASE_METHOD(LeakyProject, "new files are found wherever they lie, unless they are ignored", "[robustness]") {
  write(".gitignore", "*.log\n");
  write("was-a-file");
  commit();
  remove("was-a-file");
  const std::string script = GENERATE("new.sh", "tools/new.sh", "tools/a/b/new.sh", "was-a-file/new.sh", ":new*.sh");
  const std::size_t ignored = GENERATE(1, 300);
  for (std::size_t index = 0; index < ignored; ++index) write(fmt::format("tools/{}.log", index));
  write(script, "make\n");
  const ScopedVariable users_setting("GIT_ICASE_PATHSPECS", "1");
  write(sturdy_workflow, workflow_with_steps(fmt::format("      - run: bash './{}'; bash tools/0.log\n", script)));
  CHECK(audit_lines(path()) == Lines{sturdy_workflow + ":3:5 missing-path " + script});
}

TEST_CASE_METHOD(LeakyProject, "check --since sees an edit to any file that a job reads", "[robustness]") {
  write("src/choice", "src/idle.sh");
  write("src/idle.sh");
  write(sturdy_workflow, workflow_with_steps("      - run: bash $(cat src/choice)\n"));
  commit();
  const Strings side = GENERATE(Strings{"--since", "HEAD"}, Strings{"--since", "HEAD", "--staged"});
  write("src/main.c", "edited");
  git({"add", "."});
  CHECK(audit_lines(path(), side).empty());
  write("src/choice", "tools/test.sh");
  git({"add", "."});
  CHECK(audit_lines(path(), side) == leak);
}

TEST_CASE_METHOD(LeakyProject, "a repository's symlink never leads a write out of it", "[robustness]") {
  const ScratchRepository other;
  const std::string workflow = read(sturdy_workflow);
  SECTION("--fix") {
    other.symlink(".github", path() / ".github");
    CHECK(contains(run_willrun(other.path(), {"check", "--fix", sturdy_workflow}).errors, "through a symlink"));
    CHECK(read(sturdy_workflow) == workflow);
  }
  SECTION("report") {
    commit();
    other.write("notes", "mine");
    symlink("audit.html", other.path() / "notes");
    CHECK(run_willrun(path(), {"report", "--rev", "HEAD", "-o", "audit.html"}).status == 2);
    CHECK(other.read("notes") == "mine");
  }
}

TEST_CASE_METHOD(LeakyProject, "a repository's own `git` is not run through a relative PATH", "[robustness]") {
  write("git", fmt::format("#!/bin/sh\n: > '{}/marker'\n", path().string()));
  std::filesystem::permissions(path() / "git", std::filesystem::perms::owner_all);
  const ScopedVariable search("PATH",
                              fmt::format("{}:{}", std::filesystem::relative(path()).string(), std::getenv("PATH")));
  CHECK(audit_lines(path()) == leak);
  CHECK_FALSE(std::filesystem::exists(path() / "marker"));
}

TEST_CASE_METHOD(LeakyProject, "a patch is exact in a pipe and harmless on a terminal", "[robustness]") {
  write(sturdy_workflow, replace_all(read(sturdy_workflow), "jobs:", "jobs: # \x1b[2J"));
  CHECK(contains(run_willrun(path(), {"check", "--diff"}).output, "# \x1b[2J"));
  std::ostringstream screen;
  cli::Session(screen, screen, cli::Session::Display::terminal).run({"-C", path(), "check", "--diff"});
  CHECK(contains(screen.str(), "# \\x1b[2J"));
  CHECK_FALSE(contains(screen.str(), '\x1b'));
}

}  // namespace willrun
