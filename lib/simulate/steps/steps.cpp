#include "simulate/steps/steps.h"

#include <fmt/format.h>

#include "base/limits.h"
#include "base/partial_text.h"
#include "base/path.h"
#include "simulate/github_context.h"
#include "simulate/models/script_inputs.h"
#include "simulate/models/test_infra.h"
#include "simulate/steps/step_host.h"
#include "workflow/fields.h"

namespace willrun {
namespace {

using expr::Value;

Strings hole_values(const Field& scalar, expr::Context& context) {
  Strings values;
  for (const auto& hole : scalar.content.holes) values.push_back(expr::evaluate(hole.expression, context).value.text());
  return values;
}

/// A scalar with its holes filled in, each line still at its place in the file.
Excerpt filled_in(const Field& scalar, expr::Context& context) {
  const Excerpt& source = scalar.node->scalar;
  const Strings values = hole_values(scalar, context);
  std::string text;
  std::vector<Excerpt::Shift> shifts;
  std::size_t hole = 0;
  for (std::size_t at = 0; at < source.text().size();) {
    const std::size_t next_hole = hole < values.size() ? scalar.content.holes[hole].offset : source.text().size();
    shifts.push_back({static_cast<std::uint32_t>(text.size()), source.locate(at, 0).offset});
    if (at == next_hole) {
      text += values[hole];
      at += scalar.content.holes[hole++].length;
      continue;
    }
    const std::size_t end = std::min(next_hole - 1, source.text().find('\n', at)) + 1;
    text.append(source.text(), at, end - at);
    at = end;
  }
  return {std::move(text), source.locate(0, 0), std::move(shifts)};
}

/// GitHub's own actions set only their tools' variables, unless they run a script that does more.
bool may_export_anything(const Step& step) {
  const std::string& script = step.with["script"].text();
  return !step.uses->repository.starts_with("actions/") || contains(script, "exportVariable") ||
         contains(script, "GITHUB_ENV") || contains(script, "require(") || contains(script, "import(");
}

class StepRunner {
 public:
  StepRunner(JobContext& context, Observer* observer)
      : job_{.context = context, .observer = observer, .workspace = Workspace(context.model().tree())},
        model_(context.model()),
        surroundings_(job_),
        host_(surroundings_) {}

  FinishedSteps run() && {
    if (job_.observer) job_.observer->begin(host_);
    const Job& job = job_.context.job();
    StepResults results;
    StepScope scope(job_, results);
    if (job.uses) {
      call_remote_workflow(job, scope);
      return {};
    }
    report_variables(job_.context.workflow().env);
    report_variables(job.env);
    run_list(job.steps, scope, results, true);
    return {std::move(results), std::move(job_.environment), job_.environment_open};
  }

 private:
  Outputs outputs_of(const Field& declared, StepScope& scope) {
    Outputs outputs;
    for (const Field& output : declared.children) outputs[to_lower(output.name())] = job_.context.trace(output, scope);
    return outputs;
  }

  void run_list(std::span<const Step> steps, StepScope& scope, StepResults& results, bool certain) {
    for (const Step& step : steps) {
      if (++steps_taken_ > limits::job_instances) {
        if (steps_taken_ == limits::job_instances + 1) {
          report_limit(step.span, fmt::format("the job takes more than {} steps", limits::job_instances));
        }
        results.cut_short = job_.environment_open = true;
        job_.environment.clear();
        break;
      }
      scope.set_step(&step);
      StepResult result{.may_fail = static_cast<bool>(step.continue_on_error)};
      surroundings_.begin_step(scope, step.span, result);
      bool composite = false;
      const Gates gates = job_.context.gates_behind([&] {
        const Gates own = job_.context.gates_behind([&] { result.ran = step_verdict(step, scope); });
        if (job_.observer && !own.empty()) job_.observer->gated_step(step, own);
        // As for a gated job, what counts is what it uses when some change lets it run.
        const bool runs =
            result.ran == Verdict::yes || (job_.observer && !own.empty() && waits_only_for_files(step, scope));
        if (result.ran != Verdict::no) composite = run_step(step, scope, certain && runs, result);
      });
      if (!composite) surroundings_.end_step(gates);
      if (!step.id.empty()) results.by_id[to_lower(step.id)] = std::move(result);
    }
    scope.set_step(nullptr);
  }

