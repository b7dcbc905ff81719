#include "rules/validity/job_slips.h"

#include <fmt/format.h>

#include <set>
#include <unordered_set>

#include "base/wording.h"
#include "workflow/literal.h"

namespace willrun {
namespace {

/// In lower case, since the runner looks shells up ignoring case. Empty when it is computed or absent.
std::string written_shell(const Field& shell) {
  const auto literal = shell ? literal_of(*shell.node) : std::nullopt;
  return literal ? to_lower(trim(literal->text())) : std::string();
}

void check_shell_name(const Field& shell, Problems& problems) {
  static const Strings built_in{"bash", "sh", "pwsh", "python", "cmd", "powershell"};
  const std::string name = written_shell(shell);
  if (name.empty() || contains(name, "{0}") || std::ranges::find(built_in, name) != built_in.end()) return;
  const std::string written = abbreviated(trim(shell.text()));
  const std::string guess = contains(name, ' ') ? std::string() : did_you_mean(name, built_in);
  problems.push_back(
      {shell.span(), fmt::format("the shell `{}` is not built in and has no `{{0}}`, so its steps fail", written),
       fmt::format("{}{}`{} {{0}}` runs it with the script's path", guess, guess.empty() ? "" : " Or ", written),
       Severity::warning});
}

/// Empty unless a label of GitHub's own says so.
std::string_view labelled_system(const Job& job) {
  if (!job.runs_on) return {};
  const yaml::Node& runs_on = *job.runs_on.node;
  for (const yaml::Node& label : (runs_on.is_mapping() ? runs_on["labels"] : runs_on).as_list()) {
    const std::string text = to_lower(label.text());
    const std::string_view family = before(text, '-');
    if (is_one_of(family, {"ubuntu", "linux"})) return "Linux";
    if (family == "macos") return "macOS";
    if (family == "windows") return "Windows";
  }
  return {};
}

void check_shell_system(const Workflow& workflow, const Job& job, Problems& problems) {
  const std::string_view system = labelled_system(job);
  if (system.empty()) return;
  for (const Step& step : job.steps) {
    const Field& fallback = job.defaults.shell ? job.defaults.shell : workflow.defaults.shell;
    const Field& shell = step.shell ? step.shell : fallback;
    const std::string name = written_shell(shell);
    const bool on_windows = system == "Windows";
    if (!step.run || !is_listed(name, on_windows ? "sh" : "cmd powershell")) continue;
    // Git for Windows brings an `sh`, and a condition may keep the step from running.
    problems.push_back({shell.span(), fmt::format("GitHub does not offer the shell `{}` on {}", name, system),
                        "use `bash` or `pwsh`, which every system has",
                        on_windows || step.condition ? Severity::note : Severity::warning});
  }
}

void check_variable_names(const Field& env, Problems& problems) {
  for (const Field& variable : env.children) {
    const std::string& name = variable.name();
    if (contains(name, "${{") || !contains_any(name, "=& \t")) continue;
    // A program other than a shell can read a name with a space in it.
    problems.push_back({variable.key->span,
                        fmt::format("a script cannot read a variable named `{}`", abbreviated(name)),
                        "write `NAME: value`, with letters, digits and `_` in the name",
                        contains(name, '=') ? Severity::warning : Severity::note});
  }
}

void check_container(const Field& container, Problems& problems) {
  check_variable_names(container["env"], problems);
  const Field& credentials = container["credentials"];
  if (credentials.children.size() != 1) return;
  const std::string& given = credentials.children.front().name();
  if (!is_one_of(given, {"username", "password"})) return;
  problems.push_back({credentials.key->span,
                      fmt::format("`credentials` has no `{}`", given == "username" ? "password" : "username"),
                      "give both; the runner logs in only then", Severity::warning});
}

void check_repeated_needs(const Job& job, Problems& problems) {
  std::unordered_set<std::string> seen;
  for (const Name& need : job.needs) {
    if (seen.insert(to_lower(need.text)).second) continue;
    problems.push_back({need.span, fmt::format("`{}` needs `{}` twice", abbreviated(job.id), abbreviated(need.text)),
                        "delete one, or name the job that was meant", Severity::note});
  }
}

void check_job_slips(const Workflow& workflow, const Job& job, Problems& problems) {
  if (job.runs_on && job.steps.empty() && !job.uses) {
    problems.push_back({job.span, fmt::format("the job `{}` has no steps", abbreviated(job.id)),
                        "add one, or delete the job", Severity::warning});
  }
  check_repeated_needs(job, problems);
  check_variable_names(job.env, problems);
  check_container(job.container, problems);
  for (const Field& service : job.services.children) check_container(service, problems);
  check_shell_name(job.defaults.shell, problems);
  check_shell_system(workflow, job, problems);
  for (const Step& step : job.steps) {
    check_variable_names(step.env, problems);
    check_shell_name(step.shell, problems);
  }
}

}  // namespace

Problems job_slips(const Workflow& workflow) {
  Problems problems;
  check_variable_names(workflow.env, problems);
  check_shell_name(workflow.defaults.shell, problems);
  for (const Job& job : workflow.jobs) check_job_slips(workflow, job, problems);
  // Defaults and aliases bring several steps to one place.
  std::ranges::stable_sort(problems, std::greater(), &Problem::severity);
  std::set<Span> seen;
  Problems distinct;
  for (Problem& problem : problems) {
    if (seen.insert(problem.span).second) distinct.push_back(std::move(problem));
  }
  return distinct;
}

}  // namespace willrun
