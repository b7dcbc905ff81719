#include "support/catch.h"
#include "support/lint.h"

namespace willrun {
namespace {

using ProjectFiles = std::vector<std::pair<std::string, std::string>>;

/// For one job that checks out and then takes `steps`, from line 7 on. `keys` is the line after them.
std::string conflicts_in(const ProjectFiles& files, const Strings& steps, const std::string& keys = {}) {
  MemoryTree tree;
  for (const auto& [name, text] : files) tree.add(name, text);
  tree.add(".github/workflows/ci.yml",
           "on: pull_request\njobs:\n  a:\n    runs-on: ubuntu-latest\n    steps:\n      - uses: actions/checkout@v7\n"
           "      - " +
               join(steps, "\n      - ") + "\n    " + keys + "\n");
  return join(lint(tree, rules::pin_conflict), "; ");
}

std::string step_using(const std::string& action, const std::string& inputs) {
  return "{uses: " + action + ", with: {" + inputs + "}}";
}

}  // namespace

TEST_CASE("pin-conflict holds Go to the module that is built", "[toolchains]") {
  const ProjectFiles files{{"go.mod", "\xEF\xBB\xBFmodule m\r\n\r\ngo 1.24.2\r\n"},
                           {"main.go", "package main\n"},
                           {"old/go.mod", "module o\ngo 1.22\n"},
                           {"old/main.go", "package main\n"},
                           {".go-version", "1.23.4\n"},
                           {"Makefile", "all:\n\tgo build ./...\n"}};
  const std::string old_go = step_using("actions/setup-go@v6", "go-version: '1.23'");
  CHECK(conflicts_in(files, {old_go, "run: go build"}) == "ci.yml:7: warning: go");
  CHECK(conflicts_in(files, {old_go, "run: make"}) == "ci.yml:7: warning: go");
  CHECK(conflicts_in(files, {old_go, "run: cd old && go build"}).empty());
  CHECK(conflicts_in(files, {old_go, "run: go install example.com/tool@v1.0.0"}).empty());
  CHECK(conflicts_in(files, {"run: go build", old_go}).empty());
  CHECK(conflicts_in(files, {old_go, "run: docker run -v $PWD:/src -w /src golang go build"}).empty());
  CHECK(conflicts_in(files, {step_using("actions/setup-go@v6", "go-version: 1.24.x"), "run: go build"}).empty());
  CHECK(conflicts_in(files, {step_using("actions/setup-go@v6", "go-version: 1.24.1"), "run: go build"}) ==
        "ci.yml:7: warning: go");
  CHECK(conflicts_in(files, {step_using("actions/setup-go@v6", "go-version-file: .go-version"), "run: go build"}) ==
        ".go-version:1: warning: go");

  SECTION("Go may download a newer toolchain") {
    const std::string permissive = step_using("actions/setup-go@v5", "go-version: '1.23'");
    CHECK(conflicts_in(files, {permissive, "run: go build"}) == "ci.yml:7: note: go");
    CHECK(conflicts_in(files, {permissive, "run: go build"}, "env: {GOTOOLCHAIN: local}") == "ci.yml:7: warning: go");
    CHECK(conflicts_in(files, {old_go, "{run: go build, env: {GOTOOLCHAIN: auto}}"}) == "ci.yml:7: note: go");
    CHECK(conflicts_in(files, {old_go, "run: GOTOOLCHAIN=auto go build"}) == "ci.yml:7: note: go");
    const std::string by_commit = "uses: actions/setup-go@" + std::string(40, 'a');
    CHECK(conflicts_in(files, {by_commit + " # v6.1.0\n        with: {go-version: '1.23'}", "run: go build"}) ==
          "ci.yml:8: warning: go");
  }
}

TEST_CASE("pin-conflict holds Python to a project that is installed", "[toolchains]") {
  const ProjectFiles files{{"pyproject.toml", "[project]\nname = 'kit'\nrequires-python = '>=3.11'\n"},
                           {"install.sh", "python -m pip install -e '.[test]'\n"}};
  const std::string old_python = step_using("actions/setup-python@v6", "python-version: '3.10'");
  CHECK(conflicts_in(files, {old_python, "run: bash install.sh"}) == "ci.yml:7: warning: python");
  CHECK(conflicts_in(files, {old_python, "run: pip install pytest"}).empty());
  CHECK(conflicts_in(files, {old_python, "run: python3.12 -m pip install ."}).empty());
  CHECK(conflicts_in(files, {old_python, "run: conda activate new", "run: pip install ."}).empty());
  CHECK(conflicts_in(files, {old_python, "{run: pip install ., continue-on-error: true}"}) == "ci.yml:7: note: python");
  CHECK(conflicts_in(files,
                     {old_python, step_using("actions/setup-python@v6", "python-version: 3.x"), "run: pip install ."})
            .empty());

  SECTION("uv chooses for itself unless it is told") {
    CHECK(conflicts_in(files, {old_python, "run: uv sync"}).empty());
    CHECK(conflicts_in(files, {"run: uv sync --python 3.10"}) == "ci.yml:7: warning: python");
    CHECK(conflicts_in(files, {step_using("astral-sh/setup-uv@v7", "python-version: '3.10'"), "run: uv sync"}) ==
          "ci.yml:7: warning: python");
  }
  SECTION("each row on its own") {
    const std::string of_row = step_using("actions/setup-python@v6", "python-version: '${{ matrix.v }}'");
    const std::string matrix = "strategy: {matrix: {v: ['3.10', '3.11']";
    CHECK(conflicts_in(files, {of_row, "run: pip install ."}, matrix + "}}") == "ci.yml:9: warning: python");
    CHECK(conflicts_in(files, {of_row, "run: pip install ."}, matrix + ", exclude: [v: '3.10']}}").empty());
    CHECK(conflicts_in(files, {of_row, "{run: pip install ., if: matrix.v != '3.10'}"}, matrix + "}}").empty());
  }
  SECTION("through a called workflow and a local action") {
    MemoryTree tree{{"pyproject.toml", files.front().second},
                    {"setup/action.yml", R"(inputs: {python: {}}
runs:
  using: composite
  steps:
    - {uses: actions/setup-python@v6, with: {python-version: "${{ inputs.python }}"}}
    - {run: pip install ., shell: bash}
)"},
                    {".github/workflows/job.yml", R"(on: {workflow_call: {inputs: {v: {type: string}}}}
jobs:
  a:
    runs-on: ubuntu-latest
    steps: [uses: actions/checkout@v7, {uses: ./setup, with: {python: "${{ inputs.v }}"}}]
)"},
                    {".github/workflows/ci.yml", R"(on: push
jobs:
  new: {uses: ./.github/workflows/job.yml, with: {v: '3.13'}}
  old: {uses: ./.github/workflows/job.yml, with: {v: '3.9'}}
)"}};
    CHECK(lint(tree, rules::pin_conflict) == Strings{"ci.yml:4: warning: python"});
  }
}

TEST_CASE("pin-conflict holds Node to the engines of a package that is installed", "[toolchains]") {
  const ProjectFiles files{{"package.json", R"({"engines": {"node": "^20.19 || ^22.4"}})"}};
  const auto node = [](const std::string& version) {
    return step_using("actions/setup-node@v6", "node-version: '" + version + "'");
  };
  CHECK(conflicts_in(files, {node("20.9.0"), "run: npm ci"}) == "ci.yml:7: warning: node");
  CHECK(conflicts_in(files, {node("21"), "run: yarn --frozen-lockfile"}) == "ci.yml:7: warning: node");
  CHECK(conflicts_in(files, {node("20"), "run: npm ci"}).empty());
  CHECK(conflicts_in(files, {node("lts/*"), "run: npm ci"}).empty());
  CHECK(conflicts_in(files, {node("18"), "run: npm install -g tool"}).empty());
  CHECK(conflicts_in(files, {node("22"), "run: npm ci", node("18"), "run: node old.js"}).empty());
  CHECK(conflicts_in(files, {node("${{ matrix.v }}"), "run: npm ci"}, "strategy: {matrix: {v: [22, 24]}}") ==
        "ci.yml:9: note: node");
}

TEST_CASE("pin-conflict holds Rust to the crates that are built", "[toolchains]") {
  ProjectFiles files{{"Cargo.toml", "[workspace]\nmembers = ['a', 'b']\n[workspace.package]\nrust-version = '1.85'\n"},
                     {"a/Cargo.toml", "[package]\nname = 'a'\nrust-version.workspace = true\n"},
                     {"a/src/lib.rs", ""},
                     {"b/Cargo.toml", "[package]\nname = 'b'\nrust-version = '1.70'\n"},
                     {"b/src/lib.rs", ""}};
  const std::string old_rust = "uses: dtolnay/rust-toolchain@1.80";
  CHECK(conflicts_in(files, {old_rust, "run: cargo check"}) == "ci.yml:7: warning: rust");
  CHECK(conflicts_in(files, {old_rust, "run: cargo check -p b"}).empty());
  CHECK(conflicts_in(files, {old_rust, "run: cargo fmt --check"}).empty());
  CHECK(conflicts_in(files, {old_rust, "run: cargo +stable check"}).empty());
  CHECK(conflicts_in(files, {old_rust, "run: cargo check --ignore-rust-version"}).empty());
  CHECK(conflicts_in(files, {"run: cargo +1.84.1 check"}) == "ci.yml:7: warning: rust");
  CHECK(conflicts_in(files, {"run: rustup default 1.84", "run: cargo test"}) == "ci.yml:7: warning: rust");

  SECTION("a toolchain file overrides the default, but not an override") {
    files.emplace_back("rust-toolchain.toml", "[toolchain]\nchannel = '1.90'\n");
    CHECK(conflicts_in(files, {old_rust, "run: cargo check"}).empty());
    CHECK(conflicts_in(files, {step_using("actions-rust-lang/setup-rust-toolchain@v1", "toolchain: '1.80'"),
                               "run: cargo check"}) == "ci.yml:7: warning: rust");
  }
  SECTION("the file itself is too old") {
    files.emplace_back("rust-toolchain", "1.80.0\n");
    CHECK(conflicts_in(files, {"uses: dtolnay/rust-toolchain@stable", "run: cargo check"}) ==
          "rust-toolchain:1: warning: rust");
  }
}

TEST_CASE("pin-conflict compares a linter that CI runs with its hook", "[toolchains]") {
  const ProjectFiles files{{".pre-commit-config.yaml", R"(repos:
  - repo: https://github.com/pre-commit/mirrors-mypy
    rev: v1.10.0
  - repo: https://github.com/astral-sh/ruff-pre-commit
    rev: 0123456789012345678901234567890123456789  # frozen: v0.9.1
)"},
                           {"requirements.txt", "mypy==1.11.0\n"}};
  CHECK(conflicts_in(files, {"run: pip install -r requirements.txt", "run: python -m mypy ."}) ==
        "requirements.txt:1: warning: mypy");
  CHECK(conflicts_in(files, {"run: pip install -r requirements.txt", "run: pre-commit run -a"}).empty());
  CHECK(conflicts_in(files, {"run: pip install ruff==0.9.1", "run: ruff check"}).empty());
  CHECK(conflicts_in(files, {"run: pip install 'ruff==0.9.*'", "run: ruff check"}).empty());
  CHECK(conflicts_in(files, {step_using("astral-sh/ruff-action@v3", "version: 0.10.0")}) == "ci.yml:7: warning: ruff");
  // The copies of mypy differ too, which is the same fault.
  CHECK(conflicts_in(files, {"run: pip install mypy==1.12.0", "run: mypy ."}) == "ci.yml:7: warning: mypy");
}

}  // namespace willrun
