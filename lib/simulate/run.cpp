#include "simulate/run.h"

#include <fmt/format.h>

#include "base/limits.h"
#include "base/partial_text.h"
#include "base/wording.h"
#include "expr/functions.h"
#include "simulate/github_context.h"
#include "simulate/read_cache.h"
#include "simulate/steps/steps.h"
#include "workflow/fields.h"

namespace willrun {
namespace {

using expr::Value;

/// Whether a value is the list of changed files itself, rather than a decision made from it.
bool lists_changed_files(const Traced& traced, const Change* change) {
  if (!change) return false;
  const std::string text = traced.value.text();
  return std::ranges::any_of(*change, [&](const ChangedFile& file) { return contains(text, file.path); });
}

std::string described(const Read& read) {
  const Value& value = read.result.value;
  const std::string& name = read.reference->spelling;
  const std::string_view start = known_prefix(value.characters());
  if (!value.is_known() && !start.empty()) return fmt::format("`{}` starts with '{}'", name, abbreviated(start, 60));
  if (!value.is_known()) return fmt::format("`{}` is unknown", name);
  if (before(value.text(), '/') == fork_owner) return fmt::format("`{}` names the fork", name);
  if (value.kind() == Value::Kind::null) return fmt::format("`{}` is not set", name);
  if (value.kind() == Value::Kind::string) return fmt::format("`{}` is '{}'", name, abbreviated(value.text(), 60));
  return fmt::format("`{}` is {}", name, abbreviated(expr::to_json(value), 60));
}

bool waits_for_success(const Condition& condition) {
  bool waits = !condition.checks_status;
  if (!waits) expr::walk(condition.expression, [&](const expr::Node& node) { waits |= node.function == "success"; });
  return waits;
}

bool is_computed(const Field& field) {
  return !field.content.holes.empty() || std::ranges::any_of(field.children, is_computed);
}

Value matrix_of(const Job& job, JobContext& context) {
  if (!job.strategy) return {};
  const Field& written = job.strategy["matrix"];
  return written ? evaluate(written, context) : evaluate(job.strategy, context).member("matrix");
}

bool is_empty_matrix(const Value& matrix) {
  bool has_source_of_rows = false;
  for (const auto& [key, list] : matrix.members()) {
    if (key == "exclude") continue;
    const bool is_empty = list.kind() == Value::Kind::array && list.items().empty();
    if (is_empty && key != "include") return true;
    has_source_of_rows = has_source_of_rows || !is_empty;
  }
  return matrix.kind() == Value::Kind::object && !has_source_of_rows;
}

FinishedSteps run_unobserved(JobContext& context) { return run_steps(context, nullptr); }

std::string result_name(const Job& job) { return fmt::format("needs.{}.result", job.id); }

Value zero_of(const Input& input) {
  if (input.type == "boolean") return Value::boolean(false);
  return input.type == "number" ? Value::number(0) : Value::string("");
}

}  // namespace

Run::Run(const CiModel& model, const Workflow& workflow, const Event& event)
    : model_(model),
      workflow_(workflow),
      event_(event),
      jobs_(workflow.jobs.size()),
      instances_left_(limits::job_instances) {}

Run::JobRecord& Run::record(const Job& job) {
  std::unique_ptr<JobRecord>& slot = jobs_[job.index];
  if (!slot) slot = std::make_unique<JobRecord>();
  return *slot;
}

const Decision& Run::decision(const Job& job) {
  std::optional<Decision>& slot = record(job).decision;
  if (slot) return *slot;
  Decision made = decide(job);
  if (made.runs != Verdict::no) decide_rows(job, made);
  return slot.emplace(std::move(made));
}

Decision Run::decide(const Job& job) {
  Decision decision;
  const Verdict ancestors = ancestors_succeeded(job);
  const bool implies_success = !job.condition.checks_status;
  const bool held_back = implies_success && ancestors == Verdict::no;
  // GitHub does not look at the condition then. We do for a known change, since it may be a second gate to mend.
  if (job.condition && (!held_back || event_.change)) {
    JobContext context(*this, job);
    expr::Result result = expr::evaluate(job.condition.expression, context);
    if (!result.error.empty() && result.error == expr::oversized_text().error) {
      record(job).limits_reached.push_back({job.condition.key, std::exchange(result.error, {})});
    }
    decision.condition = result.error.empty() ? result.value.truthy() : Verdict::no;
    if (!held_back) decision.error = result.error;
    decision.reads = context.reads();
  }
  decision.runs = implies_success ? both(ancestors, decision.condition) : decision.condition;
  if (decision.runs == Verdict::yes) return decision;
  if (ancestors == decision.runs && waits_for_success(job.condition)) {
    const auto all = model_.graph().ancestors(job);
    decision.held_by = *std::ranges::find_if(all, [&](const Job* need) { return succeeded(*need) == ancestors; });
  }
  add_causes(job, decision);
  return decision;
}

void Run::decide_rows(const Job& job, Decision& decision) {
  if (!is_computed(job.strategy)) return;
  JobContext context(*this, job);
  Value matrix;
  const Gates gates = context.gates_behind([&] { matrix = matrix_of(job, context); });
  if (is_empty_matrix(matrix)) {
    decision = {.runs = Verdict::no,
                .condition = decision.condition,
                .has_rows = Verdict::no,
                .fails = decision.runs,
                .gates = gates};
  } else if (!event_.change && !matrix.is_known() &&
             std::ranges::count(gates, Gate::Kind::change_filter, &Gate::kind) > 0) {
    // A list of the filters that matched is empty for some changes.
    decision.runs = decision.has_rows = decision.fails = Verdict::maybe;
    add_all_unique(decision.gates, gates);
  }
}

void Run::add_causes(const Job& job, Decision& decision) {
  if (decision.held_by) {
    decision.gates = this->decision(*decision.held_by).gates;
    for (const Job* ancestor : model_.graph().ancestors(job)) {
      if (decision.runs == Verdict::maybe) add_unknowns_of_result(*ancestor, decision.unknowns);
    }
  }
  const bool held_for_another_cause = decision.held_by && decision.runs == Verdict::no && decision.gates.empty();
  if (decision.condition != decision.runs || held_for_another_cause) return;
  for (const Read& read : decision.reads) {
    const Gates& gates = read.result.gates;
    if (!gates.empty() && gates.front().kind == Gate::Kind::script &&
        lists_changed_files(read.result, event_.change.get())) {
      add_unique(decision.gates, Gate{.kind = Gate::Kind::condition, .span = job.condition.key, .job = &job});
    } else {
      add_all_unique(decision.gates, gates);
    }
    if (decision.runs == Verdict::maybe) add_unknowns_of_read(job, read, decision.unknowns);
  }
}

void Run::add_unknowns_of_result(const Job& job, Strings& unknowns) {
  if (succeeded(job) != Verdict::maybe) return;
  add_all_unique(unknowns, decision(job).unknowns);
  if (decision(job).runs == Verdict::yes) add_unique(unknowns, result_name(job));
}

void Run::add_unknowns_of_read(const Job& job, const Read& read, Strings& unknowns) {
  if (read.result.value.is_known()) return;
  const Strings& path = read.reference->path;
  if (path.front() == "needs" && !has(path, "outputs")) {
    // A result is not free to choose: it follows from what decides the need.
    for (const Job* need : path.size() == 1 ? model_.graph().needs(job) : model_.graph().ancestors(job)) {
      if (path.size() == 1 || equal_ignoring_case(need->id, path[1])) add_unknowns_of_result(*need, unknowns);
    }
  } else if (read.reference->key.starts_with("github.event.pull_request.labels") && !event_.general) {
    for (const std::string& label : event_.possible_labels) {
      if (event_.change) add_unique(unknowns, label_unknown(label));
    }
  } else if (read.result.gates.empty() || event_.change) {
    add_unique(unknowns, read.reference->spelling);
  }
}

std::vector<Evidence> Run::explain(const Job& job) {
  const Decision& made = decision(job);
  if (made.has_rows == Verdict::no) {
    return {{job.strategy.span(),
             fmt::format("the matrix of `{}` is empty, so GitHub fails the job without starting it", job.id)}};
  }
  std::vector<Evidence> reasons;
  if (made.has_rows == Verdict::maybe) {
    reasons.push_back({job.strategy.span(),
                       fmt::format("the matrix of `{}` depends on the changed files, and may be empty", job.id)});
  }
  if (made.held_by) {
    const bool direct = has(model_.graph().needs(job), made.held_by);
    reasons.push_back({job.needs.front().span,
                       fmt::format("`{}` {} `{}`, which {} skipped", job.id, direct ? "needs" : "indirectly needs",
                                   made.held_by->id, made.runs == Verdict::no ? "is" : "may be")});
    if (decision(*made.held_by).runs == Verdict::yes) {
      reasons.push_back({made.held_by->span,
                         "all the jobs that it calls may be skipped, and GitHub does not document "
                         "its result then"});
    } else {
      append(reasons, explain(*made.held_by));
    }
  }
  if (!job.condition || (made.held_by && made.runs == Verdict::no)) return reasons;
  Strings values;
  for (const Read& read : made.reads) {
    if (made.condition != Verdict::maybe || !read.result.value.is_known()) values.push_back(described(read));
  }
  std::string text = fmt::format("the `if:` of `{}` ", job.id);
  if (!made.error.empty()) {
    text += "fails: " + made.error;
  } else {
    text += made.condition == Verdict::maybe ? "is undecided" : made.condition == Verdict::yes ? "is true" : "is false";
    if (!values.empty()) text += ": " + in_prose(values, 4);
  }
  reasons.push_back({job.condition.key, std::move(text)});
  for (const Gate& gate : made.condition == Verdict::no ? made.gates : Gates()) {
    if (gate.kind == Gate::Kind::script) reasons.push_back({gate.span, "this step decides from the changed files"});
    if (gate.kind == Gate::Kind::change_filter)
      reasons.push_back({gate.span, "this filter decides from the changed files"});
  }
  return reasons;
}

std::span<const Instance> Run::instances(const Job& job) {
  std::vector<Instance>& instances = record(job).instances;
  if (!instances.empty()) return instances;
  JobContext context(*this, job);
  const Value matrix = matrix_of(job, context);
  Matrix expanded = expand_matrix(matrix);
  if (!expanded.error.empty() && !is_empty_matrix(matrix)) {
    record(job).limits_reached.push_back({job.strategy.span(), "cannot list the rows: " + expanded.error});
  }
  const Workflow* callee = model_.graph().callee(job);
  for (MatrixRow& row : expanded.rows) {
    Instance& instance = instances.emplace_back(Instance{.row = std::move(row)});
    // Past the budget, a call is as opaque as one to another repository.
    if (!callee || instances_left() == 0) continue;
    --instances_left();
    instance.callee = std::make_unique<Run>(model_, *callee, event_);
    instance.callee->caller_ = Caller{this, &job, instance.row.values};
  }
  return instances;
}

const std::vector<Evidence>& Run::limits_reached(const Job& job) {
  decision(job);
  instances(job);
  return record(job).limits_reached;
}

Verdict Run::succeeded(const Job& job) {
  std::optional<Verdict>& slot = record(job).succeeded;
  if (slot) return *slot;
  Verdict verdict = decision(job).runs;
  if (verdict == Verdict::yes && model_.graph().callee(job)) {
    const auto runs_a_job = [](const Instance& instance) {
      return !instance.callee || std::ranges::any_of(instance.callee->workflow().jobs, [&](const Job& inner) {
        return instance.callee->decision(inner).runs == Verdict::yes;
      });
    };
    if (std::ranges::none_of(instances(job), runs_a_job)) {
      const std::string* assumed = event_.assumed(result_name(job));
      verdict = assumed ? verdict_of(equal_ignoring_case(*assumed, "success")) : Verdict::maybe;
    }
  }
  return slot.emplace(verdict);
}

Verdict Run::ancestors_succeeded(const Job& job) {
  std::optional<Verdict>& slot = record(job).ancestors_succeeded;
  if (slot) return *slot;
  const auto needs = model_.graph().needs(job);
  // Otherwise this goes through all the ancestors, the earliest first, so that a long chain costs no recursion.
  // A workflow with a cycle is not runnable, and never gets here.
  const bool needs_suffice =
      std::ranges::all_of(needs, [&](const Job* need) { return record(*need).ancestors_succeeded.has_value(); });
  Verdict all = Verdict::yes;
  for (const Job* earlier : needs_suffice ? needs : model_.graph().ancestors(job)) {
    all = both(all, both(succeeded(*earlier), ancestors_succeeded(*earlier)));
  }
  return slot.emplace(all);
}

Traced Run::instance_output(const Job& job, std::size_t index, std::string_view name) {
  const Instance& instance = instances(job)[index];
  if (instance.callee) {
    Run& callee = *instance.callee;
    JobContext context(callee, callee.workflow().jobs.front());
    return context.trace(callee.workflow().trigger("workflow_call")->outputs[name], context);
  }
  if (job.uses) return {Value::unknown()};
  record(job).outputs.resize(instances(job).size());
  auto& [steps, values] = record(job).outputs[index];
  if (const auto found = values.find(name); found != values.end()) return found->second;
  if (!steps) steps = model_.finished_steps().get(*this, job, instance.row.values, run_unobserved);
  JobContext context(*this, job, instance.row.values);
  return values.emplace(name, job_output(context, *steps, job.outputs[name])).first->second;
}

Traced Run::output(const Job& job, std::string_view name) {
  const Decision& made = decision(job);
  Traced result{Value::string(""), made.gates};
  if (made.runs == Verdict::no || (!job.uses && !job.outputs[name])) return result;
  // Of a matrix's rows, the last to finish with a value wins, and we cannot know their order.
  Value::Array values;
  bool from_certain_row = false;
  for (std::size_t index = 0; index < instances(job).size(); ++index) {
    const Traced one = instance_output(job, index, name);
    add_all_unique(result.gates, one.gates);
    if (one.value.text().empty()) continue;
    add_unique(values, as_text(one.value));
    from_certain_row = from_certain_row || instances(job)[index].row.certain;
  }
  if (!from_certain_row || made.runs == Verdict::maybe) values.push_back(Value::string(""));
  result.value = values.size() == 1 ? values.front() : Value::one_of(values);
  return result;
}

const Traced& Run::passed_input(const Input& input) {
  if (const auto found = inputs_.find(&input); found != inputs_.end()) return found->second;
  Traced result{zero_of(input)};
  const Field& passed = caller_->job->with[input.name.text];
  if (passed || input.default_value) {
    JobContext context(*caller_->run, *caller_->job, caller_->matrix);
    Traced given = context.trace(passed ? passed : input.default_value, context);
    if (input.type == "string") given.value = as_text(given.value);
    if (given.value.kind() != Value::Kind::null) result = std::move(given);
  }
  return inputs_.emplace(&input, std::move(result)).first->second;
}

Traced Run::input(std::span<const std::string> path) {
  if (!caller_) return {dispatch_inputs(event_, workflow_).member(path)};
  Value::Object all;
  for (const Input& declared : workflow_.trigger("workflow_call")->inputs) {
    if (path.empty()) {
      all.emplace_back(declared.name.text, passed_input(declared).value);
    } else if (equal_ignoring_case(declared.name.text, path.front())) {
      return passed_input(declared);
    }
  }
  if (path.empty()) return {Value::object(std::move(all))};
  // A callee also sees the inputs of the dispatch that started its caller.
  return event_.name == "workflow_dispatch" ? Traced{dispatch_inputs(event_, top_workflow()).member(path)} : Traced{};
}

}  // namespace willrun
