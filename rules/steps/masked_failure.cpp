#include <fmt/format.h>

#include "analysis/example_events.h"
#include "base/path.h"
#include "base/regex.h"
#include "base/wording.h"
#include "rules/registry.h"
#include "rules/steps/lost_statuses.h"
#include "rules/steps/step_visits.h"

namespace willrun::rules {
namespace {

enum class LossyShell : std::uint8_t { none, without_pipefail, powershell };

const Field& shell_setting(const StepVisit& at) {
  if (at.step.shell) return at.step.shell;
  return at.job.defaults.shell ? at.job.defaults.shell : at.workflow.defaults.shell;
}

LossyShell lossy_shell(const StepVisit& at) {
  const std::string line = at.text_of(shell_setting(at));
  if (is_one_of(line, {"pwsh", "powershell"})) return LossyShell::powershell;
  if (line.empty() && at.state.system().starts_with("MINGW")) return LossyShell::powershell;
  if (!is_known(line.empty() ? at.state.system() : line)) return LossyShell::none;
  const bool has_pipefail = line == "bash" || contains(line, "pipefail");
  if (has_pipefail || at.scope.variable("SHELLOPTS") || at.scope.variable("BASH_ENV")) return LossyShell::none;
  const bool is_posix = line.empty() || is_listed(path::name(before(line, ' ')), "bash sh");
  return is_posix ? LossyShell::without_pipefail : LossyShell::none;
}

Evidence shell_evidence(const StepVisit& at, LossyShell shell) {
  const std::string_view how = shell == LossyShell::powershell
                                   ? "PowerShell, which goes on after a program fails"
                                   : "a shell without `pipefail`, where a pipe has the status of its last command";
  if (const Field& setting = shell_setting(at)) return {setting.span(), fmt::format("this selects {}", how)};
  const bool names_row = !at.row.label.empty() && is_known(at.row.label);
  return {at.job.runs_on.span(), fmt::format("with no `shell:`, the step runs {}in {}",
                                             names_row ? fmt::format("for `{}` ", at.row.label) : "", how)};
}

/// The later script that may fail the job from what a log says.
Span log_judge(const StepVisit& at, const LostStatus& lost) {
  static const Regex judges(R"(exit\W+[1-9a-zA-Z]|(?m:^\s*(! *)?grep [^|>]*$)|grep -\w*q|\.(py|sh|js)\b)");
  for (const Step& step : std::span(&at.step, at.job.steps.data() + at.job.steps.size())) {
    std::string_view text = step.run.span().text();
    if (&step == &at.step) {
      text.remove_prefix(std::min<std::size_t>(text.size(), lost.successor.end() - step.run.span().offset));
    }
    const auto is_named = [&](const std::string& log) {
      return !contains(log, "GITHUB_") && contains(text, path::name(log));
    };
    if (std::ranges::any_of(lost.logs, is_named) && judges.found_in(text)) return step.span;
  }
  return {};
}

/// `shell: bash` is certain when it changes nothing but this pipe: bash is there, and no other system runs the step.
std::vector<Edit> name_bash(const StepVisit& at, const LostStatus& lost) {
  const Step& step = at.step;
  const bool is_hosted = at.job.runs_on.text().starts_with("ubuntu-") || at.job.runs_on.text().starts_with("macos-");
  if (!is_hosted || at.job.container || shell_setting(at) || lost.logs.empty() || step.node->alias ||
      step.node->style != yaml::Node::Style::block || std::ranges::count(step.run.text(), '|') != 1) {
    return {};
  }
  const SourceFile& file = *step.span.file;
  const std::string line_end = contains(file.text(), "\r\n") ? "\r\n" : std::string(1, file.line_end());
  const std::string indent(static_cast<std::size_t>(step.span.position().column - 1), ' ');
  return {{Span::of(file, step.span.offset), "shell: bash" + line_end + indent}};
}

Finding masked_finding(const StepVisit& at, LossyShell shell, const LostStatus& lost) {
  const std::string check = abbreviated(lost.check.text(), 60);
  Finding finding{.span = lost.check,
                  .message = fmt::format("`{}` can fail while its step in `{}` succeeds", check, at.job.id),
                  .subjects = {at.job.id},
                  .evidence = {shell_evidence(at, shell),
                               {lost.successor, fmt::format("the status of `{}` takes its place",
                                                            abbreviated(lost.successor.text(), 60))}},
                  .identity = fmt::format("{} {}", at.job.id, check)};
  if (shell == LossyShell::powershell) {
    finding.help =
        "give the command a step of its own, set `shell: bash`, or follow it in PowerShell with "
        "`if ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE }`";
    return finding;
  }
  finding.help = "set `shell: bash` on the step, or start a bash script with `set -o pipefail`";
  if (const Span judge = log_judge(at, lost)) {
    finding.severity = Severity::note;
    finding.evidence.push_back({judge, "this script reads the log, and may fail the job by itself"});
  } else {
    finding.fix = name_bash(at, lost);
  }
  return finding;
}

void check_masked_failures(const Analysis& repo, Findings& out) {
  std::map<std::pair<const Step*, LossyShell>, std::vector<LostStatus>> unreported;
  const auto wanted = [&](const Step& step) {
    if (!step.run) return false;
    const auto keep = [&](LossyShell shell, std::vector<LostStatus> lost) {
      return !lost.empty() && unreported.emplace(std::pair(&step, shell), std::move(lost)).second;
    };
    const bool in_pipes = keep(LossyShell::without_pipefail, lost_in_pipes(repo.model(), step));
    return keep(LossyShell::powershell, lost_in_powershell(step)) || in_pipes;
  };
  const auto visit = [&](const StepVisit& at) {
    const LossyShell shell = lossy_shell(at);
    const auto found = unreported.find({&at.step, shell});
    if (found == unreported.end()) return;
    const bool outcome_is_read = contains(at.job.node->span.text(), fmt::format("steps.{}.outcome", at.step.id));
    if (at.may_continue_on_error() && !outcome_is_read) return;
    // One remedy serves the whole step.
    out.push_back(masked_finding(at, shell, found->second.front()));
    for (const LostStatus& more : std::span(found->second).subspan(1)) {
      out.back().evidence.push_back({more.check, "the status of this command is lost too"});
    }
    unreported.erase(found);
  };
  search_steps(repo, {[&](const Workflow& workflow) { return general_events(repo.model(), workflow); }, wanted, visit});
}

}  // namespace

const Rule masked_failure{
    .name = "masked-failure",
    .summary = "A test command can fail while its step succeeds",
    .what =
        "A warning for a test or lint command whose exit status the step's shell loses, on any row of the matrix: it "
        "is piped to `tee` or the like without `pipefail`, or another program follows it in PowerShell. A script that "
        "reads `PIPESTATUS` or `$LASTEXITCODE`, or that ignores the failure with `|| true`, is left alone. It is a "
        "note when a later command may judge the log.",
    .why =
        "A step with no `shell:` runs in `bash -e` without `pipefail`, or on Windows in PowerShell, where only the "
        "last program's status counts. The job stays green while its tests fail.",
    .fix =
        "Set `shell: bash`, which turns on `pipefail`, or give each test command a step of its own. `--fix` sets it "
        "for a step with one pipe on GitHub's Ubuntu or macOS runners.",
    .example = {{".github/workflows/ci.yml", R"(on: pull_request
jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - run: pytest | tee test.log
)"}},
    .check = check_masked_failures};

}  // namespace willrun::rules
