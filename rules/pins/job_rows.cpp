#include "rules/pins/job_rows.h"

#include "analysis/example_events.h"
#include "base/limits.h"
#include "base/path.h"
#include "footprint/recorder.h"
#include "simulate/steps/steps.h"
#include "workflow/fields.h"

namespace willrun::rules::rows {
namespace {

constexpr std::string_view choosing_inputs = "toolchain override default update-environment activate-environment";
constexpr std::string_view choosing_variables = "GOTOOLCHAIN RUSTUP_TOOLCHAIN UV_PYTHON";
/// They run their commands with the job's own toolchains.
constexpr std::string_view plain_runners = "make gmake just task npm yarn pnpm corepack";

Span scalar_with(const Field& field, std::string_view text) {
  if (field.text() == text) return field.span();
  for (const Field& child : field.children) {
    if (const Span found = child.name() == "exclude" ? Span() : scalar_with(child, text)) return found;
  }
  return {};
}

Written written_at(std::span<const Field* const> places, const Field& field, std::string text) {
  if (field.content.holes.empty() && field) return {std::move(text), field.span()};
  for (const Field* place : places) {
    if (const Span found = text.empty() ? Span() : scalar_with(*place, text))
      return {std::move(text), found, field.span()};
  }
  return {std::move(text), field.span()};
}

/// What earlier steps leave behind is unknown.
class StepLister {
 public:
  explicit StepLister(const Row& row)
      : row_(row),
        context_(row.run, row.job, row.matrix.values),
        state_{.context = context_,
               .observer = nullptr,
               .workspace = Workspace(row.run.model().tree()),
               .environment_open = true},
        places_(row.places) {}

  Written value_of(const Field& field) {
    StepScope scope(state_, results_);
    return written_at(places_, field, evaluate_text(field, scope));
  }

  std::vector<RowStep> list() && {
    StepScope scope(state_, results_);
    RowStep of_job;
    for (const Field& field : row_.job.other_fields) {
      if (field.name() == "continue-on-error") of_job.may_continue_on_error = may_hold(field, scope);
    }
    add_steps(row_.job.steps, scope, of_job);
    return std::move(steps_);
  }

 private:
  static bool may_hold(const Field& field, StepScope& scope) { return evaluate(field, scope).truthy() != Verdict::no; }

  void add_steps(std::span<const Step> steps, StepScope& scope, const RowStep& outer) {
    for (const Step& step : steps) {
      if (++seen_ > limits::job_instances) return;
      scope.set_step(&step);
      const Verdict runs =
          step.condition ? expr::evaluate(step.condition.expression, scope).value.truthy() : Verdict::yes;
      if (runs == Verdict::no) continue;
      RowStep own{.step = &step,
                  .conditions = outer.conditions + (runs == Verdict::yes ? "" : step.condition.node->text() + '\n'),
                  .may_continue_on_error = outer.may_continue_on_error || may_hold(step.continue_on_error, scope)};
      const bool is_local = step.uses && step.uses->is_local();
      const Action* action = is_local ? context_.model().graph().action(step.uses->path) : nullptr;
      if (action && !action->steps.empty() && scope.depth() < limits::action_depth) {
        add_action(*action, scope, own);
      } else {
        read_settings(own, scope);
        steps_.push_back(std::move(own));
      }
    }
  }

  void add_action(const Action& action, StepScope& caller, const RowStep& call) {
    const std::vector<const Field*> outside = places_;
    places_.insert(places_.begin(), &call.step->with);
    for (const Input& input : action.inputs) places_.push_back(&input.default_value);
    StepScope scope(caller, action, {}, results_);
    add_steps(action.steps, scope, call);
    places_ = outside;
  }

  void read_settings(RowStep& into, StepScope& scope) const {
    for (const Field& input : into.step->with.children) {
      const std::string name = to_lower(input.name());
      if (contains(name, "version") || is_listed(name, choosing_inputs))
        into.settings[name] = written_at(places_, input, evaluate_text(input, scope));
    }
    static const auto variables = split_words(choosing_variables);
    for (const std::string_view name : variables) {
      const auto value = into.step->run ? scope.variable(name) : std::nullopt;
      if (!value) continue;
      const Field* field = &into.step->env[name];
      for (const Field* env : {&row_.job.env, &row_.run.workflow().env}) field = *field ? field : &(*env)[name];
      into.settings[std::string(name)] = written_at(places_, *field, *value);
    }
  }

  const Row& row_;
  JobContext context_;
  JobState state_;
  const StepResults results_{.cut_short = true};
  std::vector<const Field*> places_;
  std::vector<RowStep> steps_;
  std::size_t seen_ = 0;
};

/// Files each command under its step. The recorder follows make, package scripts and the like.
class CommandListener : public Recorder {
 public:
  CommandListener(const Footprints& footprints, std::vector<RowStep>& steps)
      : Recorder(footprints), steps_(steps), next_(steps.begin()) {}

