#include <fmt/format.h>

#include <map>
#include <set>

#include "base/lists.h"
#include "base/path.h"
#include "base/wording.h"
#include "rules/registry.h"
#include "rules/triggers/group_claims.h"

namespace willrun::rules {
namespace {

std::string claimant(const GroupClaim& claim) {
  const std::string_view started = path::name(claim.started->path());
  if (claim.steps.empty()) return fmt::format("`{}`", started);
  Strings jobs;
  jobs.reserve(claim.steps.size());
  for (const ClaimStep& step : claim.steps) {
    const bool is_short = step.row_label.size() <= 40;
    const std::string row = is_short ? step.row_label : fmt::format("row {}", step.row + 1);
    jobs.push_back(row.empty() || !is_known(step.row_label) ? step.job->id : fmt::format("{} ({})", step.job->id, row));
  }
  const std::string job = fmt::format("the job `{}` of `{}`", join(jobs, " / "), started);
  return claim.whole ? fmt::format("`{}` as called by {}", path::name(claim.whole->path()), job) : job;
}

/// Whether it has work to lose, given that its first `depth` steps run.
bool surely_works(const GroupClaim& claim, std::size_t depth) {
  return claim.has_work && std::ranges::all_of(std::span(claim.steps).subspan(depth),
                                               [](const ClaimStep& step) { return step.runs == Verdict::yes; });
}

/// How many steps two claims of one run have in common.
std::size_t common_depth(const GroupClaim& first, const GroupClaim& second) {
  const auto same = [](const ClaimStep& a, const ClaimStep& b) { return a.job == b.job && a.row == b.row; };
  return static_cast<std::size_t>(std::ranges::mismatch(first.steps, second.steps, same).in1 - first.steps.begin());
}

/// A dispatch, a schedule and the end of a run each start a workflow of their own.
bool starts_all_listeners(const Trigger& trigger) {
  return !is_listed(trigger.event, "workflow_dispatch schedule workflow_run");
}

class ClashSearch {
 public:
  ClashSearch(const JobGraph& graph, Findings& out) : graph_(graph), out_(out) {}

  /// The claims share a group, and each comes after those that enclose it.
  void check_group(const std::vector<GroupClaim>& claims, const Event& event) {
    for (std::size_t later = 0; later < claims.size(); ++later) {
      const GroupClaim& claim = claims[later];
      std::size_t earlier_rows = 0;
      for (const GroupClaim& other : std::span(claims).first(later)) {
        if (reported_.contains(claim.written)) break;
        if (other.trigger == claim.trigger) {
          check_within_run(other, claim, earlier_rows);
        } else if (other.started != claim.started && starts_all_listeners(*claim.trigger)) {
          check_workflows(other, claim);
        }
      }
    }
    if (!event.is_pull_request() || event.action == "closed") return;
    for (const GroupClaim& claim : claims) check_pull_requests(claim);
  }

 private:
  void check_within_run(const GroupClaim& first, const GroupClaim& second, std::size_t& earlier_rows) {
    const std::size_t depth = common_depth(first, second);
    if (depth == first.steps.size()) {
      report(first, second,
             fmt::format("{} asks for the concurrency group that {} already holds, so GitHub cancels it as a deadlock",
                         claimant(second), claimant(first)),
             second.whole ? "remove this group, or give it a fixed prefix: in a called workflow, `github.workflow` "
                            "is the caller's name"
                          : "remove this group, or add the job's name to it");
      return;
    }
    const Job* job = first.steps[depth].job;
    const Job* other_job = second.steps[depth].job;
    if (job == other_job) {
      if (surely_works(first, depth + 1) && surely_works(second, depth + 1) && first.written == second.written) {
        check_rows(first, second, *job, ++earlier_rows);
      }
    } else if (one_cancels(first, second, depth) && !has(graph_.ancestors(*job), other_job) &&
               !has(graph_.ancestors(*other_job), job)) {
      report_cancelling(first, second, "add something to the group that tells the jobs apart, such as their names");
    }
  }

