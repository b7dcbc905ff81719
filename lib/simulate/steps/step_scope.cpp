#include "simulate/steps/step_scope.h"

#include "base/partial_text.h"
#include "simulate/github_context.h"
#include "workflow/fields.h"

namespace willrun {
namespace {

using expr::Value;

std::string system_named_by(std::string_view runner) {
  const std::string name = to_lower(runner);
  const auto is_windows = [](std::string_view word) { return trim(word, "0123456789") == "win"; };
  if (contains(name, "windows") || name.starts_with("win") ||
      std::ranges::any_of(split_words(name, " -_.=,"), is_windows))
    return "MINGW64_NT-\x01";
  if (contains(name, "macos") || contains(name, "xcode")) return "Darwin";
  if (contains(name, "ubuntu") || contains(name, "linux")) return "Linux";
  return std::string(unknown_text);
}

Value runner_os(const std::string& system) {
  if (system.starts_with("MINGW")) return Value::string("Windows");
  if (!is_known(system)) return Value::unknown(Verdict::yes);
  return Value::string(system == "Darwin" ? "macOS" : system);
}

/// The variables that the runner sets from its contexts.
const TextMap<expr::Reference>& context_variables() {
  static const TextMap<expr::Reference> variables = [] {
    TextMap<expr::Reference> all;
    for (const std::string_view name :
         split_words("github.action_path github.actor github.api_url github.base_ref github.event_name github.head_ref "
                     "github.ref github.ref_name github.ref_type github.repository github.repository_owner "
                     "github.server_url github.sha github.workflow github.workspace runner.os runner.temp")) {
      all.emplace(to_upper(replace_all(name, ".", "_")), reference_to(name));
    }
    return all;
  }();
  return variables;
}

std::optional<std::string> fixed_variable(std::string_view name) {
  if (name == "GITHUB_OUTPUT") return std::string(output_file);
  if (name == "GITHUB_ENV") return std::string(environment_file);
  if (name == "GITHUB_PATH") return "/github/files/path";
  if (name == "GITHUB_STEP_SUMMARY") return "/github/files/summary";
  if (name == "HOME") return "/github/home";
  if (name == "CI" || name == "GITHUB_ACTIONS") return "true";
  return std::nullopt;
}

}  // namespace

const std::string& JobState::system() {
  if (known_system) return *known_system;
  const Job& job = context.job();
  if (job.uses) return known_system.emplace(system_named_by(job.uses->path));
  if (job.container) return known_system.emplace("Linux");
  const Value runner = evaluate(job.runs_on, context);
  std::string labels = runner.text();
  for (const Value& list : {runner, runner.member("labels")}) {
    labels += list.text();
    for (const Value& label : list.items()) labels += label.text();
  }
  return known_system.emplace(system_named_by(labels));
}

StepScope::StepScope(StepScope& caller, const Action& action, std::string directory, const StepResults& results)
    : job_(caller.job_),
      results_(results),
      caller_(&caller),
      action_(&action),
      action_directory_(std::move(directory)) {}

Value StepScope::lookup(const expr::Reference& reference) {
  const std::string& context = reference.path.front();
  const auto rest = std::span(reference.path).subspan(1);
  if (context == "steps") return step_value(rest);
  if (context == "inputs" && action_) return rest.empty() ? Value::unknown(Verdict::yes) : action_input(rest.front());
  if (reference.key == "github.action_path") return Value::string(action_directory_);
  if (reference.key == "runner.os") return runner_os(job_.system());
  if (reference.key == "runner.temp") return Value::string("/github/temp");
  if (reference.key == "job.status") return Value::string("success");
  if (context != "env") return job_.context.lookup(reference);
  if (rest.empty()) return Value::unknown(Verdict::yes);
  const std::string_view name = after(reference.spelling, '.');
  for (const std::string& spelling : {std::string(name), to_upper(name)}) {
    if (auto value = declared_variable(spelling)) return std::move(*value);
  }
  return job_.environment_open ? Value::unknown() : Value::string("");
}

Value StepScope::call(std::string_view function, std::span<const Value> /*arguments*/) {
  if (function == "hashfiles") return Value::string(std::string(unknown_text));
  return Value::boolean(function == "always" || function == (failing_ ? "failure" : "success"));
}

std::optional<Value> StepScope::variable_in(const Field& env, std::string_view name) {
  if (env && env.node->is_scalar()) return Value::unknown();
  const auto found = std::ranges::find(env.children, name, &Field::name);
  if (found == env.children.end()) return std::nullopt;
  // A step's own variables are not visible to each other.
  const bool of_step = step_ && &env == &step_->env;
  const Step* step = std::exchange(step_, nullptr);
  const std::string text = of_step ? evaluate_text(*found, *this) : evaluate_text(*found, job_.context);
  step_ = step;
  return Value::string(text);
}

std::optional<Value> StepScope::declared_variable(std::string_view name) {
  if (step_) {
    if (auto value = variable_in(step_->env, name)) return value;
  }
  if (caller_) return caller_->declared_variable(name);
  if (const auto set = job_.environment.find(name); set != job_.environment.end()) return job_.context.use(set->second);
  // A called workflow does not get its caller's variables.
  if (job_.context.job().uses) return std::nullopt;
  if (auto value = variable_in(job_.context.job().env, name)) return value;
  return variable_in(job_.context.workflow().env, name);
}

std::optional<std::string> StepScope::variable(std::string_view name) {
  if (auto fixed = fixed_variable(name)) return fixed;
  if (const auto found = context_variables().find(name); found != context_variables().end()) {
    return lookup(found->second).text();
  }
  const auto value = declared_variable(name);
  return value ? std::optional(value->text()) : std::nullopt;
}

Value StepScope::step_value(std::span<const std::string> path) {
  if (path.size() < 2) return Value::unknown();
  const auto found = results_.by_id.find(path[0]);
  if (found == results_.by_id.end()) return results_.cut_short ? Value::unknown() : Value();
  const StepResult& step = found->second;
  if (path[1] != "outputs") {
    Value::Array outcomes;
    if (step.ran != Verdict::no) outcomes.push_back(Value::string("success"));
    if (step.ran != Verdict::yes) outcomes.push_back(Value::string("skipped"));
    if (step.ran != Verdict::no && step.may_fail && path[1] == "outcome") outcomes.push_back(Value::string("failure"));
    return job_.context.use({outcomes.size() == 1 ? outcomes.front() : Value::one_of(outcomes), step.gates});
  }
  if (path.size() == 2) return Value::unknown(Verdict::yes);
  Traced output{step.open ? Value::unknown() : Value::string(""), step.gates};
  if (step.detector) {
    output = step.detector->output(path[2], job_.context.read_change());
  } else if (const auto set = step.outputs.find(path[2]); set != step.outputs.end()) {
    output = set->second;
  }
  if (step.ran == Verdict::maybe && output.value != Value::string("")) {
    output.value = Value::one_of({output.value, Value::string("")});
  }
  return job_.context.use(output);
}

Value StepScope::action_input(const std::string& name) {
  if (const Field& passed = caller_->step_->with[name]) return Value::string(evaluate_text(passed, *caller_));
  const auto declared = std::ranges::find_if(
      action_->inputs, [&](const Input& input) { return equal_ignoring_case(input.name.text, name); });
  if (declared == action_->inputs.end() || !add_unique(inputs_in_progress_, name)) return Value::string("");
  std::string text = evaluate_text(declared->default_value, *this);
  inputs_in_progress_.pop_back();
  return Value::string(std::move(text));
}

}  // namespace willrun
