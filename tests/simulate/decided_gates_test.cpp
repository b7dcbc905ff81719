#include <fmt/format.h>

#include "simulate/steps/diff_commands.h"
#include "simulate/steps/jq_query.h"
#include "support/catch.h"
#include "support/one_workflow.h"

namespace willrun {
namespace {

/// Whether a job runs that waits for the output `go` of the last of `steps`, which are indented for a job's list.
Verdict verdict_behind(std::string_view steps, const Event& event, std::string_view keys = "",
                       std::string_view test = "== 'true'") {
  MemoryTree tree{{"src/a.c", ""}};
  const std::string jobs = fmt::format(
      "  gate:\n    runs-on: ubuntu-latest\n    {}\n    outputs:\n      go: ${{{{ steps.last.outputs.go }}}}\n"
      "    steps:\n{}      id: last\n"
      "  work:\n    needs: gate\n    if: needs.gate.outputs.go {}\n    runs-on: x\n    steps: [run: make]\n",
      keys, steps, test);
  return OneWorkflow(tree, jobs).verdict("work", event);
}

std::string deciding_step(std::string_view condition, std::string_view first = ":") {
  return fmt::format(
      "    - run: |\n        {}\n        if {}; then go=true; else go=false; fi\n"
      "        echo go=$go >> $GITHUB_OUTPUT\n",
      first, condition);
}

std::string flag_step(std::string_view flag) {
  return deciding_step(
      fmt::format("[[ ${} ]]", flag),
      fmt::format("for f in $(git diff --name-only HEAD^); do case $f in src/*) {}=1;; esac; done", flag));
}

Event editing(const std::string& file) { return Event().changing({{file}}); }

}  // namespace

TEST_CASE("a flag that nothing could have set is empty", "[simulate][decided]") {
  const std::string step = flag_step(GENERATE("hit", "SRC_HIT"));
  CHECK(verdict_behind(step, editing("src/a.c")) == Verdict::yes);
  CHECK(verdict_behind(step, editing("b.md")) == Verdict::no);
  CHECK(verdict_behind(step, {}) == Verdict::maybe);
  CHECK(verdict_behind(step, editing("b.md"), "container: builder") == Verdict::maybe);
  CHECK(verdict_behind(step, editing("b.md"), "env: {BASH_ENV: /etc/setup}") == Verdict::maybe);
  for (const std::string earlier : {"uses: some/action@v1", "run: python setup.py",
                                    "{uses: actions/github-script@v8, with: {script: core.exportVariable(a)}}"}) {
    CHECK(verdict_behind(fmt::format("    - {}\n{}", earlier, step), editing("b.md")) == Verdict::maybe);
  }
  Event assumed = editing("b.md");
  assumed.assumptions = {{"env.hit", "1"}, {"env.src_hit", "1"}};
  CHECK(verdict_behind(step, assumed) == Verdict::yes);
}

TEST_CASE("a variable that a runner or an unseen script may set stays unknown", "[simulate][decided]") {
  CHECK(verdict_behind(deciding_step("[[ $CUDA_HOME ]]"), {}) == Verdict::maybe);
  CHECK(verdict_behind(deciding_step("[[ $https_proxy ]]"), {}) == Verdict::maybe);
  CHECK(verdict_behind(deciding_step("[[ $mode ]]", "source /opt/setup.sh"), {}) == Verdict::maybe);
  CHECK(verdict_behind(deciding_step("[[ ${mode-absent} = absent ]]"), {}) == Verdict::yes);
}

TEST_CASE("options of git diff keep the names or make them unknown", "[simulate][decided]") {
  const auto names = [](const Strings& options) {
    Strings words{"git", "diff", "--name-only", "HEAD^"};
    append(words, options);
    return diff_listing(words)->print({{.path = "new", .kind = ChangeKind::renamed, .old_path = "old"}});
  };
  CHECK(names({"--no-textconv", "--color=never", "-U0", "--diff-algorithm=patience"}) == "new\n");
  CHECK(names({"--no-renames"}) == "new\nold\n");
  CHECK(names({"--no-renames", "--diff-filter", "D"}) == "old\n");
  CHECK(names({"-Gword"}) == unknown_text);
  CHECK(names({"-M90"}) == unknown_text);
}

TEST_CASE("gh reads the labels of the event's pull request", "[simulate][decided]") {
  const std::string step = deciding_step(
      GENERATE("gh pr view ${{ github.event.number }} --json labels | jq -r '.labels[].name' | grep -qx slow",
               "gh pr view ${{ github.event.number }} --json labels | jq -e 'any(.labels[]; .name == \"slow\")'",
               "gh pr view ${{ github.event.number }} --json labels -q '.labels | map(.name)' | grep -q '\"slow\"'",
               "gh api repos/{owner}/{repo}/issues/${{ github.event.number }}/labels -q '.[].name' | grep -qx slow"));
  CHECK(verdict_behind(step, {.labels = {"bug", "slow"}}) == Verdict::yes);
  CHECK(verdict_behind(step, {.labels = {"slower"}}) == Verdict::no);
  CHECK(verdict_behind(step, {}) == Verdict::no);
}

TEST_CASE("other pull requests and other members of a label stay unknown", "[simulate][decided]") {
  const std::string step =
      deciding_step(GENERATE("gh pr view 12 --json labels -q '.labels[].name' | grep -q slow",
                             "gh pr view ${{ github.event.number }} -R a/b --json labels | grep -q slow",
                             "gh pr view ${{ github.event.number }} --json labels -q '.labels[].color' | grep -q f"));
  CHECK(verdict_behind(step, {.labels = {"slow"}}) == Verdict::maybe);
}

TEST_CASE("jq queries are answered or left unknown", "[simulate][decided]") {
  const auto answer = [](std::string_view query) {
    return gh_query_output(query, *expr::from_json(R"([{"name": "a|b"}, {"name": "cd"}])"));
  };
  CHECK(answer(R"(map(.name) | join(","))") == "a|b,cd\n");
  CHECK(answer(R"(.[] | select(.name == "a|b" or .name == "x") | .name)") == "a|b\n");
  CHECK(answer(R"([.[].name] | contains(["c"]))") == "true\n");
  CHECK(answer(R"([.[].name] | index("c") != null)") == "false\n");
  CHECK(answer(R"(map(select(.name | startswith("c"))) | length > 0)") == "true\n");
  for (const char* query : {".[]", ".[].names", ".[0].name", "map(.name) | sort", ".[].name, 1", "(", ""}) {
    CHECK(answer(query) == unknown_text);
  }
}

TEST_CASE("forks of the change-detection actions are followed", "[simulate][decided]") {
  const auto step = [](std::string_view action, std::string_view patterns) {
    return fmt::format("    - uses: {}\n      with:\n        filters: |\n          go: {}\n", action, patterns);
  };
  CHECK(verdict_behind(step("us/paths-filter@v3", "[src/**]"), editing("src/a.c")) == Verdict::yes);
  CHECK(verdict_behind(step("us/paths-filter@v3", "[src/**]"), editing("b.md")) == Verdict::no);
  CHECK(verdict_behind(step("us/other-filter@v3", "[src/**]"), editing("b.md")) == Verdict::maybe);

  const std::string_view excluding = "[src/**, '!**/*.md']";
  CHECK(verdict_behind(step("us/paths-filter@v3", excluding), editing("b.c")) == Verdict::maybe);
  const std::string ordered = step("AurorNZ/paths-filter@v5", excluding);
  CHECK(verdict_behind(ordered, editing("src/a.c")) == Verdict::yes);
  CHECK(verdict_behind(ordered, editing("b.c")) == Verdict::no);
  CHECK(verdict_behind(ordered, editing("src/b.md"), "", "== ''") == Verdict::yes);
}

}  // namespace willrun
