#include "base/path.h"
#include "fuzz/targets.h"
#include "os/thread_pool.h"
#include "rules/registry.h"
#include "source/memory_tree.h"

namespace willrun::fuzz {
namespace {

constexpr std::string_view calling_workflow = R"(on: {pull_request: {paths: [a/**, run]}}
jobs:
  test:
    runs-on: ubuntu-latest
    strategy: {matrix: {row: [a, b]}}
    steps: [uses: actions/checkout@v7, {run: bash run, env: {ROW: "${{ matrix.row }}"}}]
)";

void add_files(std::string_view input, MemoryTree& tree) {
  constexpr std::string_view heading = "--- ";
  while (input.starts_with(heading)) {
    const std::size_t end = std::min(input.find("\n--- "), input.size() - 1) + 1;
    const std::string_view section = input.substr(heading.size(), end - heading.size());
    input.remove_prefix(end);
    // Only what git could hold.
    const std::string file = path::normalize(before(section, '\n'));
    bool is_possible = !path::escapes(file) && !contains(file, '\0') && !tree.is_directory(file);
    for (auto folder = path::parent(file); is_possible && !folder.empty(); folder = path::parent(folder)) {
      is_possible = !tree.find(folder);
    }
    if (is_possible) tree.add(file, std::string(after(section, '\n')));
  }
}

std::string findings_in(const Tree& tree, bool share_work) {
  const Analysis repo(tree, {.share_work = share_work}, Date{20'800});
  std::string text;
  for (const Finding& finding : rules::run(repo, rules::all())) {
    require(finding.span && !finding.message.empty(), "a finding has a place and a message");
    require_in_file(finding.span);
    for (const Evidence& link : finding.evidence) require_in_file(link.span);
    for (const Edit& edit : finding.fix) require_in_file(edit.span);
    text += finding.message + fingerprint(finding);
  }
  return text;
}

}  // namespace

void repository(std::string_view input) {
  set_thread_count(1);
  MemoryTree tree;
  add_files(input, tree);
  if (tree.find("run") && !tree.find(".github")) tree.add(".github/workflows/run.yml", std::string(calling_workflow));
  const std::string shared = findings_in(tree, true);
  if (contains(input, ".sh")) require(shared == findings_in(tree, false), "sharing changes no finding");
}

}  // namespace willrun::fuzz
