#include "workflow/matrix_entries.h"

#include <fmt/format.h>

#include <unordered_set>

#include "base/limits.h"
#include "base/wording.h"
#include "workflow/fields.h"
#include "workflow/literal.h"
#include "workflow/matrix.h"

namespace willrun {
namespace {

using expr::Value;

/// Before any event, nothing outside the file is known.
class BeforeAnyEvent final : public expr::Context {
 public:
  expr::Value lookup(const expr::Reference& /*reference*/) override { return expr::Value::unknown(); }
  expr::Value call(std::string_view /*function*/, std::span<const expr::Value> /*arguments*/) override {
    return expr::Value::unknown();
  }
};

bool is_entry_list(std::string_view key) { return is_one_of(key, {"include", "exclude"}); }
bool is_computed(const Field& field) { return field.node->is_scalar() && !literal_of(*field.node); }

std::string shown(const Field& value) {
  const auto words = split_words(value.span().text());
  return abbreviated(join({words.begin(), words.end()}, " "));
}

class MatrixChecker {
 public:
  MatrixChecker(Reader& reader, const Field& matrix) : reader_(reader), matrix_(matrix) {}

  void check() {
    const Value whole = evaluate(matrix_, context_);
    if (whole.kind() == Value::Kind::object) {
      for (const Field& child : matrix_.children) {
        if (!is_entry_list(child.name()) && child.name() != "<<") check_axis(child);
      }
      for (const Field& child : matrix_.children) {
        if (is_entry_list(child.name())) check_entries(child, whole);
      }
    }
    if (refused_) return;
    std::string error = matrix_.node->is_null() ? "`matrix` is empty" : expand_matrix(whole).error;
    if (!error.empty())
      fail_to_expand(matrix_.key->span, std::move(error), "correct the matrix; until then its job cannot start");
  }

 private:
  void refuse(Span span, std::string message, std::string help = {}) {
    refused_ = true;
    reader_.error(span, std::move(message), std::move(help));
  }

  /// GitHub expands a matrix with expressions only when its job is due, so the rest of the file runs.
  void fail_to_expand(Span span, std::string message, std::string help) {
    refused_ = true;
    reader_.add({span, std::move(message), std::move(help), computed_ ? Severity::warning : Severity::error});
  }

  void check_axis(const Field& axis) {
    if (is_computed(axis)) return;
    const std::string name = abbreviated(axis.name());
    if (axis.node->items.empty()) {
      return refuse(axis.key->span, fmt::format("the matrix key `{}` must be a list of at least one value", name));
    }
    std::unordered_set<std::string> seen;
    std::vector<const Field*> repeats;
    for (const Field& item : axis.children) {
      const Value value = evaluate(item, context_);
      if (value.is_known() && !seen.insert(expr::to_json(value)).second) repeats.push_back(&item);
    }
    for (const Field* item : repeats) {
      // A list of one value over and over is a way to repeat a job.
      reader_.add(
          {item->node->alias ? item->node->alias : item->span(),
           fmt::format("the matrix key `{}` already has the value `{}`, so its jobs run twice", name, shown(*item)),
           "delete one, or write the value that was meant", seen.size() == 1 ? Severity::note : Severity::warning});
    }
  }

  void check_entries(const Field& list, const Value& whole) {
    if (is_computed(list)) return;
    if (!list.node->is_sequence()) {
      return refuse(list.key->span, fmt::format("`{}` must be a list of mappings", list.name()));
    }
    if (list.children.empty()) {
      reader_.add(
          {list.key->span, fmt::format("`{}` is empty", list.name()), "fill it in or delete it", Severity::note});
    }
    for (const Field& entry : list.children) {
      if (is_computed(entry)) continue;
      if (entry.node->pairs.empty()) {
        refuse(entry.span(), fmt::format("each entry of `{}` must be a mapping with at least one key", list.name()));
      } else if (list.name() == "exclude") {
        for (const Field& cell : entry.children) check_exclusion(cell, whole.member(cell.name()));
      }
    }
  }

  void check_exclusion(const Field& cell, const Value& axis) {
    if (contains(cell.name(), "${{") || cell.name() == "<<") return;
    const std::string name = abbreviated(cell.name());
    if (!matrix_[cell.name()]) {
      return fail_to_expand(cell.key->span, fmt::format("`exclude` names `{}`, which is not a key of the matrix", name),
                            "`exclude` applies before `include`, so it can name only the keys that have a list");
    }
    const auto values = axis.items();
    if (values.empty() || values.size() > limits::matrix_jobs) return;
    const Value wanted = evaluate(cell, context_);
    if (std::ranges::any_of(values, [&](const Value& value) { return fits(wanted, value) != Verdict::no; })) return;
    // Most such entries are left over from a value that was dropped, and do no harm.
    reader_.add({cell.span(), fmt::format("this excludes nothing: `{}` is never `{}`", name, shown(cell)),
                 "name a value that the key has, or delete the entry", Severity::note});
  }

  Reader& reader_;
  const Field& matrix_;
  BeforeAnyEvent context_;
  bool computed_ = has_expression(matrix_);
  bool refused_ = false;
};

}  // namespace

bool is_opaque(const Value& value) {
  return value.kind() == Value::Kind::unknown || (value.kind() == Value::Kind::string && !value.is_known());
}

Verdict fits(const Value& wanted, const Value& actual) {
  if (is_opaque(wanted) || is_opaque(actual)) return expr::equals(wanted, actual);
  if (wanted.kind() != Value::Kind::object && wanted.kind() != Value::Kind::array) return expr::equals(wanted, actual);
  Verdict verdict = Verdict::yes;
  for (const auto& [name, member] : wanted.members()) verdict = both(verdict, fits(member, actual.member(name)));
  for (std::size_t i = 0; i < wanted.items().size(); ++i) {
    verdict = both(verdict, fits(wanted.items()[i], i < actual.items().size() ? actual.items()[i] : Value()));
  }
  return verdict;
}

void check_matrix(Reader& reader, const Field& matrix) { MatrixChecker(reader, matrix).check(); }

}  // namespace willrun
