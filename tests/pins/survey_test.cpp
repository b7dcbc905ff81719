#include <fmt/format.h>

#include "base/partial_text.h"
#include "pins/sources.h"
#include "support/catch.h"
#include "support/lint.h"
#include "surveyed_rows.h"

namespace willrun {
namespace {

/// The command starts on line 8, or lower by the lines of `keys`.
void add_surveyed_job(MemoryTree& tree, std::string_view command, std::string_view keys = {}) {
  tree.add(".github/workflows/ci.yml", "on: pull_request\njobs:\n" + job_running("test", command, keys));
}

Strings indexes_of_kit(const Tree& tree) {
  const Analysis repo = analyze(tree);
  const auto pin = std::ranges::find(repo.pins().pins, "kit", &pins::Pin::name);
  REQUIRE(pin != repo.pins().pins.end());
  return pin->indexes;
}

}  // namespace

TEST_CASE("pins follows a version through variables and constants", "[pins]") {
  MemoryTree tree{{"ci/a.sh", "V=1.10.0\npip install kit==$V\n# pip install kit==0.1\n"},
                  {"tools/numbers.py", "\nLIB = '1.9.0'\nOTHER = '3.0'\n"},
                  {"tools/get.py", "from numbers import LIB\nrun([f'kit=={LIB}'])\nif size==1.5: pass\n"}};
  add_surveyed_job(tree, "bash ci/a.sh\npython tools/get.py");
  CHECK(surveyed_rows(tree) == Strings{"kit 1.10.0 a.sh:1", "kit 1.9.0 numbers.py:2"});
  const Analysis repo = analyze(tree);
  const PinList list = make_pin_list(repo, {"K-i_t"});
  for (const PinnedVersion& version : list.at(0).versions)
    CHECK(version.places.at(0).jobs == std::vector<PinUser>{{".github/workflows/ci.yml", "test"}});
  CHECK_THROWS_WITH(surveyed_rows(tree, {"kits"}), holds_text("did you mean `kit`"));
}

TEST_CASE("pins shows each variable that makes up an address", "[pins]") {
  MemoryTree tree{{"ci/a.sh", "A=7.1\nB=3\nOS=22.04\ncurl -O https://example.com/$OS/kit-$A.$B.tgz\n"}};
  add_surveyed_job(tree, "bash ci/a.sh");
  CHECK(surveyed_rows(tree) == Strings{"kit 7.1.3 a.sh:1 a.sh:2"});
}

TEST_CASE("pins takes a value for a version only when its name says so", "[pins]") {
  MemoryTree tree{{"ci/Dockerfile", "ARG GO_VERSION=1.25\nFROM golang:${GO_VERSION}-trixie\nFROM debian:latest\n"},
                  {"ci/commit_pins/kit.txt", "0a1b2c3d\n"},
                  {".nvmrc", "22.1.0\r\n"}};
  add_surveyed_job(tree, "cat .nvmrc",
                   "env: {SSL_PREV_VERSION: 3.6.2, API_VERSION: 2.1, USE_KIT_VERSION: 2, LIMIT: 1.5}");
  const Strings rows = surveyed_rows(tree);
  REQUIRE(rows.size() == 5);
  CHECK(Strings(rows.begin(), rows.end() - 1) == Strings{"go 1.25 Dockerfile:1",
                                                         "golang 1.25-trixie Dockerfile:1 Dockerfile:2",
                                                         "kit 0a1b2c3d kit.txt:1", "node 22.1.0 .nvmrc:1"});
  CHECK(rows.back().starts_with("ssl 3.6.2 ci.yml:"));
}

TEST_CASE("pins joins a tool's hook, install and other copies", "[pins]") {
  MemoryTree tree{{".pre-commit-config.yaml", "repos:\n- repo: https://example.com/o/kit-pre-commit\n  rev: v2.5.0\n"},
                  {"ci/b.sh", "ls cache/kit-2.5.0\nls toolkit-2.5.0 kit-2.5.01\n"}};
  add_surveyed_job(tree, "pip install kit==2.5.0");
  CHECK(surveyed_rows(tree) == Strings{"kit 2.5.0 ci.yml:8 .pre-commit-config.yaml:3 b.sh:1"});
}

TEST_CASE("pins finds a version in a script's lists and in a wheel's tag", "[pins]") {
  MemoryTree tree{{"ci/rows.py",
                   "def cuda_versions(self) -> list[str]:\n  if self.small:\n    return ['12.6']\n"
                   "def sizes():\n  return ['12.6']\n"},
                  {"ci/a.sh", "pip install kit -i https://example.com/whl/cu126\nls mcu126 cu1260\n"}};
  add_surveyed_job(tree, "bash ci/a.sh", "env: {CUDA_VERSION: '12.6'}");
  const Strings rows = surveyed_rows(tree, {"cuda"});
  REQUIRE(rows.size() == 1);
  CHECK(rows.front().ends_with(" a.sh:1 rows.py:3"));
}

TEST_CASE("pins places a matrix's value under its own key, also when it is a part", "[pins]") {
  const MemoryTree tree{{".github/workflows/ci.yml", R"(on: pull_request
jobs:
  test:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        minor: [12]
        runtime: [20]
        minutes: [20, 12]
    steps:
      - run: make
      - uses: o/setup@main
        with:
          python-version: 3.${{ matrix.minor }}
          node-version: ${{ matrix.runtime }}
)"}};
  CHECK(surveyed_rows(tree) == Strings{"node 20 ci.yml:8", "python 3.12 ci.yml:7 ci.yml:14"});
}

TEST_CASE("pins finds a version in a table, a package's name and a test for it", "[pins]") {
  MemoryTree tree{{"ci/rows.json",
                   "[\n {\n  \"language\": \"java\",\n  \"versions\": [\"8\", \"11\"]\n },\n"
                   " {\n  \"language\": \"perl\",\n  \"versions\": [\"11\"]\n }\n]\n"},
                  {"ci/rows.py", "KIT_ARCHES = {\n  'release': ['2.5'],\n}\n"},
                  {"ci/a.sh", "JAVA_VERSION=11\napk add openjdk11\nKIT_VERSION=2.5\nkit -V | grep -q '2.5'\n"},
                  {"ci/b.sh", "[ \"$LOAD\" = '2.5' ]\n"},
                  {"go.mod", "require example.com/kit v2.5\n"}};
  add_surveyed_job(tree, "bash ci/a.sh");
  CHECK(surveyed_rows(tree) == Strings{"java 11 a.sh:1 a.sh:2 rows.json:4", "kit 2.5 a.sh:3 a.sh:4 rows.py:2"});
}

TEST_CASE("the command python3 is no place of Python 3.x", "[pins]") {
  MemoryTree tree{{"ci/a.sh", "PYTHON_VERSION=3.x\npython3 -m kit\n"}};
  add_surveyed_job(tree, "bash ci/a.sh");
  CHECK(surveyed_rows(tree) == Strings{"python 3.x a.sh:1"});
}

TEST_CASE("two packages of one command keep their own places for an equal version", "[pins]") {
  MemoryTree tree{{"ci/a.sh", "pip install \\\n  kit==2.5 \\\n  kitaudio==2.5\n"}};
  add_surveyed_job(tree, "bash ci/a.sh");
  CHECK(surveyed_rows(tree) == Strings{"kit 2.5 a.sh:2", "kitaudio 2.5 a.sh:3"});
}

TEST_CASE("a download is named after its product", "[pins]") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"https://example.com/kit/repos/kit-keyring_1.1-1_all.deb", "kit-keyring 1.1"},
      {"https://example.com/kit/kit_toolkit_ubuntu22_1.1.1k.tgz", "kit 1.1.1k"},
      {"https://example.com/api/download/sdks/Some_Kit/All/2.3/v2.3.zip", "some-kit 2.3"},
      {"https://github.com/kit/shim/releases/download/v2.1/kit-shim-2.1.tgz", "kit-shim 2.1"},
      {"https://github.com/o/kit/archive/v2.1.tar.gz", "kit 2.1"},
  };
  for (const auto& [url, expected] : cases) {
    const pins::Pin pin = pins::download_pin(url).value_or(pins::Pin());
    CHECK(fmt::format("{} {}", pin.name, pin.version) == expected);
    CHECK(pin.address == url);
  }
}

TEST_CASE("a pin knows the indexes that its command asks", "[pins]") {
  const std::string own = "https://example.com/simple";
  MemoryTree tree;
  SECTION("the default") {
    add_surveyed_job(tree, "pip install kit==1.0");
    CHECK(indexes_of_kit(tree).empty());
  }
  SECTION("an extra one") {
    add_surveyed_job(tree, "pip install kit==1.0 --extra-index-url " + own);
    CHECK(indexes_of_kit(tree) == Strings{std::string(pins::default_index), own});
  }
  SECTION("a requirements file's") {
    tree.add("requirements.txt", "-i " + own + "\nkit==1.0\n");
    add_surveyed_job(tree, "pip install -r requirements.txt");
    CHECK(indexes_of_kit(tree) == Strings{own});
  }
  SECTION("a variable's") {
    add_surveyed_job(tree, "pip install kit==1.0", "env:\n  PIP_INDEX_URL: " + own);
    CHECK(indexes_of_kit(tree) == Strings{own});
  }
  SECTION("a secret one") {
    add_surveyed_job(tree, "pip install kit==1.0 -i ${{ secrets.INDEX }}");
    CHECK(indexes_of_kit(tree) == Strings{std::string(unknown_text)});
  }
}

}  // namespace willrun
