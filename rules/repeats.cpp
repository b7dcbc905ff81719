#include "rules/repeats.h"

#include <fmt/format.h>

#include <map>
#include <set>

#include "base/wording.h"

namespace willrun::rules {

void add_once_each(Findings found, Findings& out) {
  constexpr std::size_t most_shown = 5;
  struct Repeated {
    Finding* first = nullptr;
    std::set<Span> places;
  };
  std::map<std::string, Repeated> by_identity;
  for (Finding& finding : found) {
    auto& [first, places] = by_identity[finding.identity];
    places.insert(finding.span);
    if (!first || finding.severity > first->severity ||
        (finding.severity == first->severity && finding.span < first->span)) {
      first = &finding;
    }
  }
  for (auto& [identity, repeated] : by_identity) {
    repeated.places.erase(repeated.first->span);
    Finding& finding = out.emplace_back(std::move(*repeated.first));
    std::size_t shown = 0;
    for (const Span& place : repeated.places) {
      const std::size_t left = repeated.places.size() - ++shown;
      const bool is_last = shown == most_shown && left > 0;
      finding.evidence.push_back(
          {place, is_last ? fmt::format("also here, and in {}", counted(left, "more place")) : "also here"});
      if (is_last) break;
    }
  }
}

}  // namespace willrun::rules
