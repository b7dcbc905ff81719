#include "views/path_index.h"

#include "analysis/analysis.h"
#include "analysis/example_events.h"
#include "analysis/reach.h"
#include "base/limits.h"
#include "base/numbering.h"
#include "os/thread_pool.h"
#include "views/file_groups.h"

namespace willrun {
namespace {

/// Each workflow tells few groups apart, so it is simulated once for each kind that it does.
class EffectFinder {
 public:
  EffectFinder(const Analysis& repo, const FileGroups& groups) : repo_(repo), groups_(groups) {
    for (const JobReach* job : repo.reach().jobs()) add_unique(workflows_, job->job.workflow);
  }

  PathIndex::Effect of(std::size_t index) const {
    if (index >= limits::file_groups) return {.starts = std::vector(repo_.reach().jobs().size(), Verdict::maybe)};
    const FileGroups::Group& group = groups_.groups[index];
    Simulation simulation(repo_.model(), ordinary_pull_request().changing({{group.example->path}}));
    PathIndex::Effect effect{.labels = simulation.labels()};
    Labels labels;
    for (const AddedLabel& label : simulation.added_labels()) labels.emplace_back(label.name, label.added);
    for (const Workflow* workflow : workflows_) {
      append(effect.starts, verdicts_.get(Key(workflow, groups_.seen_by(*workflow, group), labels), [&] {
        std::vector<Verdict> verdicts;
        for (const JobReach& job : repo_.reach().of(*workflow).jobs) verdicts.push_back(simulation.verdict(job.job));
        return verdicts;
      }));
    }
    return effect;
  }

 private:
  using Labels = std::vector<std::pair<std::string, Verdict>>;
  using Key = std::tuple<const Workflow*, FileGroups::Matches, Labels>;

  const Analysis& repo_;
  const FileGroups& groups_;
  std::vector<const Workflow*> workflows_;
  Memo<Key, std::vector<Verdict>> verdicts_;
};

void add_effects(const Analysis& repo, PathIndex& index) {
  const FileGroups groups = group_files(repo);
  const EffectFinder finder(repo, groups);
  std::vector<PathIndex::Effect> effects(groups.groups.size());
  parallel_for(effects.size(), [&](std::size_t group) { effects[group] = finder.of(group); });
  Numbering<PathIndex::Effect> distinct;
  std::vector<std::size_t> numbers;
  numbers.reserve(effects.size());
  for (const PathIndex::Effect& effect : effects) numbers.push_back(distinct.of(effect));
  for (std::size_t file = 0; file < index.files.size(); ++file)
    index.files[file].effect = numbers[groups.group_of[file]];
  index.effects = distinct.values();
}

void add_uses(const Analysis& repo, PathIndex& index) {
  std::map<const JobReach*, std::size_t> job_numbers;
  for (const JobReach* job : repo.reach().jobs()) job_numbers.emplace(job, job_numbers.size());
  // A use, and whether the script that it runs only names the file.
  Numbering<std::pair<const FileUse*, bool>> uses;
  Numbering<std::vector<std::size_t>> sets;
  for (PathIndex::File& file : index.files) {
    std::vector<std::size_t> set;
    std::vector<const JobReach*> listed;
    for (const bool mentions : {false, true}) {
      for (const JobUse& user :
           mentions ? repo.reach().mentioners(file.path) : repo.reach().users_and_importers(file.path)) {
        if (mentions && has(listed, user.job)) continue;
        listed.push_back(user.job);
        set.push_back(uses.of({user.use, mentions}));
        if (set.back() < index.uses.size()) continue;
        index.uses.push_back({.job = job_numbers.at(user.job),
                              .kind = name_of(mentions ? UseKind::reads : user.use->kind),
                              .certainty = name_of(mentions ? Certainty::mentioned : user.use->certainty),
                              .evidence = user.use->evidence()});
      }
    }
    file.use_set = sets.of(set);
  }
  index.use_sets = sets.values();
}

}  // namespace

PathIndex make_path_index(const Analysis& repo) {
  PathIndex index;
  for (const Entry& entry : repo.tree().entries()) {
    index.files.push_back({.path = entry.path});
    if (entry.kind != EntryKind::symlink) continue;
    if (auto target = repo.tree().resolve(entry.path)) index.links.emplace_back(entry.path, std::move(*target));
  }
  add_effects(repo, index);
  add_uses(repo, index);
  return index;
}

}  // namespace willrun
