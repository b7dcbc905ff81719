#include "cli/history.h"

#include <fmt/format.h>

#include "analysis/checks/required_checks.h"
#include "base/wording.h"
#include "os/program.h"
#include "os/thread_pool.h"
#include "views/replay.h"

namespace willrun::cli {
namespace {

void show_progress(const Background<HistoryExtent>& work, const std::atomic<std::size_t>& done) {
  using namespace std::chrono_literals;
  if (!is_terminal(stderr) || work.ends_within(1s)) return;
  std::string line;
  do {
    line = done == 0 ? "Reading commits" : fmt::format("Commits replayed: {}", done.load());
    fmt::print(stderr, "\r{}", line);
  } while (!work.ends_within(100ms));
  fmt::print(stderr, "\r{:{}}\r", "", line.size());
}

using ReplayWork = std::function<void(const History&, std::atomic<std::size_t>& done)>;

/// Reads the commits and has `replay` go through them.
HistoryExtent replay_with_progress(std::size_t count, const Repository& repository, std::string_view asker,
                                   const ReplayWork& replay) {
  const Git& git = repository.git_for(asker);
  const std::string head = repository.commit() ? *repository.commit() : git.commit("HEAD");
  std::atomic<std::size_t> done = 0;
  Background work([&] {
    const History history = git.history(head, count);
    replay(history, done);
    return HistoryExtent{.asked = count, .commits = history.commits.size(), .shallow = history.cut_short};
  });
  show_progress(work, done);
  return work.get();
}

std::vector<RequiredJob> required_jobs(const Analysis& repo) {
  std::vector<RequiredJob> jobs;
  for (const RequiredCheck& check : required_checks(repo)) {
    for (const CheckSource& source : check.sources)
      jobs.push_back({check.name, source.job.workflow->path(), source.job.job->id, source.reports_skip});
  }
  return jobs;
}

}  // namespace

void tell_of_shallow_clone(const HistoryExtent& extent, Session& session) {
  session.tell(fmt::format("this shallow clone has only {}; `git fetch --deepen={}` gets the rest",
                           counted(extent.commits, "commit"), extent.asked + 1 - extent.commits));
}

void add_history(std::size_t count, const Repository& repository, Session& session, Audit& audit) {
  const HistoryExtent extent =
      replay_with_progress(count, repository, "--history", [&](const History& history, std::atomic<std::size_t>& done) {
        replay_history(repository.analysis(), history, audit.findings, done);
      });
  audit.history = extent;
  if (extent.shallow) tell_of_shallow_clone(extent, session);
}

Cost replay_cost(std::size_t count, const Repository& repository) {
  Cost cost;
  replay_with_progress(count, repository, "cost", [&](History history, std::atomic<std::size_t>& done) {
    // What the oldest commit of a shallow clone changed is unknown.
    if (history.cut_short) history.commits.pop_back();
    cost = make_cost(repository.analysis(), history, required_jobs(repository.analysis()), done);
  });
  cost.asked = count;
  return cost;
}

}  // namespace willrun::cli
