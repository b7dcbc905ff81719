#include <fmt/format.h>

#include "expr/value.h"
#include "rules/scripts/linters.h"

namespace willrun::rules {
namespace {

/// Our lines follow the comments at the top, where a directive holds for the whole script. With the dialect in the
/// file and not in a flag, one start serves all dialects.
LintFile prepare_shell_script(const LintInput& input) {
  std::string script = input.text + '\n';
  // The shell is given the file, so this is a comment like any other.
  if (script.starts_with("#!")) script[1] = '#';
  std::size_t header = 0;
  for (const std::string_view line : split_lines(script)) {
    if (!trim(line).empty() && !trim(line).starts_with('#')) break;
    header = script.find('\n', header) + 1;
  }
  const auto& [language, errexit, pipefail] = input.dialect;
  return {script, header,
          fmt::format("# shellcheck shell={}\n:{}{}\n", language, errexit ? "; set -e" : "",
                      pipefail ? "; set -o pipefail" : "")};
}

std::optional<TextMap<Remarks>> read_shellcheck(const ProcessResult& result, const LintFiles& files) {
  const expr::Value comments = expr::from_json(result.output).value_or(expr::Value()).member("comments");
  if (comments.kind() != expr::Value::Kind::array) return std::nullopt;
  TextMap<Remarks> remarks;
  for (const expr::Value& comment : comments.items()) {
    const auto file = files.find(comment.member("file").text());
    if (file == files.end()) return std::nullopt;
    const auto number = [&](std::string_view key) {
      return static_cast<int>(parse_integer(comment.member(key).text()).value_or(1));
    };
    const std::size_t start = file->second.offset_of_character(number("line"), number("column"));
    const std::size_t end = file->second.offset_of_character(number("endLine"), number("endColumn"));
    remarks[file->first].push_back({.offset = start,
                                    .length = std::max(start, end) - start,
                                    .code = "SC" + comment.member("code").text(),
                                    .level = comment.member("level").text(),
                                    .message = comment.member("message").text()});
  }
  return remarks;
}

}  // namespace

const Linter& shellcheck() {
  // It reads no other file unless `-x` says so, which only a flag, SHELLCHECK_OPTS or a .shellcheckrc can.
  // In `json1`, unlike `json`, a tab is one column.
  static const Linter tool{.name = "shellcheck",
                           .programs = {"shellcheck"},
                           .languages = "bash sh dash ksh",
                           .arguments = {"--norc", "--format=json1"},
                           .environment = {"SHELLCHECK_OPTS", "GHCRTS"},
                           .prepare = prepare_shell_script,
                           .read = read_shellcheck};
  return tool;
}

}  // namespace willrun::rules
