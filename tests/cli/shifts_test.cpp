#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "support/catch.h"
#include "support/command.h"
#include "support/lint.h"

namespace willrun {
namespace {

const std::string shifting_file = ".github/workflows/ci.yml";

std::string filtered_on(std::string_view paths, std::string_view event = "pull_request") {
  return fmt::format("on:\n  {}:\n    paths: [{}]\njobs:\n{}{}", event, paths, job_running("unit", "echo unit"),
                     job_running("lint", "echo lint"));
}

/// Its last commit is the change under review.
struct ShiftingProject : ScratchRepository {
  explicit ShiftingProject(const std::string& workflow) {
    for (const std::string folder : {"app", "lib/net", "lib/ui"}) {
      write(folder + "/a.c");
      write(folder + "/b.h");
    }
    propose(shifting_file, workflow);
  }

  void propose(const std::string& file, const std::string& text) const {
    write(file, text);
    commit();
  }

  std::string comment() const { return run_willrun(path(), {"comment", "--range", "HEAD^..HEAD"}).output; }

  /// "unit +app/ -lib/".
  Strings shifts() const {
    const auto plan =
        nlohmann::json::parse(run_willrun(path(), {"plan", "--range", "HEAD^..HEAD", "--format", "json"}).output);
    Strings lines;
    for (const auto& shift : plan.at("shifts")) {
      std::string& line = lines.emplace_back(shift.at("id").get<std::string>());
      for (const auto& gained : shift.at("gained")) line += " +" + gained.get<std::string>();
      for (const auto& lost : shift.at("lost")) line += " -" + lost.get<std::string>();
    }
    return lines;
  }
};

TEST_CASE("An edited filter is told as files and folders, losses first and once for all jobs", "[shifts]") {
  const ShiftingProject project(filtered_on("'lib/**'"));
  project.propose(shifting_file, filtered_on("'lib/ui/**', 'app/*.c'"));
  CHECK(project.shifts() == Strings{"unit +app/a.c -lib/net/", "lint +app/a.c -lib/net/"});
  CHECK_THAT(
      project.comment(),
      holds_text("- `ci.yml:unit` and `ci.yml:lint` **no longer start** on a pull request that changes `lib/net/`.\n"
                 "- `ci.yml:unit` and `ci.yml:lint` now also start on a pull request that changes `app/a.c`.\n"));
  CHECK_THAT(run_willrun(project.path(), {"plan", "--range", "HEAD^..HEAD"}).output,
             holds_text("no longer start on a pull request that changes `lib/net/`"));
}

TEST_CASE("A filter that takes the same files in other words shifts nothing", "[shifts]") {
  const ShiftingProject project(filtered_on("'lib/**', 'app/**', '.github/**'"));
  project.propose(shifting_file, filtered_on("'app/**', '.github/**', 'lib/ui/**', 'lib/net/**'"));
  CHECK(project.shifts().empty());
  CHECK(project.comment().empty());
}

TEST_CASE("A gain that the diff spells out is left out of the comment", "[shifts]") {
  const ShiftingProject project(filtered_on("'.github/**', 'lib/ui/**'"));
  project.propose(shifting_file, filtered_on("'.github/**', 'lib/ui/**', 'app/**'"));
  CHECK(project.shifts() == Strings{"unit +app/", "lint +app/"});
  CHECK(project.comment().empty());
  project.propose(shifting_file, filtered_on("'.github/**', 'lib/ui/**', 'app/**', '**.h'"));
  CHECK_THAT(project.comment(), holds_text("now also start on a pull request that changes `lib/net/b.h`"));
}

TEST_CASE("A filter on pushes is told as such", "[shifts]") {
  const ShiftingProject project(filtered_on("'lib/**', 'app/**'", "push"));
  project.propose(shifting_file, filtered_on("'app/**'", "push"));
  CHECK_THAT(project.comment(), holds_text("**no longer start** on a push that changes `lib/`"));
}

TEST_CASE("A file of filters shifts the jobs that read it", "[shifts]") {
  const ShiftingProject project(R"(on: pull_request
jobs:
  pick:
    runs-on: ubuntu-latest
    outputs: {code: '${{ steps.f.outputs.code }}'}
    steps:
      - uses: actions/checkout@v7
      - {id: f, uses: dorny/paths-filter@v3, with: {filters: .github/filters.yml}}
)" + job_running("unit", "echo", "needs: pick\nif: needs.pick.outputs.code == 'true'"));
  project.propose(".github/filters.yml", "code: ['app/**', 'lib/**']\n");
  project.propose(".github/filters.yml", "code: ['lib/**']\n");
  CHECK(project.shifts() == Strings{"unit -app/"});
}

TEST_CASE("A job's own list of paths shifts it", "[shifts]") {
  const auto looking_for = [](std::string_view folder) {
    return R"(on: pull_request
jobs:
  pick:
    runs-on: ubuntu-latest
    outputs: {files: '${{ steps.f.outputs.all_changed_files }}'}
    steps: [{uses: actions/checkout@v7}, {id: f, uses: tj-actions/changed-files@v46}]
)" + job_running("unit", "echo", fmt::format("needs: pick\nif: contains(needs.pick.outputs.files, '{}')", folder));
  };
  const ShiftingProject project(looking_for("lib/"));
  project.propose(shifting_file, looking_for("lib/ui"));
  CHECK(project.shifts() == Strings{"unit -lib/net/"});
}

TEST_CASE("A job that stops as a side effect is news, and one that is added or renamed is not", "[shifts]") {
  const std::string head = "on: pull_request\njobs:\n";
  const std::string deploy = job_running("deploy", "echo", "needs: build");
  const ShiftingProject project(head + job_running("build", "echo") + deploy + job_running("old", "echo"));
  project.propose(shifting_file, head + job_running("build", "echo") + deploy + job_running("new", "echo"));
  CHECK(project.comment().empty());
  project.propose(shifting_file, head + job_running("build", "echo", "if: github.event_name == 'push'") + deploy);
  CHECK_THAT(project.comment(),
             holds_text("**No longer runs** on pull requests: `ci.yml:build` and `ci.yml:deploy`\n"));
  CHECK(project.shifts().empty());
}

TEST_CASE("That the jobs of a mended workflow run again is no news", "[shifts]") {
  const std::string head = "on: pull_request\njobs:\n";
  const ShiftingProject broken(head + job_running("build", "echo", "needs: gone"));
  broken.propose(shifting_file, head + job_running("build", "echo"));
  CHECK(broken.comment().empty());
  const ShiftingProject idle(head + job_running("build", "echo", "if: github.event_name == 'push'"));
  idle.propose(shifting_file, head + job_running("build", "echo"));
  CHECK_THAT(idle.comment(), holds_text("**Now runs** on pull requests: `ci.yml:build`"));
}

TEST_CASE("The comment names a new test that no job runs, once", "[shifts]") {
  const std::string listed = "pytest t/test_a.py t/test_b.py t/test_c.py t/test_d.py t/test_e.py t/test_f.py";
  const ShiftingProject project("on: pull_request\njobs:\n" + job_running("unit", listed));
  for (const char name : std::string("abcde")) project.write(fmt::format("t/test_{}.py", name), "def test(): ...\n");
  project.propose("t/test_old.py", "def test(): ...\n");
  project.propose("t/test_f.py", "def test(): ...\n");
  CHECK(project.comment().empty());

  project.propose("t/test_new.py", "def test(): ...\n");
  const std::string text = project.comment();
  CHECK_THAT(text, holds_text("- No job runs `t/test_new.py`: `ci.yml:unit` names"));
  CHECK(text.find("test_new") == text.rfind("test_new"));

  project.write(".github/willrun.yml", "ignore:\n  - {rule: orphan-test, reason: run by hand}\n");
  project.propose("t/test_newer.py", "def test(): ...\n");
  CHECK_THAT(project.comment(), !holds_text("test_newer"));
}

}  // namespace
}  // namespace willrun
