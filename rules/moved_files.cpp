#include "rules/moved_files.h"

#include "base/lists.h"
#include "base/path.h"
#include "base/wording.h"

namespace willrun::rules {
namespace {

std::size_t shared_segments(std::string_view left, std::string_view right) {
  const auto segments = split(left, '/');
  return std::ranges::count_if(split(right, '/'), [&](std::string_view segment) { return has(segments, segment); });
}

std::optional<std::string> same_name_elsewhere(const Tree& tree, std::string_view gone) {
  const std::string_view name = path::name(gone);
  std::vector<std::string_view> places;
  for (const Entry& entry : tree.entries()) {
    if (!contains(entry.path, name)) continue;
    for (std::string_view place = entry.path; !place.empty(); place = path::parent(place)) {
      if (path::name(place) == name) places.push_back(place);
    }
  }
  sort_unique(places);
  const auto closeness = [&](std::string_view place) { return shared_segments(gone, place); };
  const auto best = std::ranges::max_element(places, {}, closeness);
  if (best == places.end() || std::ranges::count(places, closeness(*best), closeness) > 1) return std::nullopt;
  return std::string(*best);
}

std::optional<std::string> similar_name_beside(const Tree& tree, std::string_view gone) {
  const std::string_view folder = path::parent(gone);
  Strings names;
  for (const Entry& entry : tree.under(folder)) {
    const std::string_view name =
        before(std::string_view(entry.path).substr(folder.empty() ? 0 : folder.size() + 1), '/');
    // Beyond a slip of two characters, a similar name is more likely another file.
    const bool close = name.size() <= path::name(gone).size() + 2 && name.size() + 2 >= path::name(gone).size();
    if (close && (names.empty() || names.back() != name)) names.emplace_back(name);
  }
  const auto name = nearest(path::name(gone), names);
  return name ? std::optional(path::join(folder, *name)) : std::nullopt;
}

}  // namespace

std::optional<std::string> likely_new_place(const Tree& tree, std::string_view gone) {
  if (path::name(gone).empty()) return std::nullopt;
  auto place = same_name_elsewhere(tree, gone);
  return place ? place : similar_name_beside(tree, gone);
}

}  // namespace willrun::rules
