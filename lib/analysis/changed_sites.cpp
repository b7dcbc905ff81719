#include "analysis/changed_sites.h"

#include <algorithm>
#include <set>

#include "analysis/analysis.h"
#include "base/lists.h"
#include "base/path.h"
#include "shell/syntax/statements.h"
#include "simulate/ci_model.h"

namespace willrun {
namespace {

bool takes_in(Span span, const ChangedLine& line) {
  const int last = span.file->line_at(std::max(span.end(), span.offset + 1) - 1);
  // What was removed stood between this line and the next.
  return span.line() <= line.number + (line.only_precedes_removal ? 1 : 0) && line.number <= last;
}

/// The statement itself, and those that the values which it assigns reach.
std::vector<Span> reach_of(const shell::Statement& start, const SourceFile& file,
                           const std::multimap<std::string_view, const shell::Statement*>& readers) {
  std::vector<Span> spans;
  std::set<std::string_view> followed;
  for (std::vector<const shell::Statement*> waiting{&start}; !waiting.empty();) {
    const shell::Statement& next = *waiting.back();
    waiting.pop_back();
    spans.push_back(next.exports ? Span::of(file, next.span.offset, file.text().size() - next.span.offset) : next.span);
    for (const std::string& name : next.assigns) {
      if (!followed.insert(name).second) continue;
      for (auto [each, end] = readers.equal_range(name); each != end; ++each) waiting.push_back(each->second);
    }
  }
  return spans;
}

bool is_bash(const SourceFile& file) {
  const std::string_view first_line = file.line_count() > 0 ? trim(file.line_text(1)) : "";
  return is_listed(path::extension(file.path()), ".sh .bash") ||
         (first_line.starts_with("#!") && contains(first_line, "sh"));
}

}  // namespace

bool ChangedSites::Effect::counts_at(std::uint32_t site) const {
  return site == 0 || std::ranges::any_of(spans, [&](Span span) { return span.offset < site && site <= span.end(); });
}

void ChangedSites::read_script(const Analysis& repo, const SourceFile& file, const std::vector<ChangedLine>& lines) {
  const std::vector<shell::Statement> statements = statements_of(repo.model().script(file));
  std::multimap<std::string_view, const shell::Statement*> readers;
  for (const shell::Statement& statement : statements) {
    for (const std::string& name : statement.reads) readers.emplace(name, &statement);
  }
  for (const shell::Statement& statement : statements) {
    Effect effect;
    auto line = std::ranges::lower_bound(lines, statement.span.line() - 1, {}, &ChangedLine::number);
    for (; line != lines.end() && (line->number < statement.span.line() || takes_in(statement.span, *line)); ++line) {
      if (takes_in(statement.span, *line)) effect.lines.push_back(line->number);
    }
    if (effect.lines.empty()) continue;
    effect.spans = reach_of(statement, file, readers);
    effects_.push_back(std::move(effect));
  }
}

void ChangedSites::read_steps(const Analysis& repo, const SourceFile& file, const std::vector<ChangedLine>& lines) {
  // Each part of the file with its site, the inner ones first.
  std::vector<std::pair<Span, Span>> parts;
  const auto add_steps = [&](const std::vector<Step>& steps) {
    for (const Step& step : steps) parts.emplace_back(step.node->span, step.span);
  };
  if (const Workflow* workflow = repo.graph().workflow(file.path())) {
    for (const Job& job : workflow->jobs) {
      add_steps(job.steps);
      parts.emplace_back(
          Span::of(file, job.span.offset, std::max(job.node->span.end(), job.span.end()) - job.span.offset), job.span);
    }
  } else if (const Action* action = repo.graph().action(path::parent(file.path()))) {
    add_steps(action->steps);
  }
  for (const ChangedLine& line : lines) {
    const auto part = std::ranges::find_if(parts, [&](auto& each) { return takes_in(each.first, line); });
    effects_.push_back(part == parts.end() ? Effect{.lines = {line.number}, .whole = true}
                                           : Effect{{line.number}, {part->second}});
  }
}

ChangedSites::ChangedSites(const Analysis& repo, const ChangedFile& file) {
  const bool has_steps = is_workflow_path(file.path) || path::stem(file.path) == "action";
  const SourceFile* source = repo.tree().read(file.path);
  if (source && is_bash(*source)) {
    read_script(repo, *source, *file.lines);
  } else if (source && has_steps) {
    read_steps(repo, *source, *file.lines);
  } else if (!file.lines->empty()) {
    effects_.push_back({.whole = true});
  }
}

Sites ChangedSites::reached_by(const FileUse& use) const {
  Sites sites;
  if (std::ranges::any_of(effects_, &Effect::whole)) sites.push_back(0);
  const auto is_changed = [&](std::uint32_t site) {
    return std::ranges::any_of(effects_, [&](const Effect& effect) { return effect.counts_at(site); });
  };
  std::ranges::copy_if(use.possible_sites, std::back_inserter(sites), is_changed);
  std::ranges::copy_if(use.trivial_sites, std::back_inserter(sites), is_changed);
  sort_unique(sites);
  return sites;
}

std::vector<int> ChangedSites::lines_at(const Sites& sites) const {
  std::vector<int> lines;
  for (const Effect& effect : effects_) {
    const auto counts = [&](std::uint32_t site) { return effect.counts_at(site); };
    if (std::ranges::any_of(sites, counts)) append(lines, effect.lines);
  }
  sort_unique(lines);
  return lines;
}

}  // namespace willrun
