#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "support/catch.h"
#include "support/command.h"
#include "support/lint.h"

namespace willrun {
namespace {

struct CostedProject : ScratchRepository {
  CostedProject() {
    for (const char* file : {"app/test_app.py", "web/test_web.py", "shared/util.py", "docs/guide.md"})
      write(file, "\n");
  }

  void workflow(const std::string& name, const std::string& jobs, std::string_view on = "pull_request") const {
    write(".github/workflows/" + name, fmt::format("on: {}\njobs:\n{}", on, jobs));
  }

  /// Commits what is on disk, and then each change.
  void edit(const std::vector<Strings>& changes) {
    commit();
    for (const Strings& files : changes) {
      ++commits;
      for (const std::string& file : files)
        write(file, (std::filesystem::exists(path() / file) ? read(file) : "") + "# edit\n");
      commit();
    }
  }

  std::string output(std::string format) const {
    const CommandResult result =
        run_willrun(path(), {"cost", "--history", std::to_string(commits), "--format", std::move(format)});
    REQUIRE(result.status == 0);
    CHECK(result.errors.empty());
    return result.output;
  }

  nlohmann::json cost() const { return nlohmann::json::parse(output("json")); }

  /// "id starts runs needless", with `?` for a job that is not judged.
  Strings ranking() const {
    const nlohmann::json whole = cost();
    Strings lines;
    for (const auto& job : whole["jobs"]) {
      lines.push_back(fmt::format("{} {} {} {}{}", job["id"].get<std::string>(), job["starts"].dump(),
                                  job["runs"].dump(), job["needless"].dump(), job["unjudged"].is_null() ? "" : "?"));
    }
    return lines;
  }

