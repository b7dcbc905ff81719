#include <fstream>

#include "support/catch.h"
#include "support/command.h"
#include "yaml/edits.h"
#include "yaml/parse.h"

namespace willrun {
namespace {

const std::string hooks_path = ".pre-commit-config.yaml";
const std::string bot_path = ".github/workflows/willrun.yml";

struct NewProject : ScratchRepository {
  NewProject() {
    write(".github/workflows/ci.yml",
          "on:\n  pull_request:\n    paths: ['.github/**', 'gone/**']\njobs:\n  a:\n    runs-on: ubuntu-latest\n"
          "    steps:\n      - uses: actions/checkout@v7\n      - run: bash ci/a.sh\n");
    write("ci/a.sh", "make\n");
    commit();
  }

  CommandResult run(const Strings& arguments) const { return run_willrun(path(), arguments); }
};

std::string with_one_item(const std::string& text) {
  return yaml::with_items(SourceFile("a.yml", text), "list", {{"a: 1", "b: 2"}}).value_or("declined");
}

}  // namespace

TEST_CASE("an item is added to a list in the way that the file is written", "[init]") {
  CHECK(with_one_item("") == "list:\n  - a: 1\n    b: 2\n");
  CHECK(with_one_item("# note\nx: 1") == "# note\nx: 1\nlist:\n  - a: 1\n    b: 2\n");
  CHECK(with_one_item("list: []  # none\nx: 1\n") == "list:  # none\n  - a: 1\n    b: 2\nx: 1\n");
  CHECK(with_one_item("list:\n# - z\n") == "list:\n  - a: 1\n    b: 2\n# - z\n");
  CHECK(with_one_item("list:\r\n-   z: 1 # z\r\nx: 1\r\n") ==
        "list:\r\n-   z: 1 # z\r\n-   a: 1\r\n    b: 2\r\nx: 1\r\n");
  CHECK(with_one_item("list:\n  - z: |\n      text\n\nx: 1\n") ==
        "list:\n  - z: |\n      text\n  - a: 1\n    b: 2\n\nx: 1\n");
  CHECK(with_one_item("list:\n  -\n    z: 1\n") == "list:\n  -\n    z: 1\n  - a: 1\n    b: 2\n");
  CHECK(with_one_item("list:\n- z: &k [1]\n- z: *k\n") == "list:\n- z: &k [1]\n- z: *k\n- a: 1\n  b: 2\n");
  CHECK(with_one_item("\xEF\xBB\xBFx: 1\n") == "\xEF\xBB\xBFx: 1\nlist:\n  - a: 1\n    b: 2\n");
  for (const char* text : {"list: [z]\n", "{x: 1}\n", "list: z\n", "- z\n"}) CHECK(with_one_item(text) == "declined");
}

TEST_CASE("any text is written as a scalar that reads back", "[init]") {
  const std::string text = GENERATE("a b", "null", "1.10", "it's: #1", "*.md", "a\n\"b\"\\", " a", "é, [b]");
  const SourceFile file("a.yml", "[" + yaml::as_scalar(text) + "]");
  CHECK(yaml::parse(file).root.items.at(0).text() == text);
}

TEST_CASE("init sets up the hook and the bot once", "[init]") {
  const NewProject project;
  const CommandResult first = project.run({"init", "--action", "OWNER/willrun@v" WILLRUN_VERSION});
  CHECK(first.status == 0);
  CHECK_THAT(first.output, holds_text("added the hook") && holds_text("wrote " + bot_path));
  std::ostringstream example;
  example << std::ifstream(WILLRUN_SOURCE_DIR "/docs/examples/willrun.yml").rdbuf();
  CHECK(project.read(bot_path) == example.str());
  CHECK(project.run({"check", bot_path}).status == 0);
  project.commit();
  CHECK(project.run({"init"}).output == hooks_path + " has the hook already\n" + bot_path + " runs the bot already\n");
  CHECK(project.git({"status", "--porcelain"}).empty());
}

TEST_CASE("init writes the bot's workflow for the default branch", "[init]") {
  const NewProject project;
  SECTION("a configured one") { project.write(".github/willrun.yml", "default-branch: c++\n"); }
  SECTION("the only one") { project.git({"branch", "--move", "c++"}); }
  CHECK_THAT(project.run({"init", "--bot"}).output, holds_text("`c++`"));
  CHECK_THAT(project.read(bot_path), holds_text(R"(branches: ['c\+\+'])"));
  CHECK_FALSE(std::filesystem::exists(project.path() / hooks_path));
}

TEST_CASE("init overwrites nothing", "[init]") {
  const NewProject project;
  SECTION("a workflow of that name, which git ignores") {
    project.write(".gitignore", "willrun.yml\n");
    project.write(bot_path, "mine");
    CHECK_THAT(project.run({"init", "--bot"}).output, holds_text("as it is"));
    CHECK(project.read(bot_path) == "mine");
  }
  SECTION("a broken configuration") {
    project.write(hooks_path, "repos: [\n");
    CHECK_THAT(project.run({"init"}).errors, holds_text(hooks_path + ':'));
    CHECK(project.git({"status", "--porcelain"}) == "?? " + hooks_path);
  }
  SECTION("a file behind a symlink") {
    const Scratch outside;
    outside.write("hooks.yaml", "repos: []\n");
    project.symlink(hooks_path, (outside.path() / "hooks.yaml").string());
    CHECK(project.run({"init", "--hook"}).status == 2);
    CHECK(outside.read("hooks.yaml") == "repos: []\n");
  }
}

TEST_CASE("check --add-ignores hides today's findings and no later one", "[init]") {
  const NewProject project;
  const std::string kept = "# ours\nrules:\n  orphan-script: off\n";
  project.write(".github/willrun.yaml", kept);
  const CommandResult added = project.run({"check", "--add-ignores", "old: it's known"});
  CHECK(added.status == 0);
  CHECK(added.errors == "willrun: ignored 2 findings in .github/willrun.yaml\n");
  CHECK(project.read(".github/willrun.yaml") == kept + R"(ignore:
  - rule: dead-path
    file: .github/workflows/ci.yml
    subject: 'gone/**'
    reason: 'old: it''s known'
  - rule: missing-path
    file: .github/workflows/ci.yml
    subject: ci/a.sh
    reason: 'old: it''s known'
)");
  CHECK(project.run({"check", "--add-ignores", "again"}).errors == "willrun: there is nothing to ignore\n");
  project.write("ci/a.sh", "bash ci/b.sh\n");
  project.write("ci/b.sh", "make\n");
  CHECK_THAT(project.run({"check"}).output, holds_text("leaves out `ci/b.sh`"));
  CHECK(project.run({"check", "--add-ignores", "x", "--staged"}).status == 2);
}

TEST_CASE("check --since with three dots does not blame a branch for what the base has mended", "[init]") {
  const NewProject project;
  project.git({"branch", "behind"});
  project.write("gone/back.c");
  project.commit();
  project.git({"switch", "--quiet", "behind"});
  CHECK(project.run({"check", "--since=main"}).status == 1);
  CHECK(project.run({"check", "--since=main...HEAD"}).status == 0);
}

TEST_CASE("a repository that ignores case on disk is judged as GitHub does, by git's spelling", "[init]") {
  const NewProject project;
  project.git({"config", "core.ignorecase", "true"});
  project.git({"mv", "ci/a.sh", "ci/A.sh"});
  CHECK_THAT(project.run({"check"}).output, holds_text("[missing-script]"));
}

}  // namespace willrun
