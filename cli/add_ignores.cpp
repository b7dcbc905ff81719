#include "cli/add_ignores.h"

#include <fmt/format.h>

#include <map>

#include "base/error.h"
#include "base/lists.h"
#include "cli/config.h"
#include "yaml/edits.h"

namespace willrun::cli {
namespace {

std::vector<Strings> ignore_entries(const Findings& findings, const std::string& reason) {
  // A finding without subjects needs an entry without any, which hides the others too.
  std::map<std::pair<std::string_view, std::string_view>, std::optional<Strings>> subjects;
  for (const Finding& finding : findings) {
    std::optional<Strings>& listed = subjects.try_emplace({finding.span.path(), finding.rule}, Strings()).first->second;
    const auto is_blank = [](const std::string& subject) { return trim(subject).empty(); };
    if (finding.subjects.empty() || std::ranges::any_of(finding.subjects, is_blank)) listed.reset();
    if (listed) append(*listed, finding.subjects);
  }
  std::vector<Strings> entries;
  for (auto& [place, listed] : subjects) {
    Strings& lines =
        entries.emplace_back(Strings{fmt::format("rule: {}", place.second), "file: " + yaml::as_scalar(place.first)});
    if (listed) {
      sort_unique(*listed);
      lines.push_back(listed->size() == 1 ? "subject: " + yaml::as_scalar(listed->front()) : "subject:");
      for (const std::string& subject : listed->size() == 1 ? Strings() : *listed)
        lines.push_back("  - " + yaml::as_scalar(subject));
    }
    lines.push_back("reason: " + yaml::as_scalar(reason));
  }
  return entries;
}

}  // namespace

Rewrite config_ignoring(const Tree& tree, const Findings& findings, const std::string& reason) {
  const SourceFile fresh(std::string(usual_config_path), "version: 1\n");
  const SourceFile* existing = config_file(tree);
  const SourceFile& file = existing ? *existing : fresh;
  std::optional<std::string> text = yaml::with_items(file, "ignore", ignore_entries(findings, reason));
  if (!text) throw Error(fmt::format("cannot add to `ignore` in {}; write it as a list with dashes", file.path()));
  return {file.path(), existing ? file.text() : "", std::move(*text), !existing};
}

}  // namespace willrun::cli
