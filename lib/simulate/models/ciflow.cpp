#include "simulate/models/ciflow.h"

#include <fmt/format.h>

#include "base/path.h"
#include "simulate/event.h"
#include "simulate/models/labeler.h"
#include "yaml/parse.h"

namespace willrun {

std::optional<std::string> ciflow_tag(std::string_view label, const Settings& settings) {
  // The relay to other repositories listens for these labels itself.
  if (!label.starts_with(settings.label_prefix) || label.starts_with("ciflow/crcr/")) return std::nullopt;
  return fmt::format("{}/{}", label, Event::number);
}

std::optional<std::vector<Name>> registered_labels(const Tree& tree) {
  const SourceFile* file = tree.read(probot_path);
  if (!file) return std::nullopt;
  const yaml::Document document = yaml::parse(*file);
  const yaml::Node* list = document.root.find("ciflow_push_tags");
  if (!list) return std::nullopt;
  std::vector<Name> labels;
  for (const yaml::Node& item : list->as_list()) labels.push_back({item.text(), item.span});
  return labels;
}

Strings ciflow_labels(const Pattern& tags, const Tree& tree, const Settings& settings) {
  if (tags.negated || !tags.text.starts_with(settings.label_prefix)) return {};
  const auto starts = [&](std::string_view label) {
    const auto tag = ciflow_tag(label, settings);
    return tag && tags.glob.matches(*tag) == Verdict::yes;
  };
  const std::string_view named = path::parent(tags.text);
  if (!contains_any(named, "*?+[") && named.size() > settings.label_prefix.size() && starts(named)) {
    return {std::string(named)};
  }
  Strings labels;
  for (const Name& label : registered_labels(tree).value_or(std::vector<Name>())) {
    if (starts(label.text)) labels.push_back(label.text);
  }
  return labels;
}

}  // namespace willrun
