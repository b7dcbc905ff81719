#include "analysis/reach.h"

#include <fmt/format.h>

#include <deque>

#include "analysis/example_events.h"
#include "base/path.h"
#include "os/thread_pool.h"

namespace willrun {
namespace {

Strings label_names(const std::vector<LabelUse>& uses, bool of_tags) {
  Strings names;
  for (const LabelUse& use : uses) {
    if ((use.kind == LabelUse::Kind::tag) == of_tags) add_unique(names, use.label);
  }
  return names;
}

/// Workflows, jobs and uses each lie in one sorted list, so their addresses give the order of the files.
std::tuple<const Workflow*, const Job*, const FileUse*> order_of_user(const JobUse& user) {
  return {user.job->job.workflow, user.job->job.job, user.use};
}

/// Of equally strong uses, the first stays.
std::vector<JobUse> strongest_of_each_job(std::vector<JobUse> users) {
  std::ranges::stable_sort(users, [](const JobUse& left, const JobUse& right) {
    if (left.job == right.job) return is_stronger(*left.use, *right.use);
    return order_of_user(left) < order_of_user(right);
  });
  users.erase(std::ranges::unique(users, {}, &JobUse::job).begin(), users.end());
  return users;
}

bool is_importable(std::string_view file) {
  return is_listed(path::extension(file), ".py .js .mjs .cjs .jsx .ts .mts .cts .tsx .json");
}

/// Plain ones first, then with each label, then with all of them.
std::vector<Event> pull_request_examples(const Trigger& trigger, const Strings& labels, const Settings& settings) {
  Event plain = ordinary_pull_request();
  plain.name = trigger.event;
  const auto base =
      trigger.branches ? admitted_name(*trigger.branches, settings.default_branch) : settings.default_branch;
  if (!base) return {};
  plain.base = *base;
  std::vector<Event> examples;
  for (const char* action : {"opened", "synchronize", "ready_for_review", "reopened", "edited", "review_requested"}) {
    if (!takes_action(trigger, action) || examples.size() == 2) continue;
    plain.action = action;
    examples.push_back(plain);
  }
  std::vector<Strings> label_sets;
  for (const std::string& label : labels) label_sets.push_back({label});
  if (labels.size() > 1) label_sets.push_back(labels);
  for (const Strings& set : label_sets) {
    Event labelled = plain;
    labelled.labels = set;
    if (!plain.action.empty()) examples.push_back(labelled);
    labelled.action = "labeled";
    labelled.added_label = set.front();
    if (takes_action(trigger, "labeled")) examples.push_back(labelled);
  }
  return examples;
}

/// Finds the routes of one workflow's jobs.
class Explorer {
 public:
  Explorer(const CiModel& model, const Footprints& footprints, const Workflow& workflow)
      : model_(model), footprints_(footprints), workflow_(workflow) {}

  WorkflowReach run() && {
    if (!model_.graph().runnable(workflow_)) return {};
    reach_.labels = label_uses(model_, workflow_);
    for (const Job& job : workflow_.jobs) reach_.jobs.push_back({.job = {&workflow_, &job}});
    // Its jobs are reached through its callers.
    if (workflow_.only_called() && !model_.graph().callers(workflow_).empty()) return std::move(reach_);
    runs_of_job_.resize(workflow_.jobs.size());
    find_pull_request_routes();
    find_ciflow_routes();
    find_push_routes();
    find_all_uses();
    return std::move(reach_);
  }

 private:
  Run& start(Event event) {
    return runs_.emplace_back(model_, workflow_, events_.emplace_back(model_.completed(std::move(event))));
  }

  std::optional<Route> route_in(Run& run, const Job& job, const Event& cause) {
    const Decision& decision = run.decision(job);
    const TriggerResult trigger = test_trigger(workflow_, run.event());
    if (decision.runs == Verdict::no || trigger.starts == Verdict::no) return std::nullopt;
    add_unique(runs_of_job_[job.index], &run);
    return Route{.event = cause,
                 .always = both(trigger.starts, decision.runs) == Verdict::yes,
                 .gated = trigger.by_paths || !decision.gates.empty(),
                 .only_path_filter = decision.runs == Verdict::yes,
                 .job_gates = decision.gates,
                 .unknowns = decision.unknowns,
                 .trigger = trigger.trigger,
                 .footprint = footprints_.of(run, job)};
  }

  void find_pull_request_routes() {
    for (const char* name : {"pull_request", "pull_request_target"}) {
      const Trigger* trigger = workflow_.trigger(name);
      if (!trigger) continue;
      for (Event& event : pull_request_examples(*trigger, label_names(reach_.labels, false), model_.settings())) {
        Run& run = start(std::move(event));
        for (JobReach& job : reach_.jobs) {
          if (!job.pull_request) job.pull_request = route_in(run, *job.job.job, run.event());
        }
      }
    }
  }