  void reach(Span site, bool certain) override {
    Recorder::reach(site, certain);
    const auto found = std::find_if(next_, steps_.end(), [&](const RowStep& each) { return each.step->span == site; });
    if (found == steps_.end()) return;
    // Steps that were passed over do not run after all.
    std::for_each(next_, found, [](RowStep& each) { each.step = nullptr; });
    current_ = &*found;
    step_is_certain_ = certain;
    next_ = found + 1;
  }

  void enter(const shell::FileAccess& file, const Located& target) override {
    Recorder::enter(file, target);
    const SourceFile* script = tree().read(target.path);
    if (current_ && script && path::stem(target.path) != "action") add_unique(current_->scripts, script);
  }

  void program(const shell::Invocation& invocation) override {
    if (current_) current_->commands.push_back(command_of(invocation));
    const bool outside = std::exchange(enclosed_, enclosed_ || !is_listed(invocation.words.front(), plain_runners));
    Recorder::program(invocation);
    enclosed_ = outside;
  }

  void drop_unreached() {
    steps_.erase(next_, steps_.end());
    std::erase_if(steps_, [](const RowStep& each) { return !each.step; });
  }

 private:
  Command command_of(const shell::Invocation& invocation) const {
    Command command{
        .words = invocation.words,
        .span = invocation.span,
        .certain = invocation.certain || !step_is_certain_,
        // The shell passes over `conda run`, and an action may run its script input anywhere.
        .enclosed = enclosed_ || current_->step->uses || contains(to_lower(invocation.span.text()), "conda")};
    if (command.words.size() > 2 && is_listed(command.words[0], "python python3") && command.words[1] == "-m")
      command.words.erase(command.words.begin(), command.words.begin() + 2);
    const auto folder = shell().workspace().locate(invocation.directory);
    if (folder && !folder->guessed) command.folder = folder->path;
    return command;
  }

  std::vector<RowStep>& steps_;
  std::vector<RowStep>::iterator next_;
  RowStep* current_ = nullptr;
  bool step_is_certain_ = true;
  bool enclosed_ = false;
};

void visit_job(Run& run, const Job& job, const std::vector<const Field*>& of_callers, const JobRows::Visit& visit) {
  std::vector<const Field*> places{&job.strategy, &job.env, &job.with, &run.workflow().env};
  append(places, of_callers);
  for (const Trigger& trigger : run.workflow().triggers) {
    for (const Input& input : trigger.inputs) places.push_back(&input.default_value);
  }
  for (const Instance& instance : run.instances(job)) {
    if (!instance.row.certain) continue;
    if (!instance.callee) {
      visit({run, job, instance.row, places});
      continue;
    }
    for (const Job& inner : instance.callee->workflow().jobs) {
      if (instance.callee->decision(inner).runs != Verdict::no) visit_job(*instance.callee, inner, places, visit);
    }
  }
}

Settings without_sharing(Settings settings) {
  settings.share_work = false;
  return settings;
}

}  // namespace

const Written& RowStep::setting(std::string_view name) const {
  static const Written absent;
  const auto found = settings.find(name);
  return found == settings.end() ? absent : found->second;
}

bool RowStep::mentions(const Regex& pattern) const {
  return pattern.found_in(step->run.text()) ||
         std::ranges::any_of(scripts, [&](const SourceFile* file) { return pattern.found_in(file->text()); }) ||
         std::ranges::any_of(commands, [&](const Command& each) { return pattern.found_in(each.span.text()); });
}

Written written_in(const Row& row, const Field& field) { return StepLister(row).value_of(field); }

std::vector<RowStep> steps_of(const Row& row) { return StepLister(row).list(); }

JobRows::JobRows(const Analysis& repo)
    : repo_(repo), unshared_settings_(without_sharing(repo.settings())), unshared_(repo.graph(), unshared_settings_) {}

void JobRows::visit_in(const CiModel& model, const JobReach& job, const Visit& visit) {
  if (!job.may_run) return;
  const Workflow& workflow = *job.job.workflow;
  const auto [entry, added] = runs_.try_emplace({&model, &workflow});
  auto& [events, runs] = entry->second;
  if (added) {
    events = general_events(model, workflow);
    for (const Event& event : events) {
      if (!event.is_any() || model.graph().callers(workflow).empty()) runs.emplace_back(model, workflow, event);
    }
  }
  const auto run =
      std::ranges::find_if(runs, [&](Run& each) { return each.decision(*job.job.job).runs != Verdict::no; });
  if (run != runs.end()) visit_job(*run, *job.job.job, {}, visit);
}

void JobRows::visit(const JobReach& job, const Visit& visit) { visit_in(repo_.model(), job, visit); }

void JobRows::follow(const JobReach& job, const std::function<bool(const Row&)>& wanted, const Follow& follow) {
  std::size_t commands = 0;
  visit_in(unshared_, job, [&](const Row& row) {
    if (commands > limits::commands_for_new_rows || !wanted(row)) return;
    std::vector<RowStep> steps = steps_of(row);
    CommandListener listener(repo_.footprints(), steps);
    JobContext context(row.run, row.job, row.matrix.values);
    run_steps(context, &listener);
    listener.drop_unreached();
    commands += std::move(listener).finish().commands;
    follow(row, steps);
  });
}

}  // namespace willrun::rules::rows
