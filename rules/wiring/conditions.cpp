#include "rules/wiring/conditions.h"

#include <fmt/format.h>

#include <cmath>

#include "base/limits.h"
#include "base/lists.h"
#include "base/wording.h"
#include "rules/wiring/references.h"
#include "simulate/run.h"
#include "workflow/events.h"

namespace willrun {
namespace {

using expr::Node;
using expr::Value;

/// What the names in an expression refer to.
struct NameScope {
  const Workflow* workflow = nullptr;
  const Action* action = nullptr;
  std::span<const Step> steps;
};

bool is_equality(const Node& node) { return node.kind == Node::Kind::equal || node.kind == Node::Kind::not_equal; }
bool is_chain(const Node& node) { return node.kind == Node::Kind::logical_and || node.kind == Node::Kind::logical_or; }

bool is_text_literal(const Node& node) {
  return node.kind == Node::Kind::literal && node.value.kind() == Value::Kind::string;
}

bool gives_boolean(const Node& node) {
  if (is_chain(node)) return std::ranges::all_of(node.operands, gives_boolean);
  if (node.kind == Node::Kind::literal) return node.value.kind() == Value::Kind::boolean;
  return node.kind > Node::Kind::call || is_one_of(node.function, {"contains", "startswith", "endswith"});
}

const Input* trigger_input(const Workflow& workflow, std::string_view event, std::string_view name) {
  const Trigger* trigger = workflow.trigger(event);
  return trigger ? input_named(trigger->inputs, name) : nullptr;
}

/// Where a reference is declared to be a boolean.
std::optional<Evidence> boolean_origin(const expr::Reference& reference, const NameScope& scope) {
  if (is_listed(reference.key,
                "github.ref_protected github.event.pull_request.draft github.event.pull_request.merged "
                "github.event.pull_request.head.repo.fork github.event.repository.fork github.event.repository.private "
                "github.event.release.prerelease github.event.release.draft")) {
    return Evidence{};
  }
  if (reference.path.size() != 2 || reference.path[0] != "inputs" || !scope.workflow) return std::nullopt;
  std::optional<Evidence> origin;
  for (const char* event : {"workflow_call", "workflow_dispatch"}) {
    const Input* input = trigger_input(*scope.workflow, event, reference.path[1]);
    if (input && input->type != "boolean") return std::nullopt;
    if (input) origin = Evidence{input->name.span, fmt::format("`{}` has the type `boolean`", input->name.text)};
  }
  return origin;
}

/// Finds where a reference comes to hold `true` or `false` as text.
class FlagTracer {
 public:
  explicit FlagTracer(const CiModel& model) : model_(model) {}

  std::optional<Evidence> origin(const expr::Reference& reference, const NameScope& scope) {
    const Strings& path = reference.path;
    if (path.size() == 2 && path[0] == "inputs") return of_input(path[1], scope);
    if (path.size() != 4 || ++hops_ > limits::expression_depth) return std::nullopt;
    if (reference.key.starts_with("github.event.inputs.") && scope.workflow) {
      const Input* input = trigger_input(*scope.workflow, "workflow_dispatch", path[3]);
      if (!input || input->type != "boolean") return of_text_input(input);
      return Evidence{input->name.span, "`github.event.inputs` holds this boolean as text"};
    }
    if (path[2] != "outputs") return std::nullopt;
    if (path[0] == "steps") return of_step(step_named(scope.steps, path[1]), path[3]);
    const Job* job = scope.workflow && is_one_of(path[0], {"needs", "jobs"}) ? scope.workflow->job(path[1]) : nullptr;
    const Field* outputs = job ? declared_outputs(model_.graph(), *job) : nullptr;
    if (!outputs) return std::nullopt;
    const Workflow* callee = model_.graph().callee(*job);
    return of_output((*outputs)[path[3]], {.workflow = callee ? callee : scope.workflow, .steps = job->steps});
  }

 private:
  static std::optional<Evidence> of_text_input(const Input* input) {
    if (!input || input->type == "boolean" || input->default_value.text() != "false") return std::nullopt;
    return Evidence{input->default_value.span(), fmt::format("`{}` is text, and 'false' by default", input->name.text)};
  }

