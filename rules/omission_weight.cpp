#include "rules/omission_weight.h"

#include <fmt/core.h>

#include <map>

#include "base/path.h"
#include "rules/gate_edits.h"

namespace willrun::rules {
namespace {

/// The entry that excludes the file, if it is left out by one rather than for want of one.
const Pattern* exclusion_of(const Omission& omission) {
  const auto list = list_of(omission.gates.front());
  if (!list) return nullptr;
  const std::string file = omission.file.ends_with('/') ? omission.file + "file" : omission.file;
  const Pattern* pattern = deciding_pattern(list->patterns, file);
  return pattern && list->excludes(*pattern) ? pattern : nullptr;
}

/// `docs/**` excludes a folder; `**.md` and `tools/x.py` say something about the file itself.
bool names_file_or_type(const Pattern& exclusion) {
  return !trim(path::name(without_prefix(exclusion.text, "!")), "*.").empty();
}

/// Whether a list takes any file in a folder, apart from CI's own. If not, the job only borrows the project there.
bool watches_folder(const Tree& tree, const Gate& gate, std::string_view folder) {
  const auto list = list_of(gate);
  if (!list) return true;
  const auto is_watched = [&](const Entry& file) {
    const Verdict taken =
        gate.trigger ? admits(*gate.trigger->paths, file.path) : gate.change_filter->matches({file.path});
    return taken == Verdict::yes && (folder.starts_with(".github") || !file.path.starts_with(".github/"));
  };
  return std::ranges::any_of(tree.under(folder), is_watched);
}

std::optional<std::string> reason_for_note(const Analysis& repo, const Omission& omission) {
  const FileUse& use = *omission.use;
  const Coverage& coverage = omission.coverage;
  const Gate& gate = omission.gates.front();
  const Pattern* exclusion = exclusion_of(omission);
  if (omission.is_for_push()) return "a filter on pushes may be narrow on purpose";
  if (coverage.only_mentioned) return fmt::format("{} runs a script that names it", job_phrase(coverage.job->job));
  if (coverage.job && use.certain_sites.empty()) return "this use is uncertain, and another job uses it too";
  if (coverage.job && coverage.left.empty()) return fmt::format("{} covers it", job_phrase(coverage.job->job));
  if (gate.trigger && is_tier(repo, *omission.job->job.workflow, *gate.trigger))
    return "a ciflow label starts the workflow";
  if (exclusion && without_prefix(exclusion->text, "!").starts_with(".github/"))
    return fmt::format("`{}` excludes it", exclusion->text);
  if (use.kind == UseKind::reads) return "it is only read";
  if (use.certainty == Certainty::guessed) return "this use is a guess";
  if (use.through_script && !use.interpreted && use.kind != UseKind::tests)
    return "it is reached only through a script";
  if (use.through_script && use.certainty == Certainty::conditional) return "this use is uncertain";
  if (use.implied && use.through_script) return "a tool reads it, started by another script";
  if (use.implied && !watches_folder(repo.tree(), gate, path::parent(use.path)))
    return "the gate takes no other file of that project";
  if (use.path.empty()) return "the tests are collected from the whole repository";
  if (omission.route->event.name == "pull_request_target") return "`pull_request_target` runs the base branch's copy";
  if (!omission.route->unknowns.empty())
    return fmt::format("the job also depends on `{}`", omission.route->unknowns.front());
  return std::nullopt;
}

WeighedOmission weigh(const Analysis& repo, const Omission& omission) {
  if (auto reason = reason_for_note(repo, omission)) return {&omission, Severity::note, std::move(*reason)};
  if (omission.file == omission.job->job.workflow->path()) {
    return {&omission, Severity::warning, "an edit to the job does not start it"};
  }
  if (!omission.coverage.job) return {&omission, Severity::warning, "no other job found for a change to it"};
  const SourceFile& file = *repo.tree().read(omission.file);
  const Span first = Span::of(file, omission.coverage.left.front() - 1);
  return {&omission, Severity::warning, "no job that a change to this file starts reaches this line", first};
}

/// When many gates leave out the same commands, one job that runs them is enough.
void keep_one_warning_for_shared_files(std::vector<WeighedOmission>& all) {
  constexpr std::size_t most_gates = 3;
  std::map<std::pair<std::string_view, Sites>, std::vector<WeighedOmission*>> by_sites;
  for (WeighedOmission& each : all) {
    if (each.severity == Severity::warning)
      by_sites[{each.omission->file, each.omission->coverage.left}].push_back(&each);
  }
  for (const auto& [sites, group] : by_sites) {
    std::vector<Span> gates;
    for (const WeighedOmission* each : group) add_unique(gates, each->omission->gates.front().span);
    if (gates.size() <= most_gates) continue;
    for (WeighedOmission* each : group) {
      if (each->omission->gates.front().span == gates.front()) continue;
      *each = {each->omission, Severity::note,
               fmt::format("{} gates leave it out, and the warning is in {}", gates.size(),
                           path::name(gates.front().path()))};
    }
  }
}

}  // namespace

std::string job_phrase(JobRef job) { return fmt::format("`{}` in {}", job.job->id, path::name(job.workflow->path())); }

std::vector<WeighedOmission> weigh_omissions(const Analysis& repo) {
  std::vector<WeighedOmission> all;
  for (const Omission& omission : repo.omissions()) {
    const Pattern* exclusion = exclusion_of(omission);
    if (!omission.automatic_label && !(exclusion && names_file_or_type(*exclusion)))
      all.push_back(weigh(repo, omission));
  }
  keep_one_warning_for_shared_files(all);
  return all;
}

}  // namespace willrun::rules
