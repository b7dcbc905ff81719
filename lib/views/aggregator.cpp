#include "views/aggregator.h"

#include <fmt/format.h>

#include "base/lists.h"
#include "base/path.h"

namespace willrun {

std::string aggregator_name(const Workflow& workflow, const Strings& taken) {
  std::string stem(path::stem(workflow.path()));
  std::ranges::replace_if(
      stem, [](char c) { return !is_word_character(c); }, '-');
  if (stem.empty() || !is_letter(stem.front())) stem.insert(0, "all-");
  std::string name = stem + "-passed";
  for (int number = 2; workflow.job(name) || has(taken, name); ++number)
    name = fmt::format("{}-passed-{}", stem, number);
  return name;
}

std::string aggregator_yaml(const Workflow& workflow, const std::string& name, const Strings& needs) {
  constexpr std::size_t line_width = 100;
  Strings lines{name + ":", "  if: always()", "  needs: ["};
  for (const std::string& id : needs) {
    if (lines.back().size() + id.size() > line_width && lines.back().ends_with(',')) lines.emplace_back("   ");
    if (!lines.back().ends_with('[')) lines.back() += ' ';
    lines.back() += is_listed(to_lower(id), "true false null") ? fmt::format("'{}',", id) : id + ",";
  }
  lines.back().back() = ']';
  append(lines, Strings{"  runs-on: ubuntu-latest", "  permissions: {}", "  steps:",
                        "    - if: contains(needs.*.result, 'failure') || contains(needs.*.result, 'cancelled')",
                        "      run: exit 1"});
  const std::string indent(static_cast<std::size_t>(workflow.jobs.front().span.position().column - 1), ' ');
  return indent + join(lines, "\n" + indent) + "\n";
}

}  // namespace willrun
