#include "siblings/search.h"

#include <fmt/format.h>

#include <map>
#include <set>

#include "analysis/job_roles.h"
#include "analysis/reach.h"
#include "base/path.h"
#include "simulate/models/script_inputs.h"

namespace willrun {
namespace {

constexpr std::size_t smallest_family = 3;
/// The share of their steps that two workflows have in common when they are akin, and when one is a copy.
constexpr double kin_likeness = 0.5;
constexpr double copy_likeness = 0.8;

/// What a workflow is compared by.
struct Profile {
  const Workflow* workflow = nullptr;
  std::vector<const Job*> jobs;
  Strings words;
  /// Hashes of its actions, calls and lines of script, sorted.
  std::vector<std::size_t> steps;
};

using Profiles = std::vector<const Profile*>;

struct Kinship {
  std::string bond;
  Profiles members;
};

/// Blind to numbers and to the words of the workflow's own name, which is what copies differ in.
std::size_t masked_hash(std::string_view line, const Strings& own_words) {
  constexpr std::size_t multiplier = 31;
  std::size_t hash = 0;
  for (std::size_t start = 0, end = 0; start < line.size(); start = end + 1) {
    for (end = start; end < line.size() && is_letter(line[end]);) ++end;
    const std::string_view word = line.substr(start, end - start);
    const auto is_word = [&](const std::string& own) { return equal_ignoring_case(own, word); };
    if (!word.empty() && std::ranges::none_of(own_words, is_word)) hash = hash * multiplier + TextHash()(word);
  }
  return hash;
}

void add_script_hashes(std::string_view script, Profile& profile) {
  for (const std::string_view line : split_lines(script)) {
    const std::string_view code = trim(line);
    if (!code.empty() && code.front() != '#') profile.steps.push_back(masked_hash(code, profile.words));
  }
}

void add_step_hashes(const Job& job, const Settings& settings, Profile& profile) {
  if (job.uses) profile.steps.push_back(TextHash()(called_name(job)));
  for (const Field& input : job.with.children) {
    if (job.uses && runs_as_script(*job.uses, input.name(), settings) != Verdict::no) {
      add_script_hashes(input.text(), profile);
    }
  }
  for (const Step& step : job.steps) {
    if (step.uses && !is_checkout(*step.uses)) profile.steps.push_back(TextHash()(step.uses->remote_name()));
    add_script_hashes(step.run.text(), profile);
  }
}

double likeness(const Profile& left, const Profile& right) {
  std::size_t common = 0;
  auto other = right.steps.begin();
  for (const std::size_t step : left.steps) {
    while (other != right.steps.end() && *other < step) ++other;
    if (other != right.steps.end() && *other == step) ++common;
  }
  const std::size_t most = std::max({left.steps.size(), right.steps.size(), std::size_t{1}});
  return static_cast<double>(common) / static_cast<double>(most);
}

/// The script that a job ends with, which is what its other steps prepare for. Of an input, that is the last line.
std::string_view final_script(const Job& job, const Settings& settings) {
  std::string_view script;
  for (const Step& step : job.steps) {
    if (step.run && !step.condition.checks_status) script = step.run.text();
  }
  for (const Field& input : job.with.children) {
    if (!job.uses || runs_as_script(*job.uses, input.name(), settings) == Verdict::no) continue;
    const std::string_view lines = trim(input.text());
    script = lines.substr(lines.rfind('\n') + 1);
  }
  return script;
}

/// `test-backend-arm` has `test-*`, `test-backend-*`, `*-backend-arm` and `*-arm`.
Strings name_affixes(const Workflow& workflow) {
  const std::string_view stem = path::stem(workflow.path());
  Strings affixes;
  for (std::size_t at = 1; at + 1 < stem.size(); ++at) {
    if (!contains("-_.", stem[at])) continue;
    affixes.push_back(fmt::format("{}*", stem.substr(0, at + 1)));
    affixes.push_back(fmt::format("*{}", stem.substr(at)));
  }
  return affixes;
}

/// The longest affix that all have; empty when there is none.
std::string shared_affix(const Profiles& members) {
  std::string longest;
  for (std::string& affix : name_affixes(*members.front()->workflow)) {
    const auto fits = [&](const Profile* member) {
      return wildcard_match(affix, path::stem(member->workflow->path()));
    };
    if (affix.size() > longest.size() && std::ranges::all_of(members, fits)) longest = std::move(affix);
  }
  return longest;
}

class FamilySearch {
 public:
  explicit FamilySearch(const Analysis& repo) : repo_(repo) {
    for (const Workflow& workflow : repo.graph().workflows()) {
      if (!repo.graph().runnable(workflow) || workflow.only_called()) continue;
      Profile profile{&workflow, working_jobs(repo.graph(), workflow), name_words(workflow)};
      for (const Job* job : profile.jobs) add_step_hashes(*job, repo.settings(), profile);
      sort_unique(profile.steps);
      if (profile.jobs.empty()) continue;
      for (const std::size_t step : profile.steps) ++holders_[step];
      profiles_.push_back(std::move(profile));
    }
  }

