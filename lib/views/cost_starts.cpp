#include "views/cost_starts.h"

#include "analysis/analysis.h"
#include "analysis/example_events.h"
#include "base/numbering.h"
#include "os/thread_pool.h"
#include "views/file_groups.h"
#include "workflow/fields.h"

namespace willrun {
namespace {

/// The names of all files that the commits change, whether or not they are still there.
class ChangedPaths : public Tree {
 public:
  explicit ChangedPaths(const History& history) {
    Strings paths;
    for (const auto& [commit, change] : history.commits) {
      for (const ChangedFile& file : change) paths.push_back(file.path);
    }
    sort_unique(paths);
    std::vector<Entry> files;
    files.reserve(paths.size());
    for (std::string& path : paths) files.push_back({std::move(path)});
    set_entries(std::move(files));
  }

 private:
  Contents load(const Entry& /*entry*/) const override { return {}; }
};

bool any_has_gates(const std::vector<Read>& reads) {
  return std::ranges::any_of(reads, [](const Read& read) { return !read.result.gates.empty(); });
}

bool is_gated(const Decision& decision) {
  return decision.runs == Verdict::maybe && (!decision.gates.empty() || any_has_gates(decision.reads));
}

Strings runner_labels_in(const expr::Value& runner) {
  if (!runner.is_known()) return {};
  if (runner.kind() == expr::Value::Kind::string) return {runner.text()};
  Strings labels;
  for (const expr::Value& item : runner.items()) labels.push_back(item.text());
  for (const auto& [key, member] : runner.members()) append(labels, runner_labels_in(member));
  return labels;
}

/// Another repository's workflow is usually told its runner.
const Field& runner_field(const Job& job) {
  if (!job.uses) return job.runs_on;
  return job.with["runner"] ? job.with["runner"] : job.with["runs-on"];
}

/// Returns whether the changed files have a say in the count.
bool count_runs(Run& run, const Job& job, RunTally& tally) {
  JobContext strategy(run, job);
  if (job.strategy) evaluate(job.strategy, strategy);
  bool gated = any_has_gates(strategy.reads());
  const auto instances = run.instances(job);
  const bool has_certain_row = std::ranges::any_of(instances, [](auto& instance) { return instance.row.certain; });
  for (const Instance& instance : instances) {
    if (!instance.row.certain || instance.row.values.kind() == expr::Value::Kind::unknown) tally.exact = false;
    if (!instance.row.certain && has_certain_row) continue;
    if (!instance.callee) {
      JobContext context(run, job, instance.row.values);
      const Field& runner = runner_field(job);
      ++tally.by_runner[runner ? runner_labels_in(evaluate(runner, context)) : Strings()];
      ++tally.runs;
      if (job.uses) tally.exact = false;
      gated = gated || any_has_gates(context.reads());
      continue;
    }
    for (const Job& inner : instance.callee->workflow().jobs) {
      const Decision& decision = instance.callee->decision(inner);
      if (decision.runs == Verdict::maybe) tally.exact = false;
      if (decision.runs == Verdict::yes && count_runs(*instance.callee, inner, tally)) gated = true;
      gated = gated || is_gated(decision);
    }
  }
  return gated;
}

/// What holds for a started workflow whatever files change.
struct WorkflowOutline {
  struct Row {
    /// Nothing when the files decide.
    std::optional<Verdict> runs;
    /// Null when they do.
    std::shared_ptr<const RunTally> tally;
  };

  std::vector<Row> jobs;
  bool has_job_gate = false;
  /// A gate on a matrix or in a called workflow, whose entries the file groups do not know.
  bool has_inner_gate = false;
};

WorkflowOutline outline_workflow(const CiModel& model, const Workflow& workflow, Event event) {
  event.change = nullptr;
  Run run(model, workflow, event);
  WorkflowOutline outline;
  for (const Job& job : workflow.jobs) {
    WorkflowOutline::Row& row = outline.jobs.emplace_back();
    const Decision& decision = run.decision(job);
    outline.has_job_gate = outline.has_job_gate || is_gated(decision);
    if (decision.runs != Verdict::maybe) row.runs = decision.runs;
    if (decision.runs == Verdict::no) continue;
    RunTally tally;
    if (count_runs(run, job, tally)) {
      outline.has_inner_gate = true;
      row.runs.reset();
    } else {
      row.tally = std::make_shared<const RunTally>(std::move(tally));
    }
  }
  for (WorkflowOutline::Row& row : outline.jobs) {
    if (!row.runs && !outline.has_job_gate && !outline.has_inner_gate) row.runs = Verdict::maybe;
  }
  return outline;
}

/// Simulates a workflow once for all the commits that its gates cannot tell apart.
class StartFinder {
 public:
  using Starts = std::shared_ptr<const std::vector<JobStart>>;

