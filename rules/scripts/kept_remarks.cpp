#include "rules/scripts/kept_remarks.h"

#include <fmt/format.h>

#include "base/limits.h"
#include "cache/record.h"

namespace willrun::rules {
namespace {

std::string digest_of_script(const LintInput& input) {
  const Dialect& dialect = input.dialect;
  return cache::digest(fmt::format("{} {} {}\n{}", dialect.language, dialect.errexit, dialect.pipefail, input.text));
}

std::string record_of_remarks(const Remarks& remarks) {
  std::string record;
  for (const Remark& remark : remarks) {
    record += cache::record_of(
        {std::to_string(remark.offset), std::to_string(remark.length), remark.code, remark.level, remark.message});
  }
  return record;
}

Remarks remarks_in_record(std::string_view record) {
  const auto fields = cache::fields_of(record);
  const auto number = [&](std::size_t index) {
    return static_cast<std::size_t>(parse_integer(fields[index]).value_or(0));
  };
  Remarks remarks;
  for (std::size_t first = 0; first + 5 <= fields.size(); first += 5) {
    remarks.push_back({number(first), number(first + 1), std::string(fields[first + 2]), std::string(fields[first + 3]),
                       std::string(fields[first + 4])});
  }
  return remarks;
}

}  // namespace

std::vector<Remarks> recall_or_lint(const cache::Store& store, const Linter& tool, std::span<const LintInput> inputs) {
  const std::string stamp = store ? linter_stamp(tool) : "";
  if (stamp.empty()) return run_linter(tool, inputs);
  const std::string key = cache::record_of({tool.name, stamp});
  // Each script's digest and then its remarks, the latest first.
  const std::string stored = store.get(key);
  const auto fields = cache::fields_of(stored);
  TextMap<std::string_view> known;
  for (std::size_t first = 0; first + 2 <= fields.size(); first += 2) known.emplace(fields[first], fields[first + 1]);

  std::vector<Remarks> answers(inputs.size());
  std::vector<LintInput> unseen;
  std::vector<Remarks*> unanswered;
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    if (const auto found = known.find(digest_of_script(inputs[index])); found != known.end()) {
      answers[index] = remarks_in_record(found->second);
    } else {
      unseen.push_back(inputs[index]);
      unanswered.push_back(&answers[index]);
    }
  }
  if (unseen.empty()) return answers;

  std::vector<Remarks> fresh = run_linter(tool, unseen);
  std::string record;
  for (std::size_t index = 0; index < unseen.size(); ++index) {
    record += cache::record_of({digest_of_script(unseen[index]), record_of_remarks(fresh[index])});
    *unanswered[index] = std::move(fresh[index]);
  }
  for (std::size_t first = 0; first + 2 <= fields.size() && record.size() < limits::file_bytes / 2; first += 2) {
    record += cache::record_of({fields[first], fields[first + 1]});
  }
  store.put(key, record);
  return answers;
}

}  // namespace willrun::rules
