#pragma once

#include <optional>

#include "expr/value.h"

/// The operators of the language over values that may be unknown.
namespace willrun::expr {

inline bool is_collection(const Value& value) {
  return value.kind() == Value::Kind::array || value.kind() == Value::Kind::object;
}

/// What `test` says of every pair of the two values' possibilities, or `maybe` when the pairs disagree.
template <typename Test>
Verdict agreed_by_all(const Value& left, const Value& right, const Test& test) {
  std::optional<Verdict> verdict;
  for (const Value& one : left.possibilities()) {
    for (const Value& other : right.possibilities()) {
      const Verdict answer = test(one, other);
      verdict = agreement(verdict.value_or(answer), answer);
    }
  }
  return *verdict;
}

/// Ignores case.
Verdict strings_equal(std::string_view left, std::string_view right);
/// `left < right`, or `left <= right`.
Verdict precedes(const Value& left, const Value& right, bool or_equal);
/// `container[key]`
Value indexed(const Value& container, const Value& key);
/// `container.*`
Value all_members(const Value& container);
/// What a value can be once we learn whether it is truthy.
Value narrowed(const Value& value, Verdict truthy);

}  // namespace willrun::expr
