#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "support/catch.h"
#include "support/command.h"
#include "support/lint.h"

namespace willrun {
namespace {

struct RankedProject : ScratchRepository {
  RankedProject() {
    for (const char* file : {"src/main.c", "ci/build.sh", "ci/pack.sh", "ci/sign.sh"}) write(file, "make\n");
  }

  static std::string file_of(std::string_view name) { return fmt::format(".github/workflows/{}.yml", name); }
  /// Its filter has `src/**`, its own file and `entries`.
  void filtered(std::string_view name, std::string_view entries, std::string_view command = "make") const {
    write(file_of(name), fmt::format("on:\n  pull_request:\n    paths: ['src/**', '{}'{}]\njobs:\n{}", file_of(name),
                                     entries, job_running(name, command)));
  }
  void started_by(std::string_view name, std::string_view event, std::string_view command) const {
    write(file_of(name), fmt::format("on: {}\njobs:\n{}", event, job_running(name, command)));
  }
  std::string check(Strings arguments = {}) const {
    arguments.insert(arguments.begin(), {"check", "--as-of", "2026-01-01"});
    return run_willrun(path(), arguments).output;
  }
  /// The workflow of each finding in the text, with those of its copies after a `+`.
  std::string shown(const Strings& arguments = {}) const {
    const std::string text = check(arguments);
    std::string names;
    for (const std::string_view line : split_lines(text)) {
      const bool is_copy = line.starts_with("  also: ");
      if (!is_copy && !line.starts_with(".github/")) continue;
      const std::string_view file = line.substr(line.find(".github/"));
      names += is_copy ? "+" : " ";
      names += before(file.substr(std::string_view(".github/workflows/").size()), '.');
    }
    return std::string(trim(names));
  }
};

TEST_CASE("A copied mistake is one finding for people, and a record a place for programs", "[ranking]") {
  const RankedProject project;
  for (const char* name : {"a", "b", "c"}) project.filtered(name, ", './ci/**'");
  project.filtered("d", ", './ci/*.sh'");
  project.commit();
  CHECK(project.shown() == "a+b+c d");
  CHECK_THAT(project.check(), holds_text("2 warnings (and 2 copies) in 4 workflows"));

  const auto records = nlohmann::json::parse(project.check({"--format", "json"}))["findings"];
  REQUIRE(records.size() == 4);
  CHECK_FALSE(records[0].contains("copy_of"));
  CHECK(records[2]["copy_of"] == records[0]["fingerprint"]);
  CHECK(records[2]["rank"] == 1);
  CHECK_FALSE(records[3].contains("copy_of"));
  CHECK(records[3]["rank"] == 2);

  SECTION("a copy can be asked for alone") { CHECK(project.shown({RankedProject::file_of("b")}) == "b"); }
  SECTION("suppressing the first leaves the others") {
    const std::string file = RankedProject::file_of("a");
    project.write(file, "# willrun: ignore[dead-path] kept\n" + project.read(file));
    CHECK(project.shown() == "b+c d");
  }
  SECTION("only a new copy is new") {
    project.filtered("e", ", './ci/**'");
    CHECK(project.shown({"--since", "HEAD"}) == "e");
  }
  SECTION("a fix mends every copy") {
    project.check({"--fix"});
    CHECK(project.shown().empty());
  }
  SECTION("a comment has one bullet and one patch") {
    project.git({"switch", "--quiet", "--create", "topic"});
    for (const char* name : {"e", "f"}) project.filtered(name, ", './ci/**'");
    const std::string comment = run_willrun(project.path(), {"comment"}).output;
    CHECK(comment.find("**warning**") == comment.rfind("**warning**"));
    CHECK_THAT(comment, holds_text("also `.github/workflows/f.yml:3`: the same"));
    CHECK_THAT(comment, holds_text("+++ b/.github/workflows/e.yml"));
    CHECK_THAT(comment, holds_text("+++ b/.github/workflows/f.yml"));
  }
}

TEST_CASE("Filters that leave out the same file are one finding, which loses none of their other files", "[ranking]") {
  const RankedProject project;
  project.filtered("a", "", "sh ci/build.sh && sh ci/pack.sh");
  project.filtered("b", "", "sh ci/build.sh");
  project.filtered("c", "", "sh ci/sign.sh");
  CHECK(project.shown() == "b+a c");
  CHECK_THAT(project.check(), holds_text("add `ci/build.sh` and `ci/pack.sh`"));
}

TEST_CASE("Findings are ranked by harm, then by what starts the workflow, then by places", "[ranking]") {
  const RankedProject project;
  project.filtered("a", "", "sh ci/sign.sh");
  project.filtered("b", "", "sh ci/build.sh");
  project.filtered("c", "", "sh ci/build.sh");
  project.started_by("d", "issues", "sh ci/gone.sh");
  project.started_by("e", "push", "sh ci/lost.sh");
  CHECK(project.shown() == "e d b+c a");

  project.write(RankedProject::file_of("f"),
                "on: push\njobs:\n  f:\n    runs-on: ubuntu-latest\n    steps: [uses: actions/checkout@v3]\n");
  CHECK(project.shown() == "e d b+c a f");
  CHECK_FALSE(contains(project.check(), "Start with"));

  project.write(RankedProject::file_of("g"),
                "on: push\njobs:\n  g:\n    runs-on: ubuntu-20.04\n    steps: [run: make]\n");
  project.write(RankedProject::file_of("h"), "on: push\n");
  CHECK(project.shown() == "h g e d b+c a f");
}

TEST_CASE("A long list opens with three findings of different rules", "[ranking]") {
  const RankedProject project;
  for (const char* name : {"a", "b", "c", "d"}) project.started_by(name, "push", fmt::format("sh ci/{}.sh", name));
  project.filtered("e", "", "sh ci/build.sh");
  project.filtered("f", ", './ci/**'");
  const std::string text = project.check();
  CHECK_THAT(text, Catch::Matchers::StartsWith("Start with these:\n  1. .github/workflows/a.yml:"));
  CHECK_THAT(text, holds_text("\n  2. .github/workflows/e.yml:"));
  CHECK_THAT(text, holds_text("\n  3. .github/workflows/f.yml:"));
  CHECK_FALSE(contains(text, "\n  4. "));
}

TEST_CASE("A replay outranks the table, and counts a copy's commits", "[ranking]") {
  const RankedProject project;
  project.started_by("a", "push", "sh ci/lost.sh");
  project.filtered("b", "", "sh ci/build.sh");
  project.filtered("c", "", "sh ci/build.sh && sh ci/pack.sh");
  project.commit();
  project.write("ci/pack.sh", "make pack\n");
  project.commit();
  CHECK(project.shown() == "a b+c");
  CHECK(project.shown({"--history", "1"}) == "b+c a");
}

}  // namespace
}  // namespace willrun
