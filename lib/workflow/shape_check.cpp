#include <fmt/format.h>

#include <cmath>

#include "base/wording.h"
#include "workflow/literal.h"
#include "workflow/reader.h"
#include "workflow/shapes.h"

namespace willrun {
namespace {

using schema::Scalar;
using schema::Shape;

/// A shape with its `keys` taken apart.
struct IndexedShape {
  const Shape* shape = nullptr;
  TextMap<std::string_view> members;
  std::string known_keys;
  Strings required_keys;
};

const IndexedShape& shape_called(std::string_view name) {
  static const TextMap<IndexedShape> index = [] {
    TextMap<IndexedShape> all;
    for (const Shape& shape : schema::shapes) {
      IndexedShape& indexed = all[std::string(shape.name)];
      indexed.shape = &shape;
      for (const std::string_view entry : split_words(shape.keys)) {
        const std::size_t mark = entry.find_first_of(":!");
        const std::string key(entry.substr(0, mark));
        indexed.members.emplace(key, entry.substr(mark + 1));
        indexed.known_keys.append(indexed.known_keys.empty() ? "" : " ").append(key);
        if (entry[mark] == '!') indexed.required_keys.push_back(key);
      }
    }
    return all;
  }();
  return index.find(name)->second;
}

bool takes_text(const Shape& shape) { return shape.scalar == Scalar::text || shape.scalar == Scalar::filled; }
bool takes_mapping(const Shape& shape) { return !shape.keys.empty() || !shape.values.empty(); }

std::string forms_of(const Shape& shape) {
  Strings forms;
  if (takes_text(shape)) forms.emplace_back("a single value");
  if (shape.scalar == Scalar::boolean) forms = {"`true`", "`false`"};
  if (shape.scalar == Scalar::number) forms.emplace_back("a number");
  for (const std::string_view word : split_words(shape.words)) forms.push_back(fmt::format("`{}`", word));
  if (!shape.items.empty()) forms.emplace_back("a list");
  if (takes_mapping(shape)) forms.emplace_back("a mapping");
  return in_prose(forms, forms.size(), "or");
}

/// A value, and what it stands under.
struct ShapedValue {
  const yaml::Node& node;
  const IndexedShape& wanted;
  /// Null for the whole file.
  const yaml::Node* key = nullptr;
  bool is_entry = false;
  bool computed = false;

  const Shape& shape() const { return *wanted.shape; }
  Span span() const { return node.alias ? node.alias : node.span; }
  /// Where to say that something is missing from it.
  Span head() const { return key && !is_entry ? key->span : span(); }
  std::string name() const {
    if (!key) return "the workflow";
    if (is_one_of(shape().name, {"job", "step", "service"})) return fmt::format("a {}", shape().name);
    return fmt::format("{}`{}`", is_entry ? "an entry of " : "", abbreviated(key->text()));
  }
};

class ShapeChecker {
 public:
  explicit ShapeChecker(Reader& reader) : reader_(reader) {}

  void check(const ShapedValue& value) {
    const Shape& shape = value.shape();
    const bool is_recursive_alias = value.node.alias && value.node.alias == value.node.span;
    if (shape.scalar == Scalar::any || is_recursive_alias) return;
    if (value.node.is_mapping()) {
      takes_mapping(shape) ? check_mapping(value) : refuse(value, "a mapping");
    } else if (value.node.is_sequence()) {
      shape.items.empty() ? refuse(value, "a list") : check_list(value);
    } else if (const auto literal = literal_of(value.node)) {
      check_literal(value, *literal);
    } else if (!value.computed && !takes_text(shape)) {
      // The loader, which knows the contexts of each place, judges the expressions in text.
      refuse(value, "an expression", "write the value out");
    }
  }

 private:
  void check_inner(const ShapedValue& outer, const yaml::Node& node, std::string_view shape, const yaml::Node* key) {
    const IndexedShape& wanted = shape_called(shape);
    check({node, wanted, key ? key : outer.key, key == nullptr, outer.computed || wanted.shape->computed});
  }

