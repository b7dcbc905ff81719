#include <fmt/format.h>

#include "support/catch.h"
#include "support/lint.h"
#include "surveyed_rows.h"

namespace willrun {
namespace {

/// The rows of the repository `o/own`, whose one job runs the command.
Strings listed_rows(MemoryTree& tree, std::string_view command, const Strings& names = {}) {
  tree.add(".github/workflows/check-lock.yml", "on: pull_request\njobs:\n" + job_running("test", command));
  Settings settings;
  settings.repository = "o/own";
  return surveyed_rows(tree, names, settings);
}

Strings rows_of_ci_script(const std::string& script, const Strings& names = {}) {
  MemoryTree tree{{"ci/a.sh", script}};
  return listed_rows(tree, "bash ci/a.sh", names);
}

}  // namespace

TEST_CASE("a lock file's entry is listed by name or beside a hand's pin", "[pins]") {
  std::string lock = "kit==1.0\nlib==2.0\n";
  SECTION("compiled") { lock += "    # via kit\n"; }
  SECTION("exported") {
    for (const char letter : std::string_view("abcdefgh"))
      lock += fmt::format("{}==1.0 ; python_version >= \"3.9\"\r\n", letter);
  }
  MemoryTree tree{{"requirements.txt", lock}, {"ci/requirements-ci.txt", "kit==1.0\nlib==2.1\n"}};
  const std::string command = "pip install -r requirements.txt";
  CHECK(listed_rows(tree, command) ==
        Strings{"kit 1.0 requirements-ci.txt:1 requirements.txt:1", "lib 2.1 requirements-ci.txt:2"});
  CHECK(listed_rows(tree, command, {"lib"}) == Strings{"lib 2.1 requirements-ci.txt:2", "lib 2.0 requirements.txt:2"});
}

TEST_CASE("a file that CI does not use is listed only by name", "[pins]") {
  MemoryTree tree{{"Dockerfile", "FROM alpine:3.20\n"}};
  CHECK(listed_rows(tree, "echo").empty());
  CHECK(listed_rows(tree, "echo", {"alpine"}) == Strings{"alpine 3.20 Dockerfile:1"});
  CHECK(listed_rows(tree, "docker build .") == Strings{"alpine 3.20 Dockerfile:1"});
}

TEST_CASE("a range or a label is no place of a pin", "[pins]") {
  MemoryTree tree{{"ci/a.sh", "pip install kit==1.2\necho 'Got kit 1.2'\necho kit-1.2 >key\n"},
                  {"ci/b.toml", "kit = \"^1.2\"\nkit = \"~1.2\"\nkit = \"1.2\"\n"},
                  {"ci/c.yml", "- name: Install kit 1.2\n  key: kit-1.2\n"}};
  CHECK(listed_rows(tree, "bash ci/a.sh", {"kit"}) == Strings{"kit 1.2 a.sh:1 a.sh:3 b.toml:3 c.yml:2"});
}

TEST_CASE("a version manager's argument is a runtime's pin", "[pins]") {
  CHECK(rows_of_ci_script("pyenv install -s 3.9 3.10\n./uv venv -p 3.9 x\nuv python install pypy3.9\nmkdir -p 3.9\n"
                          "nvm use 22\ncargo +1.85 test\nrustup default stable\n") ==
        Strings{"node 22 a.sh:5", "python 3.10 a.sh:1", "python 3.9 a.sh:1 a.sh:2", "rust 1.85 a.sh:6"});
  MemoryTree tree;
  CHECK(listed_rows(tree, "uv python install 3.13") == Strings{"python 3.13 check-lock.yml:8"});
}

TEST_CASE("a value with a doubtful name is listed only by that name", "[pins]") {
  for (const char* script : {"ENGINE_VERSION=1.2\n", "OWN_VERSION=1.2\n", "KIT_MAIN_VERSION=1.2\n",
                             "KIT_VERSION=1.2\nPATH=/opt/kit-${KIT_VERSION}/bin\n", "IOS_MIN_OS_VERSION=16.4\n",
                             "TVOS_DEPLOYMENT_VERSION=16.4\n"}) {
    CAPTURE(script);
    CHECK(rows_of_ci_script(script).empty());
  }
  CHECK(rows_of_ci_script("ENGINE_VERSION=1.2\n", {"engine"}) == Strings{"engine 1.2 a.sh:1"});
  CHECK(rows_of_ci_script("KIT_LINT_VERSION=1.2\nget-kit-lint\n") == Strings{"kit-lint 1.2 a.sh:1"});
  CHECK(rows_of_ci_script("KIT_VERSION=1.2\nget $KIT_VERSION /opt/$KIT_VERSION\n") == Strings{"kit 1.2 a.sh:1"});
}

TEST_CASE("a known version is a place under any name that has its thing's", "[pins]") {
  const std::vector<std::pair<std::string, bool>> cases{
      {"kit: [1.1, 1.2]", true},
      {R"(TEST_MATRIX_KIT: '["1.1", "1.2"]')", true},
      {R"(run: echo 'kit=${{ a == 'b' && '["1.2"]' || env.C }}' >> out)", true},
      {"run: ./gradlew -DkitVersions=1.1,1.2 check", true},
      {R"(run: for kit_version in "1.1" "1.2"; do a; done)", true},
      {"kit:\n  - 1.1\n  - 1.2", true},
      {"kit:\n  type: string\n  default: '1.2'", true},
      {"kit:\n  ratio: 1.2", false},
      {"kit:\n  - 1.1\nlib:\n  - 1.2", false},
      {"toolkit: [1.1, 1.2]", false},
      {"kit: [1.1, 1.2.3, 1.2-rc1]", false},
      {"run: ./gradlew -DkitVersions=1.1 -DlibVersion=1.2", false},
  };
  for (const auto& [text, is_place] : cases) {
    CAPTURE(text);
    MemoryTree tree{{"ci/b.yml", text + "\n"}};
    const std::string place = fmt::format(" b.yml:{}", std::ranges::count(text, '\n') + 1);
    CHECK(listed_rows(tree, "pip install kit==1.2", {"kit"}).at(0) ==
          "kit 1.2 check-lock.yml:8" + (is_place ? place : ""));
  }
}

TEST_CASE("a whole number is a place only under its thing's own name", "[pins]") {
  CHECK(rows_of_ci_script("JAVA_VERSION=21\nfor jvm in 17 21; do a; done\nJAVA_THREADS=21\n") ==
        Strings{"java 21 a.sh:1 a.sh:2"});
}

TEST_CASE("a long version is a place under any name", "[pins]") {
  CHECK(rows_of_ci_script("docker run o/kit:9.1.0-ubuntu22.04\nA=9.1.0-ubuntu22.04\nB=9.1.0-ubuntu22.04-slim\n") ==
        Strings{"o/kit 9.1.0-ubuntu22.04 a.sh:1 a.sh:2"});
}

TEST_CASE("a manifest's minimum is no place of a pin", "[pins]") {
  MemoryTree tree{{"Cargo.toml", "[package]\nrust-version = \"1.77.2\"\n"}};
  CHECK(listed_rows(tree, "cargo +1.77.2 test", {"rust"}) == Strings{"rust 1.77.2 check-lock.yml:8"});
}

TEST_CASE("a cloned tag keeps its suffix", "[pins]") {
  CHECK(rows_of_ci_script("git clone -b v3.1-2-main https://example.com/o/kit.git\n") ==
        Strings{"kit 3.1-2-main a.sh:1"});
}

TEST_CASE("a built image and a model of hardware are no pins", "[pins]") {
  CHECK(rows_of_ci_script(
            "docker build \\\n -t kit:v1 . && docker run -t lib:v1\ndocker run kit:v1\nSOC_VERSION=a310p1\n") ==
        Strings{"lib v1 a.sh:2"});
}

TEST_CASE("one commit of an action is one version whatever its comments say", "[pins]") {
  const std::string step = "      - uses: o/act@" + std::string(40, 'a');
  MemoryTree tree{{".github/workflows/b.yml", "on: push\njobs:\n  b:\n    runs-on: x\n    steps:\n" + step + " # v4\n" +
                                                  step + " # v5.0.5\n      - uses: o/act@v4\n"}};
  CHECK(listed_rows(tree, "echo") == Strings{"o/act v5.0.5 b.yml:6 b.yml:7", "o/act v4 b.yml:8"});
}

}  // namespace willrun
