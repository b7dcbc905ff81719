#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "base/partial_text.h"
#include "base/verdict.h"

namespace willrun::expr {

/// A value of GitHub's expression language, or an unknown one. A string may be partly unknown (base/partial_text.h),
/// and arrays and objects may hold unknown members. Copies share their members.
class Value {
 public:
  enum class Kind : std::uint8_t { null, boolean, number, string, array, object, unknown };
  using Array = std::vector<Value>;
  /// In the order written.
  using Object = std::vector<std::pair<std::string, Value>>;

  Value() = default;
  static Value boolean(bool value);
  /// For `maybe`, one of true and false.
  static Value boolean(Verdict verdict);
  static Value number(double value);
  static Value string(std::string text);
  static Value array(Array items);
  /// The array that `x.*` gives: a later index applies to each of its items.
  static Value filtered(Array items);
  static Value object(Object members);
  /// Of any type. We may still know whether it is truthy, as with `unknown || true`.
  static Value unknown(Verdict truthy = Verdict::maybe);
  /// An unknown that has a few possible values, such as a job's result. Operators try each of them.
  /// `outline` is what `text()` gives for it. A single distinct alternative is returned as it is.
  static Value one_of(const Array& alternatives, std::string_view outline = unknown_text);

  Kind kind() const;
  bool is_filtered() const { return filtered_; }
  /// Whether both are the very same array or object.
  bool is_same_instance(const Value& other) const;
  /// Through and through: no unknown member and no unknown part of a string.
  bool is_known() const;
  Verdict truthy() const;
  /// As GitHub converts it; what is unknown becomes the unknown mark.
  std::string text() const;
  /// As GitHub converts it; NaN when it cannot.
  double to_number() const;

  /// Each is empty for a value of another kind.
  std::string_view characters() const;
  std::span<const Value> items() const;
  std::span<const Object::value_type> members() const;
  /// One may be an unknown without alternatives of its own, as in `unknown || 'default'`.
  std::span<const Value> alternatives() const;
  /// The alternatives, or else this value alone.
  std::span<const Value> possibilities() const;

  /// The item or member that `value[key]` selects, for a known key. Null when there is none.
  const Value* find(const Value& key) const;

  /// Ignores case. Null when absent, and unknown when this value is.
  Value member(std::string_view name) const;
  /// Follows several names, as `a.b.c` does.
  Value member(std::span<const std::string> path) const;

  /// Whether both hold the same data and the same unknowns. For caches; the language's `==` is `equals`.
  bool operator==(const Value& other) const;

 private:
  struct Choice;
  struct Unknown {
    Verdict truthy = Verdict::maybe;
    std::shared_ptr<const Choice> choice;
  };

  const Value* find_named(std::string_view name) const;

  std::variant<std::monostate, bool, double, std::string, std::shared_ptr<const Array>, std::shared_ptr<const Object>,
               Unknown>
      data_;
  bool filtered_ = false;
};

/// The language's `==`, with its conversions and its disregard of case.
Verdict equals(const Value& left, const Value& right);

/// As `fromJSON` and `toJSON` do. Nothing when the text is not JSON. Like GitHub's runner, `from_json`
/// allows bare keys, single quotes, trailing commas and comments, and stops reading after the first value.
std::optional<Value> from_json(std::string_view text);
std::string to_json(const Value& value);

}  // namespace willrun::expr
