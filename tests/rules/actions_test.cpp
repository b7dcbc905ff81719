#include <fmt/format.h>

#include "base/lists.h"
#include "pins/public_actions.h"
#include "support/catch.h"
#include "support/lint.h"

namespace willrun {
namespace {

constexpr const char* action_user = ".github/workflows/ci.yml";
constexpr const char* own_action = ".github/actions/own/action.yml";
constexpr const char* use_own_action = "- uses: ./.github/actions/own\n";

/// The steps start on line 6.
std::string workflow_using(std::string_view steps) {
  return "on: push\njobs:\n  build:\n    runs-on: ubuntu-latest\n    steps:\n      " +
         replace_all(trim(steps), "\n", "\n      ") + "\n";
}

Strings mismatches_in(std::string_view steps, const std::string& action = "") {
  MemoryTree tree{{action_user, workflow_using(steps)}};
  if (!action.empty()) tree.add(own_action, action);
  return lint(tree, rules::undefined_reference);
}

Strings passing(std::string_view uses, std::string_view inputs) {
  return mismatches_in(fmt::format("- uses: {}\n  with: {{{}}}", uses, inputs));
}

/// The rest starts on line 3.
Strings action_faults(std::string_view rest, std::string_view steps = use_own_action) {
  const MemoryTree tree{{action_user, workflow_using(steps)},
                        {own_action, fmt::format("name: Own\ndescription: Ours\n{}\n", rest)},
                        {".github/actions/own/index.js", ""}};
  return lint(tree, rules::invalid_action);
}

Strings fault_at(int line, std::string_view severity = "error") {
  return {fmt::format("action.yml:{}: {}: .github/actions/own", line, severity)};
}

Strings composite_faults(std::string_view step) {
  return action_faults(fmt::format("runs:\n  using: composite\n  steps:\n    - {}", step));
}

}  // namespace

TEST_CASE("a ref names a version only when it is made of numbers", "[actions]") {
  for (const char* ref : {"v2", "2", "v2.x", "release/v2", "releases/v2"}) {
    CHECK(pins::version_of_ref(ref) == Version::parse("2"));
  }
  for (const char* ref : {"main", "v3-node20", "v5.0.0-beta.1", "1234567", "v", ""}) CHECK(!pins::version_of_ref(ref));
}

TEST_CASE("the table of public actions goes by major and stops at its newest release", "[actions]") {
  const auto checkout = [](const char* version) {
    return pins::public_action("Actions/Checkout", Version::parse(version).value());
  };
  CHECK(checkout("3").value().runtime == "node16");
  CHECK(checkout("4.1.0").value().runtime == "node20");
  CHECK(!checkout("4.999.0"));
  CHECK(!checkout("999"));
  CHECK(pins::public_action_majors("example/none").empty());
}

TEST_CASE("an input that a public action lacks warns when no later release can have it", "[actions]") {
  CHECK(passing("actions/checkout@v4", "Fetch-Depth: 0").empty());
  CHECK(passing("actions/checkout@v7", "fetch_depth: 0") == Strings{"ci.yml:7: warning: fetch_depth"});
  CHECK(passing("actions/checkout@v7", "tokne: x") == Strings{"ci.yml:7: warning: tokne"});
  CHECK(passing("actions/checkout@v7", "fetch-notes: true") == Strings{"ci.yml:7: note: fetch-notes"});
  CHECK(passing("actions/checkout@v4.1.0", "fetch-notes: true") == Strings{"ci.yml:7: warning: fetch-notes"});
  CHECK(passing("actions/upload-artifact@v2", "path: a, overwrite: true") == Strings{"ci.yml:7: warning: overwrite"});
  CHECK(passing("actions/upload-artifact@v4", "path: a, overwrite: true").empty());
  for (const char* uses : {"actions/checkout@v999", "actions/checkout@v4.999.0", "actions/checkout@main", "a/b@v1"}) {
    CHECK(passing(uses, "fetch_depth: 0").empty());
  }
  CHECK(passing("octokit/request-action@v2.x", "route: GET /x, owner: me").empty());
}

TEST_CASE("a commit of an action is judged by the version in its comment", "[actions]") {
  const std::string pinned = "actions/checkout@" + std::string(40, 'a');
  CHECK(passing(pinned, "fetch_depth: 0").empty());
  CHECK(passing(pinned + " # see v4", "fetch_depth: 0").empty());
  CHECK(passing(pinned + " # v4.1.0\r", "fetch_depth: 0") == Strings{"ci.yml:7: warning: fetch_depth"});
  CHECK(passing(pinned + " # v4.1.0", "fetch-notes: 0") == Strings{"ci.yml:7: note: fetch-notes"});
}

TEST_CASE("required and deprecated inputs of public actions are weighed", "[actions]") {
  CHECK(passing("actions/cache@v4.2.0", "path: a") == Strings{"ci.yml:6: warning: key"});
  CHECK(passing("actions/cache@v4.2.0", "path: a, keys: b") ==
        Strings{"ci.yml:6: note: key", "ci.yml:7: warning: keys"});
  CHECK(passing("actions/cache@v4", "path: a, key: b, save-always: true") == Strings{"ci.yml:7: note: save-always"});
  CHECK(mismatches_in("- uses: actions/cache@v4\n  with: ${{ fromJSON(vars.CACHE) }}").empty());
}

TEST_CASE("an undeclared output of a script action warns only as a slip", "[actions]") {
  const auto reading = [](std::string_view uses, std::string_view output) {
    return mismatches_in(
        fmt::format("- {{id: it, uses: {}}}\n- run: echo ${{{{ steps.it.outputs.{} }}}}", uses, output));
  };
  CHECK(reading("actions/setup-node@v4", "cache-hit").empty());
  CHECK(reading("actions/setup-node@v4", "cache_hit") == Strings{"ci.yml:7: warning: cache_hit"});
  CHECK(reading("actions/setup-node@v4", "folder") == Strings{"ci.yml:7: note: folder"});
  CHECK(reading("actions/github-script@v7, with: {script: x}", "results").empty());
}

TEST_CASE("a step is compared with its local action", "[actions]") {
  const std::string composite = "inputs: {tool: {required: true}}\nruns: {using: composite, steps: []}\n";
  const auto with = [](std::string_view inputs) { return fmt::format("{}  with: {{{}}}", use_own_action, inputs); };
  CHECK(mismatches_in(with("tool: a"), composite).empty());
  CHECK(mismatches_in(with("tool: a, args: b"), composite) == Strings{"ci.yml:7: warning: args"});
  CHECK(mismatches_in(use_own_action, composite) == Strings{"ci.yml:6: note: tool"});
  CHECK(mismatches_in(with("args: b"), "runs: {using: docker, image: 'docker://a'}").empty());
  CHECK(mismatches_in(with("level: b"), "runs: {using: node24, main: a.js}") == Strings{"ci.yml:7: note: level"});
  const std::string reader = "runs: {using: composite, steps: [{uses: a/b@v1, with: {c: '${{ inputs.tools }}'}}]}";
  CHECK(has(mismatches_in(with("tools: a"), reader), "ci.yml:7: note: tools"));
  CHECK(has(mismatches_in(with("tool: a"), reader), "ci.yml:7: warning: tool"));
  const std::string other = "- uses: actions/checkout@v7\n  with: {repository: other/tools}\n";
  CHECK(mismatches_in(other + with("args: b"), composite).empty());
}

TEST_CASE("a step of a composite action is reported once", "[actions]") {
  const MemoryTree tree{
      {action_user, workflow_using(use_own_action)},
      {".github/workflows/more.yml", workflow_using(use_own_action)},
      {own_action, "runs:\n  using: composite\n  steps:\n    - {uses: actions/checkout@v7, with: {refs: a}}\n"}};
  CHECK(lint(tree, rules::undefined_reference) == Strings{"action.yml:4: warning: refs"});
}

TEST_CASE("invalid-action checks the keys of each kind of action", "[actions]") {
  CHECK(action_faults("runs: {using: node24, main: index.js, post-if: success()}").empty());
  CHECK(action_faults("runs: {using: Node16, main: index.js}").empty());
  CHECK(action_faults("runs: {using: node99, main: index.js}").empty());
  CHECK(action_faults("runs: {using: docker, image: 'docker://a', env: {A: '${{ inputs.a }}'}}").empty());
  for (const char* runs : {"{using: node18, main: index.js}", "{main: index.js}", "{using: node24}", "{using: docker}",
                           "{using: node24, main: index.js, env: {A: b}}", "{using: composite, steps: a}", "a", "["}) {
    CAPTURE(runs);
    const Strings found = action_faults(fmt::format("runs: {}", runs));
    REQUIRE(found.size() == 1);
    CHECK(contains(found[0], "error"));
  }
  CHECK(action_faults("") == fault_at(1));
  CHECK(action_faults("runs: a", "- run: make") == fault_at(3, "warning"));
}

TEST_CASE("invalid-action checks composite steps", "[actions]") {
  CHECK(composite_faults("{run: make, shell: '${{ inputs.shell }}', if: vars.ON}").empty());
  CHECK(composite_faults("{uses: a/b@v1, with: {c: '${{ github.token }}'}}").empty());
  for (const char* step : {"run: make", "{run: make, shell: sh, timeout-minutes: 1}", "{uses: a/b@v1, shell: sh}",
                           "{uses: a/b@v1, with: {c: '${{ secrets.C }}'}}", "{uses: a/b@v1, if: '${{ vars.ON }}'}",
                           "uses: a/b", "name: idle"}) {
    CAPTURE(step);
    CHECK(composite_faults(step) == fault_at(6));
  }
  CHECK(composite_faults("{id: a, uses: a/b@v1}\n    - {id: A, uses: a/b@v1}") == fault_at(7));
}

TEST_CASE("invalid-action checks inputs, outputs and branding", "[actions]") {
  const auto before_runs = [](const std::string& keys) {
    return action_faults(keys + "\nruns: {using: composite, steps: []}");
  };
  CHECK(before_runs("inputs: {a: {type: string, default: '${{ github.token }}'}}").empty());
  CHECK(before_runs("inputs: {a: {description: 'such as ${{ github.token }}'}}") == fault_at(3));
  CHECK(before_runs("outputs: {a: {value: b, required: true}}") == fault_at(3));
  CHECK(before_runs("outputs: {a: {description: b}}") == fault_at(3, "note"));
  CHECK(before_runs("branding: {icon: anchor, color: blue}").empty());
  CHECK(before_runs("branding: {icon: anchor, color: pink}") == fault_at(3, "note"));
}

TEST_CASE("invalid-action doubts a missing script that a step may build", "[actions]") {
  const char* runs = "runs: {using: node24, main: dist/index.js}";
  CHECK(action_faults(runs, std::string("- uses: actions/checkout@v7\n") + use_own_action) == fault_at(3, "warning"));
  CHECK(action_faults(runs, std::string("- run: npm run build\n") + use_own_action) == fault_at(3, "note"));
  CHECK(action_faults(runs, "- run: make").empty());
}

}  // namespace willrun
