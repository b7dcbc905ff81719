#include "report/gap_wording.h"

#include <fmt/format.h>

#include "base/wording.h"
#include "report/groups.h"
#include "report/screen.h"

namespace willrun::report {
namespace {

constexpr std::size_t most_named = 3;

/// Those that the remedy is for. Jobs that no pull request can start are named only when there is no other.
Strings idle_job_names(const ChangeGap& gap) {
  Strings names;
  for (const GapJob& job : *gap.jobs) {
    const bool is_meant =
        gap.labels.empty() ? job.for_pull_requests == gap.jobs->front().for_pull_requests : job.labels == gap.labels;
    if (is_meant) names.push_back(job_name(job.workflow, job.id));
  }
  return names;
}

/// For the jobs that the gap's labels do not start.
std::string further_labels(const ChangeGap& gap, Quote quote) {
  std::string text;
  for (const auto& jobs : grouped(*gap.jobs, [](const GapJob& job) { return job.labels; })) {
    const Strings& labels = jobs.front()->labels;
    if (labels.empty() || labels == gap.labels) continue;
    Strings names;
    for (const GapJob* job : jobs) names.push_back(job_name(job->workflow, job->id));
    text += fmt::format("; for {} too, {}", quote(names, most_named), quote(labels, labels.size()));
  }
  return text;
}

std::string changed_part(const GapGroup& group, Quote quote) {
  Strings files;
  for (const ChangeGap* gap : group) files.push_back(gap->file);
  std::string named = quote(files, most_named);
  const ChangeGap& first = *group.front();
  if (std::ranges::none_of(group, &ChangeGap::in_part)) return named;
  if (group.size() > 1 || first.lines.empty()) return "parts of " + named;
  Strings numbers;
  for (const int line : first.lines) numbers.push_back(std::to_string(line));
  return fmt::format("{} {} of {}", numbers.size() == 1 ? "line" : "lines", in_prose(numbers, most_named), named);
}

}  // namespace

std::string plain_quote(const Strings& names, std::size_t most) { return quoted_list(names, most); }

std::vector<GapGroup> gap_groups(const std::vector<ChangeGap>& gaps) {
  std::map<const void*, std::string> keys;
  std::vector<GapGroup> groups = grouped(gaps, [&](const ChangeGap& gap) {
    const auto [key, is_new] = keys.try_emplace(gap.jobs.get());
    if (is_new) key->second = join(idle_job_names(gap), "\n");
    return std::pair(std::string_view(key->second), gap.labels);
  });
  std::ranges::stable_sort(groups, {}, [](const GapGroup& group) {
    return std::pair(group.front()->labels.empty(), !group.front()->is_news);
  });
  return groups;
}

std::string gap_clause(const GapGroup& group, bool is_hint, Quote quote) {
  const Strings names = idle_job_names(*group.front());
  const bool one = names.size() == 1;
  const std::string jobs = quote(names, most_named);
  std::string verb(group.front()->jobs->front().verb);
  if (is_hint) {
    const char* does = verb == "watches" ? (one ? "lists it in its filter" : "list it in their filters")
                                         : (one ? "runs tests nearby" : "run tests nearby");
    return fmt::format("no job was found that runs or builds {}; {} {}, but will not start", changed_part(group, quote),
                       jobs, does);
  }
  if (!one) verb.erase(before(verb, ' ').size() - 1, 1);
  const bool skips_step = group.front()->jobs->front().skips_step;
  return fmt::format("{} {} {}, but will {}", jobs, verb, changed_part(group, quote),
                     skips_step ? "skip that step" : "not start");
}

std::string remedy_clause(const GapGroup& group, bool fork, Quote quote) {
  const ChangeGap& gap = *group.front();
  const GapJob& job = gap.jobs->front();
  if (!gap.labels.empty()) {
    return fmt::format("{} the {} {}{}", fork ? "ask a maintainer to add" : "add",
                       gap.labels.size() == 1 ? "label" : "labels", quote(gap.labels, gap.labels.size()),
                       further_labels(gap, quote));
  }
  if (job.filter && job.for_pull_requests) {
    return fmt::format("add {} to the filter at {}", group.size() == 1 ? "the file" : "the files",
                       quote({fmt::format("{}:{}", job.filter.path(), job.filter.line())}, 1));
  }
  return fmt::format("check this yourself before merging, since {}",
                     job.for_pull_requests ? "no label helps" : "no pull request starts such a job");
}

}  // namespace willrun::report
