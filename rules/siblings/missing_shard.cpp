#include <fmt/format.h>

#include "base/lists.h"
#include "base/wording.h"
#include "rules/registry.h"
#include "rules/siblings/shards.h"
#include "simulate/ci_model.h"
#include "workflow/fields.h"

namespace willrun::rules {
namespace {

struct ShardedMatrix {
  const Job* job = nullptr;
  Span span;
  bool has_exclusions = false;
  std::vector<ShardSet> faulty;
};

/// An expression inside a string is of no account, and one outside leaves no JSON.
expr::Value matrix_in_text(const Field& input) {
  std::string text;
  std::size_t copied = 0;
  for (const expr::Template::Hole& hole : input.content.holes) {
    text.append(input.text(), copied, hole.offset - copied).append("(expression)");
    copied = hole.offset + hole.length;
  }
  return expr::from_json(text.append(input.text(), copied)).value_or(expr::Value());
}

std::vector<ShardedMatrix> faulty_matrices(const Workflow& workflow) {
  std::vector<ShardedMatrix> found;
  for (const Job& job : workflow.jobs) {
    const auto add = [&](const Field& field, const expr::Value& matrix) {
      std::vector<ShardSet> faulty = faulty_shard_sets(matrix);
      if (faulty.empty()) return;
      found.push_back({&job, field.key->span, !matrix.member("exclude").items().empty(), std::move(faulty)});
    };
    const auto add_inputs = [&](const Field& with) {
      for (const Field& input : with.children) {
        if (trim(input.text()).starts_with('{')) add(input, matrix_in_text(input));
      }
    };
    UnknownContext nothing;
    const Field& matrix = job.strategy["matrix"];
    if (contains(to_lower(matrix.span().text()), "shard")) add(matrix, evaluate(matrix, nothing));
    add_inputs(job.with);
    for (const Step& step : job.steps) add_inputs(step.with);
  }
  return found;
}

/// Whether other jobs of the workflow run the shards that this set lacks, and none of those that it has.
bool is_completed_elsewhere(const ShardSet& set, const ShardedMatrix& own, const std::vector<ShardedMatrix>& all) {
  std::vector<int> elsewhere;
  for (const ShardedMatrix& matrix : all) {
    for (const ShardSet& other : matrix.faulty) {
      if (&matrix != &own && other.total == set.total && other.config == set.config) append(elsewhere, other.present);
    }
  }
  sort_unique(elsewhere);
  return !set.missing.empty() && elsewhere == set.missing;
}

std::string shards_in_prose(const std::vector<int>& shards) {
  Strings numbers;
  for (const int shard : shards) numbers.push_back(std::to_string(shard));
  return fmt::format("shard{} {}", shards.size() == 1 ? "" : "s", in_prose(numbers, 6));
}

Finding shard_finding(const ShardedMatrix& matrix, const ShardSet& set) {
  Strings faults;
  if (!set.missing.empty()) faults.push_back("lacks " + shards_in_prose(set.missing));
  if (!set.repeated.empty()) faults.push_back("repeats " + shards_in_prose(set.repeated));
  if (!set.stray.empty()) faults.push_back("has the extra " + shards_in_prose(set.stray));
  const bool is_slip = (!set.missing.empty() && !matrix.has_exclusions) || set.has_twin_rows || !set.stray.empty();
  return {.severity = is_slip ? Severity::warning : Severity::note,
          .span = matrix.span,
          .message = fmt::format("`{}` {} of {}{}{}", matrix.job->id, in_prose(faults), set.total,
                                 set.label.empty() ? "" : " for ", set.label),
          .help = fmt::format("give each of the {} one row, or correct the total", counted(set.total, "shard")),
          .subjects = {matrix.job->id},
          .identity = fmt::format("{} {} {}", matrix.job->id, set.label, set.total)};
}

void check_shards(const Analysis& repo, Findings& out) {
  for (const Workflow& workflow : repo.graph().workflows()) {
    if (!workflow.valid()) continue;
    const std::vector<ShardedMatrix> matrices = faulty_matrices(workflow);
    for (const ShardedMatrix& matrix : matrices) {
      for (const ShardSet& set : matrix.faulty) {
        if (!is_completed_elsewhere(set, matrix, matrices)) out.push_back(shard_finding(matrix, set));
      }
    }
  }
}

}  // namespace

const Rule missing_shard{
    .name = "missing-shard",
    .summary = "Shards 1 to `num_shards` do not each appear once",
    .what =
        "A `strategy.matrix`, or a matrix passed to an input as JSON text, whose rows have a `shard` and a "
        "`num_shards` (or `shard-index`, `total-shards`, `shard: 1/4` and the like). Each `config` needs all its "
        "shards, which may count from 0 and may be spread over several jobs of a workflow. A missing shard, one past "
        "the total and a row written twice are warnings. A gap in a matrix with an `exclude`, and a shard that runs "
        "again with other settings, are notes.",
    .why = "Each shard runs its own share of the tests. The share of a missing one never runs, and every check passes.",
    .fix = "Add the missing row, or make the total agree with the rows.",
    .example = {{".github/workflows/test.yml", R"(on: pull_request
jobs:
  test:
    strategy:
      matrix:
        shard: [1, 2, 3]
        num_shards: [4]
    runs-on: ubuntu-latest
    steps:
      - run: make test SHARD=${{ matrix.shard }}/${{ matrix.num_shards }}
)"}},
    .check = check_shards};

}  // namespace willrun::rules
