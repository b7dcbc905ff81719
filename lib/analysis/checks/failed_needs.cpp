#include "analysis/checks/failed_needs.h"

#include "analysis/checks/step_failure.h"
#include "workflow/fields.h"

namespace willrun {
namespace {

using expr::Value;

/// The work grows with the square of a workflow's jobs.
constexpr std::size_t most_jobs_followed = 300;

/// What a job and its steps read once a job that it needs has failed.
class AfterFailure : public expr::Context {
 public:
  AfterFailure(Run& run, const Job& job, const FailedNeeds::Fates& fates)
      : usual_(run, job, Value::unknown()), needs_(run.model().graph().needs(job)), fates_(fates) {}

  Value lookup(const expr::Reference& reference) override {
    const Strings& path = reference.path;
    if (path.front() != "needs") return usual_.lookup(reference);
    if (path.size() > 2 && path[2] == "outputs") {
      const auto found = fates_.find(usual_.workflow().job(path[1]));
      if (found == fates_.end()) return usual_.lookup(reference);
      return found->second.runs == Verdict::no && path.size() > 3 ? Value::string("") : Value::unknown();
    }
    // The outputs are left out, so that `toJSON(needs)` is known text.
    Value::Object members;
    for (const Job* need : needs_) {
      members.emplace_back(need->id, Value::object({{"result", result(*need)}, {"outputs", Value::object({})}}));
    }
    return Value::object(std::move(members)).member(std::span(path).subspan(1));
  }

  Value call(std::string_view function, std::span<const Value> /*arguments*/) override {
    return Value::boolean(function == "always" || function == "failure");
  }

 private:
  Value result(const Job& need) const {
    const auto found = fates_.find(&need);
    const FailedNeeds::Fate fate = found == fates_.end() ? FailedNeeds::Fate() : found->second;
    Value::Array results;
    if (fate.runs != Verdict::yes) results.push_back(Value::string("skipped"));
    if (fate.runs != Verdict::no && fate.fails != Verdict::no) results.push_back(Value::string("failure"));
    if (fate.runs != Verdict::no && fate.fails != Verdict::yes) results.push_back(Value::string("success"));
    return Value::one_of(results);
  }

  JobContext usual_;
  std::span<const Job* const> needs_;
  const FailedNeeds::Fates& fates_;
};

/// Whether it sums up its needs, or looks at their results beside its own work.
bool judges_needs(const Job& job) {
  bool reads = false;
  const auto visit = [&](const expr::Node& root, const yaml::Node& /*scalar*/) {
    expr::walk(root, [&](const expr::Node& node) {
      reads = reads || (before(node.reference.key, '.') == "needs" && !has(node.reference.path, "outputs"));
    });
  };
  for_each_expression(job.env, visit);
  for (const Step& step : job.steps) for_each_expression(step, visit);
  return reads || sums_up_needs(job);
}

}  // namespace

bool sums_up_needs(const Job& job) {
  const auto checks_out = [](const Step& step) { return step.uses && contains(step.uses->repository, "checkout"); };
  return !job.needs.empty() && !job.uses && std::ranges::none_of(job.steps, checks_out);
}

FailedNeeds::Fate FailedNeeds::fate_after(const Job& failed, const Job& job) {
  if (!job.condition.checks_status) return {.runs = Verdict::no};
  if (run_.workflow().jobs.size() > most_jobs_followed) return {Verdict::maybe, Verdict::maybe};
  const JobGraph& graph = run_.model().graph();
  Fates& fates = fates_[&failed];
  fates[&failed] = {.fails = Verdict::yes};
  const auto follow = [&](const Job& later) {
    const auto is_touched = [&](const Job* need) { return fates.contains(need); };
    if (fates.contains(&later) || std::ranges::none_of(graph.needs(later), is_touched)) return;
    AfterFailure context(run_, later, fates);
    Fate fate{.runs = Verdict::no};
    if (later.condition.checks_status) fate.runs = expr::evaluate(later.condition.expression, context).value.truthy();
    if (fate.runs != Verdict::no && judges_needs(later)) {
      fate.fails = steps_fail(run_.model(), {&run_.workflow(), &later}, context);
    }
    fates[&later] = fate;
  };
  for (const Job* earlier : graph.ancestors(job)) follow(*earlier);
  follow(job);
  return fates.at(&job);
}

NeedFailures FailedNeeds::of(const Job& job) {
  const JobGraph& graph = run_.model().graph();
  const bool judges = judges_needs(job);
  NeedFailures failures;
  for (const Job* need : run_.workflow().jobs.size() > most_jobs_followed ? graph.needs(job) : graph.ancestors(job)) {
    if (run_.decision(*need).runs == Verdict::no || is_allowed_to_fail(*need)) continue;
    const Fate fate = fate_after(*need, job);
    if (fate.runs == Verdict::no) {
      failures.skipping.push_back(need);
    } else if (both(fate.runs, fate.fails) == Verdict::yes) {
      failures.caught.push_back(need);
    } else if (judges && fate.fails == Verdict::no) {
      failures.ignored.push_back(need);
      if (has(graph.needs(job), need)) failures.only_through_skips = false;
    } else if (judges || fate.runs == Verdict::maybe) {
      failures.undecided.push_back(need);
    }
  }
  return failures;
}

}  // namespace willrun