  void report_limit(Span place, std::string why) const {
    if (job_.observer) job_.observer->overlook({place, std::move(why)}, unknown_text);
  }

  bool waits_only_for_files(const Step& step, StepScope& scope) {
    bool only = !job_.context.read_change();
    expr::walk(step.condition.expression, [&](const expr::Node& node) {
      if (!only || node.kind != expr::Node::Kind::reference) return;
      bool known = false;
      const Gates gates = job_.context.gates_behind([&] { known = scope.lookup(node.reference).is_known(); });
      only = known || !gates.empty();
    });
    return only;
  }

  Verdict step_verdict(const Step& step, StepScope& scope) const {
    if (!step.condition) return Verdict::yes;
    const auto holds = [&] { return expr::evaluate(step.condition.expression, scope).value.truthy(); };
    const Verdict verdict = holds();
    if (verdict != Verdict::no || !job_.observer || !step.condition.checks_status) return verdict;
    // A step that runs only after a failure still uses its files.
    scope.set_failing(true);
    const Verdict after_failure = holds();
    scope.set_failing(false);
    return both(after_failure, Verdict::maybe);
  }

  /// Returns whether the step was a composite action, whose own steps have filed their results.
  bool run_step(const Step& step, StepScope& scope, bool certain, StepResult& result) {
    if (job_.observer) {
      job_.observer->reach(step.span, certain);
      report_variables(step.env);
      report_hashed_files(step, certain);
    }
    if (!step.uses) {
      if (step.run) run_command(step, scope, certain, result);
      return false;
    }
    const Uses& uses = *step.uses;
    if (uses.is_local()) return use_local_action(step, scope, certain, result);
    if (is_change_detector(step)) {
      result.detector = &model_.change_detector(step, &scope);
    } else {
      result.open = true;
      if (is_checkout(uses)) check_out(uses, step.with, scope);
      if (may_export_anything(step)) job_.environment_open = true;
    }
    pass_inputs(uses, step.with, scope, std::string(workspace_directory), certain);
    return false;
  }

  void report_variables(const Field& env) const {
    if (!job_.observer) return;
    for (const Field& variable : env.children) {
      const std::string& text = variable.text();
      if (!contains_any(text, "./")) continue;
      const auto& holes = variable.content.holes;
      const bool in_workspace = holes.size() == 1 && holes.front().expression.reference.key == "github.workspace";
      if (holes.empty()) job_.observer->named(text, variable.span(), false);
      if (in_workspace) job_.observer->named("." + text.substr(holes.front().length), variable.span(), false);
    }
  }

  void report_hashed_files(const Step& step, bool certain) const {
    if (!contains(step.node->span.text(), "ashFiles")) return;
    for_each_expression(step, [&](const expr::Node& root, const yaml::Node& scalar) {
      expr::walk(root, [&](const expr::Node& node) {
        if (node.function != "hashfiles") return;
        for (const expr::Node& pattern : node.operands) {
          job_.observer->named(pattern.value.text(), scalar.scalar.locate(pattern.offset, pattern.length), certain);
        }
      });
    });
  }

  const Field& run_setting(const Field& own, Field RunDefaults::*setting, const StepScope& scope) const {
    if (own || scope.in_action()) return own;
    const Field& of_job = job_.context.job().defaults.*setting;
    return of_job ? of_job : job_.context.workflow().defaults.*setting;
  }