  StartFinder(const Analysis& repo, const Workflow& workflow, const Tree& paths, const FileGroups& groups)
      : repo_(repo), workflow_(workflow), paths_(paths), groups_(groups) {
    Numbering<FileGroups::Matches> kinds;
    for (const FileGroups::Group& group : groups.groups)
      kind_of_group_.push_back(kinds.of(groups.seen_by(workflow, group)));
  }

  Starts of(Simulation& simulation) const {
    std::vector<Begun> begun;
    Key key;
    bool has_job_gate = false;
    bool has_inner_gate = false;
    for (const Start& start : simulation.starts(workflow_)) {
      if (!start.run) continue;
      const Event& event = *start.event;
      const Traits traits(event.name, event.action, event.ref, event.added_label, event.upstream, event.labels,
                          event.possible_labels);
      const WorkflowOutline& outline =
          outlines_.get(traits, [&] { return outline_workflow(repo_.model(), workflow_, event); });
      begun.push_back({&start, &outline});
      key.outlines.emplace_back(&outline, start.trigger.starts);
      has_job_gate = has_job_gate || outline.has_job_gate;
      has_inner_gate = has_inner_gate || outline.has_inner_gate;
    }
    if (has_job_gate || has_inner_gate) {
      for (const ChangedFile& file : *simulation.event().change) {
        const auto index = static_cast<std::size_t>(paths_.find(file.path) - paths_.entries().data());
        key.files.emplace_back(has_inner_gate ? index : kind_of_group_[groups_.group_of[index]], file.kind);
      }
      // Repeats stay, since a gate may count the files.
      std::ranges::sort(key.files);
    }
    return starts_.get(key, [&] { return decide(begun); });
  }

 private:
  using Traits = std::tuple<std::string, std::string, std::string, std::string, std::string, Strings, Strings>;

  struct Begun {
    const Start* start = nullptr;
    const WorkflowOutline* outline = nullptr;
  };

  struct Key {
    std::vector<std::pair<const WorkflowOutline*, Verdict>> outlines;
    std::vector<std::pair<std::size_t, ChangeKind>> files;

    bool operator<(const Key& other) const { return std::tie(outlines, files) < std::tie(other.outlines, other.files); }
  };

  Starts decide(const std::vector<Begun>& begun) const {
    std::vector<JobStart> jobs(workflow_.jobs.size());
    for (const auto& [start, outline] : begun) {
      for (const Job& job : workflow_.jobs) {
        const WorkflowOutline::Row& row = outline->jobs[job.index];
        const Verdict verdict = row.runs ? both(start->trigger.starts, *row.runs) : verdict_in(*start, job);
        JobStart& best = jobs[job.index];
        best.starts = either(best.starts, verdict);
        if (verdict != Verdict::no && !start->event->is_pull_request()) best.indirect = true;
        if (verdict != Verdict::yes || best.tally) continue;
        best.tally = row.tally;
        if (best.tally) continue;
        RunTally tally;
        count_runs(*start->run, job, tally);
        best.tally = std::make_shared<const RunTally>(std::move(tally));
      }
    }
    return std::make_shared<const std::vector<JobStart>>(std::move(jobs));
  }

  const Analysis& repo_;
  const Workflow& workflow_;
  const Tree& paths_;
  const FileGroups& groups_;
  std::vector<std::size_t> kind_of_group_;
  Memo<Traits, WorkflowOutline> outlines_;
  Memo<Key, Starts> starts_;
};

}  // namespace

std::vector<WorkflowStarts> replay_starts(const Analysis& repo, const std::vector<const Workflow*>& workflows,
                                          const History& history, std::atomic<std::size_t>& done) {
  const ChangedPaths paths(history);
  const FileGroups groups = group_files(repo, workflows, paths);
  std::deque<StartFinder> finders;
  for (const Workflow* workflow : workflows) finders.emplace_back(repo, *workflow, paths, groups);
  std::vector<WorkflowStarts> starts(workflows.size(), WorkflowStarts(history.commits.size()));
  parallel_for(history.commits.size(), [&](std::size_t commit) {
    Simulation simulation(repo.model(), ordinary_pull_request().changing(history.commits[commit].second));
    for (std::size_t index = 0; index < finders.size(); ++index) starts[index][commit] = finders[index].of(simulation);
    ++done;
  });
  return starts;
}

}  // namespace willrun
