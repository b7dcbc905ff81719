#include <fmt/format.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/path.h"
#include "cli/config.h"
#include "source/memory_tree.h"
#include "source/rewrite.h"
#include "support/catch.h"
#include "support/command.h"

namespace willrun {
namespace {

const std::string gated_file = ".github/workflows/gpu.yml";
const std::string config_path = ".github/willrun.yml";

/// `entries` start on line 5, and each of `commands` is a step.
std::string workflow_with_gate(const Strings& entries, const Strings& commands) {
  std::string text = "on:\n  pull_request:\n    paths:\n      - '.github/workflows/**'\n";
  for (const std::string& entry : entries) text += fmt::format("      - {}\n", entry);
  text += "jobs:\n  gpu:\n    runs-on: ubuntu-latest\n    steps:\n      - uses: actions/checkout@v7\n";
  for (const std::string& command : commands) text += fmt::format("      - run: {}\n", command);
  return text;
}

struct AdoptedProject : ScratchRepository {
  explicit AdoptedProject(const std::string& workflow) {
    write(gated_file, workflow);
    write("tools/a.sh", "echo a\n");
    write("tools/b.sh", "echo b\n");
    write("src/main.c");
  }

  CommandResult check(Strings arguments = {}) const {
    arguments.insert(arguments.begin(), "check");
    return run_willrun(path(), arguments);
  }

