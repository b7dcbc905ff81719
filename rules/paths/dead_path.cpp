#include <fmt/format.h>

#include "analysis/omissions.h"
#include "base/lists.h"
#include "base/wording.h"
#include "rules/paths/dead_entries.h"
#include "rules/paths/dead_reasons.h"
#include "rules/paths/hashed_files.h"
#include "rules/registry.h"
#include "yaml/edits.h"

namespace willrun::rules {
namespace {

/// A job that uses the file which an entry has lost, although the list no longer starts the job for it.
const GateOmission* omission_behind(const Analysis& repo, const DeadEntry& dead) {
  if (dead.meant.empty() || dead.list.excludes(*dead.pattern)) return nullptr;
  const Glob meant = dead.list.glob(dead.meant.front());
  for (const GateOmission& omission : omissions_of(repo)) {
    if (omission.gates.front().span == dead.list.span && meant.matches(omission.example) == Verdict::yes)
      return &omission;
  }
  return nullptr;
}

Finding describe_dead(const Analysis& repo, const DeadEntry& dead) {
  const Pattern& pattern = *dead.pattern;
  Finding finding{.severity = dead.is_harmless() ? Severity::note : Severity::warning,
                  .span = pattern.span,
                  .message = fmt::format("`{}` matches no tracked file{}{}", pattern.text,
                                         dead.cause.empty() ? "" : ": ", dead.cause),
                  .subjects = {pattern.text}};
  Strings entries = dead.meant;
  for (std::string& entry : entries) entry.insert(0, pattern.negated && pattern.text.starts_with('!') ? "!" : "");
  const GateOmission* omission = dead.cause.empty() ? omission_behind(repo, dead) : nullptr;
  if (dead.redundant) {
    finding.help = "delete the entry; the others already cover what it means";
  } else if (entries.empty()) {
    finding.help = "if the files have moved, use their new path; otherwise delete the entry";
  } else if (dead.cause.empty() && !omission) {
    finding.help = fmt::format("if it has moved, write `{}`; otherwise delete the entry", entries.front());
  } else {
    finding.help = fmt::format("write {}", quoted_list(entries, 8));
    if (omission) finding.evidence = omission->evidence();
    const auto edit = dead.list.node ? yaml::replace_entry(*dead.list.node, pattern.span, entries) : std::nullopt;
    if (edit) finding.fix = {*edit};
  }
  if (dead.demotion) {
    finding.demotions.push_back({pattern.text, dead.demotion->name, Demotion::Kind::cost});
    if (!dead.redundant) finding.evidence.push_back({pattern.span, std::string(dead.demotion->wording)});
  }
  return finding;
}

Table dead_reasons_table() {
  Table table{.rows = {{"Reason", "Kind", "Says"}}};
  for (const DeadReason& reason : dead_reasons()) {
    table.rows.push_back({fmt::format("`{}`", reason.name), "cost", std::string(reason.wording)});
  }
  return table;
}

void check_dead_paths(const Analysis& repo, Findings& out) {
  // A shared file of filters is reported once.
  std::map<std::pair<std::string_view, std::string_view>, std::size_t> reported;
  for (const DeadEntry& dead : dead_entries(repo)) {
    Finding finding = describe_dead(repo, dead);
    const auto [first, is_new] = reported.try_emplace({finding.span.path(), dead.pattern->text}, out.size());
    if (is_new) {
      out.push_back(std::move(finding));
      continue;
    }
    Finding& earlier = out[first->second];
    const auto rank = [](const Finding& each) { return std::pair(each.severity, !each.fix.empty()); };
    if (rank(finding) > rank(earlier)) std::swap(finding, earlier);
    if (finding.span != earlier.span) add_unique(earlier.evidence, Evidence{finding.span, "it is listed here too"});
    if (finding.help == earlier.help) add_all_unique(earlier.fix, finding.fix);
  }
  report_dead_hashes(repo.graph(), out);
}

}  // namespace

const Rule dead_path{
    .name = "dead-path",
    .summary = "A path filter's entry or a `hashFiles` pattern matches no tracked file",
    .what =
        "A warning when a corrected spelling would match (a leading `./` or `/`, braces, a bare folder, a path "
        "into a submodule or through a symlink), and when an entry names a place that is gone.\n\n"
        "It is a note when it harms nothing, for one of the reasons below. An entry names a kind of file when it has "
        "a wildcard in the first segment, `?`, `+` or `[]`, or an ending such as `*.ext`.\n\n"
        "A `hashFiles` pattern in a step's input is a warning when it has braces, or when the whole call matches "
        "nothing and no earlier step can have written a file. Otherwise one that matches nothing is a note.",
    .why = "The entry looks like coverage and gives none: changes to the files that it was meant for start no job.",
    .fix =
        "Correct the entry or delete it. `willrun check --fix` corrects spellings, and follows a moved file that the "
        "job uses.",
    .example = {{".github/workflows/ci.yml", R"(on:
  pull_request:
    paths: ['./src/**', '.github/workflows/ci.yml']
jobs:
  test:
    runs-on: ubuntu-latest
    steps: [run: make test]
)"},
                {"src/main.c", ""}},
    .check = check_dead_paths,
    .note_reasons = dead_reasons_table};

}  // namespace willrun::rules
