#include "expr/value.h"

#include <cmath>

#include "base/limits.h"
#include "base/text.h"
#include "expr/convert.h"
#include "expr/operators.h"

namespace willrun::expr {
namespace {

using SharedArray = std::shared_ptr<const Value::Array>;
using SharedObject = std::shared_ptr<const Value::Object>;

bool is_interchangeable(const Value& left, const Value& right) {
  return is_collection(left) ? left.is_same_instance(right) : left == right;
}

const Value* item_at(std::span<const Value> items, double position) {
  const bool in_range = position >= 0 && position < static_cast<double>(items.size());
  return in_range ? &items[static_cast<std::size_t>(position)] : nullptr;
}

}  // namespace

struct Value::Choice {
  Array alternatives;
  std::string outline;
};

Value Value::boolean(bool value) {
  Value result;
  result.data_ = value;
  return result;
}

Value Value::boolean(Verdict verdict) {
  static const Value undecided = one_of({boolean(true), boolean(false)});
  return verdict == Verdict::maybe ? undecided : boolean(verdict == Verdict::yes);
}

Value Value::number(double value) {
  Value result;
  result.data_ = value;
  return result;
}

Value Value::string(std::string text) {
  Value result;
  result.data_ = std::move(text);
  return result;
}

Value Value::array(Array items) {
  Value result;
  result.data_ = std::make_shared<const Array>(std::move(items));
  return result;
}

Value Value::filtered(Array items) {
  Value result = array(std::move(items));
  result.filtered_ = true;
  return result;
}

Value Value::object(Object members) {
  Value result;
  result.data_ = std::make_shared<const Object>(std::move(members));
  return result;
}

Value Value::unknown(Verdict truthy) {
  Value result;
  result.data_ = Unknown{.truthy = truthy};
  return result;
}

Value Value::one_of(const Array& alternatives, std::string_view outline) {
  if (alternatives.empty()) return unknown();
  Verdict truthy = alternatives.front().truthy();
  Array distinct;
  for (const Value& alternative : alternatives) {
    truthy = agreement(truthy, alternative.truthy());
    for (const Value& value : alternative.possibilities()) {
      const auto repeats = [&](const Value& seen) { return is_interchangeable(seen, value); };
      if (distinct.size() <= limits::value_alternatives && std::ranges::none_of(distinct, repeats)) {
        distinct.push_back(value);
      }
    }
  }
  if (distinct.size() == 1) return distinct.front();
  const bool says_nothing = std::ranges::all_of(distinct, [](const Value& v) { return v.kind() == Kind::unknown; });
  if (says_nothing || distinct.size() > limits::value_alternatives) return unknown(truthy);
  Value result;
  result.data_ = Unknown{truthy, std::make_shared<const Choice>(Choice{std::move(distinct), std::string(outline)})};
  return result;
}

Value::Kind Value::kind() const { return static_cast<Kind>(data_.index()); }

bool Value::is_same_instance(const Value& other) const {
  if (kind() != other.kind()) return false;
  if (const auto* array = std::get_if<SharedArray>(&data_)) return *array == std::get<SharedArray>(other.data_);
  return kind() == Kind::object && std::get<SharedObject>(data_) == std::get<SharedObject>(other.data_);
}

bool Value::is_known() const {
  return kind() != Kind::unknown && willrun::is_known(characters()) && std::ranges::all_of(items(), &Value::is_known) &&
         std::ranges::all_of(members(), &Value::is_known, &Object::value_type::second);
}

Verdict Value::truthy() const {
  switch (kind()) {
    case Kind::string:
      return negate(text_is_empty(characters()));
    case Kind::array:
    case Kind::object:
      return Verdict::yes;
    case Kind::unknown:
      return std::get<Unknown>(data_).truthy;
    default:
      return verdict_of(std::fabs(to_number()) > 0);
  }
}

std::string Value::text() const {
  switch (kind()) {
    case Kind::null:
      return "";
    case Kind::boolean:
      return std::get<bool>(data_) ? "true" : "false";
    case Kind::number:
      return number_text(to_number());
    case Kind::string:
      return std::get<std::string>(data_);
    case Kind::array:
      return "Array";
    case Kind::object:
      return "Object";
    case Kind::unknown:
      break;
  }
  const auto& choice = std::get<Unknown>(data_).choice;
  return choice ? choice->outline : std::string(unknown_text);
}

double Value::to_number() const {
  switch (kind()) {
    case Kind::null:
      return 0;
    case Kind::boolean:
      return std::get<bool>(data_) ? 1 : 0;
    case Kind::number:
      return std::get<double>(data_);
    case Kind::string:
      return parse_number(characters());
    default:
      return std::nan("");
  }
}

std::string_view Value::characters() const {
  const auto* text = std::get_if<std::string>(&data_);
  return text ? *text : std::string_view();
}

std::span<const Value> Value::items() const {
  const auto* array = std::get_if<SharedArray>(&data_);
  return array ? **array : std::span<const Value>();
}

std::span<const Value::Object::value_type> Value::members() const {
  const auto* object = std::get_if<SharedObject>(&data_);
  return object ? **object : std::span<const Object::value_type>();
}

std::span<const Value> Value::alternatives() const {
  const auto* state = std::get_if<Unknown>(&data_);
  return state && state->choice ? state->choice->alternatives : std::span<const Value>();
}

std::span<const Value> Value::possibilities() const {
  const auto several = alternatives();
  return several.empty() ? std::span<const Value>(this, 1) : several;
}

const Value* Value::find_named(std::string_view name) const {
  if (kind() == Kind::array) return item_at(items(), parse_number(name));
  for (const auto& [key, value] : members()) {
    if (strings_equal(key, name) == Verdict::yes) return &value;
  }
  return nullptr;
}

const Value* Value::find(const Value& key) const {
  if (is_collection(key)) return nullptr;
  return kind() == Kind::array ? item_at(items(), key.to_number()) : find_named(key.text());
}

Value Value::member(std::string_view name) const {
  if (kind() != Kind::unknown) {
    const Value* found = find_named(name);
    return found ? *found : Value();
  }
  Array results;
  for (const Value& alternative : alternatives()) results.push_back(alternative.member(name));
  return one_of(results);
}

Value Value::member(std::span<const std::string> path) const {
  Value value = *this;
  for (const std::string& name : path) value = value.member(name);
  return value;
}

bool Value::operator==(const Value& other) const {
  if (kind() != other.kind() || filtered_ != other.filtered_) return false;
  switch (kind()) {
    case Kind::string:
      return characters() == other.characters();
    case Kind::array:
      return is_same_instance(other) || std::ranges::equal(items(), other.items());
    case Kind::object:
      return is_same_instance(other) || std::ranges::equal(members(), other.members());
    case Kind::unknown:
      return truthy() == other.truthy() && text() == other.text() &&
             std::ranges::equal(alternatives(), other.alternatives());
    default:
      return to_number() == other.to_number() || (std::isnan(to_number()) && std::isnan(other.to_number()));
  }
}

}  // namespace willrun::expr
