#include "report/text/cost_text.h"

#include <fmt/format.h>

#include "base/wording.h"
#include "report/history_wording.h"
#include "report/screen.h"

namespace willrun::report {
namespace {

template <typename T>
std::span<const T> shown_part(const std::vector<T>& items, std::size_t most, TextStyle style) {
  return std::span(items).first(style.all ? items.size() : std::min(most, items.size()));
}

std::string replayed_commits(const Cost& cost) {
  if (cost.commits == 1) return "As a pull request, the last commit";
  return fmt::format("As pull requests, the last {} commits", cost.commits);
}

void show_cost_summary(Screen& screen, const Cost& cost) {
  const bool exact = std::ranges::all_of(cost.jobs, &JobCost::exact);
  const std::size_t needless = cost.total(&JobCost::needless_runs);
  screen.line(
      0, {{fmt::format(
               "{} would cause {}{} of {}; {} needless.", replayed_commits(cost), exact ? "" : "at least ",
               counted(cost.total(&JobCost::runs), "run"), counted(cost.jobs.size(), "job"),
               needless == 0 ? "none is known to be" : fmt::format("{} {}", needless, needless == 1 ? "is" : "are")),
           Tone::strong}});
  screen.line(0, {{"These are counts of runs (starts times matrix rows), not minutes."}});
}

std::string describe_runners(const JobCost& job, TextStyle style) {
  Strings parts;
  for (const RunnerUse& use : job.runners) {
    std::string part(use.runner_class);
    if (job.runners.size() > 1) part += fmt::format(" {}", use.runs);
    if (use.runner_class == "custom" && (style.all || job.runners.size() == 1))
      part += fmt::format(" ({})", in_prose(use.labels, style.all ? use.labels.size() : 1));
    parts.push_back(std::move(part));
  }
  return join(parts, ", ");
}

void show_cost_table(Screen& screen, const Cost& cost, TextStyle style) {
  constexpr std::size_t most_jobs = 10;
  const auto jobs = shown_part(cost.jobs, most_jobs, style);
  std::size_t width = 0;
  for (const JobCost& job : jobs) width = std::max(width, character_count(job_name(job.workflow, job.id)));
  const auto row = [&](const Strings& cells) {
    return fmt::format("{:>7} {:>7} {:>9}  {:{}}  {}", cells[0], cells[1], cells[2], cells[3], width, cells[4]);
  };
  screen.paragraph();
  screen.line(0, {{row({"runs ", "starts", "needless", "job", "runner class"}), Tone::faint}});
  for (const JobCost& job : jobs) {
    std::string notes = describe_runners(job, style);
    if (job.maybe > 0) notes += fmt::format("{}may start for {} more", notes.empty() ? "" : "; ", job.maybe);
    screen.line(0, {{row({fmt::format("{}{}", job.runs, job.exact ? ' ' : '+'), std::to_string(job.starts),
                          job.unjudged ? "?" : std::to_string(job.needless), job_name(job.workflow, job.id), notes})}});
    if (style.all && job.unjudged) screen.evidence(29, *job.unjudged, {"not judged: ", Tone::faint});
  }
  if (jobs.size() < cost.jobs.size())
    screen.line(2, {{fmt::format("and {} (--all lists them)", counted(cost.jobs.size() - jobs.size(), "more job")),
                     Tone::faint}});
  screen.paragraph();
  if (!std::ranges::all_of(jobs, &JobCost::exact))
    screen.line(0, {{"+ At least: a condition, a matrix or another repository's workflow is unknown.", Tone::faint}});
  const auto unjudged = std::ranges::count_if(cost.jobs, [](const JobCost& job) { return job.unjudged.has_value(); });
  if (unjudged == 0) return;
  screen.line(0,
              {{fmt::format("? Not judged: willrun cannot tell which changes matter to {}{}.",
                            counted(static_cast<std::size_t>(unjudged), "job"), style.all ? "" : " (--all says why)"),
                Tone::faint}});
}

void show_filter_proposal(Screen& screen, const FilterProposal& filter) {
  const std::string place = fmt::format("{}:{}", filter.workflow, filter.span.line());
  const std::string action =
      filter.job.empty()
          ? fmt::format("{} {}", filter.replaces ? "replace the path filter of" : "add to", quoted_list(filter.events))
          : fmt::format("run `{}` only when a change-detection step matches", filter.job);
  screen.paragraph();
  screen.line(0, {{fmt::format("Save {}", counted(filter.saved_runs, "run")), Tone::green},
                  {fmt::format(" at {}: {}", place, action)}});
  if (filter.job.empty()) screen.line(4, {{"paths:"}});
  for (const std::string& entry : filter.paths)
    screen.line(6, {{fmt::format("- '{}'", replace_all(entry, "'", "''"))}});
  screen.line(2, {{fmt::format("On these commits it stops {} of {}, and loses none of {}.",
                               counted(filter.saved_starts, "start"), quoted_list(filter.jobs),
                               counted(filter.kept_starts, "needed start"))}});
  for (const std::string& check : filter.hanging_checks) {
    screen.line(2, {{"warning: ", Tone::yellow},
                    {fmt::format("the required check `{}` would stay pending when this filter stops it", check)}});
  }
  if (!filter.hanging_checks.empty())
    screen.line(
        2, {{"Skip the jobs with `if:`, and require instead one job with `if: always()` that tests their results."}});
}

}  // namespace

std::string cost_text(const Cost& cost, TextStyle style) {
  constexpr std::size_t most_filters = 3;
  Screen screen(style.colour);
  if (cost.jobs.empty()) {
    screen.line(0, {{replayed_commits(cost) + " would start no job.", Tone::strong}});
  } else {
    show_cost_summary(screen, cost);
    show_cost_table(screen, cost, style);
  }
  const auto filters = shown_part(cost.proposals, most_filters, style);
  for (const FilterProposal& filter : filters) show_filter_proposal(screen, filter);
  if (filters.size() < cost.proposals.size()) {
    screen.paragraph();
    screen.line(0, {{fmt::format("--all shows {}.", counted(cost.proposals.size() - filters.size(), "more filter")),
                     Tone::faint}});
  }
  if (cost.commits < cost.asked && !cost.shallow) {
    screen.paragraph();
    screen.line(0, {{describe_extent({cost.asked, cost.commits, cost.shallow}), Tone::faint}});
  }
  return std::string(trim(screen.take(), "\n")) + '\n';
}

}  // namespace willrun::report
