#include <fmt/format.h>

#include "base/lists.h"
#include "base/wording.h"
#include "rules/wiring/matrix_reads.h"
#include "rules/wiring/name_reads.h"

namespace willrun {
namespace {

/// The keys that the rows have below `path`; nothing when one of them is computed.
std::optional<Strings> keys_in_rows(const std::vector<expr::Value>& rows, std::span<const std::string> path) {
  Strings keys;
  for (const expr::Value& row : rows) {
    const expr::Value parent = row.member(path);
    if (parent.kind() != expr::Value::Kind::object && parent.kind() != expr::Value::Kind::null) return std::nullopt;
    for (const auto& member : parent.members()) keys.push_back(to_lower(member.first));
  }
  sort_unique(keys);
  return keys;
}

/// Whether the empty value takes the place of a setting, or keeps a step from running. Elsewhere it is a slot that
/// rows may fill, or a part of a name.
bool decides_something(const Job& job, const NameRead& read) {
  const auto is_whole = [&](const Field& field) {
    return field.node == read.scalar && read.node == read.root &&
           field.content.holes.front().length == field.text().size();
  };
  GivenContext without({{read.node->reference.key, expr::Value()}});
  return is_whole(job.runs_on) || std::ranges::any_of(job.steps, [&](const Step& step) {
           if (step.condition.node == read.scalar) return without.holds(step.condition) == Verdict::no;
           return std::ranges::any_of(step.with.children, is_whole);
         });
}

std::optional<UndefinedName> missing_key(const Job& job, const std::vector<expr::Value>& rows, const NameRead& read) {
  for (std::size_t index = 1; index < read.path().size(); ++index) {
    const auto keys = keys_in_rows(rows, std::span(read.path()).subspan(1, index - 1));
    if (!keys) break;
    if (has(*keys, read.path()[index])) continue;
    const std::string name = read.written(index);
    const std::string guess = did_you_mean(name, *keys);
    return UndefinedName{
        .span = read.span(),
        .name = name,
        .reference = read.node->reference.spelling,
        .cause = job.strategy ? Evidence{job.strategy.key->span, fmt::format("no row of the matrix has `{}`", name)}
                              : Evidence{job.span, fmt::format("the job has no matrix to take `{}` from", name)},
        .help = guess.empty() ? "add the key to the matrix, or write the value in its place" : guess,
        .job = &job,
        .scalar = read.scalar,
        .has_fallback = read.has_fallback,
        .only_shown = job.name.node == read.scalar || is_commented_out(job, name) ||
                      (guess.empty() && !decides_something(job, read))};
  }
  return std::nullopt;
}

}  // namespace

std::vector<UndefinedName> undefined_matrix_keys(const Workflow& workflow) {
  std::vector<UndefinedName> found;
  const std::set<Span> shared = shared_scalars(workflow);
  for (const Job& job : workflow.jobs) {
    const std::vector<NameRead> reads = reads_of("matrix", job);
    if (reads.empty()) continue;
    const std::vector<expr::Value> rows = written_rows(job);
    for (const NameRead& read : reads) {
      if (shared.contains(read.scalar->span)) continue;
      if (auto name = missing_key(job, rows, read)) found.push_back(std::move(*name));
    }
  }
  return found;
}

}  // namespace willrun
