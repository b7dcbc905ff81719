#include "report/shift_wording.h"

#include <fmt/format.h>

#include "report/groups.h"
#include "report/screen.h"

namespace willrun::report {
namespace {

/// A job that gets its first filter is better described by the few files that the filter takes.
bool is_told_by_the_rest(const Strings& moved, const Strings& kept) {
  constexpr std::size_t most_read = 5;
  return moved.size() > most_read && !kept.empty() && kept.size() < moved.size();
}

}  // namespace

std::vector<ShiftStatement> shift_statements(const std::vector<FileShift>& shifts) {
  std::vector<ShiftStatement> statements;
  for (const bool is_loss : {true, false}) {
    const auto content = [&](const FileShift& shift) {
      const Strings& moved = is_loss ? shift.lost : shift.gained;
      const bool by_the_rest = is_loss && shift.gained.empty() && is_told_by_the_rest(moved, shift.kept);
      return std::tuple(by_the_rest ? shift.kept : moved, by_the_rest, shift.on_push);
    };
    for (const auto& group : grouped(shifts, content)) {
      auto [paths, by_the_rest, on_push] = content(*group.front());
      if (paths.empty()) continue;
      ShiftStatement& statement =
          statements.emplace_back(ShiftStatement{.paths = std::move(paths), .is_loss = is_loss});
      for (const FileShift* shift : group) statement.jobs.push_back(job_name(shift->workflow, shift->id));
      const std::string_view adverb = by_the_rest ? "now only" : is_loss ? "no longer" : "now also";
      statement.verb = fmt::format("{} start{}", adverb, group.size() == 1 ? "s" : "");
      statement.occasion = on_push ? "on a push that changes" : "on a pull request that changes";
    }
  }
  return statements;
}

}  // namespace willrun::report
