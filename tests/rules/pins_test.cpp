#include "support/catch.h"
#include "support/lint.h"

namespace willrun {
namespace {

/// The command starts on line 8, or lower by the lines of `keys`.
void add_pinning_job(MemoryTree& tree, std::string_view command, std::string_view keys = {}) {
  tree.add(".github/workflows/ci.yml", "on: pull_request\njobs:\n" + job_running("test", command, keys));
}

Strings stale_in_jobs(const std::string& jobs) {
  return lint(MemoryTree{{".github/workflows/ci.yml", "on: pull_request\njobs:\n" + jobs}}, rules::stale_pin);
}

}  // namespace

TEST_CASE("stale-pin measures a nightly's age", "[pins]") {
  MemoryTree tree;
  SECTION("60 days") {
    add_pinning_job(tree, "pip install torch==2.9.0.dev20261026");
    CHECK(lint(tree, rules::stale_pin).empty());
  }
  SECTION("61 days") {
    add_pinning_job(tree, "pip install torch==2.9.0.dev20261025");
    CHECK(lint(tree, rules::stale_pin) == Strings{"ci.yml:8: warning: torch"});
    CHECK(contains(lint_text(tree, rules::stale_pin), "61 days old"));
  }
  SECTION("a comment, an echo and an old release") {
    add_pinning_job(tree, "# pip install a==1.dev20200101\necho pip install b==1.dev20200101\npip install c==0.1");
    CHECK(lint(tree, rules::stale_pin).empty());
  }
  SECTION("a registry that keeps its nightlies") {
    add_pinning_job(tree, "npm install kit@1.0.0-nightly.20250101");
    CHECK(lint(tree, rules::stale_pin) == Strings{"ci.yml:8: note: kit"});
  }
}

TEST_CASE("stale-pin follows a variable into the command that fetches it", "[pins]") {
  MemoryTree tree{{"ci/get_kit.sh", R"(BUILD=4.2.0.dev20260101
if [ "$1" = nightly ]; then
  curl -O "https://example.com/kit-$BUILD.tgz"
fi
)"},
                  {"ci/README.md", "\nWe test Kit 4.2.0.dev20260101.\n"}};
  SECTION("a job takes the branch") {
    add_pinning_job(tree, "bash ci/get_kit.sh nightly");
    CHECK(lint(tree, rules::stale_pin) == Strings{"get_kit.sh:1: warning: kit"});
    CHECK(contains(lint_text(tree, rules::stale_pin), "ci/get_kit.sh:3: fetches"));
    CHECK(contains(lint_text(tree, rules::stale_pin), "ci/README.md:2: a copy"));
  }
  SECTION("no job does") {
    add_pinning_job(tree, "bash ci/get_kit.sh stable");
    CHECK(lint(tree, rules::stale_pin) == Strings{"get_kit.sh:1: note: kit"});
  }
}

TEST_CASE("a pin is not placed at a longer name with the same version", "[pins]") {
  MemoryTree tree{{"audio.txt", "torchaudio==2.1.0.dev20230101\n"}, {"pin.txt", "2.1.0.dev20230101\n"}};
  add_pinning_job(tree, "pip install -r audio.txt\npip install torch==$(cat pin.txt)");
  CHECK(lint(tree, rules::stale_pin) == Strings{"ci.yml:9: warning: torch", "audio.txt:1: warning: torchaudio"});
}

TEST_CASE("stale-pin reads the files that a job installs, runs or builds", "[pins]") {
  MemoryTree tree{{"requirements.txt", "# a==1.dev20200101\nSome_Kit == 1.0.dev20250101  # why\n"},
                  {"deps.py", "\"\"\"\nOLD = '1.dev20200101'\n\"\"\"\nV = '2.dev20250101'\npip(f'torch=={V}')\n"},
                  {"Dockerfile",
                   "ARG V=3.dev20250101\nFROM python:3.8-slim\nRUN pip install arg==$V \\\n  fixed==1.dev20250101\n"}};
  SECTION("reached") {
    add_pinning_job(tree, "pip install -r requirements.txt\npython deps.py\ndocker build .");
    CHECK(lint(tree, rules::stale_pin) == Strings{"Dockerfile:1: note: arg", "Dockerfile:2: note: python",
                                                  "Dockerfile:4: warning: fixed", "deps.py:4: warning: torch",
                                                  "requirements.txt:2: warning: some-kit"});
  }
  SECTION("not reached") {
    add_pinning_job(tree, "true");
    CHECK(lint(tree, rules::stale_pin) == Strings{"Dockerfile:1: note: arg", "Dockerfile:2: note: python",
                                                  "Dockerfile:4: note: fixed", "deps.py:4: note: torch",
                                                  "requirements.txt:2: note: some-kit"});
  }
}

TEST_CASE("stale-pin knows retired runners", "[pins]") {
  const auto on = [](const std::string& keys) {
    return stale_in_jobs("  a:\n    steps: [run: x]\n    " + keys + "\n");
  };
  CHECK(on("runs-on: macOS-13-xlarge") == Strings{"ci.yml:5: warning: macos-13-xlarge"});
  CHECK(on("runs-on: ubuntu-22.04") == Strings{"ci.yml:5: note: ubuntu-22.04"});
  CHECK(on("runs-on: ubuntu-20.04\n    if: false") == Strings{"ci.yml:5: note: ubuntu-20.04"});
  CHECK(stale_in_jobs("  a:\n    uses: o/r/.github/workflows/job.yml@main\n    with: {runner: macos-12}\n") ==
        Strings{"ci.yml:5: warning: macos-12"});
  CHECK(on("runs-on: ubuntu-30.04").empty());
  CHECK(on("runs-on: ubuntu-20.04-ours").empty());
  CHECK(on("runs-on: [self-hosted, ubuntu-20.04]").empty());
  const std::string matrix =
      "runs-on: ${{ matrix.os }}\n    strategy:\n      matrix:\n        os: [macos-15, macos-12]";
  CHECK(on(matrix) == Strings{"ci.yml:8: warning: macos-12"});
  CHECK(on(matrix + "\n        exclude: [os: macos-12]").empty());
}

TEST_CASE("stale-pin warns from 90 days before a shutdown", "[pins]") {
  const MemoryTree tree{{".github/workflows/ci.yml", "on: push\njobs:\n  a: {runs-on: macos-14, steps: [run: x]}\n"}};
  const auto count_on = [&](std::string_view day) {
    Findings found;
    rules::stale_pin.check(Analysis(tree, {}, *Date::parse(day)), found);
    return std::ranges::count(found, Severity::warning, &Finding::severity);
  };
  CHECK(count_on("2026-08-03") == 0);
  CHECK(count_on("2026-08-04") == 1);
}

TEST_CASE("stale-pin follows a runner through a called workflow's input", "[pins]") {
  MemoryTree tree{{".github/workflows/job.yml", R"(on:
  workflow_call:
    inputs:
      os: {type: string, default: macos-12}
jobs:
  a: {runs-on: "${{ inputs.os }}", steps: [run: x]}
)"}};
  const std::string caller = "on: push\njobs:\n  a:\n    uses: ./.github/workflows/job.yml\n";
  SECTION("the default is used") {
    tree.add(".github/workflows/ci.yml", caller);
    CHECK(lint(tree, rules::stale_pin) == Strings{"job.yml:4: warning: macos-12"});
  }
  SECTION("every caller overrides it") {
    tree.add(".github/workflows/ci.yml", caller + "    with: {os: windows-2019}\n");
    CHECK(lint(tree, rules::stale_pin) == Strings{"ci.yml:5: warning: windows-2019"});
  }
}

TEST_CASE("stale-pin knows retired actions and runtimes", "[pins]") {
  const std::string commit(40, '1');
  const std::vector<std::pair<std::string, std::string>> cases{
      {"actions/checkout@v3", "warning: actions/checkout"},
      {"actions/checkout@v4", "note: actions/checkout"},
      {"actions/checkout@v99", ""},
      {"actions/checkout@main", ""},
      {"actions/checkout@" + commit, ""},
      {"actions/checkout@" + commit + " # tag=v2.4.0", "warning: actions/checkout"},
      {"actions/checkout@" + commit + " # 2 people asked", ""},
      {"actions/cache/save@v4.1.2", "warning: actions/cache"},
      {"actions/cache@v4", "note: actions/cache"},
      {"actions/upload-artifact@v3-node20", ""},
      {"actions-rs/cargo@v1", "note: actions-rs/cargo"},
      {"actions/setup-python@v7\n        with: {python-version: '3.13'}", ""},
      {"a/setup@v1\n        with: {node-version: 18.x}", "note: node"},
  };
  for (const auto& [uses, expected] : cases) {
    CAPTURE(uses);
    const std::string found =
        join(stale_in_jobs("  a:\n    runs-on: ubuntu-latest\n    steps:\n      - uses: " + uses + "\n"), "\n");
    CHECK(trim(after(after(found, ':'), ':')) == expected);
  }
}

TEST_CASE("stale-pin warns in a manual release only of what will fail", "[pins]") {
  const MemoryTree tree{{".github/workflows/ci.yml", R"(on: workflow_dispatch
jobs:
  a:
    environment: store
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v3
      - uses: actions/upload-artifact@v3
)"}};
  CHECK(lint(tree, rules::stale_pin) ==
        Strings{"ci.yml:7: note: actions/checkout", "ci.yml:8: warning: actions/upload-artifact"});
}

TEST_CASE("pin-conflict compares pins with declared ranges", "[pins]") {
  MemoryTree tree{{"pyproject.toml", R"([project]
dependencies = [
  "Some_Kit>=1,<2",
  "split<2; python_version < '3.11'",
  "split>=2; python_version >= '3.11'",
]
optional-dependencies = {dev = ["linter<2"]}
)"}};
  SECTION("inside") {
    add_pinning_job(tree, "pip install some-kit==1.9 split==2.1");
    CHECK(lint(tree, rules::pin_conflict).empty());
  }
  SECTION("outside") {
    add_pinning_job(tree, "pip install some.kit==2.0");
    CHECK(lint(tree, rules::pin_conflict) == Strings{"ci.yml:8: warning: some-kit"});
    CHECK(contains(lint_text(tree, rules::pin_conflict), "pyproject.toml:3: declares `>=1,<2`"));
  }
  SECTION("one install of two") {
    add_pinning_job(tree, "pip install some-kit==1.0\npip install some-kit==2.0");
    CHECK(lint(tree, rules::pin_conflict) == Strings{"ci.yml:9: note: some-kit"});
  }
  SECTION("a matrix that reaches past it") {
    add_pinning_job(tree, "pip install some-kit==${{ matrix.v }}", "strategy: {matrix: {v: ['1.5', '2.5']}}");
    CHECK(lint(tree, rules::pin_conflict).empty());
  }
  SECTION("a range for developers") {
    add_pinning_job(tree, "pip install .[dev] linter==2.0");
    CHECK(lint(tree, rules::pin_conflict) == Strings{"ci.yml:8: note: linter"});
  }
  SECTION("package.json") {
    tree.add("package.json", R"({"dependencies": {"kit": "^1.2.0"}})");
    add_pinning_job(tree, "npm install kit@2.0.0");
    CHECK(lint(tree, rules::pin_conflict) == Strings{"ci.yml:8: note: kit"});
  }
}

TEST_CASE("pin-conflict passes over a manifest that it cannot read", "[pins]") {
  for (const std::string& text : {std::string("[project"), replace_all(std::string(200'000, 'a'), "a", "a.") + "a=1"}) {
    MemoryTree tree{{"pyproject.toml", text}};
    add_pinning_job(tree, "pip install kit==2.0");
    CHECK(lint(tree, rules::pin_conflict).empty());
  }
}

TEST_CASE("pin-conflict lists copies that disagree", "[pins]") {
  MemoryTree tree{{"README.md", "pip install kit==1.2\nother 1.2\nkit 11.2\n"}};
  add_pinning_job(tree, "pip install kit==1.2");
  SECTION("the same version, spelled differently") {
    tree.add("ci/requirements.txt", "kit==1.2.0\n");
    CHECK(lint(tree, rules::pin_conflict).empty());
  }
  SECTION("behind a marker") {
    tree.add("ci/requirements.txt", "kit==1.1; python_version < '3.9'\n");
    CHECK(lint(tree, rules::pin_conflict).empty());
  }
  SECTION("another version") {
    tree.add("ci/requirements.txt", "kit==1.3\n");
    CHECK(lint(tree, rules::pin_conflict) == Strings{"ci.yml:8: note: kit"});
    const std::string text = lint_text(tree, rules::pin_conflict);
    CHECK(contains(text, "1.2 and 1.3"));
    CHECK(contains(text, "README.md:1:"));
    CHECK_FALSE(contains(text, "README.md:2:"));
    CHECK_FALSE(contains(text, "README.md:3:"));
  }
}

TEST_CASE("unverified-download needs a version, a use and no check", "[pins]") {
  const std::string url = "https://example.com/kit-1.2.tgz";
  const std::vector<std::pair<std::string, bool>> cases{
      {"curl -o /tmp/k.tgz " + url + "\ntar xf /tmp/k.tgz", true},
      {"wget " + url + "\ntar xf kit-1.2.tgz", true},
      {"curl " + url + " | sudo tar xz", true},
      {"wget " + url + "\nsha256sum -c sums\ntar xf kit-1.2.tgz", false},
      {"wget " + url + "\ntar xf other.tgz", false},
      {"curl -o k.zip " + url + "\nunzip -tq k.zip", false},
      {"curl " + url + " || bash retry.sh", false},
      {"curl https://example.com/latest.tgz | tar xz", false},
  };
  for (const auto& [script, reported] : cases) {
    CAPTURE(script);
    MemoryTree tree;
    add_pinning_job(tree, script);
    CHECK(lint(tree, rules::unverified_download) == (reported ? Strings{"ci.yml:8: note: " + url} : Strings{}));
  }
}

}  // namespace willrun
