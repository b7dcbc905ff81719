#include "cli/tool_formats.h"

#include <fmt/format.h>

#include "report/data/annotations.h"
#include "report/data/interchange.h"
#include "rules/registry.h"

namespace willrun::cli {

std::optional<std::string> in_tool_format(std::string_view format, const Findings& findings) {
  if (format == "github") return report::finding_annotations(findings);
  if (format == "lintrunner") return report::lintrunner_lines(findings);
  if (format != "sarif") return std::nullopt;
  std::vector<report::RuleText> texts;
  for (const rules::Rule* rule : rules::all()) {
    texts.push_back({rule->name, rule->summary, trim(rule->what),
                     fmt::format("{}\n\n{}\n\n{}", trim(rule->what), trim(rule->why), trim(rule->fix))});
  }
  return report::sarif_log(findings, texts, WILLRUN_VERSION);
}

}  // namespace willrun::cli
