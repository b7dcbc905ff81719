#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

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
  static Value object(Object members);
  /// Of any type. We may still know whether it is truthy, as with `unknown || true`.
  static Value unknown(Verdict truthy = Verdict::maybe);
  /// An unknown that has a few possible values, such as a job's result. Operators try each of them.
  static Value one_of(const Array& alternatives);

  Kind kind() const;
  /// Through and through: no unknown member and no unknown part of a string.
  bool is_known() const;
  Verdict truthy() const;
  /// As GitHub converts it; what is unknown becomes the unknown mark.
  std::string text() const;
  /// As GitHub converts it; NaN when it cannot.
  double to_number() const;

  /// Each is empty for a value of another kind.
  std::span<const Value> items() const;
  std::span<const Object::value_type> members() const;
  std::span<const Value> alternatives() const;

  /// Ignores case. Null when absent, and unknown when this value is.
  Value member(std::string_view name) const;
  /// Follows several names, as `a.b.c` does.
  Value member(std::span<const std::string> path) const;

  /// Whether both hold the same data and the same unknowns. For caches; the language's `==` is `equals`.
  bool operator==(const Value& other) const;

 private:
  struct Unknown {
    Verdict truthy = Verdict::maybe;
    std::shared_ptr<const Array> alternatives;
  };

  std::variant<std::monostate, bool, double, std::string, std::shared_ptr<const Array>, std::shared_ptr<const Object>,
               Unknown>
      data_;
};

/// The language's `==`, with its conversions and its disregard of case.
Verdict equals(const Value& left, const Value& right);

/// As `fromJSON` and `toJSON` do. Nothing when the text is not JSON.
std::optional<Value> from_json(std::string_view text);
std::string to_json(const Value& value);

}  // namespace willrun::expr