  /// "severity rule file subjects" for each finding.
  Lines findings(Strings arguments = {}) const {
    append(arguments, Strings{"--format", "json"});
    const CommandResult result = check(arguments);
    REQUIRE(result.errors.empty());
    const nlohmann::json document = nlohmann::json::parse(result.output);
    Lines lines;
    for (const auto& finding : document["findings"]) {
      const auto field = [&](const char* name) { return finding[name].get<std::string>(); };
      lines.push_back(fmt::format("{} {} {} {}", field("severity"), field("rule"), path::name(field("file")),
                                  join(finding["subjects"].get<Strings>(), ",")));
    }
    return lines;
  }
};

const Strings both_scripts{"bash tools/a.sh", "bash tools/b.sh"};

std::string config_mistake(const std::string& text) {
  try {
    cli::load_config(MemoryTree{{config_path, text}});
  } catch (const Error& error) {
    return std::string(without_prefix(error.what(), config_path));
  }
  return "";
}

std::string documented(const std::string& name) {
  std::ostringstream text;
  text << std::ifstream(WILLRUN_SOURCE_DIR "/docs/" + name).rdbuf();
  return text.str();
}

TEST_CASE("check --fix and --diff change only the lines that they must", "[adopt]") {
  const int style = GENERATE(0, 1, 2);
  const auto saved = [&](const std::string& text) {
    if (style == 1) return std::string(byte_order_mark) + replace_all(text, "\n", "\r\n");
    if (style == 0) return text;
    // The list comes last, with no line end after it.
    const std::size_t jobs = text.find("jobs:");
    return text.substr(jobs) + text.substr(0, jobs - 1);
  };
  const std::string broken = saved(workflow_with_gate({"\"./src/**\"  # sources"}, both_scripts));
  const std::string mended =
      saved(workflow_with_gate({"\"src/**\"  # sources", "\"tools/a.sh\"", "\"tools/b.sh\""}, both_scripts));
  const AdoptedProject project(broken);

  const CommandResult patch = project.check({"--diff"});
  CHECK(patch.status == 1);
  CHECK(project.read(gated_file) == broken);
  project.write("fix.patch", patch.output);
  project.git({"apply", "fix.patch"});
  CHECK(project.read(gated_file) == mended);

  project.write(gated_file, broken);
  const auto mode = std::filesystem::perms::owner_all | std::filesystem::perms::group_read;
  std::filesystem::permissions(project.path() / gated_file, mode);
  const CommandResult fixed = project.check({"--fix"});
  CHECK(fixed.status == 0);
  CHECK(contains(fixed.errors, "fixed 2 findings in 1 file"));
  CHECK(std::filesystem::status(project.path() / gated_file).permissions() == mode);
  CHECK(project.check({"--fix"}).errors == "willrun: fixed 0 findings in 0 files\n");
  CHECK(project.read(gated_file) == mended);
}

TEST_CASE("check --fix keeps to what was asked for", "[adopt]") {
  const std::string broken = workflow_with_gate({"./src/**"}, both_scripts);
  const AdoptedProject project(broken);
  std::string expected = broken;
  SECTION("a rule") {
    project.check({"--fix", "--rule", "dead-path"});
    expected = workflow_with_gate({"src/**"}, both_scripts);
  }
  SECTION("a path") { project.check({"--fix", "src/main.c"}); }
  SECTION("an ignored subject") {
    project.write(config_path, "ignore: [{subject: tools/a.sh, reason: slow}]");
    project.check({"--fix"});
    expected = workflow_with_gate({"src/**", "tools/b.sh"}, both_scripts);
  }
  SECTION("another state than the disk's") {
    project.commit();
    CHECK(project.check({"--fix", "--staged"}).status == 2);
    CHECK(project.check({"--fix", "--rev", "HEAD"}).status == 2);
    CHECK(contains(project.check({"--diff", "--rev", "HEAD"}).output, "+      - src/**\n"));
  }
  CHECK(project.read(gated_file) == expected);
}

TEST_CASE("check --fix declines an edit that brings a finding, and keeps the others", "[adopt]") {
  // Once the exclusion works, the filter leaves out the job's script.
  const std::string harmful = workflow_with_gate({"tools/**", "src/**", "'!./tools/**'"}, {"bash tools/a.sh"});
  const AdoptedProject project(harmful);
  project.write(".github/workflows/lint.yml", workflow_with_gate({"./src/**"}, {"echo lint"}));
  const CommandResult result = project.check({"--fix"});
  CHECK(result.status == 1);
  CHECK_THAT(result.errors, holds_text("the edit would bring a new") && holds_text("; declined 1"));
  CHECK(project.read(gated_file) == harmful);
  CHECK(project.read(".github/workflows/lint.yml") == workflow_with_gate({"src/**"}, {"echo lint"}));
}

TEST_CASE("Rewrites take odd names, and spare a file that changed meanwhile", "[adopt]") {
  const ScratchRepository folder;
  const std::string lines = "1\n2\n3\n4\n5\n6\n7\n8\n9\n";
  const std::vector<Rewrite> files{{"a b.yml", lines, "0\n" + lines + "10"}, {"q\"\t.yml", "x", "y\n"}};
  for (const Rewrite& file : files) folder.write(file.path, file.before);
  folder.write("patch", as_patch(files));
  folder.git({"apply", "patch"});
  for (const Rewrite& file : files) CHECK(folder.read(file.path) == file.after);

  folder.write(files[0].path, lines);
  CHECK_THROWS_WITH(write_files(folder.path(), files), holds_text("changed while"));
  CHECK(folder.read(files[0].path) == lines);
  CHECK_FALSE(contains(folder.git({"status", "--short"}), ".willrun-"));
}

TEST_CASE("Suppression comments hide their line, their file or one subject", "[adopt]") {
  const std::string dead = "warning dead-path gpu.yml gone/away/**";
  const std::string idle = "warning unused-suppression gpu.yml ";
  const auto listing = [](const std::string& entry) { return workflow_with_gate({entry}, {"echo"}); };
  const std::vector<std::pair<std::string, Lines>> cases{
      {listing("gone/away/**"), {dead}},
      {listing("gone/away/** # willrun: ignore[dead-path] it's coming"), {}},
      {listing("src/**\n      # willrun: ignore[dead-path] soon\n      # really\n      - gone/away/**"), {}},
      {"# CI\n\n# willrun: ignore[dead-path] soon\n---\n" + listing("gone/away/**"), {}},
      {listing("src/** # willrun: ignore[dead-path] x\n      - gone/away/**"), {idle + "dead-path", dead}},
      {listing("gone/away/** # willrun: ignore[dead-path, stale-pin] x"), {idle + "stale-pin"}},
      {listing("gone/away/** # willrun: ignore[deadpath] x"), {dead, idle + "deadpath"}},
      {listing("gone/away/** # willrun: ignore"), {dead, idle}},
      {workflow_with_gate({}, {"|\n          echo \"a # willrun: ignore[dead-path] b\""}), {}},
      {workflow_with_gate({}, {"bash tools/a.sh # willrun: ignore[missing-path] slow", "bash tools/b.sh"}),
       {"warning missing-path gpu.yml tools/b.sh"}},
  };
  const AdoptedProject project("");
  for (const auto& [workflow, expected] : cases) {
    CAPTURE(workflow);
    project.write(gated_file, workflow);
    CHECK(project.findings() == expected);
  }
  CHECK_FALSE(contains(project.check().output, "a.sh"));
}

TEST_CASE("A script's suppression is unused only if its rule ran", "[adopt]") {
  const AdoptedProject project(workflow_with_gate({"tools/**"}, both_scripts));
  project.write("tools/a.sh", "# willrun: ignore[missing-script] generated\r\nbash tools/made.sh\r\n");
  CHECK(project.findings().empty());
  project.write("tools/made.sh");
  const Lines idle{"warning unused-suppression a.sh missing-script"};
  CHECK(project.findings() == idle);
  CHECK(project.findings({"--rule", "unused-suppression"}) == idle);
  CHECK(project.findings({"--rule", "unused-suppression", "--rule", "dead-path"}).empty());
  project.write(".github/workflows/broken.yml", "# willrun: ignore[dead-path] x\non: [");
  CHECK(project.findings({"--rule", "unused-suppression"}).empty());
  project.remove(".github/workflows/broken.yml");
  project.write(config_path, "rules: {missing-script: off}");
  CHECK(project.findings().empty());
}

TEST_CASE("The configuration sets severities and ignores", "[adopt]") {
  const std::string gap = "warning missing-path gpu.yml tools/a.sh,tools/b.sh";
  const std::vector<std::pair<std::string, Lines>> cases{
      {"# nothing yet\n", {gap}},
      {"rules: {missing-path: off}", {}},
      {"rules: {missing-path: note}", {}},
      {"rules: {missing-path: error}", {"error missing-path gpu.yml tools/a.sh,tools/b.sh"}},
      {"ignore: [{rule: missing-path, file: '**/g*.yml', reason: x}]", {}},
      {"ignore: [{subject: tools/, reason: x}]", {}},
      {"ignore: [{subject: [tools/b.*], reason: x}]", {"warning missing-path gpu.yml tools/a.sh"}},
      {"ignore: [{rule: dead-path, reason: x}]", {"warning unused-suppression willrun.yml dead-path", gap}},
  };
  const AdoptedProject project(workflow_with_gate({}, both_scripts));
  project.commit();
  for (const auto& [config, expected] : cases) {
    CAPTURE(config);
    project.write(config_path, config);
    CHECK(project.findings() == expected);
  }
  project.write(config_path, "rule: {}");
  CHECK(project.check().status == 2);
  CHECK(project.findings({"--rev", "HEAD"}) == Lines{gap});
}

TEST_CASE("A mistake in the configuration gets its position", "[adopt]") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"ignores: []", ":1:1: unknown key `ignores`; did you mean `ignore`?"},
      {"rules:\n  dead_path: off", ":2:3: unknown rule `dead_path`; did you mean `dead-path`?"},
      {"rules: {dead-path: warnin}", ":1:20: unknown severity `warnin`; did you mean `warning`?"},
      {"ignore: [{rule: dead-path}]", ":1:10: an entry of `ignore` needs `reason`"},
      {"ignore: [{reason: x}]", ":1:10: an entry of `ignore` needs `rule`, `file` or `subject`"},
      {"ignore: [{file: [], reason: x}]", ":1:17: `file` needs text here"},
      {"required-checks: lint", ":1:18: `required-checks` must be a list"},
      {"script-inputs: [{uses: a/b@v1, input: x}]", ":1:24: write `a/b`, without a ref"},
      {"repository: engine", ":1:13: `engine` is not OWNER/NAME"},
      {"novelty: 1\nversion: 2", ":2:10: this release reads only `version: 1`; a later version needs a newer willrun"},
  };
  for (const auto& [text, message] : cases) CHECK(config_mistake(text) == message);
  CHECK(config_mistake("rules: [").starts_with(":1:"));
}

