#include "cli/review.h"

#include <fmt/format.h>

#include "audit/audit.h"
#include "base/error.h"
#include "base/lists.h"
#include "base/path.h"
#include "cli/make_event.h"
#include "rules/paths/orphan_tests.h"
#include "rules/registry.h"

namespace willrun::cli {
namespace {

/// actions/checkout gives the merge of the pull request into its base, and the first parent of that is the base.
std::string checked_out_range(const Repository& repository, const github::PullRequest& pull_request) {
  const Git& git = repository.git_for("a comment on a pull request");
  const std::string tip = repository.commit() ? *repository.commit() : git.commit("HEAD");
  if (git.find_commit(tip + "^2") == pull_request.head_commit) return fmt::format("{0}^1..{0}", tip);
  if (tip == pull_request.head_commit) return fmt::format("{}...{}", pull_request.base_commit, tip);
  throw Error(
      "the commit that is read is neither the pull request's head nor its merge with both parents; "
      "give actions/checkout `fetch-depth: 2`, or name the commit with --rev");
}

void fill_in(EventOptions& options, const Repository& repository, const github::PullRequest& pull_request) {
  if (options.base.empty()) options.base = pull_request.base_branch;
  add_all_unique(options.labels, pull_request.labels);
  options.fork = options.fork || pull_request.fork;
  options.draft = options.draft || pull_request.draft;
  if (!options.names_change() && !pull_request.head_commit.empty()) {
    options.range = checked_out_range(repository, pull_request);
  }
}

/// Asking to widen a filter is fair only where `check` warns of it, so the comment keeps only those jobs.
void drop_deliberate_omissions(const Repository& repository, std::vector<ChangeGap>& gaps) {
  const auto asks_for_edit = [](const ChangeGap& gap) {
    return gap.labels.empty() && gap.jobs->front().filter && gap.jobs->front().for_pull_requests;
  };
  if (std::ranges::none_of(gaps, asks_for_edit)) return;
  const Findings warnings = run_audit(repository, {.rules = {std::string(rules::missing_path.name)}}).findings;
  std::map<std::pair<const void*, std::vector<Span>>, decltype(ChangeGap::jobs)> kept_jobs;
  for (ChangeGap& gap : gaps) {
    if (!asks_for_edit(gap)) continue;
    const auto names_it = [&](const std::string& subject) {
      return path::is_within(gap.file, without_suffix(subject, "/"));
    };
    std::vector<Span> filters;
    for (const Finding& warning : warnings) {
      if (std::ranges::any_of(warning.subjects, names_it)) filters.push_back(warning.span);
    }
    auto& kept = kept_jobs[{gap.jobs.get(), filters}];
    if (!kept) {
      std::vector<GapJob> jobs;
      std::ranges::copy_if(*gap.jobs, std::back_inserter(jobs),
                           [&](const GapJob& job) { return has(filters, job.filter); });
      kept = std::make_shared<const std::vector<GapJob>>(std::move(jobs));
    }
    gap.jobs = kept;
  }
  std::erase_if(gaps, [](const ChangeGap& gap) { return gap.jobs->empty(); });
}

/// A label that is on the pull request was once added, which starts the workflows that wait for `labeled`.
void drop_gaps_closed_by_labels(const Analysis& repo, Event event, Review& review) {
  event.action = "labeled";
  for (const std::string& label : event.labels) {
    if (review.gaps.empty() && review.hints.empty()) return;
    event.added_label = label;
    const Plan plan = make_plan(repo, event);
    const auto starts = [&](const GapJob& idle) {
      const auto workflow = std::ranges::find(plan.workflows, idle.workflow, &WorkflowPlan::file);
      if (workflow == plan.workflows.end()) return false;
      const auto job = std::ranges::find(workflow->jobs, idle.id, &JobPlan::id);
      return job != workflow->jobs.end() && job->runs != Verdict::no;
    };
    const auto is_closed = [&](const ChangeGap& gap) { return std::ranges::any_of(*gap.jobs, starts); };
    std::erase_if(review.gaps, is_closed);
    std::erase_if(review.hints, is_closed);
  }
}

bool changes_workflows(const Event& event) {
  return event.change && std::ranges::any_of(*event.change, [](const ChangedFile& file) {
           return is_workflow_path(file.path) || is_workflow_path(file.old_path);
         });
}

/// The state that the change starts from, read when it is first needed.
class BaseState {
 public:
  BaseState(const Repository& repository, std::string commit) : repository_(repository), commit_(std::move(commit)) {}

  const Analysis& analysis() {
    if (!snapshot_) snapshot_.emplace(repository_.snapshot_of(repository_.tree_at(commit_)));
    return snapshot_->analysis();
  }

  /// Tells the user when not. It can only know of the files that have been read.
  bool is_comparable(Session& session) {
    const std::string obstacle = why_not_comparable(analysis().tree(), repository_.tree());
    if (!obstacle.empty()) session.tell("cannot tell which jobs start or stop running: " + obstacle);
    return obstacle.empty();
  }

