#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

namespace willrun {

/// The answer to a question that may depend on something we cannot know.
enum class Verdict : std::uint8_t { no, maybe, yes };

constexpr Verdict verdict_of(bool holds) { return holds ? Verdict::yes : Verdict::no; }
constexpr Verdict both(Verdict left, Verdict right) { return std::min(left, right); }
constexpr Verdict either(Verdict left, Verdict right) { return std::max(left, right); }

constexpr Verdict negate(Verdict verdict) {
  return verdict == Verdict::maybe ? verdict : verdict_of(verdict == Verdict::no);
}

/// The answer when we do not know which of two cases applies.
constexpr Verdict agreement(Verdict left, Verdict right) { return left == right ? left : Verdict::maybe; }

constexpr std::string_view name_of(Verdict verdict) {
  if (verdict == Verdict::maybe) return "maybe";
  return verdict == Verdict::yes ? "yes" : "no";
}

}  // namespace willrun
