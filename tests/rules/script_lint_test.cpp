#include <fmt/format.h>

#include <array>

#include "support/catch.h"
#include "support/lint.h"

namespace willrun {
namespace {

const Settings both_linters{.script_inputs = {{"acme/run", "commands"}}, .script_linters = {"shellcheck", "pyflakes"}};

/// Each finding as `line:column code marked-text`.
Strings remarks_in(const std::string& text, const std::string& file = ".github/workflows/ci.yml") {
  MemoryTree tree;
  tree.add(file, text);
  const Analysis repo = analyze(tree, both_linters);
  Strings lines;
  for (const Finding& finding : rules::run(repo, std::array{&rules::script_lint})) {
    const auto [line, column] = finding.span.position();
    lines.push_back(fmt::format("{}:{} {} {}{}", line, column, finding.subjects.at(0), finding.span.text(),
                                finding.severity == Severity::note ? " (note)" : ""));
  }
  return lines;
}

/// The job's keys are on line 4, and its steps start on line 6.
std::string linted_job(std::string_view steps, std::string_view keys = "runs-on: ubuntu-latest") {
  return fmt::format("on: push\njobs:\n  a:\n    {}\n    steps:\n{}\n", replace_all(keys, "\n", "\n    "), steps);
}

std::string codes_in(const std::string& workflow) {
  Strings codes;
  for (const std::string& line : remarks_in(workflow)) {
    codes.push_back(fmt::format("{}{}", split(line, ' ').at(1), line.ends_with("(note)") ? "?" : ""));
  }
  return join(codes, " ");
}

std::string script_step(std::string_view script, std::string_view shell = "bash") {
  return fmt::format("    - shell: {}\n      run: |\n        {}", shell, replace_all(script, "\n", "\n        "));
}

}  // namespace

TEST_CASE("a linter's remark is at its place in every kind of scalar", "[script-lint]") {
  const std::string workflow = linted_job(R"(    - run: echo $A
    - run: "echo \"é\"\necho\t$B"
    - run: 'echo ''x'' $C'
    - run: >
        echo one
        $D
    - run: |
        # A comment.

        if true; then
        	echo "😀${{ format('é',
          1) }}" $E
        fi
    - shell: python
      run: |
        print("é😀", missing)
    - shell: python
      run: |
        import sys
        print("é😀") oops)");
  const Strings expected{"6:17 SC2086 $A",  "7:31 SC2086 $B",     "8:24 SC2086 $C", "11:9 SC2086 $D",
                         "17:18 SC2086 $E", "21:21 F821 missing", "25:21 E999 oops"};
  CHECK(remarks_in(workflow) == expected);
  CHECK(remarks_in(std::string(byte_order_mark) + replace_all(workflow, "\n", "\r\n")) == expected);
}

TEST_CASE("what is missing at the end of a script is reported inside it", "[script-lint]") {
  const Strings found = remarks_in(linted_job(script_step("if true; then\n  echo") + "\n    - run: echo"));
  REQUIRE_FALSE(found.empty());
  CHECK(found.back().starts_with("9:14 SC1072"));
}

TEST_CASE("line numbers in a linter's message are those of the workflow", "[script-lint]") {
  MemoryTree tree;
  tree.add(".github/workflows/ci.yml", linted_job(script_step("import os\nimport os\nos.sync()", "python") + "\n" +
                                                  script_step("case $1 in\n*) ;;\nb) ;;\nesac")));
  const std::string text = lint_text(tree, rules::script_lint, both_linters);
  CHECK(contains(text, "'os' from line 8"));
  CHECK(contains(text, "on line 15"));
}

TEST_CASE("a script is linted for the shell that runs it", "[script-lint]") {
  const std::string bashism = "    - run: '[[ -f a ]] && echo $A'";
  CHECK(codes_in(linted_job(bashism)) == "SC2086");
  CHECK(codes_in(linted_job(bashism, "runs-on: [self-hosted, Windows]")).empty());
  CHECK(codes_in(linted_job(bashism, "runs-on: darwin")) == "SC2086");
  CHECK(codes_in(linted_job(bashism, "runs-on: windows-latest\ndefaults: {run: {shell: bash}}")) == "SC2086");
  CHECK(codes_in(linted_job(bashism, "runs-on: linux\ncontainer: alpine")) == "SC3010 SC2086");
  CHECK(codes_in(linted_job(bashism, "runs-on: linux\ncontainer: {image: 'node:22'}")) == "SC3010 SC2086");
  CHECK(codes_in(linted_job(bashism, "runs-on: linux\ncontainer: fedora:42")) == "SC3010? SC2086");
  CHECK(codes_in(linted_job(bashism, "runs-on: linux\ncontainer: ${{ vars.IMAGE }}")) == "SC2086");
  CHECK(codes_in("defaults: {run: {shell: sh}}\n" + linted_job(bashism)) == "SC3010 SC2086");
  CHECK(codes_in("defaults: {run: {shell: sh}}\n" + linted_job(bashism + "\n      shell: pwsh")).empty());
  CHECK(codes_in(linted_job(script_step("import os", "python3 -u {0}"))) == "F401");
}