TEST_CASE("The documented configuration loads", "[adopt]") {
  const std::string page = documented("configuration.md");
  const std::size_t start = page.find("version: 1");
  const MemoryTree tree{{config_path, page.substr(start, page.find("```", start) - start)}};
  const cli::Config config = cli::load_config(tree);
  const Settings& settings = config.settings;
  CHECK(Strings{settings.repository, settings.default_branch, settings.label_prefix} ==
        Strings{"acme/engine", "trunk", "ci/"});
  CHECK(settings.required_checks == Strings{"lint", "all-green"});
  CHECK(settings.families.at(0) == Strings{"cpu.yml", "gpu-*.yml"});
  CHECK(settings.script_inputs.at(0).input == "commands");
  CHECK(settings.tools.at(0).installs == Strings{"conanfile.txt", "conan.lock"});
  CHECK(settings.tools.at(0).reads == Strings{".conanrc"});
  CHECK(config.policy.ignores.at(0).subjects == Strings{"ci/notify.sh", "docs/"});
}

TEST_CASE("The schema and the loader agree", "[adopt]") {
  const nlohmann::json schema = nlohmann::json::parse(documented("willrun.schema.json"));
  Strings in_schema = schema["definitions"]["rule"]["enum"].get<Strings>();
  Strings registered = rules::rule_names();
  sort_unique(in_schema);
  sort_unique(registered);
  CHECK(in_schema == registered);

  // The loader's refusal of a strange name lists those that it takes.
  const auto check_names = [](const std::string& config, const Strings& names) {
    const std::string message = config_mistake(config);
    CAPTURE(message);
    for (const std::string& name : names) CHECK(contains(message, fmt::format("`{}`", name)));
    CHECK(static_cast<std::size_t>(std::ranges::count(message, '`')) == 2 * (names.size() + 1));
  };
  const auto keys_of = [](const nlohmann::json& object) {
    Strings keys;
    for (const auto& [key, value] : object["properties"].items()) keys.push_back(key);
    return keys;
  };
  const nlohmann::json& keys = schema["properties"];
  check_names("zzzzzzzz: 1", keys_of(schema));
  check_names("rules: {dead-path: zzzzzzzz}", keys["rules"]["additionalProperties"]["enum"].get<Strings>());
  for (const char* list : {"ignore", "script-inputs", "tools"}) {
    const nlohmann::json& entry = keys[list]["items"];
    check_names(fmt::format("{}: [zzzzzzzz: 1]", list), keys_of(entry));
    for (const std::string& left_out : keys_of(entry)) {
      nlohmann::json written;
      for (const std::string& key : keys_of(entry)) written[key] = "dead-path";
      written.erase(left_out);
      const bool is_refused = !config_mistake(fmt::format("{}: [{}]", list, written.dump())).empty();
      CHECK(is_refused == has(entry["required"].get<Strings>(), left_out));
    }
  }
}

