#include "rules/paths/dead_entries.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/reach.h"
#include "base/limits.h"
#include "base/lists.h"
#include "base/path.h"
#include "base/wording.h"
#include "deps/ecosystem.h"
#include "rules/paths/dead_reasons.h"
#include "rules/paths/moved_files.h"
#include "simulate/triggers.h"

namespace willrun::rules {
namespace {

/// Another way to write an entry, which does match.
struct Respelling {
  Strings patterns;
  std::string cause;
};

Strings expand_braces(const std::string& pattern) {
  const std::size_t close = pattern.find('}');
  const std::size_t open = pattern.rfind('{', close);
  if (close == pattern.npos || open == pattern.npos) return {pattern};
  Strings patterns;
  for (const std::string_view choice : split(std::string_view(pattern).substr(open + 1, close - open - 1), ',')) {
    if (patterns.size() > limits::glob_expansions) break;
    append(patterns, expand_braces(pattern.substr(0, open).append(trim(choice)).append(pattern.substr(close + 1))));
  }
  return patterns;
}

/// Mends what stands at the ends of a pattern, and sets `cause` if it is still empty.
std::string respell_ends(const Tree& tree, const PathList& list, std::string pattern, std::string& cause) {
  const auto because = [&](std::string_view why) { cause = cause.empty() ? why : cause; };
  if (const std::string_view bare = trim(pattern); bare.size() < pattern.size()) {
    because("the white space around it is part of the pattern");
    pattern = std::string(bare);
  }
  for (const std::string_view start : {"./", "/"}) {
    if (!pattern.starts_with(start)) continue;
    because(fmt::format("paths are matched without a leading `{}`", start));
    pattern.erase(0, start.size());
  }
  if (tree.first_match(list.glob(pattern))) return pattern;
  std::string folder(without_suffix(without_suffix(without_suffix(pattern, "/*"), "/**"), "/"));
  const Entry* entry = tree.find(folder);
  if (entry && entry->kind == EntryKind::submodule) {
    because("a submodule changes as one path, with nothing under it");
    return folder;
  }
  if (entry && entry->kind == EntryKind::symlink) {
    because("files change under their real path, not through a symlink");
    return tree.resolve(folder).value_or(folder) + pattern.substr(folder.size());
  }
  if (!tree.first_match(list.glob(folder + "/**"))) return pattern;
  because(pattern.ends_with("/*") ? "`*` does not cross a `/`" : "a folder's name does not match the files in it");
  return folder + "/**";
}

std::optional<Respelling> respell(const Tree& tree, const PathList& list, const std::string& pattern) {
  Respelling result;
  constexpr std::ptrdiff_t most_groups = 4;
  const bool has_braces = list.trigger && contains(pattern, '{') && std::ranges::count(pattern, '{') <= most_groups;
  if (has_braces) result.cause = "GitHub's filters take braces as plain characters";
  for (const std::string& piece : has_braces ? expand_braces(pattern) : Strings{pattern}) {
    std::string mended = respell_ends(tree, list, piece, result.cause);
    if (tree.first_match(list.glob(mended))) add_unique(result.patterns, std::move(mended));
  }
  return result.patterns.empty() ? std::nullopt : std::optional(std::move(result));
}

/// Whether other entries already do what the mended one would.
bool is_redundant(const Tree& tree, const PathList& list, const Pattern& dead, const Strings& mended) {
  const auto handled = [&](const Entry* file) {
    const Pattern* deciding = deciding_pattern(list.patterns, file->path);
    return deciding ? deciding->negated == dead.negated : dead.negated;
  };
  return std::ranges::all_of(
      mended, [&](auto& pattern) { return std::ranges::all_of(tree.matching(list.glob(pattern)), handled); });
}

/// The pattern with one of its names changed to a near one that stands in that folder, if it then matches.
std::optional<std::string> correct_name(const Tree& tree, const PathList& list, std::string_view pattern) {
  std::size_t start = 0;
  while (tree.is_directory(pattern.substr(0, pattern.find('/', start))) && contains(pattern.substr(start), '/'))
    start = pattern.find('/', start) + 1;
  const std::string_view folder = pattern.substr(0, start);
  const std::string_view name = before(pattern.substr(start), '/');
  if (contains_any(name, "*?[")) return std::nullopt;
  const auto with = [&](std::string_view other) {
    return fmt::format("{}{}{}", folder, other, pattern.substr(start + name.size()));
  };
  Strings beside;
  for (const Entry& entry : tree.with_prefix(folder)) {
    const std::string_view other = before(std::string_view(entry.path).substr(start), '/');
    if (beside.empty() || beside.back() != other) beside.emplace_back(other);
  }
  // As `ci.yml` for `ci.yaml`, or `rust-toolchain` for `rust-toolchain.toml`.
  const auto has_same_stem = [&](const std::string& other) { return path::stem(other) == path::stem(name); };
  const auto near = std::ranges::count_if(beside, has_same_stem) == 1 ? *std::ranges::find_if(beside, has_same_stem)
                                                                      : nearest(name, beside);
  return near && tree.first_match(list.glob(with(*near))) ? std::optional(with(*near)) : std::nullopt;
}

/// Whether a pattern names a file that a job of the workflow uses, and that the list does not take.
bool names_used_file(const Analysis& repo, const Workflow& workflow, const PathList& list, const std::string& pattern) {
  const Entry* file = repo.tree().first_match(list.glob(pattern));
  return file && !deciding_pattern(list.patterns, file->path) &&
         std::ranges::any_of(repo.reach().users(file->path), [&](const JobUse& user) {
           return user.job->job.workflow == &workflow && user.use->certainty == Certainty::certain &&
                  (!user.use->package || user.use->package->ecosystem->is_declarative);
         });
}

DeadEntry diagnose_entry(const Analysis& repo, const Workflow& workflow, const PathList& list, const Pattern& dead) {
  const Tree& tree = repo.tree();
  const std::string pattern(dead.negated ? without_prefix(dead.text, "!") : dead.text);
  if (is_for_loose_files(list, dead)) return {.list = list, .pattern = &dead};
  if (auto respelling = respell(tree, list, pattern)) {
    const bool redundant = is_redundant(tree, list, dead, respelling->patterns);
    return {list, &dead, std::move(respelling->patterns), std::move(respelling->cause), redundant, true};
  }
  DeadEntry entry{.list = list, .pattern = &dead};
  if (auto corrected = correct_name(tree, list, pattern);
      corrected && !list.excludes(dead) && names_used_file(repo, workflow, list, *corrected)) {
    return {.list = list, .pattern = &dead, .meant = {std::move(*corrected)}, .is_mistaken = true};
  }
  const std::string_view fixed_part = without_suffix(without_suffix(pattern, "/*"), "/**");
  auto moved = contains(fixed_part, '*') ? std::nullopt : likely_new_place(tree, fixed_part);
  // A workflow that lists another's name and not its own was most likely renamed or copied.
  const std::string_view own = dead.span.path();
  if (!moved && path::parent(pattern) == path::parent(own) && !deciding_pattern(list.patterns, own)) moved = own;
  if (moved && !deciding_pattern(list.patterns, *moved)) entry.meant = {*moved + pattern.substr(fixed_part.size())};
  return entry;
}

std::vector<DeadEntry> find_dead_entries(const Analysis& repo) {
  std::vector<DeadEntry> entries;
  // Triggers repeat their entries, and one such as `**/name` costs a pass over all files.
  std::map<std::pair<std::string_view, const ChangeFilter*>, bool> is_dead;
  for (const Workflow& workflow : repo.graph().workflows()) {
    for (const PathList& list : path_lists(repo.model(), workflow)) {
      for (const Pattern& pattern : list.patterns) {
        const auto [dead, is_unseen] = is_dead.try_emplace({pattern.text, list.change_filter});
        if (is_unseen) dead->second = pattern.glob.problem().empty() && !repo.tree().first_match(pattern.glob);
        if (dead->second) entries.push_back(diagnose_entry(repo, workflow, list, pattern));
      }
    }
  }
  for (DeadEntry& entry : entries) entry.demotion = reason_for_note(repo, entry);
  return entries;
}

}  // namespace

const std::vector<DeadEntry>& dead_entries(const Analysis& repo) { return repo.derived<find_dead_entries>(); }

bool is_for_loose_files(const PathList& list, const Pattern& entry) {
  const std::string_view folder = without_suffix(entry.text, "*");
  return entry.text.ends_with("/*") && std::ranges::any_of(list.patterns, [&](const Pattern& other) {
           return other.text.starts_with(folder) && contains(other.text.substr(folder.size()), '/');
         });
}

}  // namespace willrun::rules
