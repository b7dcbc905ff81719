#include <fmt/format.h>

#include "analysis/unknowns.h"
#include "support/catch.h"
#include "support/lint.h"
#include "views/who.h"

namespace willrun {
namespace {

/// Which of the space-separated files a job that runs the command uses. Those that the tree lacks are added, empty.
std::string files_used(MemoryTree& tree, std::string_view command, std::string_view files) {
  const auto names = split_words(files);
  for (const std::string_view name : names) tree.add(std::string(name));
  tree.add(".github/workflows/ci.yml", "on: pull_request\njobs:\n" + job_running("a", command));
  const Analysis repo = analyze(tree);
  Strings used;
  for (const std::string_view name : names) {
    if (!who_uses(repo, std::string(name)).jobs.empty()) used.emplace_back(name);
  }
  return join(used, " ");
}

/// What is listed as unknown for a job that runs the command.
std::string unknowns_running(MemoryTree& tree, std::string_view command) {
  tree.add(".github/workflows/ci.yml", "on: pull_request\njobs:\n" + job_running("a", command));
  const Analysis repo = analyze(tree);
  std::string texts;
  for (const Evidence& unknown : find_unknowns(repo)) texts += unknown.text;
  return texts;
}

/// `{0}` counts from 0, and `{1}` from 1.
std::string numbered_copies(std::string_view pattern, int count) {
  std::string text;
  for (int index = 0; index < count; ++index) text += fmt::format(fmt::runtime(pattern), index, index + 1);
  return text;
}

}  // namespace

TEST_CASE("pytest's settings are read in each of their forms", "[tools]") {
  const auto [name, text, applies] = GENERATE(table<std::string, std::string, bool>({
      {"pyproject.toml", "[tool]\n  pytest.ini_options = { testpaths = 'a' }", true},
      {"pyproject.toml", "[tool.pytest]\ntestpaths = [\n  'a', # b\n]", true},
      {"pyproject.toml", "[pytest]\ntestpaths = ['a']", false},
      {"pyproject.toml", "x = \"\"\"\n[tool.pytest]\ntestpaths = ['a']\n\"\"\"", false},
      {"pytest.toml", "[pytest]\ntestpaths = ['[a]*']", true},
      {".pytest.toml", "[tool.pytest]\ntestpaths = ['a']", false},
      {"tox.ini", "\xEF\xBB\xBF[pytest] ; ours\r\ntestpaths:\r\n  ; b\r\n  a\r\n", true},
      {"setup.cfg", "[tool:pytest]\naddopts = -m 'a or b' \"a\"", true},
      {"tox.ini", "[tool:pytest]\ntestpaths = a", false},
      {"pytest.ini", "[pytest]\ntestpaths = gone", false},
  }));
  CAPTURE(text);
  MemoryTree tree{{name, text}};
  CHECK(files_used(tree, "pytest", "a/test_x.py b/test_x.py") == (applies ? "a/test_x.py" : "a/test_x.py b/test_x.py"));
}

TEST_CASE("pytest's command line and settings decide what it collects", "[tools]") {
  const auto [command, settings, expected] = GENERATE(table<std::string, std::string, std::string>({
      {"pytest", "", "a/test_x.py a/b/test_x.py"},
      {"pytest a/build", "", "a/build/test_x.py"},
      {"pytest", "norecursedirs = b", "a/test_x.py a/build/test_x.py"},
      {"pytest", "norecursedirs = a/b*", "a/test_x.py"},
      {"pytest a/b", "norecursedirs = a/b", "a/b/test_x.py"},
      {"pytest", "python_files = a/b/*.py", "a/b/test_x.py a/b/check.py"},
      {"pytest -o python_files=check.py -o x=y", "python_files = none.py", "a/b/check.py"},
      {"pytest", "addopts = --cov --ignore a/b", "a/test_x.py"},
      {"pytest", "addopts = --ignore-glob='*/b'", "a/test_x.py"},
      {"cd a && pytest", "addopts = --ignore=b", "a/test_x.py"},
      {"pytest -o addopts=", "addopts = --ignore=a/b", "a/test_x.py a/b/test_x.py"},
      {"pytest --rootdir a", "testpaths = a/b", "a/test_x.py a/b/test_x.py"},
  }));
  CAPTURE(command, settings);
  MemoryTree tree{{"pytest.ini", "[pytest]\n" + settings}};
  CHECK(files_used(tree, command, "a/test_x.py a/b/test_x.py a/b/check.py a/build/test_x.py") == expected);
}

TEST_CASE("pytest takes the first configuration above all its targets", "[tools]") {
  MemoryTree tree{{"a/test_x.py", ""}, {"b/test_x.py", ""}};
  CHECK(files_used(tree, "pytest a b", "a/pytest.ini") == "a/pytest.ini");
  CHECK(files_used(tree, "pytest a b", "a/pytest.ini pytest.ini pytest.toml") == "pytest.toml");
  CHECK(files_used(tree, "pytest a", "a/pytest.ini pytest.ini pytest.toml") == "a/pytest.ini");
}

TEST_CASE("a tool reads its own files, and not its neighbour's", "[tools]") {
  const auto [command, files, expected] = GENERATE(table<std::string, std::string, std::string>({
      {"cargo audit", "Cargo.lock deny.toml .cargo/audit.toml", "Cargo.lock .cargo/audit.toml"},
      {"cargo deny check", "Cargo.lock deny.toml .cargo/audit.toml", "Cargo.lock deny.toml"},
      {"cargo test --manifest-path a/Cargo.toml", "a/Cargo.toml a/rust-toolchain rust-toolchain",
       "a/Cargo.toml rust-toolchain"},
      {"npm ci", "package-lock.json npm-shrinkwrap.json", "npm-shrinkwrap.json"},
      {"mkdocs build -f other.yml", "mkdocs.yml other.yml", "other.yml"},
      {"tsc -p web", "tsconfig.json web/tsconfig.json", "web/tsconfig.json"},
      {"cd a && pre-commit run", "a/x .pre-commit-config.yaml", ".pre-commit-config.yaml"},
      {"cd a/b && hatch test", "a/b/x a/pyproject.toml hatch.toml", "a/pyproject.toml"},
      {"cd a && hatch test", "a/x pyproject.toml hatch.toml", "pyproject.toml hatch.toml"},
      {"mvn -V verify", "pom.xml", "pom.xml"},
      {"mvn -V", "pom.xml", ""},
      {"nix run nixpkgs#hello", "flake.nix", ""},
  }));
  CAPTURE(command);
  MemoryTree tree;
  CHECK(files_used(tree, command, files) == expected);
}

TEST_CASE("a shared file counts for a linter only with the linter's section", "[tools]") {
  const auto [command, name, text, used] = GENERATE(table<std::string, std::string, std::string, bool>({
      {"pylint x", "pyproject.toml", "[tool]\npylint.main.jobs = 2", true},
      {"pylint x", "pyproject.toml", "[project]\ndependencies = ['pylint']", false},
      {"pylint x", "setup.cfg", "[pylint.main]", true},
      {"flake8", "tox.ini", "\xEF\xBB\xBF[flake8]\r\n", true},
      {"flake8", "tox.ini", "[testenv:flake8]", false},
      {"mypy x", "setup.cfg", "[mypy]", true},
      {"mypy --config-file other.ini x", "setup.cfg", "[mypy]", false},
  }));
  CAPTURE(command, text);
  const MemoryTree tree{{name, text},
                        {".github/workflows/ci.yml", "on: pull_request\njobs:\n" + job_running("a", command)}};
  CHECK(who_uses(analyze(tree), name).jobs.size() == (used ? 1 : 0));
}

TEST_CASE("a glob in hashFiles is followed, or else listed", "[tools]") {
  const int count = GENERATE(200, 201);
  MemoryTree tree;
  for (int index = 0; index < count; ++index) tree.add(fmt::format("locks/{}.txt", index));
  const std::string command = "echo ${{ hashFiles('locks/*.txt') }}";
  CHECK(unknowns_running(tree, command) == (count == 200 ? "" : "`locks/*.txt` matches more than 200 files"));
  if (count == 200) CHECK(files_used(tree, command, "locks/7.txt locks/7.md") == "locks/7.txt");
}

TEST_CASE("the limits of make and of pins are listed when reached", "[tools]") {
  const auto [command, name, start, line, within, listed] =
      GENERATE(table<std::string, std::string, std::string, std::string, int, std::string>({
          {"make", "Makefile", "", "t{0}: t{1}\n", 24, "prerequisites are nested"},
          {"make", "Makefile", "all:\n\techo $(V0)\n", "V{0} = $(V{1})\n", 24, "variables are nested"},
          {"true", "Dockerfile", "ARG A=", "12345678", 256, "word here is too long"},
          {"true", "ci/a.py", "", "KIT{0} = '1.dev20260101'\n", 64, "first 64 nightlies"},
          {"true", "requirements.txt", "", "kit>={0}\n", 32, "more than 32 ranges"},
          {"true", "requirements.txt", "kit", "!=1.{0},", 32, "range is too long"},
          {"true", "ci/a.sh", "curl -O https://example.com/kit-1.2.tgz\n", "tar xf other{0}\n", 64, "next 64 commands"},
      }));
  CAPTURE(line);
  MemoryTree below{{name, start + numbered_copies(line, within)}};
  CHECK(unknowns_running(below, command).empty());
  MemoryTree above{{name, start + numbered_copies(line, within + 1)}};
  CHECK(contains(unknowns_running(above, command), listed));
}

}  // namespace willrun
