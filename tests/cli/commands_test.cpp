#include <fmt/format.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "cli/make_event.h"
#include "os/process.h"
#include "rules/registry.h"
#include "support/catch.h"
#include "support/command.h"

namespace willrun {
namespace {

constexpr std::string_view gpu_workflow_text = R"(on:
  pull_request:
    paths: [gpu/**, .github/workflows/gpu.yml]
  push:
    tags: [ciflow/gpu/*]
jobs:
  gpu:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - run: bash ci/setup.sh
)";

constexpr std::string_view lint_workflow_text = R"(on: [pull_request, push]
jobs:
  lint:
    runs-on: ubuntu-latest
    steps: [run: echo lint]
  extra:
    if: vars.EXTRA == 'on'
    runs-on: ubuntu-latest
    steps: [run: echo extra]
)";

/// A filter that leaves out the script which its job runs.
void write_gpu_project(const Scratch& folder, const std::string& prefix = "") {
  folder.write(prefix + ".github/workflows/gpu.yml", gpu_workflow_text);
  folder.write(prefix + ".github/workflows/lint.yml", lint_workflow_text);
  folder.write(prefix + "ci/setup.sh", "make gpu\nbash \"$HELPER\"\n");
  folder.write(prefix + "gpu/kernel.c", "int kernel;\n");
}

struct GpuProject : ScratchRepository {
  GpuProject() {
    write_gpu_project(*this);
    commit();
  }

  CommandResult run(const Strings& arguments) const { return run_willrun(path(), arguments); }
};

nlohmann::json command_json(const std::filesystem::path& folder, Strings arguments) {
  append(arguments, Strings{"--format", "json"});
  const CommandResult result = run_willrun(folder, arguments);
  REQUIRE(result.errors.empty());
  return nlohmann::json::parse(result.output);
}

/// "severity rule file" for each finding of the two rules that these tests provoke.
Lines checked_findings(const std::filesystem::path& folder, const Strings& more = {}) {
  Strings arguments{"check", "--rule", "missing-path", "--rule", "invalid-workflow"};
  append(arguments, more);
  const nlohmann::json document = command_json(folder, arguments);
  Lines lines;
  for (const auto& finding : document["findings"]) {
    const auto field = [&](const char* name) { return finding[name].get<std::string>(); };
    lines.push_back(
        fmt::format("{} {} {}", field("severity"), field("rule"), without_prefix(field("file"), ".github/workflows/")));
  }
  return lines;
}

Event event_for(const std::filesystem::path& folder, Strings arguments) {
  arguments.insert(arguments.begin(), {"-C", folder.string(), "plan"});
  const cli::Options options = cli::parse_options(arguments);
  return cli::make_event(options.event, cli::Repository(options.source, ""));
}

/// In the style of `git diff --name-status`, sorted.
Lines change_for(const std::filesystem::path& folder, const Strings& arguments = {}) {
  const Event event = event_for(folder, arguments);
  if (!event.change) return {"unknown"};
  Lines lines;
  for (const ChangedFile& file : *event.change) {
    lines.push_back(fmt::format("{} {}", std::string_view("AMDR").at(static_cast<std::size_t>(file.kind)), file.path));
  }
  std::ranges::sort(lines);
  return lines;
}

void check_refused(const CommandResult& result, std::string_view cause) {
  CAPTURE(result.errors, cause);
  CHECK(result.status == 2);
  CHECK(result.output.empty());
  CHECK(result.errors.starts_with("willrun: "));
  CHECK(split_lines(result.errors).size() == 1);
  CHECK(contains(result.errors, cause));
}

const Lines gpu_warning{"warning missing-path gpu.yml"};

}  // namespace

TEST_CASE_METHOD(GpuProject, "check shows a finding and fails at the chosen level", "[cli]") {
  const CommandResult result = run({"check", "--rule", "missing-path"});
  CHECK(result.status == 1);
  CHECK(result.output.starts_with(".github/workflows/gpu.yml:3:5: warning: "));
  CHECK(result.output.ends_with("\n1 warning in 2 workflows; 1 place that could not be followed (see --all).\n"));
  CHECK(contains(run({"check", "--all"}).output, "Could not be followed:\n  ci/setup.sh:2: "));
  CHECK(run({"check", "--fail-on", "error"}).status == 0);
  CHECK(run({"check", "--rule", "invalid-workflow"}).status == 0);

  write(".github/workflows/bad.yml", "on: [push\n");
  CHECK(checked_findings(path()) == Lines{"error invalid-workflow bad.yml", gpu_warning[0]});
  CHECK(run({"check", "--fail-on", "error"}).status == 1);
  CHECK(run({"check", "--fail-on", "never"}).status == 0);
}

TEST_CASE_METHOD(GpuProject, "notes are counted, and shown only when asked for", "[cli]") {
  // A script that another job runs on the same pull request is only a note.
  write(".github/workflows/all.yml", replace_all(gpu_workflow_text, "gpu/**", "'**'"));
  const Lines note{"note missing-path gpu.yml"};
  CHECK(checked_findings(path()).empty());
  CHECK(checked_findings(path(), {"--all"}) == note);
  CHECK(checked_findings(path(), {"--fail-on", "note"}) == note);
  CHECK(
      contains(run({"check", "--rule", "missing-path"}).output, "No errors or warnings in 3 workflows; 1 hidden note"));
  CHECK(run({"check", "--rule", "missing-path", "--all"}).status == 0);
  CHECK(run({"check", "--rule", "missing-path", "--fail-on", "note"}).status == 1);
}

TEST_CASE_METHOD(GpuProject, "a path finds the repository and narrows what is shown", "[cli]") {
  const Scratch elsewhere;
  elsewhere.symlink("link", path().string());
  CHECK(checked_findings(elsewhere.path(), {path().string()}) == gpu_warning);
  CHECK(checked_findings(elsewhere.path(), {"link/.github/workflows/"}) == gpu_warning);
  CHECK(checked_findings(path() / "gpu") == gpu_warning);
  CHECK(checked_findings(path() / "gpu", {"../.github/workflows/gpu.yml"}) == gpu_warning);
  CHECK(checked_findings(path(), {"ci/setup.sh"}) == gpu_warning);
  CHECK(checked_findings(path(), {".github/workflows/lint.yml", "gpu"}).empty());
}

TEST_CASE_METHOD(GpuProject, "the disk, the index, a commit and a bare clone are read apart", "[cli]") {
  write(".github/workflows/gpu.yml", replace_all(gpu_workflow_text, "gpu/**", "gpu/**, ci/**"));
  CHECK(checked_findings(path()).empty());
  CHECK(checked_findings(path(), {"--staged"}) == gpu_warning);
  git({"add", "--all"});
  CHECK(checked_findings(path(), {"--staged"}).empty());
  CHECK(checked_findings(path(), {"--rev", "HEAD"}) == gpu_warning);
  CHECK(command_json(path(), {"check", "--rev", "HEAD"})["as_of"] == "2024-03-05");
  CHECK(command_json(path(), {"check", "--rev", "HEAD", "--as-of", "2020-02-29"})["as_of"] == "2020-02-29");
  CHECK(command_json(path(), {"check"})["as_of"].get<std::string>() > "2024-03-05");

  const Scratch bare;
  bare.git({"clone", "--quiet", "--bare", path().string(), "."});
  CHECK(checked_findings(bare.path()) == gpu_warning);
  CHECK(checked_findings(bare.path(), {"--rev", "main", ".github/workflows/lint.yml"}).empty());
  CHECK(change_for(bare.path()) == Lines{"unknown"});
  CHECK(change_for(bare.path() / "refs", {"--changed", "ci/setup.sh"}) == Lines{"M ci/setup.sh"});
  check_refused(run_willrun(bare.path(), {"check", "--staged"}), "bare repository");
}

TEST_CASE("the root is the nearest folder with workflows, with or without git", "[cli]") {
  const Scratch folder;
  write_gpu_project(folder);
  CHECK(checked_findings(folder.path() / "ci") == gpu_warning);
  CHECK(change_for(folder.path()) == Lines{"unknown"});
  CHECK(contains(run_willrun(folder.path(), {"plan"}).output, "the changed files are unknown"));
  check_refused(run_willrun(folder.path(), {"check", "--rev", "HEAD"}), "--rev needs git");
  check_refused(run_willrun(folder.path(), {"plan", "--range", "a...b"}), "--range needs git");

  folder.git({"init", "--quiet", "inner"});
  check_refused(run_willrun(folder.path() / "inner", {"check"}), "no workflows in ");

  folder.write("inner/.gitignore", "ignored/\n");
  for (const char* prefix : {"inner/part/", "inner/ignored/"}) {
    write_gpu_project(folder, prefix);
    CHECK(checked_findings(folder.path(), {prefix}) == gpu_warning);
  }
}

TEST_CASE_METHOD(GpuProject, "the repository's name comes from the option, Actions, then the remote", "[cli]") {
  write(".github/workflows/lint.yml",
        replace_all(lint_workflow_text, "vars.EXTRA == 'on'", "github.repository == 'a/b'"));
  const auto starts = [&](Strings arguments, bool in_actions) {
    append(arguments, Strings{"--why", "extra", "--changed", "x"});
    return contains(run_willrun(path(), arguments, in_actions).output, "lint.yml:extra will start");
  };
  const ScopedVariable name("GITHUB_REPOSITORY", "a/b");
  CHECK(starts({"plan"}, false));
  git({"remote", "add", "origin", "git@host.invalid:c/d.git"});
  CHECK_FALSE(starts({"plan"}, false));
  CHECK(starts({"plan"}, true));
  CHECK_FALSE(starts({"plan", "--repository", "e/f"}, true));
}

TEST_CASE_METHOD(GpuProject, "plan reports a gap and the label that closes it", "[cli]") {
  const CommandResult result = run({"plan", "--changed", "ci/setup.sh"});
  CHECK(result.status == 0);
  CHECK(result.output.starts_with("gap: `gpu.yml:gpu` runs `ci/setup.sh`, but will not start\n"));
  CHECK(contains(result.output, "help: add the label `ciflow/gpu`\n"));
  CHECK(contains(result.output, "--assume vars.EXTRA=VALUE"));

  const auto plan =
      command_json(path(), {"plan", "--changed", "ci/setup.sh", "--label", "ciflow/gpu", "--assume", "vars.EXTRA=on"});
  CHECK(plan["gaps"].empty());
  CHECK(plan["workflows"][0]["jobs"][0]["runs"] == "yes");
  CHECK(plan["workflows"][1]["jobs"][1]["runs"] == "yes");
  CHECK(contains(run({"plan", "--changed", "x", "--why", "gpu.yml:gpu"}).output,
                 "gpu.yml:gpu will not start\n  the workflow will not start\n    .github/workflows/gpu.yml:3: "));
}

TEST_CASE_METHOD(GpuProject, "the change is the branch's work unless one is given", "[cli]") {
  git({"checkout", "--quiet", "-b", "topic"});
  write("committed", "1");
  commit();
  git({"checkout", "--quiet", "main"});
  write("only-on-main", "2");
  commit();
  git({"checkout", "--quiet", "topic"});
  git({"mv", "gpu/kernel.c", "gpu/moved.c"});
  write("untracked", "3");
  remove("ci/setup.sh");

  CHECK(change_for(path()) == Lines{"A committed", "A untracked", "D ci/setup.sh", "R gpu/moved.c"});
  CHECK(change_for(path(), {"--staged"}) == Lines{"A committed", "R gpu/moved.c"});
  CHECK(change_for(path(), {"--rev", "topic"}) == Lines{"A committed"});
  CHECK(change_for(path(), {"--range", "topic...main"}) == Lines{"A only-on-main"});
  CHECK(change_for(path(), {"--event", "schedule"}) == Lines{"unknown"});
  CHECK(change_for(path(), {"--ref", "refs/tags/v1"}) == Lines{"unknown"});
  CHECK(change_for(path() / "gpu", {"--changed", ".", "--changed", "moved.c", "--changed", "new.c", "--deleted",
                                    "../old"}) == Lines{"A gpu/new.c", "D old", "M gpu/moved.c"});

  const Scratch shallow;
  shallow.git({"clone", "--quiet", "--depth=1", "--branch=topic", "file://" + path().string(), "."});
  check_refused(run_willrun(shallow.path(), {"plan", "--base", "main"}), "git fetch");

  const ScratchRepository unborn;
  unborn.write(".github/workflows/lint.yml", lint_workflow_text);
  CHECK(change_for(unborn.path()) == Lines{"A .github/workflows/lint.yml"});
}

TEST_CASE_METHOD(GpuProject, "short refs and implied events are understood", "[cli]") {
  git({"tag", "stable"});
  git({"branch", "v2"});
  git({"update-ref", "refs/remotes/origin/release/1", "HEAD"});
  for (const std::string_view ref :
       {"heads/main", "tags/stable", "heads/v2", "tags/v3.0.0-rc1", "tags/ciflow/gpu/7", "heads/1.2.x"}) {
    const Event event = event_for(path(), {"--ref", std::string(after(ref, '/'))});
    CHECK(event.name == "push");
    CHECK(event.ref == fmt::format("refs/{}", ref));
  }
  CHECK(event_for(path(), {"--base", "origin/release/1"}).base == "release/1");
  CHECK(event_for(path(), {"--base", "release/1"}).base == "release/1");
  CHECK(event_for(path(), {"--action", "labeled", "--label", "a", "--label", "b"}).added_label == "b");
  const Event dispatch = event_for(path(), {"--input", "Flags=a=b c"});
  CHECK(dispatch.name == "workflow_dispatch");
  CHECK(dispatch.inputs.at("flags") == "a=b c");
}

TEST_CASE_METHOD(GpuProject, "who lists the jobs that use a file", "[cli]") {
  const auto users = command_json(path() / "ci", {"who", "setup.sh"})["files"][0];
  CHECK(users["file"] == "ci/setup.sh");
  REQUIRE(users["jobs"].size() == 1);
  CHECK(users["jobs"][0]["id"] == "gpu");
  CHECK(users["jobs"][0]["kind"] == "executes");
  CHECK(users["jobs"][0]["starts"] == "no");
  CHECK(contains(run({"who", "ci/setup.sh"}).output, "  gpu.yml:gpu executes it, and will not start\n"));

  const CommandResult absent = run({"who", "new.txt"});
  CHECK(absent.output == "new.txt: no job found that uses it\n");
  CHECK(contains(absent.errors, "taken as a new file"));
}

TEST_CASE_METHOD(GpuProject, "a mistake gets one line and status 2", "[cli]") {
  const std::vector<std::pair<Strings, std::string>> mistakes{
      {{}, "name a command"},
      {{"chek"}, "unknown command `chek`; did you mean `check`?"},
      {{"check", "--formt=json"}, "did you mean `--format`?"},
      {{"--rev", "HEAD", "check"}, "go after its name"},
      {{"check", "--format", "xml"}, "unknown format `xml`; choose `text`, `json`, `github`, `sarif` or `lintrunner`"},
      {{"check", "--format"}, "--format"},
      {{"check", "--rule", "mising-path"}, "did you mean `missing-path`?"},
      {{"check", "--fail-on", "warn"}, "unknown level `warn`"},
      {{"check", "--as-of", "2026-02-30"}, "`2026-02-30` is not a date"},
      {{"check", "--rev", "nowhere"}, "`nowhere` names no commit"},
      {{"check", "--rev", ""}, "--rev needs a value"},
      {{"check", "--rev", "HEAD", "--staged"}, "not both"},
      {{"check", "--repository", "alone"}, "is not OWNER/NAME"},
      {{"check", "no/such\x1b\nfile"}, "`no/such\\x1b\\nfile` is not a file or folder"},
      {{"-C", "missing", "check"}, "missing` is not a folder"},
      {{"plan", "gpu/kernel.c"}, "unexpected argument `gpu/kernel.c`"},
      {{"plan", "--event", "pull-request"}, "did you mean `pull_request`?"},
      {{"plan", "--action", "labelled"}, "did you mean `labeled`?"},
      {{"plan", "--assume", "vars.x"}, "is not NAME=VALUE"},
      {{"plan", "--changed", "../x"}, "outside the repository"},
      {{"plan", "--base", "nowhere"}, "`nowhere` names no commit"},
      {{"plan", "--range", "main...nowhere"}, "`nowhere` names no commit"},
      {{"plan", "--why", "lnit"}, "did you mean `lint`?"},
      {{"who"}, "FILE is required"},
      {{"rules", "nothing-like-it"}, "unknown rule"},
  };
  for (const auto& [arguments, cause] : mistakes) check_refused(run(arguments), cause);

  const Scratch empty;
  check_refused(run_willrun(empty.path(), {"check"}), "no workflows in ");
  check_refused(run_willrun(empty.path(), {"check", "absent"}), "`absent` does not exist");
}

TEST_CASE("help and version need no repository", "[cli]") {
  const Scratch empty;
  CHECK(run_willrun(empty.path(), {"--version"}).output == "willrun " WILLRUN_VERSION "\n");
  CHECK(contains(run_willrun(empty.path(), {"--help"}).output, "Exit status"));
  const CommandResult help = run_willrun(empty.path(), {"plan", "--help"});
  CHECK(help.status == 0);
  CHECK(contains(help.output, "--changed FILE"));
}

TEST_CASE_METHOD(GpuProject, "the binary survives a closed pipe and reports a failed write", "[cli]") {
  const auto run_after = [&](const std::string& redirection) {
    return run_process(
        {"sh", "-c", "cd \"$1\" && " + redirection + " && exec \"$0\" check", WILLRUN_BINARY, path().string()});
  };
  const ProcessResult piped = run_after("true");
  CHECK(piped.status == 1);
  CHECK_FALSE(contains(piped.output, '\x1b'));

  const ProcessResult closed = run_after("mkfifo .git/pipe && exec 3<>.git/pipe >.git/pipe 3<&-");
  CHECK(closed.status == 1);
  CHECK(closed.errors.empty());

  const ProcessResult unwritable = run_after("exec 1<gpu/kernel.c");
  CHECK(unwritable.status == 2);
  CHECK(unwritable.errors.starts_with("willrun: cannot write the output: "));
}

TEST_CASE("every rule is listed and finds something in its own example", "[cli]") {
  for (const rules::Rule* rule : rules::all()) {
    const std::string name(rule->name);
    CAPTURE(name);
    const Scratch folder;
    for (const rules::ExampleFile& file : rule->example) folder.write(std::string(file.path), file.text);
    const auto found = command_json(folder.path(), {"check", "--all", "--rule", name, "--as-of", "2026-12-25"});
    REQUIRE_FALSE(found["findings"].empty());
    CHECK(found["findings"][0]["rule"] == name);
    CHECK(contains(run_willrun(folder.path(), {"rules"}).output, rule->summary));
    CHECK(contains(run_willrun(folder.path(), {"rules", name}).output, fmt::format(" [{}]\n", name)));
  }
}

TEST_CASE("docs/rules.md is current", "[cli]") {
  std::ostringstream page;
  page << std::ifstream(WILLRUN_SOURCE_DIR "/docs/rules.md").rdbuf();
  const bool current = page.str() == run_willrun(".", {"rules", "--format", "markdown"}).output;
  INFO("regenerate it with: scripts/rewrite-golden");
  CHECK(current);
}

}  // namespace willrun
