#include "rules/scripts/embedded_scripts.h"

#include <map>
#include <set>

#include "analysis/example_events.h"
#include "base/lists.h"
#include "base/partial_text.h"
#include "base/path.h"
#include "rules/steps/step_visits.h"
#include "simulate/models/script_inputs.h"

namespace willrun::rules {
namespace {

/// What a value of `shell:` stands for. Only GitHub's two keywords imply options.
Dialect dialect_of(std::string_view shell) {
  if (shell == "bash" || shell == "sh") return {std::string(shell), true, shell == "bash"};
  Dialect dialect;
  for (const std::string_view word : split_words(shell)) {
    if (word == "{0}") break;
    if (dialect.language.empty()) {
      const std::string program = to_lower(replace_all(word, "\\", "/"));
      const std::string_view name = without_suffix(path::name(program), ".exe");
      if (name != "env") dialect.language = trim(name, "0123456789.") == "python" ? "python" : name;
    } else if (dialect.language != "python") {
      const bool is_flags = word.starts_with('-') && !word.starts_with("--");
      dialect.errexit = dialect.errexit || word == "errexit" || (is_flags && contains(word, 'e'));
      dialect.pipefail = dialect.pipefail || word == "pipefail";
    }
  }
  return dialect;
}

bool names_windows(const Field& field) {
  const std::string text = to_lower(field.text());
  const auto is_windows = [](std::string_view word) { return is_listed(trim(word, "0123456789"), "win windows"); };
  return std::ranges::any_of(split_words(text, " -_.,'\"[]"), is_windows) ||
         std::ranges::any_of(field.children, names_windows);
}

bool is_computed(const Field& field) {
  return !field.content.holes.empty() || std::ranges::any_of(field.children, is_computed);
}

const Field& written_shell(const Workflow& workflow, const Job& job, const Step& step) {
  if (step.shell) return step.shell;
  return job.defaults.shell ? job.defaults.shell : workflow.defaults.shell;
}

/// Other people's code, which has been copied in.
bool is_copied_in(std::string_view file) {
  return std::ranges::any_of(split(file, '/'), [](std::string_view folder) {
    return is_listed(folder, "node_modules vendor third_party third-party");
  });
}

class ScriptCollector {
 public:
  explicit ScriptCollector(const Analysis& repo) : repo_(repo) {}

  std::vector<EmbeddedScript> collect() {
    simulate_computed_settings();
    for (const Workflow& workflow : repo_.graph().workflows()) {
      for (const Job& job : workflow.jobs) {
        add_inputs(job.uses, job.with, {}, false);
        for (const Step& step : job.steps) add_step(workflow, job, step);
      }
    }
    for (const Entry& entry : repo_.tree().entries()) {
      if (!is_one_of(path::name(entry.path), {"action.yml", "action.yaml"}) || is_copied_in(entry.path)) continue;
      const Action* action = repo_.graph().action(path::parent(entry.path));
      if (!action) continue;
      for (const Step& step : action->steps) {
        add(step.run, dialect_of(step.shell.text()), {&step.env});
        add_inputs(step.uses, step.with, {&step.env}, false);
      }
    }
    return std::move(scripts_);
  }

 private:
  /// What a step meets on the rows of its matrix, and from the callers, with which it may run.
  struct Met {
    std::set<std::string> shells;
    bool windows = false;
    bool other_system = false;
  };

  void simulate_computed_settings() {
    for (const Workflow& workflow : repo_.graph().workflows()) {
      for (const Job& job : workflow.jobs) {
        for (const Step& step : job.steps) {
          const Field& shell = written_shell(workflow, job, step);
          const bool depends =
              step.run ? is_computed(shell ? shell : job.runs_on)
                       : step.uses && is_computed(job.runs_on) && checks_out_caller(*step.uses, repo_.settings());
          if (depends) met_.try_emplace(&step);
        }
      }
    }
    const auto visit = [&](const StepVisit& at) {
      Met& met = met_.at(&at.step);
      met.shells.insert(at.text_of(written_shell(at.workflow, at.job, at.step)));
      const bool is_windows = at.state.system().starts_with("MINGW");
      met.windows = met.windows || is_windows;
      met.other_system = met.other_system || (!is_windows && is_known(at.state.system()));
    };
    search_steps(repo_, {[&](const Workflow& workflow) { return general_events(repo_.model(), workflow); },
                         [&](const Step& step) { return met_.contains(&step); }, visit});
  }

  /// Where the runner is unknown, any mention of Windows is reason to keep away.
  static bool may_be_only_on_windows(const Job& job, const Step& step, const Met& met) {
    if (met.other_system) return false;
    if (met.windows || names_windows(job.runs_on)) return true;
    if (is_computed(job.runs_on) && names_windows(job.strategy)) return true;
    return step.condition && contains(to_lower(step.condition.node->text()), "== 'windows");
  }

  void add_step(const Workflow& workflow, const Job& job, const Step& step) {
    const std::vector<const Field*> environments{&step.env, &job.env, &workflow.env, &job.container["env"]};
    Met& met = met_[&step];
    const bool on_windows = may_be_only_on_windows(job, step, met);
    add_inputs(step.uses, step.with, environments, on_windows);
    if (const Field& shell = written_shell(workflow, job, step)) {
      if (!is_computed(shell)) met.shells = {shell.text()};
      for (const std::string& line : met.shells) add(step.run, dialect_of(line), environments);
    } else if (!on_windows) {
      // An image that comes from an expression may be empty, and then there is no container.
      const Field& image = job.container["image"] ? job.container["image"] : job.container;
      const std::string_view name = image.text();
      const bool in_container = !name.empty() && !(name.starts_with("${{") && name.ends_with("}}"));
      add(step.run, {in_container ? "sh" : "bash", true}, environments, in_container ? &image : nullptr);
    }
  }

  /// An action without a `shell` input of its own is taken to use the runner's. Its options are not known, and the
  /// strict ones draw the fewest complaints.
  void add_inputs(const std::optional<Uses>& uses, const Field& with, const std::vector<const Field*>& environments,
                  bool on_windows) {
    if (!uses || (on_windows && !with["shell"])) return;
    const std::string language = with["shell"] ? dialect_of(with["shell"].text()).language : "bash";
    for (const Field& input : with.children) {
      if (!input.key || runs_as_script(*uses, input.name(), repo_.settings()) != Verdict::yes) continue;
      add(input, {language, language != "python", language == "bash"}, environments);
    }
  }

  void add(const Field& field, Dialect dialect, const std::vector<const Field*>& environments,
           const Field* image = nullptr) {
    if (trim(field.text()).empty() || field.content.error) return;
    EmbeddedScript& script = scripts_.emplace_back();
    script.field = &field;
    script.dialect = std::move(dialect);
    script.environments = environments;
    script.image = image;
  }

  const Analysis& repo_;
  std::map<const Step*, Met> met_;
  std::vector<EmbeddedScript> scripts_;
};

}  // namespace

std::vector<EmbeddedScript> embedded_scripts(const Analysis& repo) { return ScriptCollector(repo).collect(); }

}  // namespace willrun::rules
