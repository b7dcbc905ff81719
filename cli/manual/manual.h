#pragma once

#include <string>
#include <vector>

#include "base/text.h"

/// The man page and the shells' completions, made from the definitions that parse the command line.
namespace willrun::cli {

struct ArgumentHelp {
  /// With their dashes; none for an operand.
  Strings flags;
  /// Its value's placeholder, such as `FILE`; empty for a switch.
  std::string value;
  std::string help;
  /// Empty when it takes other words too.
  Strings choices;
};

struct CommandHelp {
  std::string name;
  std::string summary;
  std::vector<ArgumentHelp> options;
  /// Its `value` is empty when the command takes none.
  ArgumentHelp operand;
};

struct ProgramHelp : CommandHelp {
  std::vector<CommandHelp> commands;
  /// Command lines, and what each does.
  std::vector<std::pair<std::string, std::string>> examples;
};

ProgramHelp describe_program();

std::string man_page(const ProgramHelp& program);
/// For bash, zsh or fish.
std::string completions(const ProgramHelp& program, std::string_view shell);

}  // namespace willrun::cli
