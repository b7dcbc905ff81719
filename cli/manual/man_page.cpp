#include <fmt/format.h>

#include "base/lists.h"
#include "cli/manual/manual.h"

namespace willrun::cli {
namespace {

std::string roff(std::string_view text) { return "\\&" + replace_all(text, "-", "\\-"); }

std::string man_entry(std::string_view term, std::string_view value, std::string_view text) {
  return fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(term), roff(value), roff(text));
}

std::string man_entry(const ArgumentHelp& argument) {
  return man_entry(join(argument.flags, ", "), argument.value, argument.help);
}

std::string man_section(const CommandHelp& command, const ProgramHelp& program) {
  std::string text =
      fmt::format(".SS willrun {} [OPTIONS] {}\n{}.\n", command.name, command.operand.value, roff(command.summary));
  if (!command.operand.value.empty()) text += man_entry(command.operand);
  for (const ArgumentHelp& option : command.options) {
    const auto is_same = [&](const ArgumentHelp& general) { return general.flags == option.flags; };
    if (std::ranges::none_of(program.options, is_same)) text += man_entry(option);
  }
  return text;
}

}  // namespace

std::string man_page(const ProgramHelp& program) {
  std::string page = ".TH WILLRUN 1 \"\" \"willrun " WILLRUN_VERSION
                     "\" \"User Commands\"\n"
                     ".SH NAME\nwillrun \\- linter and trigger analyzer for GitHub Actions\n"
                     ".SH SYNOPSIS\nwillrun [OPTIONS] COMMAND\n.SH DESCRIPTION\n";
  page += roff(program.summary) +
          "\nIt reads a repository's workflows and the scripts that they run, and never runs them.\n";
  page += ".SH OPTIONS\n";
  for (const ArgumentHelp& option : program.options) page += man_entry(option);
  page += ".SH COMMANDS\n";
  for (const CommandHelp& command : program.commands) page += man_section(command, program);
  page += ".SH EXIT STATUS\n" + man_entry("0", "", "Nothing at the failing level.") + man_entry("1", "", "Findings.") +
          man_entry("2", "", "It could not run; standard error says why.");
  page += ".SH ENVIRONMENT\n" + man_entry("NO_COLOR", "", "Turns colour off.") +
          man_entry("GITHUB_REPOSITORY, GITHUB_EVENT_PATH", "",
                    "The repository's name and the pull request, in GitHub Actions.") +
          man_entry("GITHUB_API_URL, GITHUB_STEP_SUMMARY", "", "Where comment --post writes. The token is gh's.");
  page += ".SH FILES\n" + man_entry(".github/willrun.yml", "", "The optional configuration.");
  page += ".SH EXAMPLES\n";
  for (const auto& [line, purpose] : program.examples) page += man_entry(line, "", purpose);
  return page + ".SH SEE ALSO\n.BR git (1),\n.BR gh (1).\nThe manual is installed in share/doc/willrun/docs.\n";
}

}  // namespace willrun::cli
