#pragma once

#include <algorithm>
#include <initializer_list>

#include "expr/value.h"

namespace willrun {

/// What an expression may give, as a sample of each shape. Only the kinds of the samples and of their members count.
/// An unknown sample stands for any value, and a member named `*` for all the members that are not named.
class ValueType {
 public:
  using Kind = expr::Value::Kind;

  /// Has no sample yet.
  ValueType() = default;
  explicit ValueType(const expr::Value& sample) { add(sample); }
  static ValueType any() { return ValueType(expr::Value::unknown()); }
  /// From `string`, `boolean` or `number`; any other name gives any type.
  static ValueType named(std::string_view name);

  void add(const expr::Value& sample);
  void add(const ValueType& other);

  std::span<const expr::Value> samples() const { return samples_; }
  /// For use as a member of another sample.
  expr::Value as_sample() const;

  /// Whether it has one of these kinds whenever it is not null, and is not always null.
  bool is(std::initializer_list<Kind> kinds) const;
  bool is_collection() const { return is({Kind::array, Kind::object}); }
  bool is_scalar() const { return is({Kind::boolean, Kind::number, Kind::string}); }
  bool is_null() const { return samples_.size() == 1 && samples_.front().kind() == Kind::null; }
  /// Whether it comes from `.*`, so that an index applies to each item.
  bool is_filtered() const { return std::ranges::any_of(samples_, &expr::Value::is_filtered); }
  bool may_be(Kind kind) const;

  /// The type of `x.name`. Any type when there is no such member.
  ValueType member(std::string_view name) const;
  /// The type of some item or member.
  ValueType contents() const;

  /// "text", "an array or an object".
  std::string description() const;

 private:
  expr::Value::Array samples_;
};

}  // namespace willrun
