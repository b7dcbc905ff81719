#include "rules/paths/omission_weight.h"

#include <fmt/format.h>

#include <map>

#include "base/path.h"

namespace willrun::rules {
namespace {

/// `docs/**` excludes a folder; `**.md` and `tools/x.py` say something about the file itself.
bool names_file_or_type(const Pattern& exclusion) {
  return !trim(path::name(without_prefix(exclusion.text, "!")), "*.").empty();
}

WeighedOmission as_note(const GateOmission& omission, const NoteReason& reason, std::string_view detail = {}) {
  return {&omission, &reason, replace_all(reason.wording, "{}", detail)};
}

WeighedOmission weigh(const Analysis& repo, const GateOmission& omission) {
  for (const NoteReason& reason : note_reasons()) {
    if (const auto detail = reason.find ? reason.find(repo, omission) : std::nullopt)
      return as_note(omission, reason, *detail);
  }
  if (omission.file == omission.job->job.workflow->path()) {
    return {&omission, nullptr, "an edit to the job does not start it"};
  }
  if (const FileUse* dependant = omission.tie.dependant) {
    return {&omission, nullptr,
            fmt::format("no job found that builds `{}` for a change there", dependant->package->name)};
  }
  if (!omission.coverage.job) return {&omission, nullptr, "no other job found for a change to it"};
  const SourceFile& file = *repo.tree().read(omission.file);
  const Span first = Span::of(file, omission.coverage.left.front() - 1);
  return {&omission, nullptr, "no job that a change to this file starts reaches this line", first};
}

/// When many gates leave out the same commands, one job that runs them is enough.
void keep_one_warning_for_shared_files(std::vector<WeighedOmission>& all) {
  constexpr std::size_t most_gates = 3;
  std::map<std::pair<std::string_view, Sites>, std::vector<WeighedOmission*>> by_sites;
  for (WeighedOmission& each : all) {
    if (!each.demotion) by_sites[{each.omission->file, each.omission->coverage.left}].push_back(&each);
  }
  for (const auto& [sites, group] : by_sites) {
    std::vector<Span> gates;
    for (const WeighedOmission* each : group) add_unique(gates, each->omission->gates.front().span);
    if (gates.size() <= most_gates) continue;
    for (WeighedOmission* each : group) {
      if (each->omission->gates.front().span == gates.front()) continue;
      *each = as_note(*each->omission, note_reason("warned-elsewhere"), path::name(gates.front().path()));
    }
  }
}

/// A shared script often selects from a large suite in ways that we do not follow.
void note_large_suites(std::vector<WeighedOmission>& all) {
  constexpr std::size_t most_tests = 30;
  std::map<const FileUse*, std::size_t> omitted;
  for (const WeighedOmission& each : all) ++omitted[each.omission->use];
  for (WeighedOmission& each : all) {
    if (!each.demotion && omitted[each.omission->use] > most_tests && each.omission->use->via == Via::script) {
      each = as_note(*each.omission, note_reason("large-suite"));
    }
  }
}

}  // namespace

std::vector<WeighedOmission> weigh_omissions(const Analysis& repo) {
  std::vector<WeighedOmission> all;
  for (const GateOmission& omission : omissions_of(repo)) {
    const Pattern* exclusion = exclusion_of(omission);
    if (!omission.automatic_label && !(exclusion && names_file_or_type(*exclusion)))
      all.push_back(weigh(repo, omission));
  }
  note_large_suites(all);
  keep_one_warning_for_shared_files(all);
  return all;
}

}  // namespace willrun::rules
