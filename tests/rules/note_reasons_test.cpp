#include "rules/paths/note_reasons.h"

#include <fmt/format.h>

#include "base/lists.h"
#include "support/catch.h"
#include "support/lint.h"

namespace willrun {
namespace {

/// A repository in which `missing-path` gives `reason` for `file`. With `hit` replaced by `miss`, it does not.
struct ReasonCase {
  std::string reason;
  std::string hit;
  std::string miss;
  std::string on = "pull_request: {paths: ['src/**', '.github/**']}";
  std::string command = "bash ci/a.sh";
  std::string keys;
  std::string file = "ci/a.sh";
  std::map<std::string, std::string> files;
};

std::string workflow_on(std::string_view on, std::string_view jobs) {
  return fmt::format("on:\n  {}\njobs:\n{}", on, jobs);
}

std::map<std::string, std::string> other_job(std::string_view command, std::string_view keys = {}) {
  return {{".github/workflows/other.yml", workflow_on("pull_request:", job_running("other", command, keys))}};
}

std::map<std::string, std::string> copies(int count, std::string_view name, const std::string& text) {
  std::map<std::string, std::string> files;
  for (int number = 0; number < count; ++number) files[replace_all(name, "#", std::to_string(number))] = text;
  return files;
}

std::map<std::string, std::string> joined(std::map<std::string, std::string> left,
                                          std::map<std::string, std::string> right) {
  left.merge(right);
  return left;
}

std::vector<ReasonCase> reason_cases() {
  const std::string filter = ReasonCase().on;
  const std::string action = "runs:\n  using: composite\n  steps:\n    - {shell: bash, run: cargo test}\n";
  const std::string using_action = "true\n#uses ./ci/act";
  const std::string needs_core = "[dependencies]\ncore = {path = '../core'}\n";
  const auto crates = [](const std::string& dependencies) {
    return std::map<std::string, std::string>{{"src/Cargo.toml", "[package]\nname = 'app'\n" + dependencies},
                                              {"src/src/lib.rs", ""},
                                              {"core/Cargo.toml", "[package]\nname = 'core'\n"},
                                              {"core/src/lib.rs", ""},
                                              {"core/src/deep/mod.rs", ""}};
  };
  const std::string test_app = "cargo test --all-features --manifest-path src/Cargo.toml";
  return {
      {.reason = "imported",
       .hit = "-m pytest src",
       .miss = "tool.py",
       .command = "python -m pytest src",
       .file = "tool.py",
       .files = {{"src/test_go.py", "import tool"}, {"tool.py", ""}}},
      {.reason = "build-script",
       .hit = "cmake -S src",
       .miss = test_app,
       .command = "cmake -S src",
       .file = "core/",
       .files = joined(crates(needs_core), {{"src/CMakeLists.txt", "add_subdirectory(../core core)"},
                                            {"core/CMakeLists.txt", "add_library(core core.c)"},
                                            {"core/core.c", ""}})},
      {.reason = "part-of-package",
       .hit = ", 'core/src/deep/**'",
       .miss = "",
       .on = "pull_request: {paths: ['src/**', 'core/src/deep/**']}",
       .command = test_app,
       .file = "core/",
       .files = crates(needs_core)},
      {.reason = "optional-dependency",
       .hit = ", optional = true",
       .miss = "",
       .command = test_app,
       .file = "core/",
       .files = crates("[dependencies]\ncore = {path = '../core', optional = true}\n")},
      {.reason = "unrelated-package",
       .hit = "'ci/**'",
       .miss = "'src/**'",
       .on = "pull_request: {paths: ['ci/**']}",
       .command = test_app,
       .file = "core/",
       .files = crates(needs_core)},
      {.reason = "excluded",
       .hit = "paths-ignore: ['core/**']",
       .miss = "paths: ['src/**']",
       .on = "pull_request: {paths-ignore: ['core/**']}",
       .command = test_app,
       .file = "core/",
       .files = crates(needs_core)},
      {.reason = "push-filter", .hit = "push:", .miss = "pull_request:", .on = "push: {paths: ['src/**']}"},
      {.reason = "covered", .hit = "sh  ci/a.sh", .miss = "true", .files = other_job("sh  ci/a.sh")},
      {.reason = "may-be-covered", .hit = "vars.ON", .miss = "false", .files = other_job("sh ci/a.sh", "if: vars.ON")},
      {.reason = "named-by-script",
       .hit = "run('ci/a.sh')",
       .miss = "pass",
       .files = joined(other_job("python src/go.py"), {{"src/go.py", "run('ci/a.sh')"}})},
      {.reason = "lost-track", .hit = "ci/$NAME", .miss = "src/$NAME", .files = other_job("bash ci/$NAME.sh")},
      {.reason = "dead-entry",
       .hit = "old/a.sh",
       .miss = "old/gone.sh",
       .on = "pull_request: {paths: ['src/**', 'old/a.sh']}"},
      {.reason = "label-tier",
       .hit = "ciflow/all",
       .miss = "release",
       .on = "pull_request: {paths: ['src/**']}\n  push: {tags: ['ciflow/all/*']}"},
      {.reason = "excluded",
       .hit = "paths-ignore: ['.github/**']",
       .miss = "paths: ['src/**']",
       .on = "pull_request: {paths-ignore: ['.github/**']}",
       .file = ".github/workflows/ci.yml"},
      {.reason = "scheduled-workflow",
       .hit = "schedule: [cron: '0 3 * * *']",
       .miss = "workflow_dispatch:",
       .on = "pull_request: {paths: [.github/workflows/ci.yml]}\n  schedule: [cron: '0 3 * * *']"},
      {.reason = "excluded",
       .hit = "bash src/go.sh",
       .miss = "source ci/a.sh",
       .on = "pull_request: {paths: ['**', '!ci/**']}",
       .command = "bash src/go.sh",
       .files = {{"src/go.sh", "source ci/a.sh"}}},
      {.reason = "runs-on-merge",
       .hit = ", closed",
       .miss = "",
       .on = "pull_request: {types: [opened, closed], paths: ['src/**']}",
       .command = "bash ci/a.sh\n#jobs",
       .file = ".github/workflows/ci.yml",
       .files = {{"#jobs", '\n' + job_running("ship", "npm publish", "if: github.event.pull_request.merged")}}},
      {.reason = "runs-on-merge",
       .hit = "*list",
       .miss = "['src/**']",
       .on = "pull_request: {paths: &list ['src/**']}\n  push: {branches: [main], paths: *list}",
       .command = "bash ci/a.sh\n#jobs",
       .file = ".github/workflows/ci.yml",
       .files = {{"#jobs", '\n' + job_running("ship", "npm publish", "if: github.event_name == 'push'")}}},
      {.reason = "lost-track",
       .hit = "-f a.yml",
       .miss = "-f b.yml",
       .command = "docker compose -f ci/db/a.yml up",
       .file = "ci/db/a.yml",
       .files = {{"ci/db/a.yml", "services: {}"},
                 {"setups/db/action.yml",
                  "runs: {using: composite, steps: [{shell: sh, working-directory: ci/db, run: up -f a.yml}]}"},
                 {".github/workflows/other.yml",
                  workflow_on("pull_request:", job_running("other", "mkdir made; plan > made/action.yml")) +
                      "      - uses: ./made\n"}}},
      {.reason = "lost-track",
       .hit = "sh  ci/a.sh",
       .miss = "true",
       .files = joined(other_job("bash suites/$NAME.sh"), {{"suites/one.sh", "sh  ci/a.sh"}})},
      {.reason = "shared-helper",
       .hit = "'ci/**'",
       .miss = "'docs/**'",
       .files = joined(copies(4, ".github/workflows/w#.yml", workflow_on(filter, job_running("a", "bash ci/a.sh"))),
                       {{".github/workflows/smoke.yml",
                         workflow_on("pull_request: {paths: ['ci/**']}", job_running("smoke", "make"))}})},
      {.reason = "only-read", .hit = "shellcheck", .miss = "bash", .command = "shellcheck ci/a.sh"},
      {.reason = "guessed-use", .hit = "$ROOT/", .miss = "", .command = "bash $ROOT/ci/a.sh"},
      {.reason = "conditional-use",
       .hit = "$FULL",
       .miss = "yes",
       .command = "if [ -n \"$FULL\" ]; then bash ci/a.sh; fi"},
      {.reason = "behind-script",
       .hit = "bash src/go.sh",
       .miss = "python ci/a.py",
       .command = "bash src/go.sh",
       .file = "ci/a.py",
       .files = {{"src/go.sh", "python ci/a.py"}, {"ci/a.py", ""}}},
      {.reason = "shared-tool-file",
       .hit = "make all",
       .miss = "make -f Makefile all",
       .command = "make all",
       .file = "Makefile",
       .files = {{"Makefile", "all:\n\tcc a.c\n"}}},
      {.reason = "borrowed-project",
       .hit = "'src/**'",
       .miss = "'tool/*.rs'",
       .command = "cd tool && cargo test",
       .file = "tool/Cargo.lock",
       .files = {{"tool/Cargo.lock", ""}, {"tool/main.rs", ""}}},
      {.reason = "common-action",
       .hit = "[uses: ./ci/act]",
       .miss = "[run: make]",
       .command = using_action,
       .file = "ci/act/action.yml",
       .files = joined(
           copies(3, ".github/workflows/w#.yml", "on: release\njobs: {a: {runs-on: x, steps: [uses: ./ci/act]}}"),
           {{"ci/act/action.yml", action}})},
      {.reason = "behind-script",
       .hit = "sh  src/go.sh",
       .miss = "true",
       .command = "bash src/go.sh",
       .files =
           joined(copies(3, ".github/workflows/w#.yml", workflow_on("release:", job_running("a", "sh  src/go.sh"))),
                  {{"src/go.sh", "source ci/a.sh"}})},
      {.reason = "base-branch-copy", .hit = "_target", .miss = "", .on = "pull_request_target: {paths: ['src/**']}"},
      {.reason = "undecided-job", .hit = "vars.ON", .miss = "true", .keys = "if: vars.ON"},
      {.reason = "picks-own-work",
       .hit = "--name-only",
       .miss = "--stat",
       .command = "bash ci/a.sh\ngit diff --name-only origin/main"},
      {.reason = "writes-to-repository", .hit = "write", .miss = "read", .keys = "permissions: {contents: write}"},
      {.reason = "large-suite",
       .hit = "bash src/go.sh",
       .miss = "pytest checks",
       .command = "bash src/go.sh",
       .file = "checks/",
       .files = joined(copies(31, "checks/test_#.py", ""), {{"src/go.sh", "pytest checks"}})},
      {.reason = "warned-elsewhere",
       .hit = "sh  ci/a.sh",
       .miss = "true",
       .files = copies(3, ".github/workflows/a#.yml", workflow_on(filter, job_running("a", "sh  ci/a.sh")))},
  };
}

/// The reason that is given for the case's file, or `warning`.
std::string reason_given(const ReasonCase& test, const std::string& wording) {
  std::map<std::string, std::string> files = joined(test.files, {{"ci/a.sh", "cc a.c\n"}, {"src/a.c", ""}});
  std::string jobs = job_running("job", test.command, test.keys);
  jobs = replace_all(replace_all(jobs, "          #uses", "      - uses:"), "#jobs", files["#jobs"]);
  files[".github/workflows/ci.yml"] = workflow_on(test.on, jobs);
  MemoryTree tree;
  for (const auto& [path, text] : files) tree.add(path, replace_all(text, test.hit, wording));
  const Analysis repo = analyze(tree);
  for (const Finding& finding : rules::run(repo, std::array{&rules::missing_path})) {
    const auto subject =
        std::ranges::find_if(finding.subjects, [&](auto& each) { return each.starts_with(test.file); });
    if (!finding.span.path().ends_with("/ci.yml") || subject == finding.subjects.end()) continue;
    const auto demotion = std::ranges::find(finding.demotions, *subject, &Demotion::subject);
    return demotion == finding.demotions.end() ? "warning" : std::string(demotion->reason);
  }
  return "nothing";
}

}  // namespace

TEST_CASE("each reason for a note has a hit, and a warning as its nearest non-hit", "[reasons]") {
  // A workflow cannot be missing from a tree in memory; the test of partial clones has that reason. A
  // stand-in has no checkout, and its own test.
  Strings tested{"unread-workflow", "stand-in"};
  for (const ReasonCase& test : reason_cases()) {
    INFO(test.reason);
    CHECK(reason_given(test, test.hit) == test.reason);
    CHECK(reason_given(test, test.miss) == "warning");
    tested.push_back(test.reason);
  }
  for (const rules::NoteReason& reason : rules::note_reasons()) CHECK(has(tested, reason.name));
}

}  // namespace willrun
