#include <fmt/format.h>

#include "base/lists.h"
#include "rules/paths/dead_reasons.h"
#include "support/catch.h"
#include "support/lint.h"

namespace willrun {
namespace {

std::string started_by_paths(std::string_view entries, std::string_view jobs) {
  return fmt::format("on:\n  pull_request:\n    paths: [{}]\njobs:\n{}", entries, jobs);
}

/// What `dead-path` says of the first finding in a.yml: its reason for a note, or `warning`.
std::string dead_entry_verdict(const Tree& tree) {
  const Analysis repo = analyze(tree);
  for (const Finding& finding : rules::run(repo, std::array{&rules::dead_path})) {
    if (!finding.span.path().ends_with("/a.yml")) continue;
    return std::string(finding.severity == Severity::note ? finding.demotions.at(0).reason : "warning");
  }
  return "nothing";
}

}  // namespace

TEST_CASE("missing-path does not ask a stand-in to list its own file", "[reasons]") {
  const auto [command, severity] =
      GENERATE(table<std::string, std::string>({{"echo fine", "note"}, {"make", "warning"}}));
  const MemoryTree tree{
      {".github/workflows/a.yml", started_by_paths("'docs/**'", "  a: {runs-on: x, steps: [run: " + command + "]}\n")},
      {"docs/a.md", ""}};
  CHECK(lint(tree, rules::missing_path) == Lines{"a.yml:3: " + severity + ": .github/workflows/a.yml"});
}

TEST_CASE("missing-path still warns of a script that one workflow has among shared helpers", "[reasons]") {
  MemoryTree tree{{".github/workflows/smoke.yml", started_by_paths("'.github/**', 'ci/**'", job_running("a", "make"))},
                  {"ci/again.sh", "cc a.c\n"},
                  {"ci/own.sh", "cc b.c\n"}};
  for (const char name : std::string_view("abcde")) {
    const char* command = name == 'e' ? "sh ci/again.sh; sh ci/own.sh" : "sh ci/again.sh";
    tree.add(fmt::format(".github/workflows/{}.yml", name),
             started_by_paths("'.github/**'", job_running("a", command)));
  }
  Lines warnings = lint(tree, rules::missing_path);
  std::erase_if(warnings, [](const std::string& line) { return !contains(line, "warning"); });
  CHECK(warnings == Lines{"e.yml:3: warning: ci/own.sh"});
}

TEST_CASE("missing-path does not warn of a script from a checkout of another version", "[reasons]") {
  const auto [ref, severity] = GENERATE(table<std::string, std::string>({
      {"matrix.old", "note"},
      {"steps.last.outputs.tag", "note"},
      {"github.sha", "warning"},
  }));
  CAPTURE(ref);
  const std::string jobs = job_running("a", "make", "strategy: {matrix: {old: [v1]}}") +
                           "      - uses: actions/checkout@v7\n        with: {path: old, ref: '${{ " + ref +
                           " }}'}\n      - run: sh old/ci/a.sh\n";
  const MemoryTree tree{{".github/workflows/a.yml", started_by_paths("'.github/**'", jobs)}, {"ci/a.sh", "cc a.c\n"}};
  CHECK(lint(tree, rules::missing_path) == Lines{"a.yml:3: " + severity + ": ci/a.sh"});
}

TEST_CASE("each reason for a note on a dead entry has a hit, and a warning as its nearest non-hit", "[reasons]") {
  const std::vector<std::array<std::string, 3>> cases{
      {"redundant", "'a/**', './a/lib/**'", "'b/**', './a/lib/**'"},
      {"exclusion", "'a/**', '!a/gone/**'", "'a/**', 'a/gone/**'"},
      {"kind-of-file", "'a/*.rs'", "'a/main.rs'"},
      {"loose-files", "'a/lib/**', 'a/*'", "'b/lib/**', 'a/*'"},
      {"root-file", "setup.cfg", "a/setup.cfg"},
      {"live-twin", "'a/lib/**', 'd/lib/**'", "'a/**', 'd/lib/**'"},
      {"template-copy", "'a/lib/**', 'a/bench/**'", "'a/lib/**', 'a/fuzz/**'"},
  };
  MemoryTree tree{{"a/lib/a.c", ""}, {"a/more/a.c", ""}, {"b/lib/b.c", ""}, {"c/lib/c.c", ""}, {"c/bench/c.c", ""}};
  const auto add = [&](std::string_view name, std::string_view entries) {
    tree.add(fmt::format(".github/workflows/{}.yml", name), started_by_paths(entries, job_running("a", "true")));
  };
  add("b", "'b/lib/**', 'b/bench/**'");
  add("c", "'c/lib/**', 'c/bench/**'");
  Strings tested;
  for (const auto& [reason, hit, miss] : cases) {
    INFO(reason);
    add("a", hit);
    CHECK(dead_entry_verdict(tree) == reason);
    add("a", miss);
    CHECK(dead_entry_verdict(tree) == "warning");
    tested.push_back(reason);
  }
  for (const rules::DeadReason& reason : rules::dead_reasons()) CHECK(has(tested, reason.name));
}

TEST_CASE("dead-path warns of a part that all copies lack only if it may have a new name", "[reasons]") {
  MemoryTree tree;
  for (const char name : std::string_view("ab")) {
    tree.add(fmt::format("{}/lib/x.c", name), "");
    tree.add(fmt::format(".github/workflows/{}.yml", name),
             started_by_paths(fmt::format("'{0}/lib/**', '{0}/bench/**'", name), job_running("a", "true")));
  }
  CHECK(dead_entry_verdict(tree) == "template-copy");
  tree.add("a/speed/x.c", "");
  CHECK(dead_entry_verdict(tree) == "warning");
}

}  // namespace willrun
