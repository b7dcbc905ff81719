#include <fmt/format.h>

#include "cache/record.h"
#include "cli/commands.h"
#include "cli/make_event.h"
#include "cli/review.h"
#include "report/data/json.h"
#include "report/text/text.h"
#include "views/plan.h"

namespace willrun::cli {
namespace {

/// The parts of an event that come from git and the disk. The rest is in the arguments.
std::string record_of_event(const Event& event) {
  std::string record = cache::record_of({event.ref, event.base, event.change ? "known" : ""});
  if (!event.change) return record;
  for (const ChangedFile& file : *event.change) {
    std::string lines = fmt::format("{} {}", static_cast<int>(file.kind), file.lines.has_value());
    for (const ChangedLine& line : file.lines.value_or(std::vector<ChangedLine>())) {
      lines += fmt::format(" {}{}", line.number, line.only_precedes_removal ? "-" : "");
    }
    record += cache::record_of({file.path, file.old_path, lines});
  }
  return record;
}

Outcome show_plan(const Options& options, const Repository& repository, const Event& event, const std::string& base,
                  Session& session) {
  Plan plan = make_plan(repository.analysis(), event);
  plan.shifts = file_shifts_of(repository, base, plan.event, session);
  // JSON holds every reason anyway, but a wrong name is a mistake in any format.
  const auto asked = options.why.empty() ? std::vector<report::PlannedJob>() : report::find_jobs(plan, options.why);
  if (options.format == "json") return {report::plan_json(plan)};
  const report::TextStyle style{session.colour(), options.all};
  return {asked.empty() ? report::plan_text(plan, style) : report::why_text(plan, asked, style)};
}

}  // namespace

Outcome run_plan(const Options& options, Session& session) {
  const Repository& repository = session.open(options.source);
  const Event event = make_event(options.event, repository);
  const std::string base = event.change ? base_commit(repository, options.event.range, event.base) : "";
  // A commit's name stands for all its files, which are seldom read.
  return session.answer(cache::digest(record_of_event(event)) + base, "",
                        [&] { return show_plan(options, repository, event, base, session); });
}

}  // namespace willrun::cli