  std::vector<Family> run() && {
    for (const Strings& patterns : repo_.settings().families) add_declared(patterns);
    add_largest_first(by_callee());
    add_largest_first(by_name());
    return std::move(families_);
  }

 private:
  void add_declared(const Strings& patterns) {
    Profiles members;
    for (const Profile& profile : profiles_) {
      const auto names = [&](const std::string& pattern) {
        return wildcard_match(path::name(pattern), path::name(profile.workflow->path()));
      };
      if (std::ranges::any_of(patterns, names)) members.push_back(&profile);
    }
    if (members.size() > 1) add({"are declared as a family", std::move(members)});
  }

  /// A tier that calls a workflow among many other jobs is no sibling of those that exist to call it.
  std::vector<Kinship> by_callee() const {
    std::map<std::string_view, Profiles> callers;
    for (const Profile& profile : profiles_) {
      std::map<std::string_view, std::size_t> calls;
      for (const Job* job : profile.jobs) {
        if (const Workflow* callee = repo_.graph().callee(*job)) ++calls[path::name(callee->path())];
      }
      for (const auto& [callee, count] : calls) {
        if (count * 2 >= profile.jobs.size()) callers[callee].push_back(&profile);
      }
    }
    std::vector<Kinship> found;
    found.reserve(callers.size());
    for (auto& [callee, members] : callers) found.push_back({fmt::format("call `{}`", callee), std::move(members)});
    return found;
  }

  std::vector<Kinship> by_name() const {
    std::map<std::string, Profiles> namesakes;
    for (const Profile& profile : profiles_) {
      if (taken_.contains(&profile)) continue;
      for (const std::string& affix : name_affixes(*profile.workflow)) namesakes[affix].push_back(&profile);
    }
    std::vector<Kinship> found;
    for (const auto& [affix, group] : namesakes) {
      if (group.size() < smallest_family || group.size() > most_siblings) continue;
      std::map<std::string, Profiles> by_bond;
      const std::vector<Profile> distinct = without_routine(group);
      for (std::size_t index = 0; index < group.size(); ++index) {
        const Profile* profile = group[index];
        Kinship& alike = found.emplace_back(Kinship{"have much the same steps"});
        for (std::size_t other = 0; other < group.size(); ++other) {
          if (likeness(distinct[index], distinct[other]) >= kin_likeness ||
              likeness(*profile, *group[other]) >= copy_likeness) {
            alike.members.push_back(group[other]);
          }
        }
        for (const std::string& bond : bonds_of(*profile)) by_bond[bond].push_back(profile);
      }
      for (auto& [bond, members] : by_bond) found.push_back({bond, std::move(members)});
    }
    return found;
  }

