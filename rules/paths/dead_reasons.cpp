#include "rules/paths/dead_reasons.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "base/path.h"
#include "simulate/triggers.h"

namespace willrun::rules {
namespace {

std::string_view bare_text(const Pattern& entry) { return without_prefix(entry.text, entry.negated ? "!" : ""); }

/// `examples/chat` of `examples/chat/e2e/**`.
std::string_view home_of(const Pattern& entry) { return path::parent(without_suffix(entry.text, "/**")); }
/// `e2e` of the same.
std::string_view part_of(const Pattern& entry) { return path::name(without_suffix(entry.text, "/**")); }

/// The folders for which the repository's lists name a part.
struct PartHomes {
  bool is_live_in_one = false;
  std::set<std::string_view> dead;
};

/// Counts only entries that stand beside a live one for the same folder, as those of a template do.
std::map<std::string_view, PartHomes> find_part_homes(const Analysis& repo) {
  std::map<std::string_view, PartHomes> parts;
  for (const Workflow& workflow : repo.graph().workflows()) {
    for (const PathList& list : path_lists(repo.model(), workflow)) {
      std::map<std::string_view, std::vector<const Pattern*>> by_home;
      for (const Pattern& entry : list.patterns) {
        if (!list.excludes(entry) && !home_of(entry).empty()) by_home[home_of(entry)].push_back(&entry);
      }
      for (auto& [home, entries] : by_home) {
        if (entries.size() < 2) continue;
        const auto dead = std::ranges::partition(
            entries, [&](const Pattern* entry) { return repo.tree().first_match(entry->glob) != nullptr; });
        if (dead.begin() == entries.begin()) continue;
        for (const Pattern* entry : std::span(entries.begin(), dead.begin()))
          parts[part_of(*entry)].is_live_in_one = true;
        for (const Pattern* entry : dead) parts[part_of(*entry)].dead.insert(home);
      }
    }
  }
  return parts;
}

/// If so, none of them can be the dead entry's folder under a new name.
bool takes_all_subfolders(const Tree& tree, const PathList& list, std::string_view folder) {
  return tree.is_directory(folder) && std::ranges::all_of(tree.under(folder), [&](const Entry& file) {
           return path::parent(file.path) == folder || deciding_pattern(list.patterns, file.path) != nullptr;
         });
}

/// A part that only one copy lacks was likely renamed there, and so was one that all lack while they leave another out.
bool is_optional_part_of_template(const Analysis& repo, const DeadEntry& dead) {
  const auto& parts = repo.derived<find_part_homes>();
  const auto part = parts.find(part_of(*dead.pattern));
  const std::string_view home = home_of(*dead.pattern);
  return part != parts.end() && part->second.dead.size() > 1 && part->second.dead.contains(home) &&
         (part->second.is_live_in_one || takes_all_subfolders(repo.tree(), dead.list, home));
}

bool has_live_twin(const Analysis& repo, const DeadEntry& dead) {
  const std::string ending = '/' + std::string(part_of(*dead.pattern)) + "/**";
  return dead.pattern->text.ends_with("/**") && std::ranges::any_of(dead.list.patterns, [&](const Pattern& other) {
           return ("/" + other.text).ends_with(ending) && repo.tree().first_match(other.glob);
         });
}

bool names_kind_of_file(const Analysis& /*repo*/, const DeadEntry& dead) {
  const std::string_view pattern = bare_text(*dead.pattern);
  const std::string_view name = path::name(pattern);
  return contains(before(pattern, '/'), '*') || contains_any(pattern, "?+[") ||
         (name.starts_with('*') && contains(name, '.'));
}

constexpr auto dead_reason_rows = std::to_array<DeadReason>({
    {"redundant", "the other entries already cover what it means",
     [](const Analysis&, const DeadEntry& dead) { return dead.redundant; }},
    {"exclusion", "it only excludes, so no change goes untested",
     [](const Analysis&, const DeadEntry& dead) { return dead.list.excludes(*dead.pattern); }},
    {"kind-of-file", "it names a kind of file, which the repository may have one day", names_kind_of_file},
    {"loose-files", "it names the files directly in a folder whose subfolders other entries choose from",
     [](const Analysis&, const DeadEntry& dead) { return is_for_loose_files(dead.list, *dead.pattern); }},
    {"root-file", "it names a file in the root, which the repository may have one day",
     [](const Analysis&, const DeadEntry& dead) { return !contains(dead.pattern->text, '/'); }},
    {"live-twin", "a live entry beside it names the same folder in another place", has_live_twin},
    {"template-copy", "several copies of the list name this part beside live entries, for folders that lack it",
     is_optional_part_of_template},
});

}  // namespace

std::span<const DeadReason> dead_reasons() { return dead_reason_rows; }

const DeadReason* reason_for_note(const Analysis& repo, const DeadEntry& dead) {
  // An entry that was surely meant for tracked files does harm, unless others take those.
  if (dead.is_mistaken && !dead.redundant) return nullptr;
  const auto* row = std::ranges::find_if(dead_reason_rows, [&](auto& each) { return each.holds(repo, dead); });
  return row == dead_reason_rows.end() ? nullptr : row;
}

}  // namespace willrun::rules