  static std::optional<Evidence> of_input(const std::string& name, const NameScope& scope) {
    if (scope.action) {
      // An action's inputs are text whatever `type` they claim.
      const Input* input = input_named(scope.action->inputs, name);
      if (!input || !is_one_of(input->default_value.text(), {"true", "false"})) return std::nullopt;
      return Evidence{input->name.span, "an action's inputs are always text"};
    }
    const Input* called = trigger_input(*scope.workflow, "workflow_call", name);
    return of_text_input(called ? called : trigger_input(*scope.workflow, "workflow_dispatch", name));
  }

  std::optional<Evidence> of_output(const Field& output, const NameScope& scope) {
    const auto& holes = output.content.holes;
    if (holes.size() != 1 || holes.front().length != output.text().size()) return std::nullopt;
    if (!gives_boolean(holes.front().expression)) return origin(holes.front().expression.reference, scope);
    return Evidence{output.span(), "an output holds this boolean as text"};
  }

  std::optional<Evidence> of_step(const Step* step, const std::string& name) {
    if (!step) return std::nullopt;
    if (const Action* action = local_action(model_.graph(), *step)) {
      return of_output(action->outputs[name], {.action = action, .steps = action->steps});
    }
    bool writes_false = false;
    if (is_change_detector(*step)) {
      const Value value = model_.change_detector(*step).output(name, nullptr).value;
      writes_false = has(value.alternatives(), Value::string("false"));
    } else {
      const std::string script = to_lower(step->run.text());
      const std::string line = name + "=false";
      writes_false = std::ranges::any_of(split_lines(script), [&](std::string_view written) {
        return contains(written, "github_output") && has(split_words(written, " \"'>"), line);
      });
    }
    if (!writes_false) return std::nullopt;
    return Evidence{step->span, "this step sets it to the text 'false' when the answer is no"};
  }

  const CiModel& model_;
  int hops_ = 0;
};

/// Examines one `if:`.
class ConditionChecker {
 public:
  ConditionChecker(const CiModel& model, const Condition& condition, const NameScope& scope)
      : model_(model), condition_(condition), scope_(scope) {}

  std::optional<ConstantTest> check(const Node& test) const {
    std::optional<ConstantTest> found;
    if (test.function == "format") {
      found = check_text(test);
    } else if (is_text_literal(test) && !test.value.text().empty()) {
      found = {.because = "text that is not empty counts as true",
               .help = "compare it with something: each side of `||` and `&&` is a whole test"};
    } else if (test.kind == Node::Kind::reference) {
      found = check_bare(test.reference);
    } else if (is_equality(test)) {
      const bool literal_first = test.operands[0].kind == Node::Kind::literal;
      const Node& literal = test.operands[literal_first ? 0 : 1];
      const Node& tested = test.operands[literal_first ? 1 : 0];
      if (literal.kind == Node::Kind::literal) found = check_never_equal(tested, literal.value);
      if (found) found->holds = test.kind == Node::Kind::not_equal;
    }
    if (found) found->span = condition_.locate(test);
    return found;
  }

 private:
  bool is_read_again(const expr::Reference& reference) const {
    int reads = 0;
    expr::walk(condition_.expression, [&](const Node& node) {
      const std::string_view key = without_prefix(node.reference.key, "github.event.");
      reads += key == without_prefix(reference.key, "github.event.") ? 1 : 0;
    });
    return reads > 1;
  }

  std::optional<ConstantTest> check_text(const Node& test) const {
    UnknownContext nothing;
    const bool mixed = &test == &condition_.expression && test.operands.front().offset == test.offset;
    if (!mixed || expr::evaluate(test, nothing).value.truthy() != Verdict::yes) return std::nullopt;
    return ConstantTest{.because = "text outside `${{ }}` makes the whole a string, which is never empty",
                        .help = "write the whole condition inside one `${{ }}`, or use none"};
  }

  std::optional<ConstantTest> check_bare(const expr::Reference& reference) const {
    auto origin = FlagTracer(model_).origin(reference, scope_);
    // `x && x != 'false'` only asks whether it is set.
    if (!origin || is_read_again(reference)) return std::nullopt;
    return ConstantTest{.because = "once it is set it is text, and the text 'false' counts as true",
                        .help = fmt::format("write `{} == 'true'`", reference.spelling),
                        .origin = std::move(origin)};
  }

