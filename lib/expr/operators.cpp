#include "expr/operators.h"

#include <cmath>

#include "base/lists.h"
#include "expr/convert.h"

namespace willrun::expr {
namespace {

bool is_unknown(const Value& value) { return value.kind() == Value::Kind::unknown; }
bool is_string(const Value& value) { return value.kind() == Value::Kind::string; }
/// Unlike `!is_known()`, it does not look inside arrays and objects.
bool is_vague(const Value& value) { return is_unknown(value) || !is_known(value.characters()); }

bool is_certainly_nan(const Value& value) {
  if (!is_vague(value)) return std::isnan(value.to_number());
  constexpr std::string_view in_numbers = "\x01 \t\r\n+-.0123456789abcdefABCDEFxoInity";
  return value.characters().find_first_not_of(in_numbers) != std::string_view::npos;
}

Verdict unknown_equals(Verdict truthy, const Value& other) {
  static const Value falsy = Value::one_of({Value(), Value::string(""), Value::number(std::nan(""))});
  if (truthy == Verdict::no) return equals(falsy, other);
  if (truthy == Verdict::yes && is_string(other) && other.characters().empty()) return Verdict::no;
  return other.kind() == Value::Kind::number && is_certainly_nan(other) ? Verdict::no : Verdict::maybe;
}

Verdict single_equals(const Value& left, const Value& right) {
  if (is_string(left) && is_string(right)) return strings_equal(left.characters(), right.characters());
  if (is_unknown(left)) return unknown_equals(left.truthy(), right);
  if (is_unknown(right)) return unknown_equals(right.truthy(), left);
  if (is_collection(left)) return verdict_of(left.is_same_instance(right));
  if (is_certainly_nan(left) || is_certainly_nan(right)) return Verdict::no;
  return is_vague(left) || is_vague(right) ? Verdict::maybe : verdict_of(left.to_number() == right.to_number());
}

Verdict single_less(const Value& left, const Value& right) {
  if (is_vague(left) || is_vague(right)) return Verdict::maybe;
  if (is_string(left) && is_string(right)) {
    return verdict_of(fold_case(left.characters()) < fold_case(right.characters()));
  }
  return verdict_of(left.to_number() < right.to_number());
}

/// An array of unknown length, which is truthy like any array.
Value some_array() { return Value::unknown(Verdict::yes); }

Value single_indexed(const Value& container, const Value& key) {
  if (container.is_filtered()) {
    if (is_vague(key) || std::ranges::any_of(container.items(), is_unknown)) return some_array();
    Value::Array found;
    for (const Value& item : container.items()) {
      if (const Value* member = item.find(key)) found.push_back(*member);
    }
    return Value::filtered(std::move(found));
  }
  if (is_unknown(container) || (is_collection(container) && is_vague(key))) return Value::unknown();
  const Value* found = container.find(key);
  return found ? *found : Value();
}

Value single_all_members(const Value& container) {
  Value::Array found;
  for (const Value& source : container.is_filtered() ? container.items() : container.possibilities()) {
    if (is_unknown(source)) return some_array();
    append(found, source.items());
    for (const auto& member : source.members()) found.push_back(member.second);
  }
  return Value::filtered(std::move(found));
}

}  // namespace

Verdict strings_equal(std::string_view left, std::string_view right) {
  // Most pairs differ within their first few ASCII characters, and need no folded copies.
  const auto is_plain = [](char c) { return is_ascii(c) && c != unknown_mark; };
  const std::size_t shared = std::min(left.size(), right.size());
  std::size_t at = 0;
  for (; at < shared && is_plain(left[at]) && is_plain(right[at]); ++at) {
    if (fold_ascii(left[at]) != fold_ascii(right[at])) return Verdict::no;
  }
  if (at == shared) return text_is_empty((left.size() > shared ? left : right).substr(shared));
  return text_equals(fold_case(left.substr(at)), fold_case(right.substr(at)));
}

Verdict equals(const Value& left, const Value& right) {
  if (is_string(left) && is_string(right)) return strings_equal(left.characters(), right.characters());
  return agreed_by_all(left, right, single_equals);
}

Verdict precedes(const Value& left, const Value& right, bool or_equal) {
  return agreed_by_all(left, right, [&](const Value& one, const Value& other) {
    return either(single_less(one, other), or_equal ? single_equals(one, other) : Verdict::no);
  });
}

Value indexed(const Value& container, const Value& key) {
  Value::Array results;
  for (const Value& one : container.possibilities()) {
    for (const Value& name : key.possibilities()) results.push_back(single_indexed(one, name));
  }
  return Value::one_of(results);
}

Value all_members(const Value& container) {
  Value::Array results;
  for (const Value& one : container.possibilities()) results.push_back(single_all_members(one));
  return Value::one_of(results);
}

Value narrowed(const Value& value, Verdict truthy) {
  Value::Array remaining;
  for (const Value& one : value.possibilities()) {
    if (one.truthy() == truthy) {
      remaining.push_back(one);
    } else if (one.truthy() == Verdict::maybe) {
      remaining.push_back(is_string(one) && truthy == Verdict::no ? Value::string("") : Value::unknown(truthy));
    }
  }
  return Value::one_of(remaining);
}

}  // namespace willrun::expr
