#include "views/who.h"

#include <fmt/format.h>

#include "analysis/analysis.h"
#include "analysis/example_events.h"
#include "analysis/job_roles.h"
#include "analysis/listings.h"
#include "base/lists.h"

namespace willrun {
namespace {

/// A job's best use among the files that were asked about.
struct BestUse {
  const FileUse* use = nullptr;
  /// Whether `use` is of a script that only names the file.
  bool only_mentions = false;
  std::string_view file;
  std::size_t file_count = 0;
};

using BestUses = std::map<const JobReach*, BestUse>;

BestUses best_uses(const Reach& reach, const Strings& files) {
  BestUses best;
  for (const std::string& file : files) {
    for (const JobUse& user : reach.users_and_importers(file)) {
      BestUse& kept = best[user.job];
      if (!kept.use || is_stronger(*user.use, *kept.use)) kept = {user.use, false, file, kept.file_count};
      ++kept.file_count;
    }
  }
  for (const std::string& file : files) {
    for (const JobUse& user : reach.mentioners(file)) best.try_emplace(user.job, BestUse{user.use, true, file, 1});
  }
  return best;
}

FileUser describe_user(const Analysis& repo, JobRef job, const BestUse& best, Simulation& simulation) {
  FileUser user{.workflow = job.workflow->path(),
                .id = job.job->id,
                .kind = std::string(name_of(best.only_mentions ? UseKind::reads : best.use->kind)),
                .certainty = std::string(name_of(best.only_mentions ? Certainty::mentioned : best.use->certainty)),
                .evidence = best.use->evidence(),
                .starts = simulation.verdict(job),
                .why = simulation.explain(job),
                .file_count = best.file_count,
                .example = std::string(best.file)};
  if (best.only_mentions) {
    user.evidence.push_back(
        {Span::of(*repo.tree().read(best.use->path)), fmt::format("names or imports `{}`", best.file)});
  }
  if (user.starts == Verdict::no) user.labels = repo.reach().labels_to_start(simulation.event(), std::array{job});
  return user;
}

std::vector<Watcher> find_watchers(const Analysis& repo, const Strings& files, const BestUses& users) {
  std::vector<Watcher> watchers;
  for (const Workflow& workflow : repo.graph().workflows()) {
    if (!repo.graph().runnable(workflow)) continue;
    for (const Job* job : working_jobs(repo.graph(), workflow)) {
      const JobReach& reach = repo.reach().of({&workflow, job});
      if (users.contains(&reach)) continue;
      Span entry;
      for (auto file = files.begin(); file != files.end() && !entry; ++file) entry = listing_of(reach, *file);
      if (entry) watchers.push_back({workflow.path(), job->id, entry});
    }
  }
  return watchers;
}

}  // namespace

FileUsers who_uses(const Analysis& repo, const std::string& file) {
  const Tree& tree = repo.tree();
  const std::string target = tree.resolve(file).value_or(file);
  const bool is_folder = target.empty() || tree.is_directory(target);
  Strings files;
  for (const Entry& entry : is_folder ? tree.under(target) : std::span<const Entry>()) files.push_back(entry.path);
  if (!is_folder) files = {target};

  const BestUses best = best_uses(repo.reach(), files);
  FileUsers users{.file = !is_folder     ? file
                          : file.empty() ? "./"
                                         : file + '/',
                  .file_count = files.size(),
                  .watchers = find_watchers(repo, files, best)};
  std::map<std::string_view, Simulation> changes;
  for (const bool mentions : {false, true}) {
    for (const JobReach* job : repo.reach().jobs()) {
      const auto found = best.find(job);
      if (found == best.end() || found->second.only_mentions != mentions) continue;
      const std::string_view changed = found->second.file;
      if (!changes.contains(changed)) {
        const ChangeKind kind = tree.find(changed) ? ChangeKind::modified : ChangeKind::added;
        changes.try_emplace(changed, repo.model(), ordinary_pull_request().changing({{std::string(changed), kind}}));
      }
      users.jobs.push_back(describe_user(repo, job->job, found->second, changes.at(changed)));
    }
  }
  return users;
}

}  // namespace willrun