  void refuse(const ShapedValue& value, std::string_view found, std::string help = {},
              Severity severity = Severity::error) {
    if (help.empty() && value.shape().name == "step") help = "a command goes after `run:`";
    reader_.add({value.span(), fmt::format("{} must be {}, not {}", value.name(), forms_of(value.shape()), found),
                 std::move(help), severity});
  }

  void report_empty(const ShapedValue& value, Severity severity) {
    const bool is_needed = value.key && !value.is_entry && is_listed(value.key->text(), "runs-on jobs steps");
    reader_.add({value.head(), fmt::format("{} is empty", value.name()),
                 is_needed ? "fill it in" : "fill it in or delete it", severity});
  }

  void check_list(const ShapedValue& value) {
    if (value.node.items.empty()) report_empty(value, Severity::note);
    for (const yaml::Node& item : value.node.items) check_inner(value, item, value.shape().items, nullptr);
  }

  void check_mapping(const ShapedValue& value) {
    const Shape& shape = value.shape();
    if (value.node.pairs.empty() && !shape.may_be_empty) report_empty(value, Severity::note);
    bool all_written = true;
    for (const yaml::Pair& pair : value.node.pairs) {
      const std::string& key = pair.key.text();
      if (key == "<<" || !literal_of(pair.key)) {
        all_written = false;
        // A merge key has its own error, and so has a job's id.
        if (key == "<<" || value.computed || shape.name == "jobs") continue;
        reader_.error(pair.key.span, fmt::format("a key of {} cannot be an expression", value.name()), "write it out");
      } else if (const auto member = value.wanted.members.find(key); member != value.wanted.members.end()) {
        check_inner(value, pair.value, member->second, &pair.key);
      } else if (!shape.values.empty()) {
        check_inner(value, pair.value, shape.values, &pair.key);
      } else {
        reader_.unknown(pair.key, fmt::format("unknown key `{}` in {}", abbreviated(key), value.name()),
                        value.wanted.known_keys);
      }
    }
    for (const std::string& key : value.wanted.required_keys) {
      if (!all_written || value.node.find(key)) continue;
      reader_.error(value.head(), fmt::format("{} has no `{}`", value.name(), key), fmt::format("add `{}`", key));
    }
  }

  void check_literal(const ShapedValue& value, const expr::Value& literal) {
    const Shape& shape = value.shape();
    if (shape.scalar == Scalar::text) return;
    const std::string text = literal.text();
    if (text.empty()) return report_empty(value, Severity::error);
    if (shape.scalar == Scalar::filled || (shape.scalar == Scalar::word && is_listed(text, shape.words))) return;
    if (shape.scalar == Scalar::boolean && literal.kind() == expr::Value::Kind::boolean) return;
    if (shape.scalar == Scalar::number && literal.kind() == expr::Value::Kind::number) {
      return check_count(value, literal.to_number());
    }
    const auto words = split_words(shape.words);
    const bool is_typed = shape.scalar == Scalar::boolean || shape.scalar == Scalar::number;
    // The levels that each permission has change over time.
    const bool is_level = shape.name.ends_with("-level") && is_one_of(text, {"read", "write"});
    refuse(value, described(literal),
           is_typed ? "write it without quotes or other words" : did_you_mean(text, {words.begin(), words.end()}),
           is_level ? Severity::warning : Severity::error);
  }

  /// Every number in the schema counts minutes or jobs.
  void check_count(const ShapedValue& value, double number) {
    if (number >= 1 && number == std::floor(number)) return;
    reader_.add({value.span(),
                 number >= 1 ? fmt::format("GitHub drops the fraction of {}", value.name())
                             : fmt::format("{} is less than 1", value.name()),
                 "give a whole number from 1 up, or delete the key", number < 0 ? Severity::warning : Severity::note});
  }

  Reader& reader_;
};

}  // namespace

void check_shapes(Reader& reader, const yaml::Node& root) {
  ShapeChecker(reader).check({root, shape_called("workflow")});
}

bool has_only_known_keys(const yaml::Node& mapping, std::string_view shape) {
  const IndexedShape& wanted = shape_called(shape);
  return std::ranges::all_of(mapping.pairs,
                             [&](const yaml::Pair& pair) { return wanted.members.contains(pair.key.text()); });
}

}  // namespace willrun
