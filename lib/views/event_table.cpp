#include "views/event_table.h"

#include <array>

#include "analysis/analysis.h"
#include "analysis/example_events.h"
#include "analysis/reach.h"
#include "os/thread_pool.h"
#include "views/start_reasons.h"

namespace willrun {
namespace {

using EventColumn = std::vector<EventTable::Cell>;

/// For a simulation whose changed files are unknown.
Frequency frequency_in(Simulation& simulation, JobRef job) {
  const Verdict verdict = simulation.verdict(job);
  if (verdict != Verdict::maybe) return verdict == Verdict::yes ? Frequency::always : Frequency::never;
  return start_left_to_files(simulation, job) ? Frequency::some_paths : Frequency::unknown;
}

/// One file for each set of labels that a change gets automatically.
using LabelledFiles = std::map<Strings, std::string>;

LabelledFiles labelled_files(const PathIndex& paths) {
  LabelledFiles files;
  for (const PathIndex::File& file : paths.files) {
    const Strings& labels = paths.effects[file.effect].labels;
    if (!labels.empty()) files.try_emplace(labels, file.path);
  }
  return files;
}

/// While the changed files are unknown, so are the automatic labels; an example shows that the files decide.
std::vector<Evidence> through_automatic_labels(const Analysis& repo, std::deque<Simulation>& examples, JobRef job) {
  std::vector<Evidence> reasons;
  const std::vector<LabelUse>& used = repo.reach().of(*job.workflow).labels;
  Simulation* first = nullptr;
  for (Simulation& example : examples) {
    if (used.empty() || example.verdict(job) != Verdict::yes) continue;
    if (!first) {
      first = &example;
      reasons = obstacles(example, job);
    }
    for (const AddedLabel& label : example.added_labels()) {
      if (std::ranges::find(used, label.name, &LabelUse::label) == used.end()) continue;
      add_unique(reasons, label_reason(repo.model(), label));
    }
  }
  if (first) add_all_unique(reasons, start_reasons(*first, job));
  return reasons;
}

EventColumn event_column(const Analysis& repo, const Event& event, const LabelledFiles& files) {
  Simulation simulation(repo.model(), event);
  std::deque<Simulation> examples;
  for (const auto& [labels, file] : files) {
    if (event.is_pull_request()) examples.emplace_back(repo.model(), event.changing({{file}}));
  }
  EventColumn column;
  for (const JobReach* job : repo.reach().jobs()) {
    EventTable::Cell cell{frequency_in(simulation, job->job), start_reasons(simulation, job->job)};
    if (cell.starts == Frequency::unknown) {
      std::vector<Evidence> why = through_automatic_labels(repo, examples, job->job);
      if (!why.empty()) cell = {Frequency::some_paths, std::move(why)};
    }
    column.push_back(std::move(cell));
  }
  return column;
}

Strings labels_in_use(const Analysis& repo) {
  Strings labels;
  for (const Workflow& workflow : repo.graph().workflows()) {
    for (const LabelUse& use : repo.reach().of(workflow).labels) labels.push_back(use.label);
  }
  sort_unique(labels);
  return labels;
}

}  // namespace

std::string_view name_of(Frequency frequency) {
  constexpr std::array names{"never", "unknown", "some", "always"};
  return names.at(static_cast<std::size_t>(frequency));
}

EventTable make_event_table(const Analysis& repo, const PathIndex& paths) {
  const std::string& branch = repo.settings().default_branch;
  EventTable table{.events = {"Pull request", "From a fork", "Push to " + branch, "Schedule"}};
  std::vector<Event> events{ordinary_pull_request(), ordinary_pull_request(), ordinary_push("refs/heads/" + branch),
                            Event{.name = "schedule"}};
  events[1].fork = true;
  if (std::ranges::any_of(repo.graph().workflows(), [](auto& workflow) { return workflow.trigger("merge_group"); })) {
    table.events.emplace_back("Merge queue");
    events.push_back({.name = "merge_group"});
  }
  for (const std::string& label : labels_in_use(repo)) events.emplace_back(ordinary_pull_request()).labels = {label};

  const std::vector<const JobReach*>& jobs = repo.reach().jobs();
  const LabelledFiles examples = labelled_files(paths);
  std::vector<EventColumn> columns(events.size());
  parallel_for(events.size(), [&](std::size_t index) { columns[index] = event_column(repo, events[index], examples); });

  for (std::size_t job = 0; job < jobs.size(); ++job) {
    EventTable::Row row{.workflow = jobs[job]->job.workflow->path(), .id = jobs[job]->job.job->id};
    for (std::size_t index = 0; index < events.size(); ++index) {
      EventTable::Cell& cell = columns[index][job];
      if (index < table.events.size()) {
        row.cells.push_back(std::move(cell));
      } else if (cell.starts != row.cells.front().starts) {
        row.labels.emplace_back(events[index].labels.front(), std::move(cell));
      }
    }
    table.rows.push_back(std::move(row));
  }
  return table;
}

}  // namespace willrun
