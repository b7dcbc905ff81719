#include <nlohmann/json.hpp>

#include "stand_ins.h"
#include "support/catch.h"
#include "support/command.h"

namespace willrun {
namespace {

/// A repository with one job, and an index that has a few versions of `kit`.
struct PinnedProject {
  explicit PinnedProject(const Strings& commands) {
    services.answer("curl", R"(reply 200 '<a href="kit-1.0.zip"><a href="kit-1.1.zip" data-yanked="leaks">
      <a href="kit-2.0.zip"><a href="kit-3.0.dev20200101.zip">')");
    run_steps(commands);
  }

  void run_steps(const Strings& commands) const {
    folder.write(".github/workflows/ci.yml",
                 "on: push\njobs:\n  a:\n    runs-on: ubuntu-latest\n    steps:\n      - run: " +
                     join(commands, "\n      - run: ") + "\n");
  }

  /// "warning: MESSAGE" for each finding.
  Strings findings(Strings arguments = {"--online"}) const {
    arguments.insert(arguments.begin(), {"check", "--format", "json", "--as-of", "2020-04-10"});
    const auto document = nlohmann::json::parse(run_willrun(folder.path(), arguments).output);
    Strings found;
    for (const auto& finding : document.at("findings"))
      found.push_back(finding.at("severity").get<std::string>() + ": " + finding.at("message").get<std::string>());
    return found;
  }

  ScratchRepository folder;
  StandInServices services;
};

constexpr const char* yanked_kit = "warning: `kit 1.1` was yanked: https://pypi.org/simple marks it as yanked: leaks";

}  // namespace

TEST_CASE("nothing is asked without the flag, nor for a rule that does not run", "[online]") {
  const PinnedProject project({"pip install kit==1.1"});
  const auto status = [&](const Strings& arguments) { return run_willrun(project.folder.path(), arguments).status; };
  project.folder.commit();
  CHECK(status({"check", "--all"}) == 0);
  CHECK(status({"pins"}) == 0);
  CHECK(status({"report", "-o", "-"}) == 0);
  CHECK(status({"check", "--online", "--rule", "dead-path"}) == 0);
  CHECK(status({"check", "--staged", "--since", "HEAD", "--online"}) == 2);
  CHECK(status({"comment", "--online"}) == 2);
  CHECK(status({"check", "--online", "--fix"}) == 2);
  CHECK(status({"check", "--allow-host", "a.example"}) == 2);
  CHECK(status({"check", "--online", "--allow-host", "https://a.example"}) == 2);
  project.folder.write(".github/willrun.yml", "online: true\n");
  CHECK(status({"check"}) == 2);
  project.folder.write(".github/willrun.yml", "rules:\n  stale-pin: off\n");
  CHECK(status({"check", "--online"}) == 0);
  CHECK(project.services.calls("curl").empty());
  CHECK(project.services.calls("getent").empty());
}

TEST_CASE("a yanked pin is a warning like any other", "[online]") {
  const PinnedProject project({"pip install kit==1.1"});
  CHECK(project.findings() == Strings{yanked_kit});
  CHECK(run_willrun(project.folder.path(), {"check", "--online", "--rule", "stale-pin"}).status == 1);

  SECTION("it takes the configured severity") {
    project.folder.write(".github/willrun.yml", "rules:\n  stale-pin: error\n");
    CHECK(project.findings().at(0).starts_with("error: `kit 1.1`"));
  }
  SECTION("it can be suppressed, with no complaint from a check that is offline") {
    project.run_steps({"pip install kit==1.1 # willrun: ignore[stale-pin, unused-suppression] we need it"});
    CHECK(project.findings({"--online", "--all"}).empty());
    CHECK(project.findings({"--all"}).empty());
  }
  SECTION("it is new only if the pin is") {
    project.folder.commit();
    project.run_steps({"echo moved", "pip install kit==1.1"});
    CHECK(project.findings({"--online", "--since", "HEAD"}).empty());
    project.run_steps({"pip install kit==1.2"});
    CHECK(project.findings({"--online", "--since", "HEAD"}).at(0).starts_with("warning: `kit 1.2` is gone"));
  }
}

TEST_CASE("an answer takes the place of the guess from a nightly's age", "[online]") {
  const PinnedProject project({"pip install kit==3.0.dev20200101"});
  const Strings guess{"warning: `kit` is pinned to the nightly `3.0.dev20200101`, which is 100 days old"};
  CHECK(project.findings({}) == guess);
  CHECK(project.findings().empty());

  project.run_steps({"pip install kit==3.0.dev20200102"});
  CHECK(project.findings() ==
        Strings{
            "warning: `kit 3.0.dev20200102` is gone: https://pypi.org/simple lists other versions, but not this one"});

  project.run_steps({"pip install kit==3.0.dev20200101", "pip install -f wheels kit==3.0.dev20200111"});
  CHECK(project.findings({"--online", "--rule", "stale-pin"}) ==
        Strings{"warning: `kit` is pinned to the nightly `3.0.dev20200111`, which is 90 days old"});

  project.run_steps({"pip install kit==3.0.dev20200101"});
  project.services.answer("curl", "reply 403");
  CHECK(project.findings() == guess);
}

TEST_CASE("what could not be asked is listed, and fails nothing", "[online]") {
  const PinnedProject project({"pip install kit==1.1"});
  project.services.answer("curl", "reply 403");
  const CommandResult result = run_willrun(project.folder.path(), {"check", "--online", "--all"});
  CHECK(result.status == 0);
  CHECK(contains(result.output, "cannot tell whether `kit 1.1` still exists: pypi.org answers with status 403"));
  CHECK(result.errors == "willrun: no answer for 1 of 1 pin\n");
}

TEST_CASE("a pin from another source, or that no job uses, is not asked about", "[online]") {
  const PinnedProject project({"conda install kit=1.1", "cargo install --registry ours tool@1.0.0",
                               "npm install --registry=https://a.example left@1.0.0",
                               "curl -u \"$LOGIN\" -O https://a.example/tool-1.0.zip",
                               "curl https://a.example/api/1.0/upload -sX POST"});
  project.folder.write("ci/unused.sh", "pip install kit==1.1\n");
  CHECK(project.findings({"--online", "--rule", "stale-pin"}).empty());
  CHECK(project.services.calls("curl").empty());
  CHECK(project.services.calls("npm").empty());
}

TEST_CASE("a download is asked about whatever the next command's options are", "[online]") {
  const PinnedProject project({"curl -fLO https://a.example/tool-1.0.zip && unzip -d out tool-1.0.zip"});
  project.services.answer("curl", "reply 404");
  CHECK(project.findings({"--online", "--rule", "stale-pin"}).size() == 1);
  project.services.answer("curl", "reply 200 PK");
  CHECK(project.findings({"--online", "--rule", "stale-pin"}).empty());
}

TEST_CASE("a nightly whose address is put together from variables makes one warning, or none", "[online]") {
  const PinnedProject project({"bash ci/setup.sh"});
  project.folder.write("ci/setup.sh", R"(KIT_VERSION=3.1.0
KIT_BUILD=dev20200101
curl -O "https://a.example/nightly/kit_${KIT_VERSION}.${KIT_BUILD}_x86_64.tgz"
)");
  const Strings arguments{"--online", "--rule", "stale-pin"};
  CHECK(project.findings({"--rule", "stale-pin"}).size() == 1);
  project.services.answer("curl", "reply 200 '<!doctype html>'");
  const Strings found = project.findings(arguments);
  REQUIRE(found.size() == 1);
  CHECK(contains(found[0], "is gone: https://a.example/nightly/kit_3.1.0.dev20200101_x86_64.tgz answers with a web"));
  project.services.answer("curl", "reply 200 PK");
  CHECK(project.findings(arguments).empty());
}

TEST_CASE("a repository on GitHub is asked about by its tag", "[online]") {
  const PinnedProject project({"git clone --branch v1.2.0 https://github.com/acme/kit.git"});
  project.services.answer("gh", R"(reply 422 '{"message": "No commit found for SHA"}')");
  CHECK(project.findings() ==
        Strings{"warning: `kit 1.2.0` is gone: GitHub has no tag, branch or commit `v1.2.0` in acme/kit"});
}

TEST_CASE("an action is asked about by its ref, and not by its comment", "[online]") {
  const std::string commit(40, 'a');
  const PinnedProject project({"echo\n      - uses: acme/kit/setup@" + commit + " # v1.0.0"});
  project.services.answer("gh", R"(reply 422 '{"message": "No commit found for SHA"}')");
  CHECK(project.findings().at(0).starts_with("warning: `acme/kit@" + commit + "` is gone"));
  CHECK(contains(project.services.calls("gh").at(0), "/repos/acme/kit/commits/" + commit));
}

TEST_CASE("only the list of pins shows a newer release, and it asks only about the names given", "[online]") {
  const PinnedProject project({"pip install kit==1.0 other==1.0"});
  const CommandResult json = run_willrun(project.folder.path(), {"pins", "--online", "kit", "--format", "json"});
  CHECK(nlohmann::json::parse(json.output)["pins"][0]["versions"][0]["online"] ==
        nlohmann::json{{"state", "exists"}, {"newer", "2.0"}});
  CHECK(project.services.calls("curl").size() == 1);
  const std::string text = run_willrun(project.folder.path(), {"pins", "--online"}).output;
  CHECK(contains(text, "exists; the newest release is 2.0"));
  CHECK(contains(text, "unknown: the page from pypi.org lists no file of the project"));
  CHECK(project.findings().empty());
}

}  // namespace willrun
