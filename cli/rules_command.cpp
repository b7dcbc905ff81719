#include <fmt/format.h>

#include <array>

#include "audit/policy.h"
#include "base/path.h"
#include "cli/choices.h"
#include "cli/commands.h"
#include "cli/config.h"
#include "report/text/text.h"
#include "rules/registry.h"
#include "rules/scripts/script_lint.h"
#include "source/memory_tree.h"

namespace willrun::cli {
namespace {

using rules::Rule;

/// Examples are checked on a fixed day, so that the documentation does not change with the clock.
constexpr std::string_view example_day = "2026-12-25";
constexpr std::size_t terminal_width = 80;
constexpr std::size_t markdown_width = 120;

/// What a rule finds in its own example, notes included.
std::string example_output(const Rule& rule, bool colour) {
  MemoryTree tree;
  for (const rules::ExampleFile& file : rule.example) tree.add(std::string(file.path), std::string(file.text));
  const Config config = load_config(tree);
  const Analysis repo(tree, config.settings, Date::parse(example_day).value());
  return report::findings_text(review(repo, {}, std::array{&rules::without_tools(rule)}), {.colour = colour});
}

std::string indented(std::string_view text) {
  std::string result;
  for (const std::string_view line : split_lines(text)) result.append(line.empty() ? "" : "    ").append(line) += '\n';
  return result;
}

/// Breaks long lines at spaces and keeps the breaks that are there.
std::string wrapped(std::string_view text, std::size_t width) {
  std::string result;
  for (std::string_view line : split_lines(text)) {
    while (line.size() > width) {
      const std::size_t space = line.rfind(' ', width);
      if (space == line.npos) break;
      result.append(line.substr(0, space)) += '\n';
      line.remove_prefix(space + 1);
    }
    result.append(line) += '\n';
  }
  return result;
}

std::string rule_list(const std::vector<const Rule*>& chosen) {
  std::size_t width = 0;
  for (const Rule* rule : chosen) width = std::max(width, rule->name.size());
  std::string text;
  for (const Rule* rule : chosen) text += fmt::format("{:{}}  {}\n", rule->name, width, rule->summary);
  return text + "\n`willrun rules NAME` explains one, with an example.\n";
}

std::string reasons_markdown(const Rule& rule) {
  if (!rule.note_reasons) return {};
  const Table table = rule.note_reasons();
  std::string text;
  for (const Strings& row : table.rows) {
    text += fmt::format("| {} |\n", join(row, " | "));
    if (&row == &table.rows.front()) text += fmt::format("|{}|\n", join(Strings(row.size(), "---"), "|"));
  }
  return text;
}

std::string rule_text(const Rule& rule, bool colour) {
  std::string text = fmt::format("{}: {}\n", rule.name, rule.summary);
  const auto section = [&](std::string_view heading, std::string_view body) {
    text += fmt::format("\n{}\n{}", heading, indented(body));
  };
  section("What it reports", wrapped(rule.what, terminal_width - 4));
  if (rule.note_reasons) section("Reasons for a note", reasons_markdown(rule));
  section("Why it matters", wrapped(rule.why, terminal_width - 4));
  section("What to do", wrapped(rule.fix, terminal_width - 4));
  for (const rules::ExampleFile& file : rule.example) {
    section(fmt::format("Example: {}{}", file.path, file.text.empty() ? " (empty)" : ""), file.text);
  }
  section(fmt::format("Output on {}", example_day), example_output(rule, colour));
  return text;
}

std::string example_markdown(const Rule& rule) {
  std::string text;
  for (const rules::ExampleFile& file : rule.example) {
    if (file.text.empty()) {
      text += fmt::format("`{}` (empty)\n\n", file.path);
    } else {
      const std::string_view language = without_prefix(path::extension(file.path), ".");
      text += fmt::format("`{}`\n\n```{}\n{}\n```\n\n", file.path, language, without_suffix(file.text, "\n"));
    }
  }
  return text + fmt::format("Output:\n\n```text\n{}```\n", example_output(rule, false));
}

std::string rule_markdown(const Rule& rule) {
  const std::string advice = fmt::format("**Why it matters.** {}\n\n**What to do.** {}", rule.why, rule.fix);
  return fmt::format("## {}\n\n{}\n{}{}{}\n### Example\n\n{}", rule.name, wrapped(rule.what, markdown_width),
                     reasons_markdown(rule), rule.note_reasons ? "\n" : "", wrapped(advice, markdown_width),
                     example_markdown(rule));
}

std::string markdown_preface(const std::vector<const Rule*>& chosen) {
  std::string text = fmt::format(R"(# Rules

<!-- Generated from the files under rules/ by scripts/rewrite-golden -->

An **error** means that GitHub will refuse the workflow or action. A **warning** is worth fixing. A **note** may be
deliberate or is in doubt, and is shown only with `--all`. Each example is a whole repository, followed by what
`willrun check --all --rule NAME --as-of {}` finds in it.

| Rule | Reports |
|---|---|
)",
                                 example_day);
  for (const Rule* rule : chosen) {
    text += fmt::format("| [`{0}`](#{0}) | {1} |\n", rule->name, replace_all(rule->summary, "|", "\\|"));
  }
  return text;
}

}  // namespace

Outcome run_rules(const Options& options, Session& session) {
  const std::vector<const Rule*> chosen = chosen_rules(options.rules);
  const bool markdown = options.format == "markdown";
  if (options.rules.empty() && !markdown) return {rule_list(chosen)};
  Strings sections;
  if (options.rules.empty()) sections.push_back(markdown_preface(chosen));
  for (const Rule* rule : chosen)
    sections.push_back(markdown ? rule_markdown(*rule) : rule_text(*rule, session.colour()));
  return {join(sections, "\n")};
}

}  // namespace willrun::cli
