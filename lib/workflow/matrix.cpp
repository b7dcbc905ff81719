#include "workflow/matrix.h"

#include <fmt/format.h>

#include "base/limits.h"
#include "base/wording.h"
#include "workflow/matrix_entries.h"

namespace willrun {
namespace {

using expr::Value;

struct RefusedMatrix {
  std::string reason;
};

void add_to_label(const Value& value, std::string& label) {
  for (const Value& item : value.items()) add_to_label(item, label);
  for (const auto& member : value.members()) add_to_label(member.second, label);
  if (value.kind() == Value::Kind::array || value.kind() == Value::Kind::object) return;
  const std::string text = value.text();
  if (!text.empty()) label.append(label.empty() ? "" : ", ").append(text);
}

MatrixRow row_of(const Value& values, bool certain = true) {
  MatrixRow row{.values = values, .certain = certain};
  add_to_label(values, row.label);
  return row;
}

/// Numbers the combinations instead of building them, so that only those that survive `exclude` cost memory.
class MatrixExpander {
 public:
  std::vector<MatrixRow> expand(const Value& matrix) {
    for (const auto& [name, values] : matrix.members()) {
      if (name != "include" && name != "exclude") add_axis(name, values);
    }
    const Value::Array includes = entries(matrix.member("include"), "include");
    const Value::Array excludes = entries(matrix.member("exclude"), "exclude");
    if (axes_.empty() && includes.empty()) throw RefusedMatrix{"the matrix has no keys and no `include` entries"};
    if (!select_combinations(excludes)) return {row_of(Value::unknown())};
    for (const Value& entry : includes) include(entry);

    std::vector<MatrixRow> rows;
    rows.reserve(combinations_.size() + added_.size());
    for (const Combination& combination : combinations_) rows.push_back(build(combination));
    rows.insert(rows.end(), added_.begin(), added_.end());
    if (too_many(static_cast<std::size_t>(std::ranges::count(rows, true, &MatrixRow::certain)))) refuse_count();
    if (too_many(rows.size())) return {row_of(Value::unknown())};
    if (rows.empty()) rows.emplace_back();
    return rows;
  }

 private:
  struct Axis {
    Value::Array values;
    /// How many consecutive combinations share a value.
    std::size_t stride = 1;
  };

  struct Combination {
    std::size_t number = 0;
    bool certain = true;
    /// From `include`, by column.
    std::vector<std::optional<Value>> extras;
  };

  /// The members of an entry, by column.
  using Cells = std::vector<std::pair<std::size_t, const Value*>>;

  static bool too_many(std::size_t jobs) { return jobs > limits::matrix_jobs; }

  [[noreturn]] static void refuse_count() {
    throw RefusedMatrix{fmt::format("the matrix makes more than {} jobs", limits::matrix_jobs)};
  }

  static Value::Array entries(const Value& list, std::string_view key) {
    if (is_opaque(list)) return {Value::unknown()};
    if (list.kind() != Value::Kind::array && list.kind() != Value::Kind::null) {
      throw RefusedMatrix{fmt::format("`{}` must be a list of mappings", key)};
    }
    for (const Value& entry : list.items()) {
      if (is_opaque(entry) || !entry.members().empty()) continue;
      throw RefusedMatrix{fmt::format("each entry of `{}` must be a mapping with at least one key", key)};
    }
    return {list.items().begin(), list.items().end()};
  }

  /// The axes come first, then the keys that only `include` has.
  std::size_t column(const std::string& name) {
    const auto [place, is_new] = columns_.try_emplace(to_lower(name), names_.size());
    if (is_new) names_.push_back(name);
    if (names_.size() > limits::matrix_keys) {
      throw RefusedMatrix{
          fmt::format("the matrix has more than {} keys, which is past our limit", limits::matrix_keys)};
    }
    return place->second;
  }

  Cells cells_of(const Value& entry) {
    Cells cells;
    for (const auto& [name, value] : entry.members()) cells.emplace_back(column(name), &value);
    return cells;
  }

  void add_axis(const std::string& name, const Value& values) {
    if (column(name) < axes_.size()) return;
    if (is_opaque(values)) {
      axes_.push_back({{Value::unknown()}});
    } else if (values.items().empty()) {
      throw RefusedMatrix{fmt::format("the matrix key `{}` must be a list of at least one value", abbreviated(name))};
    } else {
      axes_.push_back({{values.items().begin(), values.items().end()}});
    }
  }

  /// Stops counting just past the limit.
  std::size_t count_combinations() {
    std::size_t count = axes_.empty() ? 0 : 1;
    for (std::size_t i = axes_.size(); i-- > 0;) {
      axes_[i].stride = count;
      count = std::min(count * axes_[i].values.size(), limits::matrix_combinations + 1);
    }
    return count;
  }

