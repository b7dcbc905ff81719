#include "simulate/job_context.h"

#include "base/partial_text.h"
#include "simulate/github_context.h"
#include "simulate/run.h"
#include "workflow/fields.h"

namespace willrun {
namespace {

using expr::Value;

Value result_of(Verdict succeeded) {
  if (succeeded == Verdict::maybe) return Value::one_of({Value::string("success"), Value::string("skipped")});
  return Value::string(succeeded == Verdict::yes ? "success" : "skipped");
}

/// Outputs, variables and secrets are always strings; payloads and inputs also hold booleans.
Value assumed_value(const expr::Reference& reference, const std::string& text) {
  const bool typed = is_one_of(reference.path.front(), {"github", "inputs"}) && is_one_of(text, {"true", "false"});
  return typed ? Value::boolean(text == "true") : Value::string(text);
}

}  // namespace

JobContext::JobContext(Run& run, const Job& job, Value matrix) : run_(run), job_(job), matrix_(std::move(matrix)) {}

Value JobContext::lookup(const expr::Reference& reference) {
  for (const Read& read : reads_) {
    if (read.reference->key == reference.key) return use(read.result);
  }
  reads_.push_back({&reference, resolve(reference)});
  return use(reads_.back().result);
}

Value JobContext::call(std::string_view function, std::span<const Value> arguments) {
  if (function == "hashfiles") return Value::string(std::string(unknown_text));
  // What the status functions do with arguments is undocumented.
  if (!arguments.empty()) return Value::boolean(Verdict::maybe);
  if (function == "success") return Value::boolean(run_.ancestors_succeeded(job_));
  return Value::boolean(function == "always");
}

const Change* JobContext::read_change() {
  has_read_change_ = true;
  return run_.event().change.get();
}

bool JobContext::would_read(const std::vector<Read>& reads) {
  return std::ranges::all_of(reads, [&](const Read& read) { return resolve(*read.reference) == read.result; });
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
    result.value = github_value(reference, event, run_.top_workflow(), run_.simulator().settings());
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
  const auto needs = run_.simulator().graph().needs(job_);
  if (path.size() > 1) {
    const Job* need = run_.workflow().job(path[1]);
    const bool visible = need && (path[0] == "jobs" || has(needs, need));
    return visible ? need_value(*need, path.subspan(2)) : Traced{};
  }
  Value::Object members;
  for (const Job* need : needs) members.emplace_back(need->id, need_value(*need, {}).value);
  return {Value::object(std::move(members))};
}

Traced JobContext::need_value(const Job& need, std::span<const std::string> path) {
  if (path.size() >= 2 && path[0] == "outputs") return run_.output(need, path[1]);
  // Computing all outputs would run the job's steps, and `needs.*.result` never looks at them.
  const Value whole =
      Value::object({{"result", result_of(run_.succeeded(need))}, {"outputs", Value::unknown(Verdict::yes)}});
  return {whole.member(path), run_.decision(need).gates};
}

}  // namespace willrun
