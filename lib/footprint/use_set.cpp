#include "footprint/use_set.h"

#include <algorithm>
#include <iterator>

namespace willrun {
namespace {

void unite(Sites& sites, const Sites& more) {
  if (std::ranges::includes(sites, more)) return;
  Sites united;
  united.reserve(sites.size() + more.size());
  std::ranges::set_union(sites, more, std::back_inserter(united));
  sites = std::move(united);
}

void add_sites(FileUse& kept, const FileUse& other, Certainty limit) {
  // Reading a script, as `cat` and linters do, reaches none of its commands.
  if (other.kind == UseKind::reads && kept.kind != UseKind::reads) return;
  kept.interpreted = kept.interpreted || other.interpreted;
  if (limit == Certainty::certain) unite(kept.certain_sites, other.certain_sites);
  unite(kept.possible_sites, other.possible_sites);
  unite(kept.trivial_sites, other.trivial_sites);
}

FileUse limited(FileUse use, Certainty limit) {
  use.certainty = std::min(use.certainty, limit);
  if (limit != Certainty::certain) use.certain_sites.clear();
  return use;
}

}  // namespace

FileUse* UseSet::add(const FileUse& use, Certainty limit) {
  ++added_;
  const auto path_at = [&](std::uint32_t index) -> const std::string& { return uses_[index].path; };
  auto place = std::ranges::lower_bound(order_, use.path, {}, path_at);
  for (; place != order_.end() && path_at(*place) == use.path; ++place) {
    FileUse& kept = uses_[*place];
    if (kept.tests != use.tests || kept.sources != use.sources) continue;
    if (strength(use, limit) <= strength(kept)) {
      add_sites(kept, use, limit);
      return nullptr;
    }
    const FileUse weaker = std::exchange(kept, limited(use, limit));
    add_sites(kept, weaker, Certainty::certain);
    return &kept;
  }
  order_.insert(place, static_cast<std::uint32_t>(uses_.size()));
  return &uses_.emplace_back(limited(use, limit));
}

std::vector<FileUse> UseSet::sorted() && {
  std::vector<FileUse> uses;
  uses.reserve(order_.size());
  for (const std::uint32_t index : order_) uses.push_back(std::move(uses_[index]));
  return uses;
}

}  // namespace willrun
