#pragma once

#include <deque>
#include <functional>
#include <map>

#include "analysis/analysis.h"
#include "analysis/checks/shown_checks.h"
#include "simulate/simulation.h"

namespace willrun {

/// Whether every pull request gets a result, and otherwise the one that fares worst.
struct Attendance {
  enum class Occasion : std::uint8_t { activity, files, merge_queue };

  Verdict reports = Verdict::yes;
  Occasion occasion = Occasion::activity;
  /// Such as "a newly opened pull request".
  std::string when;
  std::vector<Evidence> reasons;
};

/// Tries an ordinary contributor's pull requests to one branch, to see which checks they get. For one thread.
class CheckTrials {
 public:
  struct Scope {
    std::string branch;
    bool forks = false;
    bool merge_queue = false;
  };

  CheckTrials(const Analysis& repo, const Scope& scope);

  /// `sources` are the top-level jobs that may report the name.
  Attendance attendance(const std::string& name, std::span<const JobRef> sources);
  /// That of a job in the workflow which always runs.
  Attendance attendance(const Workflow& workflow);
  /// Two or more of the sources that certainly run and report the name on one pull request; otherwise none.
  std::vector<JobRef> rivals(const std::string& name, std::span<const JobRef> sources);

 private:
  struct Trial {
    Attendance::Occasion occasion;
    std::string when;
    /// The event, then the push of its branch if that is in this repository, since those checks count too.
    std::deque<Simulation> simulations;
  };

  void add_trial(Attendance::Occasion occasion, std::string when, Event event, const std::string& pushed_branch);
  Attendance worst(const std::function<Verdict(Trial&)>& reports,
                   const std::function<std::vector<Evidence>(Simulation&)>& explain);
  const std::vector<ShownCheck>& shown(Run& run, const Job& job);
  Verdict shows(Trial& trial, const std::string& name, JobRef source, bool must_run);
  std::vector<Evidence> explain_absence(Simulation& simulation, const std::string& name, JobRef source);

  const Analysis& repo_;
  std::string branch_;
  std::deque<Trial> trials_;
  std::map<std::pair<const Run*, const Job*>, std::vector<ShownCheck>> shown_;
};

}  // namespace willrun
