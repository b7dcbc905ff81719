#include <fmt/format.h>

#include "base/limits.h"
#include "support/catch.h"
#include "support/one_workflow.h"

namespace willrun {
namespace {

/// `{0}` in the text counts from 0, and `{1}` from 1.
std::string numbered_copies(std::size_t count, std::string_view text) {
  std::string all;
  for (std::size_t index = 0; index < count; ++index) all += fmt::format(fmt::runtime(text), index, index + 1);
  return all;
}

/// The job `a` sets an output to `no`, runs a.sh and then more steps. The job `b` waits for a `yes`.
OneWorkflow deciding_jobs(MemoryTree& tree, const std::string& script, const std::string& steps = {}) {
  tree.add("a.sh", script);
  return {tree,
          "  a:\n    runs-on: x\n    outputs: {go: '${{ steps.late.outputs.go || steps.s.outputs.go }}'}\n"
          "    steps:\n    - uses: actions/checkout@v4\n"
          "    - {id: s, run: 'echo go=no >>$GITHUB_OUTPUT; . ./a.sh'}\n" +
              steps + job_running("b", "ls", "needs: a\nif: needs.a.outputs.go == 'yes'")};
}

Strings listed_if(bool past, const std::string& files) { return past ? Strings{files} : Strings(); }

}  // namespace

TEST_CASE("commands that a limit leaves out may run any file and set any output", "[limits-reached]") {
  const bool past = GENERATE(false, true);
  const std::size_t extra = past ? 1 : 0;
  std::string script;
  std::string steps;
  std::string reason;
  SECTION("call depth") {
    // The step and a.sh are two levels.
    const std::size_t calls = limits::shell_call_depth - 3 + extra;
    script = numbered_copies(calls, "f{0}() {{ f{1}; }}\n") + fmt::format("f{}() {{ :; }}\nf0", calls);
    reason = "too deeply";
  }
  SECTION("syntax") {
    const std::size_t depth = past ? limits::shell_nesting + 1 : limits::shell_nesting / 4;
    script = numbered_copies(depth, "{{ ") + ":; " + numbered_copies(depth, "}}; ");
    reason = "nested more than";
  }
  SECTION("function bodies") {
    script = "f() { :; }\n" +
             numbered_copies(limits::shell_function_bodies - 1 + extra, "if [ $V{0} ]; then f() {{ :; }}; fi\n") + "f";
    reason = "possible bodies";
  }
  SECTION("shell steps") {
    script = fmt::format("for a in {{1..{}}}; do for b in {{1..500}}; do :; done; done", past ? 500 : 5);
    reason = "more steps";
  }
  SECTION("steps of a job") {
    steps = numbered_copies(limits::job_instances - 3 + extra, "    - uses: a/b@v1\n") + "    - {id: late, run: ls}\n";
    reason = "takes more than";
  }
  MemoryTree tree;
  const OneWorkflow repo = deciding_jobs(tree, script, steps);
  CHECK(repo.hidden_by(reason) == listed_if(past, "*"));
  CHECK(repo.verdict("b") == (past ? Verdict::maybe : Verdict::no));
}

TEST_CASE("a value that a limit makes unknown is listed, with the files that it may hide", "[limits-reached]") {
  const bool past = GENERATE(false, true);
  const std::size_t extra = past ? 1 : 0;
  MemoryTree tree;
  SECTION("glob") {
    for (std::size_t index = 0; index < limits::glob_matches + extra; ++index)
      tree.add(fmt::format("t/x_{}.py", index), "");
    const OneWorkflow repo = deciding_jobs(tree, "pytest t/x_*.py");
    CHECK(repo.hidden_by("glob") == listed_if(past, "t/x_*.py"));
    CHECK((past || repo.footprint().use_of("t/x_1500.py")));
  }
  SECTION("data file") {
    tree.add("data", std::string(limits::data_file_bytes + extra, 'x'));
    CHECK(deciding_jobs(tree, "x=$(cat data)").hidden_by("too large") == listed_if(past, ""));
  }
  SECTION("for") {
    const std::string items = numbered_copies(limits::shell_loop_turns + extra, "{0} ");
    CHECK(deciding_jobs(tree, "for x in " + items + "; do :; done").hidden_by("turns") == listed_if(past, "*"));
  }
  SECTION("while") {
    const std::string loop =
        fmt::format("i=1; while [ $i -lt {} ]; do i=$((i+1)); done", limits::shell_loop_turns + extra);
    CHECK(deciding_jobs(tree, loop).hidden_by("turns") == listed_if(past, ""));
  }
  SECTION("xargs") {
    const std::string items = numbered_copies(limits::shell_loop_turns + extra, "{0} ");
    CHECK(deciding_jobs(tree, "echo " + items + "| xargs ls").hidden_by("xargs") == listed_if(past, "*"));
  }
  SECTION("a Makefile that calls itself") {
    const std::size_t calls = limits::file_reentries - 1 + extra;
    tree.add("Makefile", numbered_copies(calls, "t{0}:\n\tmake t{1}\n") + fmt::format("t{}:\n\tls\n", calls));
    CHECK(deciding_jobs(tree, "make t0").hidden_by("nest too deeply") == listed_if(past, "*"));
  }
  SECTION("uses") {
    tree.add("data", "");
    tree.add("b.sh", "");
    const std::string reads = "ruff " + numbered_copies(past ? limits::traced_uses + 1 : 100, "data ");
    CHECK(deciding_jobs(tree, reads + "\nbash b.sh").hidden_by("more often") == listed_if(past, "*"));
  }
  SECTION("a computed matrix") {
    const std::string rows = numbered_copies(limits::matrix_jobs - 1 + extra, "{1},");
    const OneWorkflow repo(
        tree, job_running("a", "ls", "strategy: {matrix: {n: \"${{ fromJSON(github.sha && '[" + rows + "0]') }}\"}}"));
    CHECK(repo.hidden_by("cannot list the rows") == listed_if(past, ""));
  }
  SECTION("rows of a matrix") {
    tree.add("a.sh", numbered_copies(limits::commands_for_new_rows * 2 / 3, "work\n"));
    const OneWorkflow repo(
        tree,
        job_running("a", "bash a.sh", past ? "strategy: {matrix: {n: [1, 2, 3]}}" : "strategy: {matrix: {n: [1, 2]}}"));
    CHECK(repo.hidden_by("every row") == listed_if(past, "*"));
  }
  SECTION("text in a condition") {
    std::string text = "'" + std::string(limits::kibibyte + extra, 'x') + "'";
    for (int level = 0; level < 5; ++level) text.insert(0, "format('{0}{0}{0}{0}', ").push_back(')');
    const OneWorkflow repo(tree, job_running("a", "ls", "if: " + text + " != ''"));
    CHECK(repo.hidden_by("MiB") == listed_if(past, ""));
    CHECK(repo.verdict("a") == (past ? Verdict::maybe : Verdict::yes));
  }
}

}  // namespace willrun
