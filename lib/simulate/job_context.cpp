#include "simulate/job_context.h"

#include "base/partial_text.h"
#include "simulate/github_context.h"
#include "simulate/run.h"
#include "workflow/fields.h"

namespace willrun {
namespace {

using expr::Value;

/// `may_fail` drops the assumption that a job which starts succeeds.
Value result_of(Verdict succeeded, bool may_fail) {
  if (may_fail) {
    return Value::one_of({Value::string(succeeded == Verdict::no ? "skipped" : "success"), Value::string("skipped"),
                          Value::string("failure"), Value::string("cancelled")});
  }
  if (succeeded == Verdict::maybe) return Value::one_of({Value::string("success"), Value::string("skipped")});
  return Value::string(succeeded == Verdict::yes ? "success" : "skipped");
}

bool is_about(const Event& event, const std::string& ref) {
  const std::string* branch = event.assumed("github.head_ref");
  if (branch && *branch == ref) return true;
  return !event.is_pull_request() && (event.ref == "refs/heads/" + ref || event.ref == "refs/tags/" + ref);
}

/// Whether `path` belongs to a reference in the job's own `if:`, and not to one that is merely spelled the same.
bool is_in_condition(const Job& job, std::span<const std::string> path) {
  bool found = false;
  expr::walk(job.condition.expression,
             [&](const expr::Node& node) { found = found || node.reference.path.data() == path.data(); });
  return found;
}

/// Outputs, variables and secrets are always strings; payloads and inputs also hold booleans, and lists as JSON.
Value assumed_value(const expr::Reference& reference, const std::string& text) {
  if (reference.key.starts_with("github.event") && (text.starts_with('[') || text.starts_with('{'))) {
    const bool is_prose = is_one_of(reference.path.back(), {"title", "body", "message"});
    if (auto json = is_prose ? std::nullopt : expr::from_json(text)) return std::move(*json);
  }
  const bool typed = is_one_of(reference.path.front(), {"github", "inputs"}) && is_one_of(text, {"true", "false"});
  return typed ? Value::boolean(text == "true") : Value::string(text);
}

/// What is assumed of the runner's own environment, as `env.NAME`.
Value assumed_environment(const Event& event) {
  Value::Object variables;
  for (const auto& [name, text] : event.assumptions) {
    if (name.starts_with("env.")) variables.emplace_back(after(name, '.'), Value::string(text));
  }
  return Value::object(std::move(variables));
}

}  // namespace

JobContext::JobContext(Run& run, const Job& job, Value matrix) : run_(run), job_(job), matrix_(std::move(matrix)) {}

const CiModel& JobContext::model() const { return run_.model(); }

const Workflow& JobContext::workflow() const { return run_.workflow(); }

Value JobContext::lookup(const expr::Reference& reference) {
  const auto [place, is_new] = read_places_.try_emplace(reference.key, asked_.reads.size());
  if (is_new) asked_.reads.push_back({&reference, resolve(reference)});
  return use(asked_.reads[place->second].result);
}

Value JobContext::call(std::string_view function, std::span<const Value> arguments) {
  if (function == "hashfiles") return Value::string(std::string(unknown_text));
  // What the status functions do with arguments is undocumented.
  if (!arguments.empty()) return Value::boolean(Verdict::maybe);
  const Verdict answer = status(function);
  add_unique(asked_.statuses, std::pair(std::string(function), answer));
  return Value::boolean(answer);
}

Verdict JobContext::status(std::string_view function) {
  if (function == "always") return Verdict::yes;
  Verdict trouble = run_.event().general ? Verdict::maybe : Verdict::no;
  if (function == "success") return both(run_.ancestors_succeeded(job_), negate(trouble));
  if (function == "failure") {
    for (const Job* earlier : model().graph().ancestors(job_)) trouble = either(trouble, run_.decision(*earlier).fails);
  }
  return trouble;
}

const Change* JobContext::read_change() {
  asked_.read_change = true;
  return run_.event().change.get();
}

bool JobContext::is_under_test(const std::string& ref) {
  const bool answer = is_about(run_.event(), ref);
  add_unique(asked_.refs, std::pair(ref, answer));
  return answer;
}

bool JobContext::would_answer(const Questions& questions) {
  using std::ranges::all_of;
  return all_of(questions.refs, [&](const auto& ref) { return is_about(run_.event(), ref.first) == ref.second; }) &&
         all_of(questions.reads, [&](const Read& read) { return resolve(*read.reference) == read.result; }) &&
         all_of(questions.statuses, [&](const auto& call) { return status(call.first) == call.second; });
}

Value JobContext::use(const Traced& traced) {
  add_all_unique(gates_, traced.gates);
  return traced.value;
}

Traced JobContext::trace(const Field& field, expr::Context& context) {
  Value value;
  Gates gates = gates_behind([&] { value = evaluate(field, context); });
  return {std::move(value), std::move(gates)};
}

Traced JobContext::resolve(const expr::Reference& reference) {
  const std::string& context = reference.path.front();
  const auto rest = std::span(reference.path).subspan(1);
  const Event& event = run_.event();
  Traced result{Value::unknown()};
  if (context == "github") {
    result.value = github_value(reference, event, run_.top_workflow(), run_.model().settings());
  } else if (reference.key == "env") {
    result.value = assumed_environment(event);
  } else if (context == "matrix") {
    result.value = matrix_.member(rest);
  } else if (context == "inputs") {
    result = run_.input(rest);
  } else if (context == "needs" || context == "jobs") {
    result = needs_value(reference.path);
  } else if (context == "secrets" && !rest.empty()) {
    if (rest.front() == "github_token") result.value = Value::unknown(Verdict::yes);
    if (rest.front() != "github_token" && event.fork && event.name == "pull_request") result.value = Value::string("");
  }
  if (!event.assumptions.empty() && !result.value.is_known()) {
    const auto assumed = event.assumptions.find(reference.key);
    if (assumed != event.assumptions.end()) result.value = assumed_value(reference, assumed->second);
  }
  return result;
}

Traced JobContext::needs_value(std::span<const std::string> path) {
  const auto needs = run_.model().graph().needs(job_);
  if (path.size() > 1) {
    const Job* need = run_.workflow().job(path[1]);
    // A job's `if:` sees indirect needs too, although the documentation says otherwise (actions/runner#2356).
    const bool visible = need && (path[0] == "jobs" || has(needs, need) ||
                                  (is_in_condition(job_, path) && has(model().graph().ancestors(job_), need)));
    return visible ? need_value(*need, path.subspan(2)) : Traced{};
  }
  Value::Object members;
  for (const Job* need : needs) members.emplace_back(need->id, need_value(*need, {}).value);
  return {Value::object(std::move(members))};
}

Traced JobContext::need_value(const Job& need, std::span<const std::string> path) {
  // Only a job with a status function runs after a failure, and only a general event stands for those too.
  const bool may_fail = run_.event().general && job_.condition.checks_status;
  if (path.size() >= 2 && path[0] == "outputs") {
    Traced output = run_.output(need, path[1]);
    if (may_fail) output.value = Value::one_of({output.value, Value::string("")});
    return output;
  }
  // Computing all outputs would run the job's steps, and `needs.*.result` never looks at them.
  const Verdict fails = run_.decision(need).fails;
  const Value result = fails == Verdict::yes && !may_fail
                           ? Value::string("failure")
                           : result_of(run_.succeeded(need), may_fail || fails != Verdict::no);
  const Value whole = Value::object({{"result", result}, {"outputs", Value::unknown(Verdict::yes)}});
  return {whole.member(path), run_.decision(need).gates};
}

}  // namespace willrun