TEST_CASE("check --since compares subject by subject", "[adopt]") {
  const std::string old = workflow_with_gate({}, {"bash tools/a.sh"});
  const AdoptedProject project(old);
  const Strings since{"--since", "HEAD", "--rule", "missing-path"};
  const Lines gap{"warning missing-path gpu.yml tools/a.sh"};
  CHECK(project.findings(since) == gap);
  project.commit();
  Lines expected;
  SECTION("moved lines") { project.write(gated_file, "name: GPU\n\n" + old); }
  SECTION("a renamed workflow") { project.git({"mv", gated_file, ".github/workflows/cuda.yml"}); }
  SECTION("a new file in an old finding") {
    project.write(gated_file, workflow_with_gate({}, both_scripts));
    expected = {"warning missing-path gpu.yml tools/b.sh"};
  }
  SECTION("a copied workflow") {
    project.write(".github/workflows/cuda.yml", old);
    expected = {"warning missing-path cuda.yml tools/a.sh"};
  }
  SECTION("a note that became a warning") {
    project.write(".github/workflows/all.yml", workflow_with_gate({"tools/**"}, {"bash tools/a.sh"}));
    project.commit();
    CHECK(project.findings({"--all", "--rule", "missing-path"}) == Lines{"note missing-path gpu.yml tools/a.sh"});
    project.remove(".github/workflows/all.yml");
    expected = gap;
  }
  SECTION("a base without workflows") {
    project.remove(".github");
    project.commit();
    project.write(gated_file, old);
    expected = gap;
  }
  SECTION("a base with a broken configuration") {
    project.write(config_path, "rule: {}");
    project.commit();
    project.remove(config_path);
  }
  SECTION("an unknown revision") { CHECK(project.check({"--since", "nowhere"}).status == 2); }
  CHECK(project.findings(since) == expected);
}

TEST_CASE("check --since measures both sides on one day", "[adopt]") {
  const AdoptedProject project(workflow_with_gate({}, {"pip install torch==2.3.0.dev20240301"}));
  project.commit();
  CHECK(project.findings({"--rule", "stale-pin", "--rev", "HEAD"}).empty());
  CHECK(project.findings({"--rule", "stale-pin", "--as-of", "2025-01-01"}) == Lines{"warning stale-pin gpu.yml torch"});
  CHECK(project.findings({"--since", "HEAD", "--as-of", "2025-01-01"}).empty());
}

}  // namespace
}  // namespace willrun
