#include <fmt/format.h>

#include <array>

#include "base/regex.h"
#include "rules/registry.h"
#include "rules/repeats.h"
#include "rules/safety/script_hosts.h"

namespace willrun::rules {
namespace {

struct OldCommand {
  std::string_view name;
  /// What takes its place: a line, and the variable that names the file to add it to.
  std::string_view line;
  std::string_view file;
  bool disabled = false;
};

constexpr auto old_commands = std::to_array<OldCommand>({
    {"set-output", "NAME=VALUE", "GITHUB_OUTPUT"},
    {"save-state", "NAME=VALUE", "GITHUB_STATE"},
    {"set-env", "NAME=VALUE", "GITHUB_ENV", true},
    {"add-path", "FOLDER", "GITHUB_PATH", true},
});

std::string command_replacement(const OldCommand& command, std::string_view language) {
  if (is_listed(language, "pwsh powershell")) {
    return fmt::format("write `Add-Content $env:{} \"{}\"`", command.file, command.line);
  }
  if (is_listed(language, "bash sh")) return fmt::format("write `echo \"{}\" >> \"${}\"`", command.line, command.file);
  return fmt::format("add the line `{}` to the file that the variable `{}` names", command.line, command.file);
}

void find_old_commands(const InlineScript& script, Findings& found) {
  static const Regex printed(R"((?i)(?:::|##\[)(?:(set-output|save-state|set-env) +name=|(add-path)(?:::|\])))");
  static const Regex only_mentions(R"(^\s*(#|//)|\s#\s|\b(grep|sed|rg)\s[^|;&)`]*$)");
  const std::string_view text = script.code->text();
  if (!printed.found_in(text)) return;
  for (const std::string_view line : split_lines(text)) {
    const auto match = printed.find(line);
    if (!match || only_mentions.found_in({line.data(), match->front().data()})) continue;
    const std::string_view written = (*match)[1].empty() ? (*match)[2] : (*match)[1];
    const OldCommand& command = *std::ranges::find(old_commands, to_lower(written), &OldCommand::name);
    found.push_back({.span = script.code->node->scalar.locate(static_cast<std::size_t>(written.data() - text.data()),
                                                              written.size()),
                     .message = fmt::format("the workflow command `{}` is {}", command.name,
                                            command.disabled ? "disabled as unsafe, and fails the step unless "
                                                               "`ACTIONS_ALLOW_UNSECURE_COMMANDS` is set"
                                                             : "deprecated, and GitHub warns of it in each run"),
                     .help = command_replacement(command, script.language),
                     .subjects = {std::string(command.name)},
                     .identity = std::string(command.name)});
  }
}

void find_written_password(const Job& job, const Field& container, Findings& found) {
  const Field& password = container["credentials"]["password"];
  if (password.text().empty() || contains(password.text(), "${{")) return;
  found.push_back({.span = password.key->span,
                   .message = "a registry's password is written in the workflow",
                   .help = "change the password, keep the new one in a secret, and write "
                           "`password: ${{ secrets.REGISTRY_PASSWORD }}`",
                   .subjects = {"password"},
                   .identity = fmt::format("{} {}", job.id, container.name())});
}

void add_written_passwords(const Workflow& workflow, Findings& out) {
  Findings found;
  for (const Job& job : workflow.jobs) {
    find_written_password(job, job.container, found);
    for (const Field& service : job.services.children) find_written_password(job, service, found);
  }
  // An alias has the place of its anchor.
  std::set<Span> places;
  for (Finding& finding : found) {
    if (places.insert(finding.span).second) out.push_back(std::move(finding));
  }
}

void check_unsafe_steps(const Analysis& repo, Findings& out) {
  for (const ScriptHost& host : repo.derived<script_hosts>()) {
    Findings found;
    for (const InlineScript& script : host.scripts) find_old_commands(script, found);
    add_once_each(std::move(found), out);
    if (host.workflow) add_written_passwords(*host.workflow, out);
  }
}

}  // namespace

const Rule unsafe_step{
    .name = "unsafe-step",
    .summary = "A disabled or deprecated workflow command, or a password written in the file",
    .what =
        "A warning for `::set-env`, `::add-path`, `::set-output` or `::save-state` in a script of a workflow or a "
        "local action, once for each command in a file. Also for a `password` in the `credentials` of a container or "
        "service that is not an expression.",
    .why =
        "Any text that a step prints can pose as such a command, so GitHub has disabled the first two and deprecated "
        "the others. A password in a workflow is known to all who can read the repository or its history.",
    .fix =
        "Append to the file in `$GITHUB_ENV`, `$GITHUB_PATH`, `$GITHUB_OUTPUT` or `$GITHUB_STATE`. Change the "
        "password and keep it in a secret.",
    .example = {{".github/workflows/ci.yml", R"(on: pull_request
jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - run: echo "::add-path::$HOME/.local/bin"
)"}},
    .check = check_unsafe_steps};

}  // namespace willrun::rules
