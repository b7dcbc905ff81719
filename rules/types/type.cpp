#include "rules/types/type.h"

#include "base/lists.h"
#include "base/wording.h"
#include "expr/operators.h"

namespace willrun {

using expr::Value;

ValueType ValueType::named(std::string_view name) {
  if (name == "string") return ValueType(Value::string(std::string(unknown_text)));
  if (name == "boolean") return ValueType(Value::boolean(true));
  return name == "number" ? ValueType(Value::number(1)) : any();
}

void ValueType::add(const Value& sample) {
  // Each read of a member looks at every sample, so past this many the type is any.
  constexpr std::size_t most_samples = 512;
  for (const Value& given : sample.possibilities()) {
    const Value one = samples_.size() < most_samples ? given : Value::unknown();
    if (expr::is_collection(one) || std::ranges::find(samples_, one.kind(), &Value::kind) == samples_.end()) {
      samples_.push_back(one);
    }
  }
}

void ValueType::add(const ValueType& other) {
  for (const Value& sample : other.samples_) add(sample);
}

Value ValueType::as_sample() const {
  if (samples_.empty()) return Value::unknown();
  return samples_.size() == 1 ? samples_.front() : Value::one_of(samples_);
}

bool ValueType::is(std::initializer_list<Kind> kinds) const {
  const auto fits = [&](const Value& sample) { return sample.kind() == Kind::null || has(kinds, sample.kind()); };
  return !samples_.empty() && !is_null() && std::ranges::all_of(samples_, fits);
}

bool ValueType::may_be(Kind kind) const {
  return std::ranges::any_of(samples_,
                             [&](const Value& one) { return one.kind() == kind || one.kind() == Kind::unknown; });
}

ValueType ValueType::member(std::string_view name) const {
  static const Value others = Value::string("*");
  const Value key = Value::string(std::string(name));
  ValueType found;
  for (const Value& sample : samples_) {
    const Value* value = sample.kind() == Kind::unknown || sample.is_filtered() ? &sample : sample.find(key);
    if (!value) value = sample.find(others);
    if (value) found.add(*value);
  }
  return found.samples_.empty() ? any() : found;
}

ValueType ValueType::contents() const {
  ValueType found;
  for (const Value& sample : samples_) {
    if (sample.kind() == Kind::unknown) return any();
    for (const Value& item : sample.items()) found.add(item);
    for (const auto& entry : sample.members()) found.add(entry.second);
  }
  return found.samples_.empty() ? any() : found;
}

std::string ValueType::description() const {
  Strings kinds;
  for (const auto& [kind, words] : {std::pair{Kind::string, "text"},
                                    {Kind::boolean, "a boolean"},
                                    {Kind::number, "a number"},
                                    {Kind::array, "an array"},
                                    {Kind::object, "an object"}}) {
    if (may_be(kind)) kinds.emplace_back(words);
  }
  return kinds.empty() ? "null" : in_prose(kinds, kinds.size(), "or");
}

}  // namespace willrun
