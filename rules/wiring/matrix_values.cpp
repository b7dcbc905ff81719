#include <fmt/format.h>

#include "base/lists.h"
#include "base/wording.h"
#include "rules/wiring/matrix_reads.h"
#include "rules/wiring/name_reads.h"

namespace willrun {
namespace {

bool is_in_every_row(Verdict verdict, const expr::Node& test, const std::vector<expr::Value>& rows) {
  return std::ranges::all_of(rows, [&](const expr::Value& row) {
    GivenContext context({{"matrix", row}});
    return expr::evaluate(test, context).value.truthy() == verdict;
  });
}

/// The `matrix` reference in a test that compares one with a literal.
const expr::Reference* compared_key(const expr::Node& test) {
  if (test.operands.size() != 2) return nullptr;
  const bool literal_first = test.operands[0].kind == expr::Node::Kind::literal;
  const expr::Reference& reference = test.operands[literal_first ? 1 : 0].reference;
  const bool has_literal = test.operands[literal_first ? 0 : 1].kind == expr::Node::Kind::literal;
  return has_literal && reference.key.starts_with("matrix.") ? &reference : nullptr;
}

std::optional<ConstantTest> dropped_value(const Job& job, const Step& step, const expr::Node& test,
                                          const std::vector<expr::Value>& rows) {
  const expr::Reference* key = compared_key(test);
  const bool holds = test.kind == expr::Node::Kind::not_equal;
  if (!key || !is_in_every_row(verdict_of(holds), test, rows)) return std::nullopt;
  Strings values;
  for (const expr::Value& row : rows) {
    const expr::Value value = row.member(std::span(key->path).subspan(1));
    if (value.kind() == expr::Value::Kind::null) continue;
    for (const expr::Value& item : value.kind() == expr::Value::Kind::array ? value.items() : std::span(&value, 1)) {
      add_unique(values, abbreviated(item.text()));
    }
  }
  // A key that no row has is an undefined reference.
  if (values.empty()) return std::nullopt;
  // A step that ends in failure guards against a row that someone may add.
  const bool is_parked =
      trim(step.run.text()).ends_with("exit 1") || std::ranges::any_of(test.operands, [&](const expr::Node& side) {
        return is_commented_out(job, side.value.text());
      });
  // The set-up for a system that no row runs on is rightly skipped. One for an older release of it is not.
  const auto is_same_system = [&](const std::string& runner) {
    return std::ranges::any_of(test.operands, [&](const expr::Node& side) {
      return equal_ignoring_case(before(side.value.characters(), '-'), before(runner, '-'));
    });
  };
  const bool is_for_other_system =
      contains(job.runs_on.text(), key->spelling) && std::ranges::none_of(values, is_same_system);
  return ConstantTest{
      .span = step.condition.locate(test),
      .holds = holds,
      .because = "no row of the matrix has such a value",
      .help = "test for a value that the matrix has, or delete what is left of the old one",
      .origin =
          Evidence{job.strategy.key->span, fmt::format("`{}` is {}", key->spelling, quoted_list(values, 6, "or"))},
      .redundant = is_parked || is_for_other_system || !is_in_every_row(Verdict::no, step.condition.expression, rows),
      .job = &job,
      .step = &step};
}

}  // namespace

std::vector<ConstantTest> dropped_matrix_values(const Workflow& workflow) {
  std::vector<ConstantTest> found;
  const std::set<Span> shared = shared_scalars(workflow);
  for (const Job& job : workflow.jobs) {
    if (!job.strategy) continue;
    const std::vector<expr::Value> rows = written_rows(job);
    for (const Step& step : job.steps) {
      if (!step.condition || shared.contains(step.condition.node->span)) continue;
      for (const expr::Node* test : joined_tests(step.condition.expression)) {
        if (auto constant = dropped_value(job, step, *test, rows)) found.push_back(std::move(*constant));
      }
    }
  }
  return found;
}

}  // namespace willrun