  std::optional<ConstantTest> check_never_equal(const Node& tested, const Value& literal) const {
    const expr::Reference& reference = tested.reference;
    if (literal.kind() == Value::Kind::boolean && literal.truthy() == Verdict::yes) {
      auto origin = FlagTracer(model_).origin(reference, scope_);
      if (!origin) return std::nullopt;
      return ConstantTest{.because = "the text 'true' does not equal the boolean `true`",
                          .help = "compare with `'true'`, in quotes",
                          .origin = std::move(origin),
                          .redundant = is_read_again(reference)};
    }
    if (literal.kind() != Value::Kind::string || !std::isnan(literal.to_number())) return std::nullopt;
    const std::string text = literal.text();
    if (tested.kind == Node::Kind::logical_not) {
      return ConstantTest{.because = "`!` applies before the comparison, and a boolean equals no such text",
                          .help = "put the comparison in parentheses, or use `!=`"};
    }
    if (auto origin = boolean_origin(reference, scope_)) {
      return ConstantTest{.because = fmt::format("a boolean does not equal the text '{}'", abbreviated(text)),
                          .help = "compare with `true` or `false`, without quotes",
                          .origin = origin->span ? std::move(origin) : std::nullopt,
                          .redundant = is_read_again(reference)};
    }
    return check_impossible_name(reference, to_lower(text));
  }

  static std::optional<ConstantTest> check_impossible_name(const expr::Reference& reference, const std::string& text) {
    const auto outside = [&](std::string_view noun, std::string_view choices) -> std::optional<ConstantTest> {
      if (is_listed(text, choices)) return std::nullopt;
      const auto words = split_words(choices);
      const std::string guess = did_you_mean(text, {words.begin(), words.end()});
      return ConstantTest{.because = fmt::format("'{}' is no {}", abbreviated(text), noun),
                          .help = guess.empty() ? fmt::format("compare with a real {}", noun) : guess};
    };
    if (reference.key == "github.ref" && !text.starts_with("refs/")) {
      return ConstantTest{.because = "`github.ref` starts with `refs/`",
                          .help = "compare with the full ref, or use `github.ref_name`"};
    }
    if (is_one_of(reference.key, {"github.ref", "github.ref_name"}) && contains(text, '*')) {
      return ConstantTest{.because = "`==` takes no wildcards, and no ref has a `*` in its name",
                          .help = "use `startsWith`"};
    }
    if (reference.key == "github.event_name" && text == "workflow_call") {
      return ConstantTest{.because = "a called workflow sees its caller's event, never `workflow_call`",
                          .help = "to tell that the workflow was called, test an input that only callers set"};
    }
    // GitHub adds events, and starts some runs of its own with others, so only a near miss is certainly a slip.
    if (reference.key == "github.event_name") {
      auto unlisted = outside("event", event_names());
      return unlisted && unlisted->help.ends_with('?') ? unlisted : std::nullopt;
    }
    const Strings& path = reference.path;
    const bool is_result = path.size() == 3 && ((path[0] == "needs" && path[2] == "result") ||
                                                (path[0] == "steps" && is_listed(path[2], "outcome conclusion")));
    return is_result ? outside("result", "success failure cancelled skipped") : std::nullopt;
  }

  const CiModel& model_;
  const Condition& condition_;
  const NameScope& scope_;
};

void add_constant_tests(std::vector<ConstantTest>& found, const CiModel& model, const NameScope& scope, const Job* job,
                        const Step* step) {
  const Condition& condition = step ? step->condition : job->condition;
  if (!condition) return;
  const ConditionChecker checker(model, condition, scope);
  for (const Node* test : joined_tests(condition.expression)) {
    if (auto constant = checker.check(*test)) {
      constant->job = job;
      constant->step = step;
      found.push_back(std::move(*constant));
    }
  }
}

}  // namespace

std::vector<ConstantTest> constant_tests(const CiModel& model, JobRef job) {
  std::vector<ConstantTest> found;
  const NameScope scope{.workflow = job.workflow, .steps = job.job->steps};
  add_constant_tests(found, model, scope, job.job, nullptr);
  for (const Step& step : job.job->steps) add_constant_tests(found, model, scope, job.job, &step);
  return found;
}

std::vector<ConstantTest> constant_tests(const CiModel& model, const Action& action) {
  std::vector<ConstantTest> found;
  const NameScope scope{.action = &action, .steps = action.steps};
  for (const Step& step : action.steps) add_constant_tests(found, model, scope, nullptr, &step);
  return found;
}

std::vector<const Node*> joined_tests(const Node& condition) {
  if (!is_chain(condition) && condition.kind != Node::Kind::logical_not) return {&condition};
  std::vector<const Node*> tests;
  for (const Node& operand : condition.operands) append(tests, joined_tests(operand));
  return tests;
}

}  // namespace willrun
