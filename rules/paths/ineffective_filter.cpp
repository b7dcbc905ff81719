#include <fmt/format.h>

#include "analysis/path_lists.h"
#include "rules/registry.h"
#include "rules/triggers/ref_patterns.h"
#include "simulate/triggers.h"

namespace willrun::rules {
namespace {

using Quantifier = ChangeFilter::Quantifier;

Finding about_entry(const Pattern& entry, Severity severity, std::string message, std::string help) {
  return {.severity = severity,
          .span = entry.span,
          .message = std::move(message),
          .help = std::move(help),
          .subjects = {entry.text}};
}

/// An exclusion that stands above a broader entry excludes nothing, because the last match decides.
void check_order(const Tree& tree, const PathList& list, std::size_t index, Findings& out) {
  const Pattern& exclusion = list.patterns[index];
  if (std::ranges::all_of(list.patterns.subspan(index), &Pattern::negated)) return;
  const Pattern* broader = nullptr;
  const Entry* example = nullptr;
  for (const Entry* file : tree.matching(exclusion.glob)) {
    const Pattern* later = deciding_pattern(list.patterns.subspan(index + 1), file->path);
    const Pattern* earlier = deciding_pattern(list.patterns.first(index), file->path);
    if (earlier && !earlier->negated && (!later || later->negated)) return;
    if (broader || !later || later->negated || later->glob.is_literal()) continue;
    const auto outside = [&](const Entry* other) { return exclusion.glob.matches(other->path) == Verdict::no; };
    if (!std::ranges::any_of(tree.matching(later->glob), outside)) continue;
    broader = later;
    example = file;
  }
  if (!broader) return;
  // A general `!**.md` that only a narrow later entry overrides costs next to nothing.
  const bool taken_whole = exclusion.glob.prefix().starts_with(broader->glob.prefix());
  out.push_back(
      about_entry(exclusion, taken_whole ? Severity::warning : Severity::note,
                  fmt::format("`{}` excludes nothing, because a later entry takes its files back in", exclusion.text),
                  fmt::format("move it below `{}`; the last entry that matches decides", broader->text)));
  out.back().evidence = {{broader->span, fmt::format("`{}` admits `{}`", broader->text, example->path)}};
}

/// One exclusion, with entries that take some of its files back, says "all but these" and does just that.
bool takes_all_but_some(const Tree& tree, const PathList& list, const Pattern& exclusion) {
  const auto is_excluded = [&](const Entry* file) { return exclusion.glob.matches(file->path) != Verdict::no; };
  return std::ranges::all_of(list.patterns, [&](const Pattern& entry) {
    if (entry.negated) return &entry == &exclusion;
    const auto files = tree.matching(entry.glob);
    return !files.empty() && std::ranges::all_of(files, is_excluded);
  });
}

void check_quantifier(const Tree& tree, const PathList& list, Findings& out) {
  const ChangeFilter& filter = *list.change_filter;
  const auto negation = std::ranges::find_if(list.patterns, &Pattern::negated);
  if (filter.quantifier == Quantifier::some && negation != list.patterns.end() &&
      !takes_all_but_some(tree, list, *negation)) {
    out.push_back(about_entry(
        *negation, Severity::warning,
        fmt::format("`{}` does not exclude: it makes {} true for every other file", negation->text, list.name),
        "set `predicate-quantifier: some-with-excludes` on the step (it needs v4.0.3), or remove the entry"));
  }
  if (filter.quantifier != Quantifier::every || std::ranges::count(list.patterns, false, &Pattern::negated) < 2) return;
  const Pattern& first = *std::ranges::find(list.patterns, false, &Pattern::negated);
  const auto files = tree.matching(first.glob);
  const auto taken = [&](const Entry* file) { return filter.matches({file->path}) != Verdict::no; };
  const bool has_kinds = std::ranges::any_of(filter.kinds, [](const yaml::Pair* entry) { return entry != nullptr; });
  if (has_kinds || files.empty() || std::ranges::any_of(files, taken)) return;
  out.push_back(about_entry(
      first, Severity::warning,
      fmt::format("{} is true for no tracked file: under `every`, one file must match all its entries", list.name),
      "join the entries in one, as `{a,b}`, or set `predicate-quantifier: some-with-excludes`"));
}

void check_trigger_list(const PathList& list, Findings& out) {
  const Trigger& trigger = *list.trigger;
  const auto negation = std::ranges::find_if(list.patterns, &Pattern::negated);
  if (list.ignores() && negation != list.patterns.end()) {
    out.push_back(about_entry(*negation, Severity::note,
                              "GitHub does not document `!` in `paths-ignore`, so it may have no effect",
                              "use `paths` with `**`, then the exclusions, then the exceptions"));
  } else if (std::ranges::all_of(list.patterns, &Pattern::negated)) {
    out.push_back(about_entry(*negation, Severity::warning,
                              fmt::format("{} has only exclusions, so it admits no file", list.name),
                              "put `'**'` first, or use `paths-ignore`"));
  }
  if (trigger.event != "push" || trigger.branches) return;
  out.push_back(
      {.severity = Severity::note,
       .span = list.span,
       .message =
           trigger.tags
               ? fmt::format("{} has no effect: this trigger takes only tags, which bypass path filters", list.name)
               : fmt::format("every pushed tag starts this workflow, because tags bypass {}", list.name),
       .help = trigger.tags ? "remove the path filter, or add `branches`" : "add `branches: ['**']` to leave tags out",
       .subjects = {list.ignores() ? "paths-ignore" : "paths"},
       .identity = "tags"});
}

void check_merge_group(const Workflow& workflow, Findings& out) {
  for (const char* key : {"paths", "paths-ignore"}) {
    const yaml::Pair* filter = workflow.root ? (*workflow.root)["on"]["merge_group"].pair(key) : nullptr;
    if (!filter) continue;
    out.push_back({.severity = Severity::note,
                   .span = filter->key.span,
                   .message = fmt::format("`merge_group` has no `{}` filter, so this list is ignored", key),
                   .help = "remove it, or gate the jobs with a change-detection step",
                   .subjects = {key},
                   .identity = "merge_group"});
  }
}

void check_filter_effects(const Analysis& repo, Findings& out) {
  Findings found;
  for (const Workflow& workflow : repo.graph().workflows()) {
    check_merge_group(workflow, found);
    report_impossible_refs(workflow, found);
    for (const PathList& list : path_lists(repo.model(), workflow)) {
      if (list.trigger) check_trigger_list(list, found);
      if (list.change_filter) check_quantifier(repo.tree(), list, found);
      const bool ordered = list.trigger ? !list.ignores() : list.change_filter->quantifier == Quantifier::last_match;
      for (std::size_t index = 0; ordered && index < list.patterns.size(); ++index) {
        if (list.patterns[index].negated) check_order(repo.tree(), list, index, found);
      }
    }
  }
  // Lists are often repeated for `push` and `pull_request`.
  for (Finding& finding : found) {
    const auto same = std::ranges::find_if(out, [&](const Finding& other) {
      return other.span.file == finding.span.file && other.subjects == finding.subjects &&
             other.identity == finding.identity;
    });
    if (same == out.end()) {
      out.push_back(std::move(finding));
    } else if (same->span != finding.span) {
      same->evidence.push_back({finding.span, "it is listed here too"});
    }
  }
}

}  // namespace

const Rule ineffective_filter{
    .name = "ineffective-filter",
    .summary = "A filter entry does not do what it appears to",
    .what =
        "A warning for an exclusion above the broader entry that takes its files back in, a `paths` list of only "
        "exclusions, a `!` entry under dorny/paths-filter's default quantifier, a filter that no file can satisfy "
        "under `every`, and an entry of `branches` or `tags` that git allows in no name, such as a regular "
        "expression.\n\n"
        "A note for a `push` path filter that tags bypass, `!` in `paths-ignore`, and a path filter on "
        "`merge_group`.",
    .why = "Jobs start for changes that were meant to skip them, or never start at all.",
    .fix =
        "Put exclusions after the entries that they narrow. For dorny/paths-filter, choose the "
        "`predicate-quantifier` that fits the list.",
    .example = {{".github/workflows/ci.yml", R"(on:
  pull_request:
    paths: ['!src/docs/**', 'src/**', '.github/workflows/ci.yml']
jobs:
  test:
    runs-on: ubuntu-latest
    steps: [run: make test]
)"},
                {"src/main.c", ""},
                {"src/docs/guide.md", ""}},
    .check = check_filter_effects};

}  // namespace willrun::rules
