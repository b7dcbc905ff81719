#include <fmt/core.h>
#include <toml++/toml.h>

#include "base/limits.h"
#include "pins/sources.h"

namespace willrun::pins {
namespace {

Span span_of_string(const SourceFile& file, const toml::value<std::string>& value) {
  const auto line = static_cast<int>(value.source().begin.line);
  const std::string_view text = file.line_text(line);
  // Columns count characters, so the value starts at this byte or later.
  const std::size_t column = text.find(*value, value.source().begin.column - 1);
  if (column == text.npos) return Span::of(file, file.line_start(line), text.size());
  return Span::of(file, file.line_start(line) + column, value->size());
}

void read_dependencies(const SourceFile& file, const toml::array* list, bool published, Inventory& into) {
  if (!list) return;
  for (const toml::node& item : *list) {
    const auto* text = item.as_string();
    const auto requirement = text ? Requirement::parse(**text) : std::nullopt;
    if (!requirement) continue;
    into.ranges.push_back({.name = requirement->name,
                           .text = std::string(requirement->specifier),
                           .span = span_of_string(file, *text),
                           .published = published});
  }
}

void read_groups(const SourceFile& file, const toml::table* groups, bool published, Inventory& into) {
  if (!groups) return;
  for (const auto& [name, list] : *groups) {
    const bool for_developers = is_listed(name.str(), "dev test tests testing doc docs lint quality typing");
    read_dependencies(file, list.as_array(), published && !for_developers, into);
  }
}

}  // namespace

void read_pyproject(const SourceFile& file, Inventory& into) {
  // toml++ recurses once for each dot in a key, without a bound.
  if (std::cmp_greater(std::ranges::count(file.text(), '.'), limits::toml_dots)) {
    into.unknowns.push_back(
        {Span::of(file), fmt::format("the file is not read, since it has more than {} dots", limits::toml_dots)});
    return;
  }
  toml::table root;
  try {
    root = toml::parse(file.text());
  } catch (const toml::parse_error& error) {
    into.unknowns.push_back({Span::of(file, file.line_start(static_cast<int>(error.source().begin.line))),
                             fmt::format("the file is not valid TOML: {}", error.description())});
    return;
  }
  const auto project = root["project"];
  read_dependencies(file, project["dependencies"].as_array(), true, into);
  read_groups(file, project["optional-dependencies"].as_table(), true, into);
  read_groups(file, root["dependency-groups"].as_table(), false, into);
  if (const auto* python = project["requires-python"].as_string())
    into.ranges.push_back({Kind::runtime, "python", **python, Scheme::pep440, span_of_string(file, *python), true});
}

}  // namespace willrun::pins