  const Value& value_at(std::size_t number, std::size_t axis) const {
    return axes_[axis].values[number / axes_[axis].stride % axes_[axis].values.size()];
  }

  Verdict passes(std::size_t number, const Cells& filter) {
    Verdict verdict = Verdict::yes;
    for (const auto& [index, wanted] : filter) {
      if (index >= axes_.size() || verdict == Verdict::no) continue;
      if (++comparisons_ > limits::matrix_comparisons) {
        throw RefusedMatrix{"the matrix has too many `include` and `exclude` entries for its size"};
      }
      verdict = both(verdict, fits(*wanted, value_at(number, index)));
    }
    return verdict;
  }

  Cells exclusion(const Value& entry) {
    Cells cells = cells_of(entry);
    for (const auto& cell : cells) {
      if (cell.first < axes_.size()) continue;
      throw RefusedMatrix{
          fmt::format("`exclude` names `{}`, which is not a key of the matrix", abbreviated(names_[cell.first]))};
    }
    return cells;
  }

  /// False when there are too many to list, but something unknown may exclude enough of them.
  bool select_combinations(const Value::Array& excludes) {
    std::vector<Cells> filters;
    for (const Value& entry : excludes) {
      if (!is_opaque(entry)) filters.push_back(exclusion(entry));
    }
    const bool all_known = std::ranges::all_of(excludes, &Value::is_known);
    const std::size_t count = count_combinations();
    if (count > limits::matrix_combinations) {
      if (excludes.empty()) refuse_count();
      throw RefusedMatrix{
          fmt::format("the matrix has more than {} combinations before `exclude`, which is past our limit",
                      limits::matrix_combinations)};
    }
    for (std::size_t number = 0; number < count; ++number) {
      Verdict excluded = filters.size() < excludes.size() ? Verdict::maybe : Verdict::no;
      for (auto filter = filters.begin(); filter != filters.end() && excluded != Verdict::yes; ++filter) {
        excluded = either(excluded, passes(number, *filter));
      }
      if (excluded != Verdict::yes) combinations_.push_back({number, excluded == Verdict::no});
      if (!too_many(combinations_.size())) continue;
      if (all_known && std::ranges::all_of(combinations_, &Combination::certain)) refuse_count();
      return false;
    }
    return true;
  }

  void include(const Value& entry) {
    if (is_opaque(entry)) return added_.push_back(row_of(Value::unknown(), axes_.empty()));
    const Cells cells = cells_of(entry);
    Verdict merged = Verdict::no;
    for (Combination& combination : combinations_) {
      const Verdict verdict = passes(combination.number, cells);
      if (verdict == Verdict::no) continue;
      merged = either(merged, combination.certain ? verdict : Verdict::maybe);
      combination.extras.resize(names_.size());
      for (const auto& [index, value] : cells) {
        if (index >= axes_.size()) combination.extras[index] = verdict == Verdict::yes ? *value : Value::unknown();
      }
    }
    if (merged != Verdict::yes) added_.push_back(row_of(entry, merged == Verdict::no));
  }

  MatrixRow build(const Combination& combination) const {
    MatrixRow row{.certain = combination.certain};
    Value::Object members;
    for (std::size_t i = 0; i < axes_.size(); ++i) {
      members.emplace_back(names_[i], value_at(combination.number, i));
      add_to_label(members.back().second, row.label);
    }
    for (std::size_t i = axes_.size(); i < combination.extras.size(); ++i) {
      if (combination.extras[i]) members.emplace_back(names_[i], *combination.extras[i]);
    }
    row.values = Value::object(std::move(members));
    return row;
  }

  TextMap<std::size_t> columns_;
  Strings names_;
  std::vector<Axis> axes_;
  std::vector<Combination> combinations_;
  /// The `include` entries that match no combination.
  std::vector<MatrixRow> added_;
  std::size_t comparisons_ = 0;
};

}  // namespace

Matrix expand_matrix(const Value& matrix) {
  if (matrix.kind() == Value::Kind::null) return {.rows = {MatrixRow{}}};
  if (is_opaque(matrix)) return {.rows = {row_of(Value::unknown())}};
  if (matrix.kind() != Value::Kind::object) return {{row_of(Value::unknown())}, "the matrix must be a mapping"};
  try {
    return {.rows = MatrixExpander().expand(matrix)};
  } catch (const RefusedMatrix& refusal) {
    return {{row_of(Value::unknown())}, refusal.reason};
  }
}

}  // namespace willrun
