#include <fmt/format.h>

#include "base/lists.h"
#include "cli/commands.h"
#include "cli/manual/manual.h"

namespace willrun::cli {
namespace {

Strings names_of_commands(const ProgramHelp& program) {
  Strings names;
  for (const CommandHelp& command : program.commands) names.push_back(command.name);
  return names;
}

/// Where it offers no word, bash offers files.
std::string bash_cases(const CommandHelp& command, const std::string& name, const Strings& operands) {
  std::string cases;
  Strings flags;
  for (const ArgumentHelp& option : command.options) {
    append(flags, option.flags);
    for (const std::string& flag : option.value.empty() ? Strings() : option.flags)
      cases += fmt::format("    {},{},*) words='{}' ;;\n", name, flag, join(option.choices, " "));
  }
  cases += fmt::format("    {},*,-*) words='{}' ;;\n", name, join(flags, " "));
  return operands.empty() ? cases : cases + fmt::format("    {},*) words='{}' ;;\n", name, join(operands, " "));
}

std::string bash_completions(const ProgramHelp& program) {
  std::string cases = bash_cases(program, "", names_of_commands(program));
  for (const CommandHelp& command : program.commands)
    cases += bash_cases(command, command.name, command.operand.choices);
  return fmt::format(R"(# shellcheck shell=bash
_willrun() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}} command='' words='' word
  # bash makes three words of `--format=json`.
  if [[ $current == = ]]; then
    current=''
  elif [[ $previous == = ]]; then
    previous=${{COMP_WORDS[COMP_CWORD - 2]}}
  fi
  for word in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
    case $word in {}) command=${{command:-$word}} ;; esac
  done
  case $command,$previous,$current in
{}  esac
  COMPREPLY=()
  for word in $words; do
    [[ $word != "$current"* ]] || COMPREPLY+=("$word")
  done
}}
complete -o default -F _willrun willrun
)",
                     join(names_of_commands(program), " | "), cases);
}

std::string zsh_quoted(std::string_view text) { return "'" + replace_all(text, "'", "'\\''") + "'"; }

std::string zsh_action(const ArgumentHelp& argument) {
  if (argument.value.empty()) return "";
  const std::string_view files = argument.value == "DIR"                           ? "_files -/"
                                 : is_listed(argument.value, "FILE PATH WORKFLOW") ? "_files"
                                                                                   : " ";
  return fmt::format(":{}:{}", argument.value,
                     argument.choices.empty() ? std::string(files) : '(' + join(argument.choices, " ") + ')');
}

std::string zsh_arguments(const CommandHelp& command) {
  std::string text = "_arguments";
  for (const ArgumentHelp& option : command.options) {
    const std::string help = replace_all(replace_all(option.help, "]", "\\]"), ":", "\\:");
    // Every option may be given again.
    for (const std::string& flag : option.flags)
      text += " \\\n    " + zsh_quoted(fmt::format("*{}[{}]{}", flag, help, zsh_action(option)));
  }
  return command.operand.value.empty() ? text : text + " \\\n    " + zsh_quoted('*' + zsh_action(command.operand));
}

std::string zsh_completions(const ProgramHelp& program) {
  std::string names;
  std::string cases;
  for (const CommandHelp& command : program.commands) {
    names += fmt::format("  {}\n", zsh_quoted(command.name + ':' + command.summary));
    cases += fmt::format("  arguments,{}) {} ;;\n", command.name, zsh_arguments(command));
  }
  return fmt::format(R"(#compdef willrun

local context state state_descr line
typeset -A opt_args
local -a subcommands=(
{})
{} \
    '1: :->command' '*:: :->arguments' && return

case $state,$line[1] in
  command,*) _describe command subcommands ;;
{}esac
)",
                     names, zsh_arguments(program), cases);
}

std::string fish_quoted(std::string_view text) {
  return "'" + replace_all(replace_all(text, "\\", "\\\\"), "'", "\\'") + "'";
}

std::string fish_lines(const CommandHelp& command, const std::string& start) {
  std::string text;
  const auto choices = [](const ArgumentHelp& argument) {
    return argument.choices.empty() ? "" : " -a " + fish_quoted(join(argument.choices, " "));
  };
  if (!command.operand.choices.empty()) text += fmt::format("{} -f{}\n", start, choices(command.operand));
  for (const ArgumentHelp& option : command.options) {
    text += start;
    for (const std::string& flag : option.flags)
      text += flag.starts_with("--") ? " -l " + flag.substr(2) : " -s " + flag.substr(1);
    if (!option.value.empty()) text += is_listed(option.value, "DIR FILE") ? " -r -F" : " -x";
    text += fmt::format("{} -d {}\n", choices(option), fish_quoted(option.help));
  }
  return text;
}

std::string fish_completions(const ProgramHelp& program) {
  const std::string at_top = "complete -c willrun -n " +
                             fish_quoted("not __fish_seen_subcommand_from " + join(names_of_commands(program), " "));
  std::string text = fish_lines(program, at_top);
  for (const CommandHelp& command : program.commands) {
    text += fmt::format("{} -f -a {} -d {}\n", at_top, command.name, fish_quoted(command.summary));
    text += fish_lines(command, "complete -c willrun -n " + fish_quoted("__fish_seen_subcommand_from " + command.name));
  }
  return text;
}

}  // namespace

std::string completions(const ProgramHelp& program, std::string_view shell) {
  if (shell == "bash") return bash_completions(program);
  return shell == "zsh" ? zsh_completions(program) : fish_completions(program);
}

Outcome run_completions(const Options& options, Session& /*session*/) {
  return {completions(describe_program(), options.shell)};
}

}  // namespace willrun::cli
