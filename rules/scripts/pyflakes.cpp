#include <array>

#include "rules/scripts/linters.h"

namespace willrun::rules {
namespace {

/// pyflakes prints no codes, so its common messages get those that flake8 and Ruff know them by.
std::string_view pyflakes_code(std::string_view message) {
  static constexpr auto codes = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"F401", " imported but unused"},
      {"F402", " shadowed by loop variable"},
      {"F403", "unable to detect undefined names"},
      {"F405", "defined from star imports"},
      {"F541", "f-string is missing placeholders"},
      {"F602", "dictionary key variable "},
      {"F601", "dictionary key "},
      {"F632", "to compare constant literals"},
      {"F811", "redefinition of unused "},
      {"F822", " in __all__"},
      {"F821", "undefined name "},
      {"F823", " referenced before assignment"},
      {"F841", " is assigned to but never used"},
  });
  const auto* found = std::ranges::find_if(codes, [&](const auto& row) { return contains(message, row.second); });
  return found == codes.end() ? "pyflakes" : found->first;
}

/// The first declaration of an encoding wins, so the script cannot have a codec loaded. With one, every version of
/// Python counts the column of a syntax error in characters.
LintFile prepare_python_script(const LintInput& input) { return {input.text, 0, "# coding: utf-8\n"}; }

/// Takes a number and its colon off the front.
std::optional<int> take_coordinate(std::string_view& rest) {
  const auto number = parse_integer(before(rest, ':'));
  if (!number) return std::nullopt;
  rest = after(rest, ':');
  return static_cast<int>(*number);
}

/// Reads what follows the file's name in `NAME:LINE:COLUMN: MESSAGE`, where both numbers may be left out.
Remark pyflakes_remark(std::string_view rest, const LintFile& file, bool is_syntax_error) {
  const int line = std::max(take_coordinate(rest).value_or(0), 2);
  const int column = take_coordinate(rest).value_or(1);
  const std::size_t start =
      is_syntax_error ? file.offset_of_character(line, column) : file.offset_of_byte(line, column);
  std::size_t end = start;
  while (end < file.text().size() && (is_word_character(file.text()[end]) || file.text()[end] == '.')) ++end;
  return {.offset = start,
          .length = end - start,
          .code = std::string(is_syntax_error ? "E999" : pyflakes_code(rest)),
          .message = std::string(trim(rest))};
}

std::optional<TextMap<Remarks>> read_pyflakes(const ProcessResult& result, const LintFiles& files) {
  TextMap<Remarks> remarks;
  for (const std::string_view line : split_lines(result.output)) {
    const auto file = files.find(before(line, ':'));
    if (file == files.end()) return std::nullopt;
    remarks[file->first].push_back(pyflakes_remark(after(line, ':'), file->second, false));
  }
  // A syntax error is followed by the line that has it. A crash has the same exit status as a complaint.
  std::string_view quoted;
  for (const std::string_view line : split_lines(result.errors)) {
    if (const auto file = files.find(before(line, ':')); file != files.end()) {
      remarks[file->first].push_back(pyflakes_remark(after(line, ':'), file->second, true));
      quoted = file->second.text();
    } else if (line.starts_with("Traceback (") && !contains(quoted, line)) {
      return std::nullopt;
    }
  }
  return remarks;
}

}  // namespace

const Linter& pyflakes() {
  // Never `python -m pyflakes`, which imports from the working directory. PYTHONPATH often names the repository.
  static const Linter tool{
      .name = "pyflakes",
      .programs = {"pyflakes", "pyflakes3"},
      .languages = "python",
      .environment = {"PYTHONPATH", "PYTHONHOME", "PYTHONPYCACHEPREFIX", "PYTHONINSPECT", "PYFLAKES_BUILTINS",
                      "PYFLAKES_DOCTEST", "PYTHONWARNINGS=ignore", "PYTHONIOENCODING=utf-8"},
      .prepare = prepare_python_script,
      .read = read_pyflakes};
  return tool;
}

}  // namespace willrun::rules