TEST_CASE("the matrix decides the shell of a linted script", "[script-lint]") {
  const std::string keys = "runs-on: ${{ matrix.os }}\nstrategy: {matrix: {os: [ubuntu-latest, windows-latest]}}";
  CHECK(codes_in(linted_job("    - {run: echo $A, if: runner.os == 'Linux'}", keys)) == "SC2086");
  CHECK(codes_in(linted_job("    - {run: echo $A, if: runner.os != 'Linux'}", keys)).empty());
  CHECK(codes_in(linted_job("    - run: echo $A",
                            "runs-on: linux\nstrategy: {matrix: {shell: [bash, sh, pwsh]}}\n"
                            "defaults: {run: {shell: '${{ matrix.shell }}'}}")) == "SC2086");
}

TEST_CASE("the options that a shell is started with count for the linter", "[script-lint]") {
  CHECK(codes_in(linted_job(script_step("cd a\nmake"))).empty());
  CHECK(codes_in(linted_job(script_step("cd a\nmake", "bash -el {0}"))).empty());
  CHECK(codes_in(linted_job(script_step("cd a\nmake", "/usr/bin/env bash --noprofile -l {0}"))) == "SC2164");
  CHECK(codes_in(linted_job(script_step("#!/bin/sh\n[[ -f a ]]"))).empty());
}

TEST_CASE("composite actions and script inputs are linted", "[script-lint]") {
  const std::string action = "runs:\n  using: composite\n  steps:\n    - {shell: bash, run: echo $A}\n";
  CHECK(remarks_in(action, "tools/setup/action.yml") == Strings{"4:31 SC2086 $A"});
  CHECK(remarks_in(action, "node_modules/setup/action.yml").empty());
  CHECK(codes_in(linted_job("    - {uses: acme/run@v1, with: {commands: echo $A, title: echo $B}}")) == "SC2086");
  CHECK(codes_in(linted_job("    - {uses: nick-fields/retry@v3, with: {command: echo $A}}")) == "SC2086");
  CHECK(codes_in(linted_job("    - {uses: nick-fields/retry@v3, with: {command: echo $A, shell: pwsh}}")).empty());
  CHECK(codes_in("on: push\njobs:\n  a:\n    uses: pytorch/test-infra/.github/workflows/linux_job.yml@main\n"
                 "    with: {script: echo $A}\n") == "SC2086");
}

TEST_CASE("complaints about a placeholder are dropped and the same about a constant stay", "[script-lint]") {
  const std::string_view script = GENERATE("[ \"@\" = b ] && echo", "[ -z \"@\" ] && echo",
                                           "for a in @; do echo \"$a\"; done", "[ \"@\" -gt 1 ] && echo", "exit @",
                                           "case @ in\n  b) ;;\nesac", "A_@=1", "cp @", "cat @ > @", "[ \"$A\" @ 3 ]");
  CAPTURE(script);
  CHECK(codes_in(linted_job(script_step(replace_all(script, "@", "${{ vars.A }}")))).empty());
  CHECK_FALSE(codes_in(linted_job(script_step(replace_all(script, "@", "word")))).empty());
}

TEST_CASE("what a linter cannot see makes no warning", "[script-lint]") {
  CHECK(codes_in(linted_job(script_step("print(${{ vars.A }}, 1.${{ vars.B }})", "python"))).empty());
  CHECK(codes_in(linted_job(script_step("print(${{ vars.A }}, b)", "python"))) == "F821");
  CHECK(codes_in(linted_job(script_step("import os\n${{ vars.CODE }}", "python"))) == "F401?");
  CHECK(codes_in(linted_job(script_step("echo \"$from_env\""))).empty());
  CHECK(codes_in(linted_job(script_step("MODE=a\nmake"))) == "SC2034");
  CHECK(codes_in(linted_job(script_step("MODE=a\nmake") + "\n      env: {MODE: b}")).empty());
  CHECK(codes_in(linted_job(script_step("MODE=a\nsource build.sh"))) == "SC2034?");
}

TEST_CASE("a shellcheck directive holds for a command, or at the top for the script", "[script-lint]") {
  CHECK(remarks_in(linted_job(script_step("echo\n# shellcheck disable=SC2086\necho $A\necho $B"))) ==
        Strings{"11:14 SC2086 $B"});
  CHECK(remarks_in(linted_job(script_step("# shellcheck disable=SC2086\n\n# Why.\necho $A\necho $B"))).empty());
}

TEST_CASE("equal scripts are each reported and an alias is not", "[script-lint]") {
  CHECK(remarks_in(linted_job("    - run: &same echo $A\n    - run: *same\n    - run: echo $A")) ==
        Strings{"6:23 SC2086 $A", "8:17 SC2086 $A"});
}

}  // namespace willrun
