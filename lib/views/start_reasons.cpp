#include "views/start_reasons.h"

#include <fmt/format.h>

#include "analysis/job_roles.h"
#include "analysis/path_lists.h"
#include "base/lists.h"
#include "base/wording.h"

namespace willrun {
namespace {

std::string all_quoted(const Strings& entries) { return quoted_list(entries, entries.size()); }

Evidence entries_reason(const PathList& list) {
  Strings entries;
  for (const Pattern& pattern : list.patterns) entries.push_back(pattern.text);
  return {list.span, fmt::format("{} lists {}", list.name, entries.empty() ? "nothing" : all_quoted(entries))};
}

Evidence entries_reason(const Gate& gate, const Job& job) {
  if (gate.change_filter) return entries_reason(PathList::of(*gate.change_filter));
  // With no change to go by, a step that only lists the files looks like the gate, while the job's `if:` is.
  const Job& searcher = gate.job ? *gate.job : job;
  Strings needles;
  for (const TextSearch& search : output_searches(searcher)) add_unique(needles, search.needle.text);
  if (!gate.job && needles.empty()) return {gate.span, "this step decides from the changed files"};
  return {searcher.condition.key, fmt::format("the `if:` of `{}` searches the changed files{}", searcher.id,
                                              needles.empty() ? "" : " for " + all_quoted(needles))};
}

Evidence trigger_reason(const Start& start) {
  if (start.trigger.by_paths && start.run) return entries_reason(PathList::of(*start.trigger.trigger));
  return start.trigger.reason;
}

void add_label_entries(const yaml::Node& rules, Strings& entries) {
  if (rules.is_scalar()) add_unique(entries, std::string(rules.text()));
  for (const yaml::Node& item : rules.items) add_label_entries(item, entries);
  for (const yaml::Pair& pair : rules.pairs) {
    if (!pair.key.text().ends_with("-branch")) add_label_entries(pair.value, entries);
  }
}

}  // namespace

const Start* start_left_to_files(Simulation& simulation, JobRef job) {
  if (simulation.verdict(job) != Verdict::maybe) return nullptr;
  for (const Start& start : simulation.starts(*job.workflow)) {
    if (verdict_in(start, *job.job) == Verdict::no) continue;
    const Decision& decision = start.run->decision(*job.job);
    const bool files_decide_job =
        decision.runs == Verdict::yes || (!decision.gates.empty() && decision.unknowns.empty());
    if (files_decide_job && (start.trigger.starts == Verdict::yes || start.trigger.by_paths)) return &start;
  }
  return nullptr;
}

std::vector<Evidence> obstacles(Simulation& simulation, JobRef job) {
  for (const Start& start : simulation.starts(*job.workflow)) {
    if (start.cause || verdict_in(start, *job.job) != Verdict::no) continue;
    return start.run ? start.run->explain(*job.job) : std::vector{start.trigger.reason};
  }
  return {};
}

std::vector<Evidence> start_reasons(Simulation& simulation, JobRef job) {
  const Start* by_files = start_left_to_files(simulation, job);
  const Start* start = by_files ? by_files : simulation.best_start(job);
  if (!start || !start->run) return simulation.explain(job);
  std::vector<Evidence> reasons = start->cause ? obstacles(simulation, job) : std::vector<Evidence>();
  reasons.push_back(start->cause.value_or(trigger_reason(*start)));
  const Decision& decision = start->run->decision(*job.job);
  if (!by_files || decision.runs == Verdict::yes) {
    add_all_unique(reasons, start->run->explain(*job.job));
  } else if (decision.held_by) {
    reasons.push_back({job.job->needs.front().span,
                       fmt::format("`{}` is skipped whenever `{}` is", job.job->id, decision.held_by->id)});
  }
  if (decision.runs != Verdict::maybe) return reasons;
  for (const Gate& gate : decision.gates) add_unique(reasons, entries_reason(gate, *job.job));
  return reasons;
}

Evidence label_reason(const CiModel& model, const AddedLabel& label) {
  Strings entries;
  for (const Labeler& labeler : model.labelers()) {
    if (const yaml::Node* rules = labeler.rules.find(label.name)) add_label_entries(*rules, entries);
  }
  return {label.reason.span, label.reason.text + (entries.empty() ? "" : " for " + all_quoted(entries))};
}

}  // namespace willrun