 private:
  const Repository& repository_;
  std::string commit_;
  std::optional<Snapshot> snapshot_;
};

/// The files and folders that the changed lines of workflows name outright.
Strings paths_spelled_out(const Tree& tree, const Change& change) {
  Strings paths;
  for (const ChangedFile& file : change) {
    const SourceFile* source = file.lines && is_workflow_path(file.path) ? tree.read(file.path) : nullptr;
    if (!source) continue;
    for (const ChangedLine& line : *file.lines) {
      if (line.only_precedes_removal || line.number < 1 || line.number > source->line_count()) continue;
      for (const std::string_view word : split_words(source->line_text(line.number), " \t\r,'\"[]()")) {
        paths.emplace_back(without_suffix(without_suffix(word, "/**"), "/"));
      }
    }
  }
  sort_unique(paths);
  return paths;
}

void add_shifts(const Analysis& repo, BaseState& base, const Event& event, Review& review, Session& session) {
  if (!event.change) return;
  const std::vector<const Workflow*> edited = workflows_with_edited_gates(repo, *event.change);
  if (edited.empty() && !changes_workflows(event)) return;
  std::vector<FileShift> file_shifts = find_file_shifts(base.analysis(), repo, edited, event);
  if (!base.is_comparable(session)) return;
  if (changes_workflows(event)) review.shifts = find_job_shifts(base.analysis(), repo, event, file_shifts);
  // That a filter follows a new or moved file is no news to whoever made it so.
  const Tree& earlier = base.analysis().tree();
  const Strings spelled = paths_spelled_out(repo.tree(), *event.change);
  const auto is_plain = [&](std::string_view gained) {
    for (gained = without_suffix(gained, "/"); !gained.empty(); gained = path::parent(gained)) {
      if (std::ranges::binary_search(spelled, gained)) return true;
    }
    return false;
  };
  for (FileShift& shift : file_shifts) {
    std::erase_if(shift.gained, [&](const std::string& path) {
      return path.ends_with('/') ? earlier.with_prefix(path).empty() : !earlier.find(path);
    });
    // Nor is a gain that one can read off the diff.
    if (!shift.lost.empty() || !std::ranges::all_of(shift.gained, is_plain))
      review.file_shifts.push_back(std::move(shift));
  }
}

std::vector<UnrunTest> unrun_new_tests(const Repository& repository, const Change& change) {
  std::vector<UnrunTest> tests;
  std::optional<Audit> audit;
  for (const ChangedFile& file : change) {
    if (file.kind != ChangeKind::added) continue;
    const auto orphan = rules::orphan_test_at(repository.analysis(), file.path);
    if (!orphan) continue;
    // The rule's findings have been through the configuration and the suppressions.
    if (!audit) audit = run_audit(repository, {.rules = {std::string(rules::orphan_test.name)}, .with_notes = true});
    const auto names_it = [&](const Finding& finding) { return has(finding.subjects, orphan->subject); };
    if (repository.tree().find(file.path) && std::ranges::none_of(audit->findings, names_it)) continue;
    tests.push_back({file.path, orphan->subject, orphan->job.workflow->path(), orphan->job.job->id, orphan->place});
  }
  return tests;
}

/// Drops the findings whose only news is a new test, which has a section of its own.
void drop_repeated_orphans(BaseState& base, Review& review) {
  if (review.unrun_tests.empty()) return;
  const auto is_no_news = [&](const std::string& subject) {
    if (std::ranges::count(review.unrun_tests, subject, &UnrunTest::entry) > 0) return true;
    return std::ranges::any_of(base.analysis().tree().with_prefix(subject), [&](const Entry& file) {
      return rules::orphan_test_at(base.analysis(), file.path).has_value();
    });
  };
  std::erase_if(review.findings, [&](const Finding& finding) {
    return finding.rule == rules::orphan_test.name && std::ranges::all_of(finding.subjects, is_no_news);
  });
}

}  // namespace

Review make_review(const Repository& repository, EventOptions options,
                   const std::optional<github::PullRequest>& in_actions, Session& session) {
  if (in_actions) fill_in(options, repository, *in_actions);
  // The activity stays `opened`: on `labeled` few workflows start, but those of the last push still count.
  const Event event = make_event(options, repository);
  Plan plan = make_plan(repository.analysis(), event);
  Review review{.fork = event.fork,
                .gaps = std::move(plan.gaps),
                .hints = std::move(plan.hints),
                .invalid = std::move(plan.invalid)};
  for (auto* gaps : {&review.gaps, &review.hints})
    std::erase_if(*gaps, [](const ChangeGap& gap) { return !gap.is_news; });
  drop_gaps_closed_by_labels(repository.analysis(), event, review);
  drop_deliberate_omissions(repository, review.gaps);

  if (event.change) review.unrun_tests = unrun_new_tests(repository, *event.change);
  std::erase_if(review.hints, [&](const ChangeGap& hint) {
    return std::ranges::count(review.unrun_tests, hint.file, &UnrunTest::file) > 0;
  });

  const std::string base = base_commit(repository, options.range, plan.event.base);
  if (base.empty()) return review;
  Audit audit = run_audit(repository, {.since = base});
  review.findings = std::move(audit.findings);
  if (!audit.withheld.empty()) session.tell(audit.withheld);
  BaseState earlier(repository, base);
  drop_repeated_orphans(earlier, review);
  add_shifts(repository.analysis(), earlier, plan.event, review, session);
  return review;
}

std::vector<FileShift> file_shifts_of(const Repository& repository, const std::string& commit, const Event& event,
                                      Session& session) {
  if (!event.change || commit.empty()) return {};
  const std::vector<const Workflow*> edited = workflows_with_edited_gates(repository.analysis(), *event.change);
  if (edited.empty()) return {};
  BaseState base(repository, commit);
  std::vector<FileShift> shifts = find_file_shifts(base.analysis(), repository.analysis(), edited, event);
  if (!base.is_comparable(session)) shifts.clear();
  return shifts;
}

}  // namespace willrun::cli