  void run_command(const Step& step, StepScope& scope, bool certain, StepResult& result) {
    const std::string folder =
        evaluate_text(run_setting(step.working_directory, &RunDefaults::working_directory, scope), scope);
    const std::string directory =
        folder.starts_with(unknown_mark) ? folder : path::join(workspace_directory, replace_all(folder, "\\", "/"));
    const std::string shell_line = evaluate_text(run_setting(step.shell, &RunDefaults::shell, scope), scope);
    std::string_view shell = path::stem(before(shell_line, ' '));
    if (shell.empty()) shell = job_.system().starts_with("MINGW") ? "pwsh" : "bash";
    if (is_listed(shell, "pwsh powershell cmd python python3 node perl ruby Rscript julia")) {
      result.open = job_.environment_open = true;
      if (job_.observer) job_.observer->foreign_script(shell, filled_in(step.run, scope), directory, certain);
      return;
    }
    // Outputs set the old way, by a workflow command, are not modelled.
    if (contains(step.run.text(), "::set-output")) result.open = true;
    run_bash(step.run, scope, {.directory = directory, .certain = certain, .pipefail = shell_line == "bash"});
  }

  void run_bash(const Field& script, StepScope& scope, shell::Start start) {
    if (!script.node->is_scalar()) return;
    start.placeholders = hole_values(script, scope);
    // What a gate prints ties its outputs to what it read, so only a trace can do without.
    start.quiet = job_.observer != nullptr;
    host_.run_script(model_.script(script), start);
  }

  /// Whether a checkout step's ref is an input or a matrix value that names a branch or tag, such as `main`.
  bool is_fixed_by_caller(const Field& ref, StepScope& scope) const {
    const std::string& key = ref.content.holes.front().expression.reference.key;
    if (job_.context.job().uses || !(key.starts_with("inputs.") || key.starts_with("matrix."))) return false;
    const std::string name = evaluate_text(ref, scope);
    const bool names_commit =
        name.size() == head_commit.size() || name.starts_with("refs/") || name.ends_with("/merge");
    return !name.empty() && is_known(name) && !names_commit && !job_.context.is_under_test(name);
  }

  Workspace::Content checkout_content(const Field& with, StepScope& scope) const {
    const std::string repository = evaluate_text(with["repository"], scope);
    const std::string_view own_name = after(model_.settings().repository, '/');
    const bool ours = repository.empty() || equal_ignoring_case(repository, model_.settings().repository) ||
                      repository == fmt::format("{}/{}", fork_owner, own_name);
    if (!ours && is_known(repository)) return Workspace::Content::foreign;
    // Reading a computed ref would tie the result to the event, and such a ref is nearly always the one under test.
    const Field& ref = with["ref"];
    const bool fixed_ref = !ref.text().empty() && (ref.content.holes.empty() || is_fixed_by_caller(ref, scope));
    const bool base_ref = contains(ref.text(), "base") && !contains(ref.text(), "head");
    return ours && !fixed_ref && !base_ref ? Workspace::Content::ours : Workspace::Content::probably_ours;
  }

  /// A job that has the commit under test checks the repository out again to get another, such as the last release.
  bool is_second_version(const Field& ref, std::string_view directory) const {
    const auto is_worked_out = [](const auto& hole) {
      return is_listed(before(hole.expression.reference.key, '.'), "matrix steps needs env vars");
    };
    const auto is_first = [&](const Workspace::Mount& mount) {
      return mount.content == Workspace::Content::ours && mount.directory != directory &&
             mount.directory != Workspace::own_copy();
    };
    return std::ranges::any_of(ref.content.holes, is_worked_out) &&
           std::ranges::any_of(job_.workspace.mounts(), is_first);
  }

  void check_out(const Uses& uses, const Field& with, StepScope& scope) {
    const std::string folder = evaluate_text(with["path"], scope);
    if (!is_known(folder)) return;
    Workspace::Content content = checkout_content(with, scope);
    std::string directory = path::join(workspace_directory, folder);
    if (content == Workspace::Content::ours &&
        (!uses.repository.ends_with("/checkout") || is_second_version(with["ref"], directory))) {
      content = Workspace::Content::probably_ours;
    }
    job_.workspace.check_out(std::move(directory), content);
  }

