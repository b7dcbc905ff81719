#include "cli/actionlint_config.h"

#include <fmt/format.h>

#include "analysis/unknowns.h"
#include "base/lists.h"
#include "base/wording.h"
#include "yaml/parse.h"

namespace willrun::cli {
namespace {

/// Nothing for a key without a value, which switches actionlint's check off, and for a value of the wrong shape.
std::optional<Strings> listed_names(const yaml::Pair& pair, Policy& policy) {
  if (pair.value.is_null()) return std::nullopt;
  if (!pair.value.is_sequence() || !std::ranges::all_of(pair.value.items, &yaml::Node::is_scalar)) {
    policy.passed_over.push_back(
        {pair.key.span, fmt::format("`{}` is not used, because it is not a list of names", pair.key.text())});
    return std::nullopt;
  }
  Strings names;
  names.reserve(pair.value.items.size());
  for (const yaml::Node& item : pair.value.items) names.push_back(item.text());
  return names;
}

void pass_over(const yaml::Pair& pair, Policy& policy) {
  if (pair.value.is_null()) return;
  const std::string& key = pair.key.text();
  policy.passed_over.push_back(
      {pair.key.span, fmt::format("actionlint's `{}` does not carry over{}", abbreviated(key),
                                  key == "paths" ? "; hide findings with `ignore` in .github/willrun.yml" : "")});
}

void read_actionlint_setting(const yaml::Pair& pair, Config& config) {
  Settings& settings = config.settings;
  if (pair.key.text() == "config-variables") {
    const auto names = listed_names(pair, config.policy);
    if (names) append(settings.variables ? *settings.variables : settings.variables.emplace(), *names);
  } else if (pair.key.text() == "self-hosted-runner" && pair.value.find("labels")) {
    append(settings.runner_labels, listed_names(*pair.value.pair("labels"), config.policy).value_or(Strings()));
  } else {
    pass_over(pair, config.policy);
  }
}

}  // namespace

void add_actionlint_config(const Tree& tree, Config& config) {
  const SourceFile* file = tree.read(".github/actionlint.yaml");
  if (!file) file = tree.read(".github/actionlint.yml");
  // A file that cannot be read is among the unknowns already.
  if (!file || !why_illegible(*file).empty()) return;
  const yaml::Document document = yaml::parse(*file);
  const auto refuse = [&](Span place, std::string_view reason) {
    config.policy.passed_over.push_back(
        {place ? place : Span::of(*file), fmt::format("actionlint's configuration is not used: {}", reason)});
  };
  const auto error = std::ranges::find(document.problems, Severity::error, &Problem::severity);
  if (error != document.problems.end()) {
    refuse(error->span, error->message);
  } else if (!document.root.is_null() && !document.root.is_mapping()) {
    refuse(document.root.span, "it is not a mapping");
  } else {
    for (const yaml::Pair& pair : document.root.pairs) read_actionlint_setting(pair, config);
  }
}

}  // namespace willrun::cli