  void check_rows(const GroupClaim& first, const GroupClaim& second, const Job& job, std::size_t earlier_rows) {
    const Field& limit = job.strategy["max-parallel"];
    const long long at_once = limit ? parse_integer(limit.text()).value_or(1) : 3;
    if (second.cancels && at_once > 1) {
      report_cancelling(first, second, "add the matrix's values to the group");
    } else if (!second.queues && at_once > 2 && earlier_rows > 1 && second.steps.back().job == &job) {
      report(first, second,
             fmt::format("three or more rows of `{}` share a concurrency group in which only one may wait, so GitHub "
                         "cancels the rest",
                         job.id),
             "add the matrix's values to the group, or set `max-parallel: 1` to run the rows in turn");
    }
  }

  void check_workflows(const GroupClaim& first, const GroupClaim& second) {
    if (!one_cancels(first, second, 0)) return;
    report_cancelling(first, second,
                      first.started->name == second.started->name
                          ? "give the workflows different names, and have `${{ github.workflow }}` in the group"
                          : "add `${{ github.workflow }}` to the group");
  }

  void check_pull_requests(const GroupClaim& claim) {
    if (!claim.cancels || !claim.is_same_for_all_pull_requests() || !surely_works(claim, 0)) return;
    report(claim, claim,
           fmt::format("{} has one concurrency group for all pull requests, so a run for one cancels that of another",
                       claimant(claim)),
           "add `${{ github.event.pull_request.number || github.ref }}` to the group");
  }

  static bool one_cancels(const GroupClaim& first, const GroupClaim& second, std::size_t depth) {
    return (first.cancels || second.cancels) && surely_works(first, depth) && surely_works(second, depth);
  }

  void report_cancelling(const GroupClaim& first, const GroupClaim& second, std::string_view help) {
    report(first, second,
           fmt::format("{} and {} can start together in one concurrency group, and then one cancels the other",
                       claimant(first), claimant(second)),
           help);
  }

  void report(const GroupClaim& first, const GroupClaim& second, std::string message, std::string_view help) {
    if (!reported_.insert(second.written).second) return;
    Finding finding{.span = second.written->span(),
                    .message = std::move(message),
                    .help = std::string(help),
                    .subjects = {second.written->text()},
                    .identity = (second.whole ? "" : second.steps.back().job->id) + ":" + second.written->text()};
    for (const GroupClaim* claim : {&first, &second}) {
      const std::string group = replace_all(claim->group, std::to_string(Event::number), "<number>");
      add_unique(finding.evidence,
                 Evidence{claim->written->span(),
                          fmt::format("on `{}`, {} gets the group `{}`{}", claim->trigger->event, claimant(*claim),
                                      abbreviated(group), claim->cancels ? ", with `cancel-in-progress`" : "")});
    }
    out_.push_back(std::move(finding));
  }

  const JobGraph& graph_;
  Findings& out_;
  std::set<const Field*> reported_;
};

void check_concurrency(const Analysis& repo, Findings& out) {
  ClashSearch search(repo.graph(), out);
  for (const Event& event : claiming_events(repo.model())) {
    std::map<std::string, std::vector<GroupClaim>> groups;
    for (GroupClaim& claim : group_claims(repo.model(), event)) {
      std::vector<GroupClaim>& rivals = groups[to_lower(claim.group)];
      rivals.push_back(std::move(claim));
    }
    for (const auto& group : groups) search.check_group(group.second, event);
  }
}

}  // namespace

const Rule concurrency_clash{
    .name = "concurrency-clash",
    .summary = "Runs that should both finish share a concurrency group",
    .what =
        "A warning for a job or called workflow that asks for the group that its own run holds. With "
        "`cancel-in-progress`, also for a group shared by two workflows that one event starts, by two jobs or matrix "
        "rows that run side by side, or by all pull requests. A group that does not cancel is taken for a deliberate "
        "lock, unless three rows of one matrix ask for it at once and only one may wait. A group whose value is "
        "unknown is not reported.",
    .why = "One run cancels the other, so its work is not done, and which one loses may differ each time.",
    .fix =
        "Add to the group what tells the runs apart: `github.workflow`, the matrix's values or the pull request's "
        "number. In a called workflow `github.workflow` is the caller's name, so use a fixed prefix there.",
    .example = {{".github/workflows/ci.yml", R"(on: pull_request
jobs:
  test:
    strategy:
      matrix:
        os: [ubuntu-latest, macos-latest]
    concurrency:
      group: test-${{ github.ref }}
      cancel-in-progress: true
    runs-on: ${{ matrix.os }}
    steps: [run: make test]
)"}},
    .check = check_concurrency};

}  // namespace willrun::rules
