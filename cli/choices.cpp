#include "cli/choices.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/lists.h"
#include "base/wording.h"
#include "rules/registry.h"

namespace willrun::cli {

void require_choice(std::string_view noun, std::string_view value, const Strings& choices) {
  if (has(choices, value)) return;
  constexpr std::size_t most_listed = 16;
  std::string advice = did_you_mean(value, choices);
  if (advice.empty()) advice = "choose " + quoted_list(choices, most_listed, "or");
  throw Error(fmt::format("unknown {} `{}`; {}", noun, value, advice));
}

std::vector<const rules::Rule*> chosen_rules(const Strings& names) {
  for (const std::string& name : names) require_choice("rule", name, rules::rule_names());
  return rules::chosen(names);
}

}  // namespace willrun::cli
