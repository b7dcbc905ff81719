#include "analysis/unknowns.h"

#include <fmt/format.h>

#include "analysis/analysis.h"
#include "analysis/path_lists.h"
#include "analysis/reach.h"
#include "base/lists.h"
#include "pins/pins.h"

namespace willrun {
namespace {

void add_unreadable_files(const Analysis& repo, std::vector<Evidence>& unknowns) {
  for (const SourceFile* file : repo.tree().files_read()) {
    // `invalid-workflow` reports the others.
    if (repo.graph().workflow(file->path()) && file->problem() != EntryContents::not_in_clone) continue;
    // Such a file is data, and a job that runs one has an unknown of its own.
    if (file->problem() == EntryContents::too_large().problem) continue;
    const std::string problem = why_illegible(*file);
    const auto is_here = [&](const Evidence& unknown) { return unknown.span.file == file; };
    if (problem.empty() || std::ranges::any_of(unknowns, is_here)) continue;
    unknowns.push_back({Span::of(*file), fmt::format("cannot read this file: {}", problem)});
  }
}

void add_linked_workflows(const Tree& tree, std::vector<Evidence>& unknowns) {
  for (const Entry& entry : tree.under(workflows_directory)) {
    if (entry.kind != EntryKind::symlink || !is_workflow_path(entry.path)) continue;
    unknowns.push_back({Span::of(tree.contents(entry)), "this is a symlink, which is not read as a workflow"});
  }
}

void add_oversized_patterns(const Analysis& repo, std::vector<Evidence>& unknowns) {
  for (const Workflow& workflow : repo.graph().workflows()) {
    for (const PathList& list : path_lists(repo.model(), workflow)) {
      for (const Pattern& pattern : list.patterns) {
        if (pattern.glob.is_past_limits())
          unknowns.push_back({pattern.span, "this pattern is too long or involved to match"});
      }
    }
  }
}

void add_doubted_models(const Analysis& repo, std::vector<Evidence>& unknowns) {
  for (const Labeler& labeler : repo.model().labelers()) {
    if (labeler.doubt) unknowns.push_back(*labeler.doubt);
  }
  for (const Workflow& workflow : repo.graph().workflows()) {
    for (const Job& job : workflow.jobs) {
      for (const Step& step : job.steps) {
        // A called workflow's inputs are known only in a run.
        if (!is_change_detector(step) || workflow.only_called()) continue;
        if (const auto& doubt = repo.model().change_detector(step).doubt) unknowns.push_back(*doubt);
      }
    }
  }
}

}  // namespace

std::string why_illegible(const SourceFile& file) {
  const bool is_utf16 = file.text().starts_with("\xFF\xFE") || file.text().starts_with("\xFE\xFF");
  return is_utf16 ? "it is saved as UTF-16, and willrun reads UTF-8" : file.problem();
}

bool has_illegible_workflow(const Analysis& repo) {
  return std::ranges::any_of(repo.graph().workflows(),
                             [](const Workflow& each) { return !why_illegible(*each.file).empty(); });
}

std::optional<Evidence> unread_part(const JobGraph& graph, const Workflow& workflow) {
  std::vector<const Workflow*> parts{&workflow};
  for (std::size_t next = 0; next < parts.size() && !graph.runnable(workflow); ++next) {
    const SourceFile& file = *parts[next]->file;
    if (file.problem() == EntryContents::not_in_clone) {
      return Evidence{Span::of(file), fmt::format("cannot read this file: {}", file.problem())};
    }
    for (const Job& job : parts[next]->jobs) {
      if (const Workflow* callee = graph.callee(job)) add_unique(parts, callee);
    }
  }
  return std::nullopt;
}

std::vector<Evidence> find_unknowns(const Analysis& repo) {
  std::vector<Evidence> unknowns = repo.pins().unknowns;
  for (const JobReach* job : repo.reach().jobs()) {
    for (const auto& trace : job->footprint.traces) {
      for (const BlindSpot& spot : trace->unknowns) unknowns.push_back(spot.place);
    }
  }
  add_oversized_patterns(repo, unknowns);
  add_doubted_models(repo, unknowns);
  add_unreadable_files(repo, unknowns);
  add_linked_workflows(repo.tree(), unknowns);
  sort_unique(unknowns);
  return unknowns;
}

}  // namespace willrun