  int commits = 0;
};

const std::vector<Strings> costed_changes{{"docs/guide.md"}, {"app/test_app.py"}, {"docs/guide.md", "web/test_web.py"}};
constexpr std::string_view two_systems = "strategy: {matrix: {python: [a, b]}}";

TEST_CASE("cost ranks jobs by runs and proposes the filter that saves the needless ones", "[cost]") {
  CostedProject project;
  project.workflow("app.yml", job_running("app", "pip install pytest\npytest app", two_systems));
  project.workflow("web.yml", job_running("web", "pytest web"), "{pull_request: {paths: ['web/**']}}");
  project.edit(costed_changes);
  CHECK(project.ranking() == Strings{"app 3 6 2", "web 1 1 0"});
  const auto proposals = project.cost()["proposals"];
  REQUIRE(proposals.size() == 1);
  CHECK(proposals[0]["paths"].get<Strings>() == Strings{".github/workflows/app.yml", "app/**"});
  CHECK(proposals[0]["saved_runs"] == 4);
  CHECK(proposals[0]["kept_starts"] == 1);
  CHECK(proposals[0]["hanging_checks"].empty());
  CHECK(contains(project.output("text"), "not minutes"));

  project.workflow("app.yml", job_running("app", "pytest app", two_systems),
                   fmt::format("{{pull_request: {{paths: {}}}}}", proposals[0]["paths"].dump()));
  CHECK(project.ranking() == Strings{"app 1 2 0", "web 1 1 0"});
}

TEST_CASE("cost counts the rows of called workflows by runner class", "[cost]") {
  CostedProject project;
  project.workflow("ci.yml", fmt::format("  call:\n    {}\n    uses: ./.github/workflows/inner.yml\n", two_systems));
  project.workflow("inner.yml",
                   "  test:\n    strategy: {matrix: {os: [ubuntu-24.04, ubuntu-latest, macos-15, gpu]}}\n"
                   "    runs-on: ${{ matrix.os }}\n    steps: [run: pytest app]\n" +
                       job_running("never", "pytest web", "if: github.event_name == 'push'"),
                   "workflow_call");
  project.edit({{"app/test_app.py"}});
  CHECK(project.ranking() == Strings{"call 1 8 0"});
  const auto runners = project.cost()["jobs"][0]["runners"];
  std::map<std::string, int> runs;
  for (const auto& each : runners) runs[each["class"].get<std::string>()] = each["runs"].get<int>();
  CHECK(runs == std::map<std::string, int>{{"custom", 2}, {"linux", 4}, {"macos", 2}});
}

TEST_CASE("cost does not judge a job that is not followed or may use anything", "[cost]") {
  const std::string command =
      GENERATE("pytest app\nbash \"ci/$SUITE.sh\"", "pytest", "pytest app\ncodespell", "pytest app\nuv run codespell",
               "pytest app\ngrep -rn TODO", "python ci/links.py", "bash ci/lint.sh", "pytest app\ncargo run",
               "echo hello", "pytest app --pr ${{ github.event.number }}");
  CAPTURE(command);
  CostedProject project;
  project.write("ci/links.py", "import os\nprint(list(os.walk('.')))\n");
  project.write("ci/lint.sh", "codespell\n");
  project.workflow("ci.yml", job_running("test", command), "pull_request\nenv: {SUITE: '${{ vars.SUITE }}'}");
  project.edit(costed_changes);
  CHECK(project.ranking() == Strings{"test 3 3 0?"});
  CHECK(project.cost()["proposals"].empty());
}

TEST_CASE("cost takes imports, test data and artifacts as files that a job may use", "[cost]") {
  CostedProject project;
  project.write("app/test_app.py", "from shared import util\n");
  project.workflow("ci.yml", job_running("app", "pytest app") + job_running("web", "pytest web", "needs: app") +
                                 "      - uses: actions/download-artifact@v5\n");
  project.edit({{"shared/util.py"}, {"app/data.txt"}, {"docs/guide.md"}, {"web/test_web.py"}});
  CHECK(project.ranking() == Strings{"app 4 4 2", "web 4 4 1"});
}

TEST_CASE("cost gates one job when its workflow cannot be filtered", "[cost]") {
  CostedProject project;
  project.workflow("ci.yml", job_running("app", "pytest app") + job_running("web", "pytest web") +
                                 job_running("spell", "codespell", "needs: web"));
  project.edit(costed_changes);
  const auto proposals = project.cost()["proposals"];
  REQUIRE(proposals.size() == 1);
  CHECK(proposals[0]["job"] == "app");
  CHECK(proposals[0]["saved_starts"] == 2);
}

TEST_CASE("cost warns when a filter would leave a required check hanging", "[cost]") {
  CostedProject project;
  project.write(".github/willrun.yml", "required-checks: [app, 'web (a)']\n");
  Strings hanging{"app"};
  SECTION("a workflow that does not start") { project.workflow("ci.yml", job_running("app", "pytest app")); }
  SECTION("a skipped job reports, but not its matrix") {
    project.workflow("ci.yml", job_running("app", "pytest app") + job_running("web", "pytest web", two_systems) +
                                   job_running("spell", "codespell"));
    hanging = {"web (a)"};
  }
  project.edit(costed_changes);
  const auto proposals = project.cost()["proposals"];
  Strings warned;
  for (const auto& each : proposals) append(warned, each["hanging_checks"].get<Strings>());
  CHECK(warned == hanging);
  CHECK(contains(project.output("text"), fmt::format("`{}` would stay pending", hanging.front())));
}

TEST_CASE("cost counts what a plain plan gives for each commit", "[cost]") {
  const std::string detector = R"(  changes:
    runs-on: ubuntu-latest
    outputs: {app: '${{ steps.f.outputs.app }}', all: '${{ steps.f.outputs.changes }}'}
    steps:
      - id: f
        uses: dorny/paths-filter@v3
        with:
          filters: |
            app: [app/**]
            new: [added: web/**]
)";
  const std::string gated =
      job_running("gated", "pytest app", "needs: changes\nif: needs.changes.outputs.app == 'true'");
  CostedProject project;
  project.workflow("plain.yml", job_running("plain", "pytest app", two_systems));
  project.workflow("paths.yml", job_running("paths", "pytest web"), "{pull_request: {paths-ignore: ['**.md']}}");
  project.workflow("jobs.yml", detector + gated + job_running("after", "pytest web", "needs: gated") +
                                   job_running("unsure", "pytest web", "if: vars.ON"));
  project.workflow("matrix.yml", detector + job_running("rows", "pytest app",
                                                        "needs: changes\nstrategy:\n  matrix:\n"
                                                        "    part: ${{ fromJSON(needs.changes.outputs.all) }}"));
  project.workflow("inner.yml", detector + gated, "workflow_call");
  project.workflow("outer.yml", "  call: {uses: ./.github/workflows/inner.yml}\n");
  project.workflow("script.yml", R"(  list:
    runs-on: ubuntu-latest
    outputs: {docs: '${{ steps.s.outputs.docs }}'}
    steps:
      - uses: actions/checkout@v7
      - id: s
        run: |
          if git diff --name-only origin/main...HEAD | grep -q '^docs/'; then echo docs=yes >> "$GITHUB_OUTPUT"; fi
)" + job_running("docs", "cat docs/guide.md", "needs: list\nif: needs.list.outputs.docs == 'yes'"));
  project.edit({{"docs/guide.md"},
                {"docs/more.md"},
                {"app/test_app.py"},
                {"web/new.py"},
                {"web/test_web.py"},
                {"web/other.py", "app/test_app.py"},
                {"shared/util.py"},
                {"app/notes.md"},
                {"app/test_app.py"}});

  std::map<std::string, std::array<std::size_t, 3>> planned;
  for (int back = 0; back < project.commits; ++back) {
    const std::string range = fmt::format("HEAD~{}..HEAD~{}", back + 1, back);
    const auto plan =
        nlohmann::json::parse(run_willrun(project.path(), {"plan", "--range", range, "--format", "json"}).output);
    for (const auto& workflow : plan["workflows"]) {
      for (const auto& job : workflow["jobs"]) {
        if (job["runs"] == "no") continue;
        auto& [starts, maybe, runs] = planned[workflow["file"].dump() + job["id"].dump()];
        ++(job["runs"] == "yes" ? starts : maybe);
        const auto inner = job.value("jobs", nlohmann::json::array());
        if (job["runs"] == "yes" && inner.empty()) runs += job["checks"].size();
        for (const auto& called : inner) runs += called["runs"] == "yes" ? 1 : 0;
      }
    }
  }
  const nlohmann::json cost = project.cost();
  decltype(planned) counted;
  for (const auto& job : cost["jobs"])
    counted[job["workflow"].dump() + job["id"].dump()] = {job["starts"], job["maybe"], job["runs"]};
  CHECK(planned.size() == 11);
  CHECK(counted == planned);
}

}  // namespace
}  // namespace willrun