  void call_remote_workflow(const Job& job, StepScope& scope) {
    StepResult result;
    surroundings_.begin_step(scope, job.uses->span, result);
    std::string directory(workspace_directory);
    if (checks_out_caller(*job.uses, model_.settings())) {
      directory =
          test_infra::check_out_caller(job_.workspace, model_.settings().repository, checkout_content(job.with, scope));
      const auto image = test_infra::image_folder(job, scope, job_.workspace, directory);
      if (image && job_.observer) job_.observer->image_folder(*image, job.uses->span);
    }
    pass_inputs(*job.uses, job.with, scope, directory, true);
  }

  void pass_inputs(const Uses& uses, const Field& with, StepScope& scope, const std::string& directory, bool certain) {
    if (!job_.observer) return;
    std::vector<InputValue> inputs;
    for (const Field& input : with.children) {
      const Verdict is_script = runs_as_script(uses, input.name(), model_.settings());
      if (is_script != Verdict::no) {
        const std::string folder = evaluate_text(with["working-directory"], scope);
        run_bash(input, scope,
                 {.directory = path::join(directory, folder), .certain = certain && is_script == Verdict::yes});
      }
      if (is_script != Verdict::yes && may_name_files(input)) {
        inputs.push_back({to_lower(input.name()), evaluate_text(input, scope), input.span()});
      }
    }
    job_.observer->opaque_uses(uses, inputs, directory, certain);
  }

  /// Reading an input ties the result to its value, so those that never name a file are left unread.
  static bool may_name_files(const Field& input) {
    if (input.content.holes.empty()) return true;
    const std::string name = to_lower(input.name());
    const auto words = split_words(name, "-_");
    return words.empty() || !is_listed(words.back(),
                                       "ref sha token name key keys runner timeout artifact version image "
                                       "event tags message title body type prefix repository matrix");
  }

  bool use_local_action(const Step& step, StepScope& scope, bool certain, StepResult& result) {
    const Uses& uses = *step.uses;
    const std::string directory =
        path::join(uses.kind == Uses::Kind::workspace ? workspace_directory : Workspace::own_copy(), uses.path);
    auto folder = job_.workspace.locate(directory);
    const Action* action = folder ? model_.graph().action(folder->path) : nullptr;
    result.open = !action || action->runtime.text != "composite" || scope.depth() >= limits::action_depth;
    if (result.open) job_.environment_open = true;
    const shell::FileAccess access{shell::Access::executes, directory, uses.span, certain};
    if (!action) {
      if (job_.observer && folder)
        job_.observer->access(access, {path::join(folder->path, "action.yml"), folder->guessed});
      pass_inputs(uses, step.with, scope, std::string(workspace_directory), certain);
      return false;
    }
    if (scope.depth() >= limits::action_depth) {
      report_limit(uses.span, fmt::format("actions are nested more than {} deep", limits::action_depth));
    } else if (job_.observer && action->root->is_null() && !action->problems.empty() &&
               action->file->problem().empty()) {
      const Problem& problem = action->problems.front();
      job_.observer->lose_track({problem.span, "the action cannot be read: " + problem.message});
    }
    if (result.open) pass_inputs(uses, step.with, scope, std::string(workspace_directory), certain);
    if (job_.observer) job_.observer->enter(access, {action->file->path(), folder->guessed});
    if (!result.open) {
      StepResults results;
      StepScope inner(scope, *action, directory, results);
      run_list(action->steps, inner, results, certain);
      result.outputs = outputs_of(action->outputs, inner);
    } else if (job_.observer) {
      job_.observer->local_action(*action, directory, certain);
    }
    if (job_.observer) job_.observer->leave();
    return !result.open;
  }

  JobState job_;
  const CiModel& model_;
  Surroundings surroundings_;
  StepHost host_;
  std::size_t steps_taken_ = 0;
};

}  // namespace

FinishedSteps run_steps(JobContext& context, Observer* observer) { return StepRunner(context, observer).run(); }

Traced job_output(JobContext& context, const FinishedSteps& steps, const Field& output) {
  JobState job{.context = context,
               .observer = nullptr,
               .workspace = Workspace(context.model().tree()),
               .environment = steps.environment,
               .environment_open = steps.environment_open};
  StepScope scope(job, steps.results);
  return context.trace(output, scope);
}

}  // namespace willrun
