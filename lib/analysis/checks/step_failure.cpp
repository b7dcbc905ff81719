#include "analysis/checks/step_failure.h"

#include <array>

#include "analysis/checks/script_failure.h"
#include "base/lists.h"
#include "workflow/fields.h"

namespace willrun {
namespace {

using expr::Value;

/// A step's view while none before it has failed: its status functions are about the steps, not the needs.
class BeforeAnyStepFails : public expr::Context {
 public:
  BeforeAnyStepFails(JobRef job, const Step& step, expr::Context& outer)
      : environments_{&step.env, &job.job->env, &job.workflow->env}, outer_(outer) {}

  Value lookup(const expr::Reference& reference) override {
    if (reference.path.front() != "env") return outer_.lookup(reference);
    return Value::string(variable(reference.path.back()).value_or(std::string(unknown_text)));
  }

  Value call(std::string_view function, std::span<const Value> /*arguments*/) override {
    return function == "hashfiles" ? Value::unknown() : Value::boolean(function == "always" || function == "success");
  }

  std::optional<std::string> variable(std::string_view name) {
    for (const Field* environment : environments_) {
      if (const Field& value = (*environment)[name]) return evaluate_text(value, outer_);
    }
    return std::nullopt;
  }

 private:
  std::array<const Field*, 3> environments_;
  expr::Context& outer_;
};

/// re-actors/alls-green wants a success from each job, unless one of two lists excuses it.
Verdict alls_green_fails(const Field& with, expr::Context& context) {
  const auto jobs = expr::from_json(evaluate_text(with["jobs"], context));
  const std::string may_fail = evaluate_text(with["allowed-failures"], context);
  const std::string may_skip = evaluate_text(with["allowed-skips"], context);
  if (!jobs || !jobs->is_known() || !is_known(may_fail)) return Verdict::maybe;
  // A list is JSON or is separated by commas.
  const auto lists = [](std::string_view list, std::string_view id) {
    return is_known(list) ? verdict_of(has(split_words(list, " \t\r\n,\"[]{}:"), id)) : Verdict::maybe;
  };
  Verdict fails = Verdict::no;
  for (const auto& [id, job] : jobs->members()) {
    const std::string result = job.member("result").text();
    if (result == "success" || lists(may_fail, id) == Verdict::yes) continue;
    fails = either(fails, result == "skipped" ? negate(lists(may_skip, id)) : Verdict::yes);
  }
  return fails;
}

Verdict action_fails(const Step& step, expr::Context& context) {
  const std::string& action = step.uses->repository;
  if (action == "re-actors/alls-green") return alls_green_fails(step.with, context);
  if (action == "actions/github-script" && trim(step.with["script"].text()).starts_with("core.setFailed(")) {
    return Verdict::yes;
  }
  return action == "actions/checkout" ? Verdict::no : Verdict::maybe;
}

Verdict command_fails(const CiModel& model, JobRef job, const Step& step, BeforeAnyStepFails& context) {
  std::string shell;
  for (const Field* given : {&step.shell, &job.job->defaults.shell, &job.workflow->defaults.shell}) {
    if (shell.empty()) shell = evaluate_text(*given, context);
  }
  const std::string script = evaluate_text(step.run, context);
  // This much means the same in every shell.
  if (trim(script) == "exit 1") return Verdict::yes;
  if (!is_one_of(shell, {"", "bash", "sh"})) return Verdict::maybe;
  return script_fails(model, script, step.run.span(), [&](std::string_view name) { return context.variable(name); });
}

}  // namespace

Verdict steps_fail(const CiModel& model, JobRef job, expr::Context& context) {
  Verdict any = Verdict::no;
  for (const Step& step : job.job->steps) {
    BeforeAnyStepFails scope(job, step, context);
    Verdict counts = step.condition ? expr::evaluate(step.condition.expression, scope).value.truthy() : Verdict::yes;
    if (step.continue_on_error) counts = both(counts, negate(evaluate(step.continue_on_error, scope).truthy()));
    if (counts == Verdict::no) continue;
    any = either(any, both(counts, step.uses ? action_fails(step, scope) : command_fails(model, job, step, scope)));
  }
  return any;
}

bool is_allowed_to_fail(const Job& job) { return (*job.node)["continue-on-error"].text() == "true"; }

}  // namespace willrun