  /// Steps that half of the other workflows have too, such as setting up the toolchain, are no sign of kinship.
  std::vector<Profile> without_routine(const Profiles& group) const {
    std::map<std::size_t, std::size_t> inside;
    for (const Profile* profile : group) {
      for (const std::size_t step : profile->steps) ++inside[step];
    }
    std::vector<Profile> distinct;
    distinct.reserve(group.size());
    for (const Profile* profile : group) {
      std::erase_if(distinct.emplace_back(*profile).steps, [&](std::size_t step) {
        const std::size_t outside = holders_.at(step) - inside.at(step);
        return outside >= 2 && outside * 2 >= profiles_.size() - group.size();
      });
    }
    return distinct;
  }

  /// What at least half of its jobs exist to call or run. A workflow that runs any script it is given tells nothing.
  Strings bonds_of(const Profile& profile) const {
    std::map<std::string, std::set<const Job*>> jobs_by_bond;
    for (const Job* job : profile.jobs) {
      if (job->uses && runs_as_script(*job->uses, "script", repo_.settings()) != Verdict::yes) {
        jobs_by_bond[fmt::format("call `{}`", path::name(job->uses->path))].insert(job);
      }
      const std::string_view script = final_script(*job, repo_.settings());
      for (const FileUse& use : repo_.reach().of({profile.workflow, job}).footprint.uses) {
        const bool is_entry = use.kind == UseKind::executes && use.certainty == Certainty::certain &&
                              !is_through_script(use.via) && !is_one_of(path::extension(use.path), {".yml", ".yaml"});
        if (is_entry && contains(script, path::name(use.path)))
          jobs_by_bond[fmt::format("run `{}`", use.path)].insert(job);
      }
    }
    Strings bonds;
    for (const auto& [bond, jobs] : jobs_by_bond) {
      if (jobs.size() * 2 >= profile.jobs.size()) bonds.push_back(bond);
    }
    return bonds;
  }

  void add_largest_first(std::vector<Kinship> candidates) {
    const auto size = [](const Kinship& kinship) { return kinship.members.size(); };
    while (true) {
      for (Kinship& kinship : candidates) {
        std::erase_if(kinship.members, [&](const Profile* member) { return taken_.contains(member); });
      }
      std::erase_if(candidates, [&](const Kinship& kinship) { return size(kinship) < smallest_family; });
      if (candidates.empty()) return;
      add(*std::ranges::max_element(candidates, {}, size));
    }
  }

  void add(const Kinship& kinship) {
    taken_.insert(kinship.members.begin(), kinship.members.end());
    if (kinship.members.size() > most_siblings) return;
    Family& family = families_.emplace_back(Family{.name = shared_affix(kinship.members), .bond = kinship.bond});
    if (family.name.empty()) {
      family.name = fmt::format("{} and others", path::stem(kinship.members.front()->workflow->path()));
    }
    for (const Profile* profile : kinship.members) {
      const auto copies = std::ranges::count_if(kinship.members, [&](const Profile* other) {
        return other != profile && likeness(*profile, *other) >= copy_likeness;
      });
      family.members.push_back({.workflow = profile->workflow,
                                .jobs = profile->jobs,
                                .is_copy = is_consensus(copies, kinship.members.size() - 1)});
    }
  }

  const Analysis& repo_;
  std::vector<Profile> profiles_;
  /// How many profiles have each step.
  std::map<std::size_t, std::size_t> holders_;
  std::set<const Profile*> taken_;
  std::vector<Family> families_;
};

}  // namespace

std::vector<Family> search_families(const Analysis& repo) { return FamilySearch(repo).run(); }

Strings name_words(const Workflow& workflow) {
  Strings words;
  for (const std::string_view word : split_words(path::stem(workflow.path()), "-_. ")) words.push_back(to_lower(word));
  return words;
}

}  // namespace willrun
