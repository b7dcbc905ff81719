#include <fmt/format.h>

#include "base/lists.h"
#include "base/path.h"
#include "rules/paths/gate_edits.h"
#include "rules/siblings/sibling_checks.h"
#include "siblings/probes.h"
#include "yaml/edits.h"

namespace willrun::rules {
namespace {

/// A probe that a member does not run on, although most of its peers do.
struct Shortfall {
  std::size_t column = 0;
  std::size_t agreeing = 0;
  std::size_t peers = 0;
};

bool is_change_probe(const Probe& probe) { return probe.kind >= Probe::Kind::own_file; }

std::vector<Shortfall> shortfalls_of(const Family& family, const Member& member) {
  const bool skips_pull_requests =
      member.outcomes[family.column(Probe::Kind::pull_request)].answer == Outcome::Answer::no;
  std::vector<Shortfall> found;
  for (std::size_t column = 0; column < family.probes.size(); ++column) {
    if (member.outcomes[column].answer != Outcome::Answer::no) continue;
    // The narrower kinds of pull request would only repeat that.
    if (skips_pull_requests && family.probes[column].kind > Probe::Kind::pull_request) continue;
    Shortfall shortfall{column};
    for (const Member& peer : family.members) {
      if (&peer == &member || peer.outcomes[column].answer == Outcome::Answer::not_asked) continue;
      ++shortfall.peers;
      if (peer.outcomes[column].runs()) ++shortfall.agreeing;
    }
    if (is_consensus(shortfall.agreeing, shortfall.peers)) found.push_back(shortfall);
  }
  return found;
}

bool most_run_on(const Family& family, std::size_t column) {
  const auto running = std::ranges::count_if(family.members, [&](auto& one) { return one.outcomes[column].runs(); });
  return running * 2 > std::ssize(family.members);
}

/// Whether it runs on something that most of its peers do not, and so has a purpose of its own.
bool has_own_occasion(const Family& family, const Member& member) {
  for (std::size_t column = 0; column < family.probes.size(); ++column) {
    if (!member.outcomes[column].runs() || is_change_probe(family.probes[column])) continue;
    if (!most_run_on(family, column)) return true;
  }
  return false;
}

/// Whether a comment among the triggers speaks of the missing entry, as when it was commented out.
bool is_remarked_on(const Workflow& workflow, std::string_view entry) {
  const std::size_t start = workflow.on.offset;
  const std::size_t jobs = workflow.jobs.front().span.offset;
  const std::string_view head =
      std::string_view(workflow.file->text()).substr(start, jobs > start ? jobs - start : head.npos);
  return std::ranges::any_of(split_lines(head),
                             [&](std::string_view line) { return contains(after(line, '#'), entry); });
}

/// Whether the filter excludes the entry by name, or has its own spelling of it, such as `v*.*` for `v*`.
bool has_considered(const Filter& filter, const std::string& entry) {
  const Glob wanted = Glob::filter(entry);
  return filter.ignores || std::ranges::any_of(filter.patterns, [&](const Pattern& pattern) {
           const auto example = example_ref(pattern);
           return pattern.negated || (example && wanted.matches(*example) != Verdict::no);
         });
}

/// Whether the filter aims at a line of branches or tags that the family is not about. A plain name may just be stale.
bool aims_elsewhere(const Family& family, const Filter& filter) {
  const auto is_usual = [&](const Pattern& pattern) {
    const auto probe = std::ranges::find(family.probes, pattern.text, &Probe::entry);
    return probe != family.probes.end() && most_run_on(family, static_cast<std::size_t>(probe - family.probes.begin()));
  };
  return std::ranges::none_of(filter.patterns,
                              [&](const Pattern& one) { return one.glob.is_literal() || is_usual(one); });
}

Severity severity_of(const Family& family, const Member& member, const std::vector<Shortfall>& all,
                     const Shortfall& shortfall) {
  const Probe& probe = family.probes[shortfall.column];
  const Outcome& outcome = member.outcomes[shortfall.column];
  // Someone wrote a condition on purpose, and `missing-path` has the warning for a file that the job uses.
  if (outcome.obstacle == Outcome::Obstacle::condition) return Severity::note;
  if (is_change_probe(probe) && probe.kind != Probe::Kind::own_directory) return Severity::note;
  if (!probe.entry.empty() && is_remarked_on(*member.workflow, probe.entry)) return Severity::note;
  if (outcome.filter && has_considered(*outcome.filter, probe.entry)) return Severity::note;
  if (outcome.filter && aims_elsewhere(family, *outcome.filter)) return Severity::note;
  if (outcome.filter && shortfall.peers >= 3) return Severity::warning;
  const bool differs_only_here = std::ranges::all_of(all, [&](const Shortfall& other) {
    const Outcome& elsewhere = member.outcomes[other.column];
    if (elsewhere.reason == outcome.reason) return true;
    // Other slips are no sign of a purpose, and mending them must not turn this into a new warning.
    return probe.kind == Probe::Kind::own_directory &&
           (elsewhere.reason.span == outcome.reason.span ||
            (elsewhere.filter && !is_change_probe(family.probes[other.column]) &&
             severity_of(family, member, all, other) == Severity::warning));
  });
  const bool is_copy = member.is_copy && differs_only_here && !has_own_occasion(family, member);
  return is_copy ? Severity::warning : Severity::note;
}

std::string entry_to_add(const Probe& probe, const Member& member) {
  if (probe.kind == Probe::Kind::own_file) return member.workflow->path();
  return probe.kind == Probe::Kind::own_directory ? member.directory + "/" : probe.entry;
}

std::string remedy_for(const Probe& probe, const Member& member, const Outcome& outcome) {
  const std::string entry = entry_to_add(probe, member);
  if (outcome.obstacle == Outcome::Obstacle::condition) return fmt::format("let this `if:` pass on {}", probe.phrase);
  if (outcome.obstacle == Outcome::Obstacle::gate) {
    const std::string_view key = outcome.reason.span.text();
    if (key == "paths") return fmt::format("add `{}{}` to `paths`", entry, entry.ends_with('/') ? "**" : "");
    return fmt::format("let `{}` through this filter", entry);
  }
  if (outcome.filter) {
    const std::string_view list = outcome.filter->key.text();
    if (probe.kind == Probe::Kind::pull_request) return fmt::format("let `{}` admit the default branch", list);
    return fmt::format(fmt::runtime(outcome.filter->ignores ? "take `{}` out of `{}`" : "add `{}` to `{}`"), entry,
                       list);
  }
  if (probe.kind == Probe::Kind::branch) return fmt::format("add `{}` under `on.push.branches`", entry);
  if (probe.kind == Probe::Kind::tag) return fmt::format("add `{}` under `on.push.tags`", entry);
  if (outcome.reason.span != member.workflow->on) return "add the siblings' `types` to this trigger";
  return fmt::format("add `{}` under `on:`", probe.kind > Probe::Kind::pull_request ? "pull_request" : entry);
}

/// A branch and the member's own folder are certain to be wanted; a tag may be meant for one sibling.
std::vector<Edit> fix_for(const Probe& probe, const Member& member, const Outcome& outcome) {
  std::optional<Edit> edit;
  const bool is_branch = probe.kind == Probe::Kind::branch || probe.kind == Probe::Kind::base;
  if (is_branch && outcome.filter && outcome.filter->key.text() == "branches") {
    edit = yaml::append_entries(*outcome.filter->list, {probe.entry});
  }
  for (const Trigger& trigger : member.workflow->triggers) {
    if (probe.kind != Probe::Kind::own_directory || !trigger.paths || trigger.paths->key != outcome.reason.span)
      continue;
    const bool excludes = std::ranges::any_of(trigger.paths->patterns, &Pattern::negated);
    if (!excludes) edit = edit_for({.trigger = &trigger}, {entry_to_add(probe, member)});
  }
  return edit ? std::vector{*edit} : std::vector<Edit>();
}

/// The columns that differ, and then for comparison some in which the member is like its peers.
Table table_for(const Family& family, const Member& member, std::vector<std::size_t> columns) {
  constexpr std::size_t enough = 4;
  columns.resize(std::min(columns.size(), enough));
  for (std::size_t column = 0; column < family.probes.size() && columns.size() < enough; ++column) {
    if (member.outcomes[column].runs() && family.probes[column].kind != Probe::Kind::fork) columns.push_back(column);
  }
  std::ranges::sort(columns);
  return family_table(family, columns, &member);
}

void check_member(const Family& family, const Member& member, Findings& out) {
  const std::vector<Shortfall> shortfalls = shortfalls_of(family, member);
  std::vector<Severity> severities;
  std::vector<std::size_t> columns[2];
  for (const Shortfall& shortfall : shortfalls) {
    severities.push_back(severity_of(family, member, shortfalls, shortfall));
    columns[severities.back() == Severity::warning ? 1 : 0].push_back(shortfall.column);
  }
  for (std::size_t index = 0; index < shortfalls.size(); ++index) {
    const Shortfall& shortfall = shortfalls[index];
    const Probe& probe = family.probes[shortfall.column];
    const Outcome& outcome = member.outcomes[shortfall.column];
    const bool own_folder = probe.kind == Probe::Kind::own_directory;
    const std::string_view peers = probe.kind == Probe::Kind::gate_entry         ? "siblings with such a filter"
                                   : shortfall.peers + 1 < family.members.size() ? "comparable siblings"
                                                                                 : "siblings";
    out.push_back(
        {.severity = severities[index],
         .span = outcome.reason.span,
         .message = fmt::format("`{}` does not run on {}{}, unlike {}", path::name(member.workflow->path()),
                                probe.phrase, own_folder ? fmt::format(" (`{}`)", member.directory_file) : "",
                                share_of_siblings(shortfall.agreeing, shortfall.peers, peers)),
         .help = remedy_for(probe, member, outcome),
         .subjects = member.job_ids(),
         .evidence = {{.text = fmt::format("the workflows of the family `{}` {}", family.name, family.bond)}},
         .table = table_for(family, member, columns[severities[index] == Severity::warning ? 1 : 0]),
         .fix = severities[index] == Severity::warning ? fix_for(probe, member, outcome) : std::vector<Edit>()});
  }
}

}  // namespace

void check_family_probes(const Family& family, Findings& out) {
  for (const Member& member : family.members) check_member(family, member, out);
}

}  // namespace willrun::rules