  void find_ciflow_routes() {
    for (const std::string& label : label_names(reach_.labels, true)) {
      Run& run = start(ordinary_push(fmt::format("refs/tags/{}/{}", label, Event::number)));
      Event labelled = ordinary_pull_request();
      labelled.labels = {label};
      for (JobReach& job : reach_.jobs) {
        const bool needless = job.pull_request && job.pull_request->always && job.pull_request->event.labels.empty();
        if (!job.ciflow && !needless) job.ciflow = route_in(run, *job.job.job, labelled);
      }
    }
  }

  void find_push_routes() {
    const Trigger* push = workflow_.trigger("push");
    if (!push || (push->tags && !push->branches)) return;
    const std::string& main = model_.settings().default_branch;
    const auto branch = push->branches ? admitted_name(*push->branches, main) : main;
    if (!branch) return;
    const bool takes_topics = !push->branches || admits(*push->branches, "topic") == Verdict::yes;
    Run& run = start(ordinary_push("refs/heads/" + *branch));
    for (JobReach& job : reach_.jobs) {
      const Decision& decision = run.decision(*job.job.job);
      // A job's own gate is the same for pull requests, and is examined there.
      const bool gated = push->paths || (!decision.gates.empty() && !job.pull_request);
      job.on_any_branch = takes_topics && !push->paths && decision.runs == Verdict::yes;
      if (gated) job.push = route_in(run, *job.job.job, run.event());
    }
  }

  void find_all_uses() {
    for (Event& event : general_events(model_, workflow_)) {
      const bool through_callers = event.is_any() && !model_.graph().callers(workflow_).empty();
      Run& run = start(std::move(event));
      for (JobReach& job : reach_.jobs) {
        std::vector<Run*>& runs = runs_of_job_[job.job.job->index];
        // One example of each kind of event shows what the job uses.
        const bool seen = std::ranges::any_of(runs, [&](const Run* other) {
          return other->event().name == run.event().name && other->event().is_tag_push() == run.event().is_tag_push();
        });
        if (!seen && !through_callers && run.decision(*job.job.job).runs != Verdict::no) runs.push_back(&run);
      }
    }
    const std::vector<bool> may_run = jobs_that_may_run(model_, workflow_);
    for (JobReach& job : reach_.jobs) {
      job.may_run = may_run[job.job.job->index];
      std::vector<Run*>& runs = runs_of_job_[job.job.job->index];
      if (runs.empty() && !job.may_run && !runs_.empty()) runs.push_back(&runs_.front());
      job.footprint = footprints_.of(runs, *job.job.job);
    }
  }

