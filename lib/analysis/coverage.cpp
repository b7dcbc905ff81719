#include "analysis/coverage.h"

#include <algorithm>

#include "analysis/analysis.h"
#include "analysis/unknowns.h"
#include "base/lists.h"
#include "base/path.h"
#include "glob/glob.h"

namespace willrun {
namespace {

struct JobBlindSpot {
  const JobReach* job = nullptr;
  const BlindSpot* spot = nullptr;
};

/// A script or action that no job is seen to run, with the places where one might.
struct LooseScript {
  const SourceFile* file = nullptr;
  std::vector<std::pair<const JobReach*, Evidence>> callers;
};

/// What we do not know of a repository, and could make a file covered.
struct Doubts {
  std::vector<JobBlindSpot> spots;
  std::optional<Evidence> unread_workflow;
};

Doubts find_doubts(const Analysis& repo) {
  Doubts doubts;
  for (const JobReach* job : repo.reach().jobs()) {
    for (const auto& trace : job->footprint.traces) {
      for (const BlindSpot& spot : trace->unknowns) {
        if (!spot.files.empty()) doubts.spots.push_back({job, &spot});
      }
    }
  }
  for (const Workflow& workflow : repo.graph().workflows()) {
    if (!doubts.unread_workflow) doubts.unread_workflow = unread_part(repo.graph(), workflow);
  }
  return doubts;
}

/// An action that a job writes while it runs may call any action of the repository.
std::vector<std::pair<const JobReach*, Evidence>> generated_actions(const Analysis& repo) {
  std::vector<std::pair<const JobReach*, Evidence>> found;
  for (const JobReach* job : repo.reach().jobs()) {
    for (const auto& trace : job->footprint.traces) {
      for (const MissingFile& file : trace->missing) {
        if (file.maybe_created && path::name(file.path) == "action.yml" && (found.empty() || found.back().first != job))
          found.emplace_back(job, Evidence{file.span, "the job makes this action, so we cannot follow it"});
      }
    }
  }
  return found;
}

std::vector<LooseScript> find_loose_scripts(const Analysis& repo) {
  const auto generated = generated_actions(repo);
  const std::vector<JobBlindSpot>& spots = repo.derived<find_doubts>().spots;
  std::vector<LooseScript> scripts;
  for (const Entry& entry : repo.tree().with_prefix("")) {
    const bool is_action = is_listed(path::name(entry.path), "action.yml action.yaml");
    if (!is_action && !entry.path.ends_with(".sh")) continue;
    const auto runs_it = [](const JobUse& user) { return user.use->kind >= UseKind::sources; };
    if (std::ranges::any_of(repo.reach().users(entry.path), runs_it)) continue;
    LooseScript script;
    if (is_action) script.callers = generated;
    for (const auto& [job, spot] : spots) {
      const bool is_new = script.callers.empty() || script.callers.back().first != job;
      if (!is_action && is_new && !spot->builds && wildcard_match(spot->files, entry.path))
        script.callers.emplace_back(job, spot->place);
    }
    script.file = script.callers.empty() ? nullptr : repo.tree().read(entry.path);
    if (script.file) scripts.push_back(std::move(script));
  }
  return scripts;
}

/// The folder may stand apart from the name, as a working directory does.
bool spells_out(const SourceFile& script, std::string_view file) {
  return contains(script.text(), path::name(file)) && contains(script.text(), path::parent(file));
}

/// Reading a file does nothing with it, and building its package neither runs nor imports it.
bool can_stand_in(UseKind other, UseKind wanted) {
  if (other == UseKind::reads) return wanted == UseKind::reads;
  return other != UseKind::builds || wanted <= UseKind::builds;
}

bool reaches(const Sites& sites, std::uint32_t site) {
  return !sites.empty() && (site == 0 || sites.front() == 0 || std::ranges::binary_search(sites, site));
}

/// Whether an event is like the example that a route's footprint was made with, whatever files it changes.
bool is_like(const Event& event, const Event& example) {
  return event.name == example.name && event.action == example.action && event.base == example.base &&
         event.labels == example.labels && !event.fork && !event.draft && event.assumptions == example.assumptions;
}

}  // namespace

Verdict Coverage::covered() const {
  if (reason == Reason::reached) return Verdict::yes;
  return reason == Reason::no_job || reason == Reason::commands_left ? Verdict::no : Verdict::maybe;
}

Verdict EventCoverage::starts(const JobReach& job) {
  const Event& event = simulation_.event();
  const bool branch_is_pushed = job.on_any_branch && event.is_pull_request() && !event.fork;
  return either(simulation_.verdict(job.job), both(verdict_of(branch_is_pushed), Verdict::maybe));
}

const Footprint* EventCoverage::footprint_if_started(const JobReach& job) {
  if (const auto known = footprints_.find(&job); known != footprints_.end()) return &known->second;
  const std::optional<Route>& usual = job.pull_request;
  if (usual && usual->always && !usual->footprint.has_gated_steps() && is_like(simulation_.event(), usual->event))
    return &usual->footprint;
  if (starts(job) == Verdict::no) return nullptr;
  std::vector<Run*> runs;
  for (const Start& start : simulation_.starts(*job.job.workflow)) {
    if (verdict_in(start, *job.job.job) != Verdict::no) runs.push_back(start.run.get());
  }
  return runs.empty() ? &job.footprint : &(footprints_[&job] = repo_.footprints().of(runs, *job.job.job));
}

bool EventCoverage::skips(const JobReach& job, const std::string& file) {
  const Footprint* footprint = footprint_if_started(job);
  return footprint && !footprint->use_of(file);
}

const JobUse* EventCoverage::started_user(std::size_t index) {
  while (index >= started_.size() && examined_ < candidates_.size()) {
    const JobReach* job = candidates_[examined_++].job;
    const Footprint* footprint = footprint_if_started(*job);
    if (const FileUse* use = footprint ? footprint->use_of(*file_) : nullptr) started_.push_back({job, use});
  }
  return index < started_.size() ? &started_[index] : nullptr;
}

Coverage EventCoverage::by_commands(const FileUse& use, const Sites& wanted) {
  Coverage coverage{.left = wanted};
  bool surely = !wanted.empty();
  for (std::size_t index = 0; const JobUse* other = started_user(index); ++index) {
    if (!can_stand_in(other->use->kind, use.kind)) continue;
    const auto removed = std::erase_if(coverage.left, [&](std::uint32_t site) {
      if (!reaches(other->use->possible_sites, site) && !std::ranges::binary_search(other->use->trivial_sites, site))
        return false;
      surely = surely && reaches(other->use->certain_sites, site) && starts(*other->job) == Verdict::yes;
      return true;
    });
    if (!coverage.job || removed > 0) coverage.job = other->job;
    coverage.reason = Coverage::Reason::commands_left;
    if (coverage.left.empty()) return {surely ? Coverage::Reason::reached : Coverage::Reason::may_reach, coverage.job};
  }
  return coverage;
}

std::optional<Coverage> EventCoverage::doubt_about(const FileUse& use, bool is_used) {
  if (!is_used) {
    if (!mentioners_) mentioners_ = repo_.reach().mentioners(*file_);
    for (const JobUse& other : *mentioners_) {
      if (starts(*other.job) != Verdict::no) return Coverage{Coverage::Reason::mentioned, other.job};
    }
    for (const LooseScript& script : repo_.derived<find_loose_scripts>()) {
      if (use.package || !spells_out(*script.file, *file_)) continue;
      for (const auto& [job, place] : script.callers) {
        if (starts(*job) != Verdict::no)
          return Coverage{.reason = Coverage::Reason::lost_track, .job = job, .doubt = place};
      }
    }
  }
  if (use.kind == UseKind::imports) {
    for (const JobReach* job : repo_.reach().jobs()) {
      if (starts(*job) == Verdict::no || !repo_.reach().imports().may_reach(job->footprint, *file_)) continue;
      return Coverage{Coverage::Reason::may_reach, job};
    }
  }
  const Doubts& doubts = repo_.derived<find_doubts>();
  // Only GitHub runs a workflow or an action.
  const bool is_runnable = use.kind >= UseKind::imports && !is_listed(path::extension(*file_), ".yml .yaml");
  for (const auto& [job, spot] : doubts.spots) {
    const bool could_stand_in = spot->builds ? use.kind == UseKind::builds : is_runnable;
    if (could_stand_in && wildcard_match(spot->files, *file_) && starts(*job) != Verdict::no) {
      return Coverage{.reason = Coverage::Reason::lost_track, .job = job, .doubt = spot->place};
    }
  }
  if (!doubts.unread_workflow) return std::nullopt;
  return Coverage{.reason = Coverage::Reason::unread_workflow, .doubt = *doubts.unread_workflow};
}

Coverage EventCoverage::of(const std::string& file, const FileUse& use, const Sites& wanted) {
  if (file_ != file) {
    file_ = file;
    candidates_ = repo_.reach().users(file);
    // These need no simulation, and usually settle it.
    std::ranges::stable_partition(candidates_,
                                  [](auto& user) { return user.job->pull_request && user.job->pull_request->always; });
    examined_ = 0;
    started_.clear();
    mentioners_.reset();
  }
  Coverage coverage = by_commands(use, wanted);
  if (coverage.covered() != Verdict::no) return coverage;
  return doubt_about(use, coverage.job != nullptr).value_or(std::move(coverage));
}

}  // namespace willrun
