#include "views/cost_scope.h"

#include <fmt/format.h>

#include "analysis/analysis.h"
#include "analysis/job_roles.h"
#include "base/path.h"
#include "base/regex.h"
#include "views/cost_readers.h"

namespace willrun {
namespace {

bool is_scanned_script(std::string_view file) {
  return is_listed(path::extension(file), ".py .js .mjs .cjs .jsx .ts .mts .cts .tsx");
}

/// We see what such a script imports and names, but not what it finds by listing folders or running programs.
bool hides_its_reads(const Tree& tree, const FileUse& use) {
  if (use.kind < UseKind::sources || use.interpreted || use.is_directory()) return false;
  static const Regex explores(
      R"(glob|walk|listdir|scandir|iterdir|readdir|copytree|subprocess|os\.system|popen|child_process|exec|spawn)");
  const SourceFile* file = is_scanned_script(use.path) ? tree.read(use.path) : nullptr;
  return !file || !file->problem().empty() || explores.found_in(file->text());
}

std::optional<Evidence> doubt_in_footprint(const Tree& tree, const JobReach& job) {
  for (const auto& trace : job.footprint.traces) {
    if (!trace->unknowns.empty()) return trace->unknowns.front().place;
  }
  for (const FileUse& use : job.footprint.uses) {
    const Span span = use.steps.last() ? use.steps.last()->span : job.job.job->span;
    if (use.path.empty()) return Evidence{span, "this works on the whole repository"};
    if (hides_its_reads(tree, use)) return Evidence{span, fmt::format("`{}` may read any file", use.path)};
  }
  return std::nullopt;
}

void add_link_targets(const Tree& tree, PathSet& paths) {
  for (const Entry& entry : tree.entries()) {
    if (entry.kind != EntryKind::symlink || !takes_in(paths, entry.path)) continue;
    const auto target = tree.resolve(entry.path);
    if (target && !target->empty()) paths.insert(tree.is_directory(*target) ? *target + '/' : *target);
  }
}

PathSet paths_in_scope(const Analysis& repo, const Footprint& footprint) {
  PathSet paths;
  Footprint importers;
  for (const FileUse& use : footprint.uses) {
    paths.insert(use.path);
    if (use.kind < UseKind::tests || use.interpreted) continue;
    importers.uses.push_back(use);
    // A test's data lies beside it.
    if (use.kind == UseKind::tests && !use.is_directory() && contains(use.path, '/'))
      paths.emplace(enclosing_folder(use.path));
    for (const Entry* file : use.files(repo.tree())) {
      if (!is_scanned_script(file->path)) continue;
      const Strings& named = repo.footprints().mentions(file->path);
      paths.insert(named.begin(), named.end());
    }
  }
  for (const Entry& entry : repo.tree().entries()) {
    const bool is_module = is_scanned_script(entry.path) || entry.path.ends_with(".json");
    if (is_module && !takes_in(paths, entry.path) && repo.reach().imports().may_reach(importers, entry.path))
      paths.insert(entry.path);
  }
  add_link_targets(repo.tree(), paths);
  return paths;
}

/// A check of labels or of a title is needed whatever files change.
std::optional<Evidence> step_about_pull_request(const Job& job) {
  static const Regex reads(R"(github\.event\.(number|pull_request\.(number|labels|title|body)))");
  for (const Step& step : job.steps) {
    if (step.run && reads.found_in(step.node->span.text()))
      return Evidence{step.span, "this step works on the pull request, whatever files it changes"};
  }
  return std::nullopt;
}

bool may_check_out(const Job& job) {
  return job.uses || std::ranges::any_of(job.steps, [](const Step& step) {
           return step.uses ? contains(step.uses->repository, "checkout") : contains(step.run.text(), "clone");
         });
}

}  // namespace

bool takes_in(const PathSet& paths, std::string_view file) {
  for (std::string_view key = file; !key.empty(); key = enclosing_folder(key)) {
    if (paths.contains(key)) return true;
  }
  return false;
}

const JobScope& JobScopes::of(JobRef job) const {
  return scopes_.get(job.job, [&] { return find(repo_.reach().of(job)); });
}

bool JobScopes::has_pull_request_route(JobRef job) const { return repo_.reach().of(job).pull_request.has_value(); }

JobScope JobScopes::find(const JobReach& reach) const {
  const auto [workflow, job] = reach.job;
  JobScope scope{.paths = {workflow->path()}, .serves_others = !has(working_jobs(repo_.graph(), *workflow), job)};
  if (scope.serves_others && !may_check_out(*job)) return scope;
  scope.doubt = doubt_in_footprint(repo_.tree(), reach);
  if (!scope.doubt) scope.doubt = step_about_pull_request(*job);
  if (scope.doubt) return scope;
  const HiddenReads hidden = find_hidden_reads(repo_, reach);
  scope.doubt = hidden.open_reader;
  if (scope.doubt) return scope;
  scope.paths.merge(paths_in_scope(repo_, reach.footprint));
  for (const Job* ancestor : hidden.takes_results ? repo_.graph().ancestors(*job) : std::span<const Job* const>()) {
    const JobScope& earlier = of({workflow, ancestor});
    scope.paths.insert(earlier.paths.begin(), earlier.paths.end());
    if (!scope.doubt) scope.doubt = earlier.doubt;
  }
  const auto is_about_ci = [](const std::string& used) {
    return used.starts_with(".github/") || path::stem(used) == "action";
  };
  if (!scope.doubt && !scope.serves_others && std::ranges::all_of(scope.paths, is_about_ci))
    scope.doubt = Evidence{job->span, "this job uses only CI's own files, so its work may be about any change"};
  return scope;
}

}  // namespace willrun