  const CiModel& model_;
  const Footprints& footprints_;
  const Workflow& workflow_;
  WorkflowReach reach_;
  std::deque<Event> events_;
  std::deque<Run> runs_;
  std::vector<std::vector<Run*>> runs_of_job_;
};

}  // namespace

const WorkflowReach& Reach::of(const Workflow& workflow) const {
  return workflows_.get(&workflow, [&] { return Explorer(model_, footprints_, workflow).run(); });
}

const std::vector<const JobReach*>& Reach::jobs() const {
  return jobs_.get([&] {
    const JobGraph& graph = model_.graph();
    std::vector<const Workflow*> largest_first;
    for (const Workflow& workflow : graph.workflows()) largest_first.push_back(&workflow);
    std::ranges::stable_sort(largest_first, std::greater(),
                             [](const Workflow* workflow) { return workflow->jobs.size(); });
    parallel_for(largest_first.size(), [&](std::size_t index) { of(*largest_first[index]); });
    std::vector<const JobReach*> all;
    for (const Workflow& workflow : graph.workflows()) {
      if (workflow.only_called() && !graph.callers(workflow).empty()) continue;
      for (const JobReach& job : of(workflow).jobs) all.push_back(&job);
    }
    return all;
  });
}

std::vector<JobUse> Reach::users(std::string_view file) const {
  const Index& index = users_.get([&] {
    Index by_path;
    for (const JobReach* job : jobs()) {
      for (const FileUse& use : job->footprint.uses) by_path[use.path].push_back({job, &use});
    }
    return by_path;
  });
  std::vector<JobUse> found;
  for (std::string_view key = file;; key = enclosing_folder(key)) {
    const auto entry = index.find(key);
    for (const JobUse& user : entry == index.end() ? std::span<const JobUse>() : std::span(entry->second)) {
      if (user.use->covers(file)) found.push_back(user);
    }
    if (key.empty()) break;
  }
  return strongest_of_each_job(std::move(found));
}

const std::vector<FileUse>& Reach::imports_of(const Footprint& footprint) const {
  return imported_.get(&footprint, [&] { return imports_.of(footprint); });
}

std::vector<JobUse> Reach::users_and_importers(std::string_view file) const {
  std::vector<JobUse> found = users(file);
  if (!is_importable(file)) return found;
  const Index& index = importers_.get([&] {
    parallel_for(jobs().size(), [&](std::size_t job) { imports_of(jobs()[job]->footprint); });
    Index by_path;
    for (const JobReach* job : jobs()) {
      for (const FileUse& use : imports_of(job->footprint)) by_path[use.path].push_back({job, &use});
    }
    return by_path;
  });
  if (const auto importers = index.find(file); importers != index.end()) append(found, importers->second);
  return strongest_of_each_job(std::move(found));
}

std::vector<JobUse> Reach::mentioners(std::string_view file) const {
  const auto& scripts = opaque_scripts_.get([&] {
    std::map<const SourceFile*, std::vector<JobUse>> by_script;
    for (const JobReach* job : jobs()) {
      for (const FileUse& use : job->footprint.uses) {
        const bool is_code = is_listed(path::extension(use.path), ".py .js .mjs .cjs .ts .rb .pl");
        const SourceFile* script = is_code && use.kind >= UseKind::sources ? model_.tree().read(use.path) : nullptr;
        if (script) by_script[script].push_back({job, &use});
      }
    }
    return by_script;
  });
  std::vector<JobUse> found;
  for (const auto& [script, users] : scripts) {
    if (std::ranges::binary_search(footprints_.mentions(script->path()), file)) append(found, users);
  }
  std::ranges::sort(found, {}, order_of_user);
  return found;
}

std::size_t Reach::jobs_started_by(const std::string& label) const {
  return label_costs_.get(label, [&] {
    Event event = ordinary_pull_request().changing({});
    event.labels = {label};
    Simulation simulation(model_, std::move(event));
    std::size_t count = 0;
    for (const JobReach* job : jobs()) count += simulation.verdict(job->job) == Verdict::yes ? 1 : 0;
    return count;
  });
}

Strings Reach::labels_to_start(const Event& pull_request, std::span<const JobRef> jobs,
                               std::span<const JobRef> to_keep) const {
  if (!pull_request.is_pull_request()) return {};
  Strings candidates;
  for (const JobRef job : jobs) {
    for (const LabelUse& use : of(*job.workflow).labels) {
      const bool has_say = !use.job || use.job == job.job || has(model_.graph().ancestors(*job.job), use.job);
      if (has_say && !has(pull_request.labels, use.label)) add_unique(candidates, use.label);
    }
  }
  std::ranges::sort(candidates);
  const auto best_verdict = [&](const Strings& labels) {
    Simulation simulation(model_, opened_with(pull_request, labels));
    Verdict best = Verdict::no;
    for (const JobRef job : jobs) best = either(best, simulation.verdict(job));
    return best;
  };
  if (candidates.empty()) return {};
  const Verdict without = best_verdict({});
  if (without == Verdict::yes) return {};
  const auto start_one = [&](const Strings& labels) { return best_verdict(labels) == Verdict::yes; };
  Strings enough;
  std::ranges::copy_if(candidates, std::back_inserter(enough),
                       [&](const std::string& label) { return start_one({label}); });
  // The label that stops none to keep, starts most of these jobs, and with them the fewest others.
  const auto rank = [&](const std::string& label) {
    Simulation simulation(model_, opened_with(pull_request, {label}));
    const auto stays_idle = [&](JobRef job) { return simulation.verdict(job) == Verdict::no; };
    return std::tuple(std::ranges::any_of(to_keep, stays_idle), std::ranges::count_if(jobs, stays_idle),
                      jobs_started_by(label));
  };
  if (enough.size() > 1) return {std::ranges::min(enough, {}, rank)};
  if (!enough.empty()) return enough;
  constexpr std::size_t most_paired = 12;
  candidates.resize(std::min(candidates.size(), most_paired));
  for (auto first = candidates.begin(); first != candidates.end(); ++first) {
    for (auto second = first + 1; second != candidates.end(); ++second) {
      if (start_one({*first, *second})) return {*first, *second};
    }
  }
  // A job may wait for a label and then for something that we cannot know.
  const auto helps = std::ranges::find_if(candidates, [&](auto& label) { return best_verdict({label}) > without; });
  return helps == candidates.end() ? Strings() : Strings{*helps};
}

}  // namespace willrun
