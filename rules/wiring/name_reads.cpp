#include "rules/wiring/name_reads.h"

#include <map>

#include "base/lists.h"
#include "rules/types/properties.h"
#include "workflow/matrix.h"

namespace willrun {
namespace {

bool lies_below(std::string_view key, std::string_view context) {
  return key.starts_with(context) && key.substr(context.size()).starts_with('.');
}

void collect_reads(const NameRead& read, std::string_view context, std::vector<NameRead>& reads) {
  if (lies_below(read.node->reference.key, context)) reads.push_back(read);
  for (const expr::Node& operand : read.node->operands) {
    collect_reads({&operand, read.root, read.scalar, read.node->kind == expr::Node::Kind::logical_or}, context, reads);
  }
}

}  // namespace

std::string NameRead::written(std::size_t index) const { return written_part(node->reference, index); }

ExpressionVisitor read_collector(std::string_view context, std::vector<NameRead>& reads) {
  return [context, &reads](const expr::Node& root, const yaml::Node& scalar) {
    collect_reads({&root, &root, &scalar}, context, reads);
  };
}

expr::Value GivenContext::lookup(const expr::Reference& reference) {
  for (const auto& [name, value] : given_) {
    if (reference.key != name && !lies_below(reference.key, name)) continue;
    return value.member(std::span(reference.path).subspan(std::min(split(name, '.').size(), reference.path.size())));
  }
  return expr::Value::unknown();
}

Verdict GivenContext::holds(const Condition& condition) {
  return condition ? expr::evaluate(condition.expression, *this).value.truthy() : Verdict::yes;
}

std::vector<expr::Value> written_rows(const Job& job) {
  UnknownContext nothing;
  const Matrix matrix = expand_matrix(evaluate(job.strategy, nothing).member("matrix"));
  std::vector<expr::Value> rows;
  rows.reserve(matrix.rows.size());
  for (const MatrixRow& row : matrix.rows) rows.push_back(row.values);
  return rows;
}

bool is_commented_out(const Job& job, std::string_view word) {
  if (!job.strategy) return false;
  const Span key = job.strategy.key->span;
  const auto next = std::ranges::find_if(job.node->pairs, [&](const yaml::Pair& pair) { return key < pair.key.span; });
  const std::uint32_t end = next == job.node->pairs.end() ? job.node->span.end() : next->key.span.offset;
  return std::ranges::any_of(split_lines(Span::of(*key.file, key.offset, end - key.offset).text()),
                             [&](auto line) { return has(split_words(after(line, '#'), " \r:,[]{}'\""), word); });
}

std::set<Span> shared_scalars(const Workflow& workflow) {
  std::map<Span, const Job*> first_holders;
  std::set<Span> shared;
  for (const Job& job : workflow.jobs) {
    for_each_expression(job, [&](const expr::Node& /*root*/, const yaml::Node& scalar) {
      if (first_holders.try_emplace(scalar.span, &job).first->second != &job) shared.insert(scalar.span);
    });
  }
  return shared;
}

}  // namespace willrun
