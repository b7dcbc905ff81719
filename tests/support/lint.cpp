#include "support/lint.h"

#include <fmt/format.h>

#include <array>

#include "base/path.h"

namespace willrun {

Analysis analyze(const Tree& tree, Settings settings) {
  return {tree, std::move(settings), *Date::parse("2026-12-25")};
}

Strings lint(const Tree& tree, const rules::Rule& rule, Settings settings) {
  const Analysis repo = analyze(tree, std::move(settings));
  Strings lines;
  for (const Finding& finding : rules::run(repo, std::array{&rule})) {
    lines.push_back(fmt::format("{}:{}: {}: {}", path::name(finding.span.path()), finding.span.line(),
                                name_of(finding.severity), join(finding.subjects, " ")));
  }
  return lines;
}

std::string lint_text(const Tree& tree, const rules::Rule& rule, Settings settings) {
  const Analysis repo = analyze(tree, std::move(settings));
  Strings lines;
  for (const Finding& finding : rules::run(repo, std::array{&rule})) {
    lines.push_back(finding.message);
    for (const Evidence& link : finding.evidence) {
      lines.push_back(fmt::format("{}:{}: {}", link.span.path(), link.span.line(), link.text));
    }
    for (const Strings& row : finding.table.rows) lines.push_back(join(row, " | "));
    lines.push_back(finding.help);
  }
  return join(lines, "\n");
}

std::string job_running(std::string_view id, std::string_view command, std::string_view keys) {
  std::string job = fmt::format("  {}:\n", id);
  for (const std::string_view line : split_lines(keys)) job += fmt::format("    {}\n", line);
  return job + fmt::format(
                   "    runs-on: ubuntu-latest\n    steps:\n      - uses: actions/checkout@v7\n"
                   "      - run: |\n          {}\n",
                   replace_all(command, "\n", "\n          "));
}

}  // namespace willrun
