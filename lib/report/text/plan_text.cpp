#include <fmt/format.h>

#include "base/lists.h"
#include "base/path.h"
#include "base/wording.h"
#include "report/gap_wording.h"
#include "report/plan_wording.h"
#include "report/printable.h"
#include "report/screen.h"
#include "report/text/shift_text.h"
#include "report/text/text.h"

namespace willrun::report {
namespace {

void show_gap_jobs(Screen& screen, const ChangeGap& gap, bool is_hint, bool all) {
  for (const GapJob& job : std::span(*gap.jobs).first(all ? gap.jobs->size() : 1)) {
    if (gap.jobs->size() > 1) screen.line(2, {{job_name(job.workflow, job.id), Tone::strong}});
    const std::size_t indent = gap.jobs->size() > 1 ? 4 : 2;
    screen.chain(indent, job.use, {is_hint ? "see: " : "use: "});
    screen.chain(indent, job.why, {"but: "});
  }
}

void show_gaps(Screen& screen, const std::vector<ChangeGap>& gaps, bool is_hint, bool fork, bool all) {
  for (const GapGroup& group : gap_groups(gaps)) {
    screen.paragraph();
    screen.line(0, {is_hint ? Phrase{"hint: ", Tone::cyan} : Phrase{"gap: ", Tone::yellow},
                    {gap_clause(group, is_hint, plain_quote), Tone::strong}});
    screen.line(2, {{"help: ", Tone::green}, {remedy_clause(group, fork, plain_quote)}});
    for (const ChangeGap* gap : all&& group.size() > 1 ? group : GapGroup()) screen.line(2, {{"- "}, {gap->file}});
    show_gap_jobs(screen, *group.front(), is_hint, all);
  }
}

/// A started call stands for the jobs that it brings; any other call is one job.
std::vector<PlannedJob> counted_jobs(const WorkflowPlan& workflow) {
  std::vector<PlannedJob> jobs = jobs_in(workflow);
  const auto starts = [](const JobPlan* job) { return job->runs == Verdict::yes; };
  std::erase_if(jobs, [&](const PlannedJob& planned) {
    if (!std::all_of(planned.calls.begin(), planned.calls.end() - 1, starts)) return true;
    return starts(&planned.job()) && !planned.job().jobs.empty();
  });
  return jobs;
}

/// "3 jobs will start, 1 may start, 2 skipped"
std::string tally(const std::vector<PlannedJob>& jobs) {
  Strings parts;
  for (const Verdict verdict : {Verdict::yes, Verdict::maybe, Verdict::no}) {
    const auto count = static_cast<std::size_t>(
        std::ranges::count_if(jobs, [&](const PlannedJob& planned) { return planned.job().runs == verdict; }));
    if (count == 0) continue;
    parts.push_back(fmt::format("{} {}", parts.empty() ? counted(count, "job") : std::to_string(count),
                                verdict == Verdict::no ? "skipped" : start_phrase(verdict)));
  }
  return parts.empty() ? "no job will start" : join(parts, ", ");
}

void show_settling_options(Screen& screen, std::size_t indent, const JobPlan& job) {
  if (!job.unknowns.empty()) screen.line(indent, {{"settle it with "}, {settling_options(job.unknowns), Tone::strong}});
}

/// The deciding reason, which is the first.
std::span<const Evidence> deciding(const std::vector<Evidence>& why) {
  return std::span(why).first(std::min<std::size_t>(1, why.size()));
}

/// What the user could supply to decide the jobs that may start.
void show_unknowns(Screen& screen, const std::vector<PlannedJob>& jobs) {
  constexpr std::size_t most_unknowns = 3;
  Strings unknowns;
  for (const PlannedJob& planned : jobs) add_all_unique(unknowns, planned.job().unknowns);
  unknowns.resize(std::min(unknowns.size(), most_unknowns));
  if (!unknowns.empty())
    screen.line(2, {{"decide those that may start with "}, {settling_options(unknowns), Tone::strong}});
}

void show_every_job(Screen& screen, const std::vector<JobPlan>& jobs, std::size_t indent) {
  constexpr std::size_t verdict_width = 6;
  for (const JobPlan& job : jobs) {
    screen.line(indent, {{padded(name_of(job.runs), verdict_width), tone_of(job.runs)}, {job.id}});
    const std::size_t inner = indent + verdict_width + 2;
    if (job.runs != Verdict::yes) screen.chain(inner, deciding(job.why));
    show_settling_options(screen, inner, job);
    // The checks of a started call are those of its jobs, which follow.
    if (job.jobs.empty() || job.runs == Verdict::no) {
      for (const std::string& check : job.checks) screen.line(inner, {{"check: ", Tone::faint}, {check}});
    }
    show_every_job(screen, job.jobs, indent + 2);
  }
}

void show_workflows(Screen& screen, const Plan& plan) {
  std::size_t width = 0;
  for (const WorkflowPlan& workflow : plan.workflows) width = std::max(width, printed_width(path::name(workflow.file)));
  for (const Verdict verdict : {Verdict::yes, Verdict::maybe, Verdict::no}) {
    for (const WorkflowPlan& workflow : plan.workflows) {
      if (workflow.starts != verdict) continue;
      screen.line(2, {{padded(path::name(workflow.file), width + 2), Tone::strong},
                      {verdict == Verdict::no ? "will not start" : tally(counted_jobs(workflow))}});
      if (verdict != Verdict::yes) screen.chain(4, deciding(workflow.why));
      show_every_job(screen, workflow.jobs, 4);
    }
  }
  screen.paragraph();
}

void show_totals(Screen& screen, const Plan& plan, bool all) {
  constexpr std::size_t most_workflows = 4;
  Strings started;
  std::vector<PlannedJob> jobs;
  for (const WorkflowPlan& workflow : plan.workflows) {
    if (workflow.starts == Verdict::no) continue;
    started.emplace_back(path::name(workflow.file));
    std::ranges::move(counted_jobs(workflow), std::back_inserter(jobs));
  }
  const std::string names = all || started.empty() ? "" : ": " + in_prose(started, most_workflows);
  screen.line(all ? 0 : 2,
              {{tally(jobs), Tone::strong},
               {fmt::format(", in {} of {}{}", started.size(), counted(plan.workflows.size(), "workflow"), names)}});
  if (all) return;
  show_unknowns(screen, jobs);
  screen.line(0, {{"--why JOB explains one job; --all lists them all.", Tone::faint}});
}

void show_invalid(Screen& screen, const std::vector<Evidence>& invalid) {
  if (invalid.empty()) return;
  screen.paragraph();
  screen.line(
      0,
      {{"invalid: ", Tone::red},
       {fmt::format("GitHub refuses {}, whose jobs neither start nor count here", counted(invalid.size(), "workflow")),
        Tone::strong}});
  screen.chain(2, invalid);
}

void show_event(Screen& screen, const Plan& plan) {
  screen.paragraph();
  screen.line(0, {{describe_event(plan), Tone::strong}, {":", Tone::strong}});
  screen.chain(2, plan.automatic_labels);
  const Event& event = plan.event;
  if (!event.change && (event.is_pull_request() || (event.name == "push" && !event.is_tag_push()))) {
    screen.line(2, {{"the changed files are unknown; give them with --changed FILE or --range A...B", Tone::yellow}});
  } else if (event.change && event.change->empty()) {
    screen.line(2, {{"nothing differs from the base; try a change with --changed FILE", Tone::yellow}});
  }
}

void show_reasons(Screen& screen, const PlannedJob& planned) {
  const WorkflowPlan& workflow = *planned.workflow;
  screen.paragraph();
  screen.line(0, {{job_name(workflow.file, planned.id()), Tone::strong},
                  {" "},
                  {start_phrase(planned.job().runs), tone_of(planned.job().runs)}});
  screen.line(2, {{fmt::format("the workflow {}", start_phrase(workflow.starts))}});
  screen.chain(4, workflow.why);
  if (workflow.starts == Verdict::no) return;
  for (const JobPlan* job : planned.calls) {
    screen.line(2, {{fmt::format("`{}` {}", job->id, start_phrase(job->runs))}});
    screen.chain(4, job->why);
    show_settling_options(screen, 4, *job);
    if (job->runs == Verdict::no) return;
  }
  for (const std::string& check : planned.job().checks) screen.line(2, {{"check: ", Tone::faint}, {check}});
}

}  // namespace

std::string plan_text(const Plan& plan, TextStyle style) {
  Screen screen(style.colour);
  if (plan.gaps.empty() && plan.event.change && !plan.event.change->empty()) {
    screen.line(0, {{plan.invalid.empty() ? "No gap found." : "No gap found in the valid workflows.", Tone::green}});
  }
  show_gaps(screen, plan.gaps, false, plan.event.fork, style.all);
  show_invalid(screen, plan.invalid);
  show_gaps(screen, plan.hints, true, plan.event.fork, style.all);
  show_shifts(screen, plan);
  show_event(screen, plan);
  if (style.all) show_workflows(screen, plan);
  show_totals(screen, plan, style.all);
  return screen.take();
}

std::string why_text(const Plan& plan, std::span<const PlannedJob> jobs, TextStyle style) {
  Screen screen(style.colour);
  show_event(screen, plan);
  for (const PlannedJob& job : jobs) show_reasons(screen, job);
  return screen.take();
}

}  // namespace willrun::report
