#include <fmt/format.h>

#include "base/limits.h"
#include "base/partial_text.h"
#include "pins/sources.h"

namespace willrun::pins {

std::optional<Requirement> Requirement::parse(std::string_view text) {
  std::string_view rest = trim(before(text, ';'));
  const auto name_end = std::ranges::find_if(rest, [](char c) { return !is_word_character(c) && !contains("-.", c); });
  const std::string_view name(rest.begin(), name_end);
  rest = trim(rest.substr(name.size()));
  if (rest.starts_with('[')) rest = after(rest, ']');
  rest = trim(rest, " \t()");
  if (name.empty() || !is_word_character(name.front()) || rest.empty() || !contains("<>=!~", rest.front()))
    return std::nullopt;
  return Requirement{normalized_name(name), rest, contains(text, ';')};
}

std::optional<Pin> Requirement::pin() const {
  if (!specifier.starts_with('=')) return std::nullopt;
  // Conda writes `name=series` and `name==version=build`.
  const std::string_view written = trim(before(before(trim(specifier, "= "), ','), '='));
  const std::string_view version = without_suffix(written, ".*");
  if (!Version::parse(version) && !nightly_date(version)) return std::nullopt;
  // An unknown local part, as in `+cu$CUDA`, leaves the version known.
  const std::string_view known = is_known(version) ? version : before(version, '+');
  if (!is_known(known)) return std::nullopt;
  return Pin{.name = name,
             .version = std::string(known),
             .series = version != written || !specifier.starts_with("=="),
             .varied = has_marker};
}

void read_requirements(const SourceFile& file, const Jobs& jobs, Strings indexes, Inventory& into) {
  apply_index_options(indexes, indexes_in(file));
  const bool generated = contains(file.text(), "# via") || contains(file.text(), "--hash=");
  std::size_t count = 0;
  for (const std::string_view line : split(file.text(), file.line_end())) {
    const std::string_view entry = trim(before(line.substr(0, line.find(" --")), '#'), " \t\r\\");
    const auto requirement = Requirement::parse(entry);
    if (!requirement) continue;

    const Span span = Span::of(file, static_cast<std::size_t>(entry.data() - file.text().data()), entry.size());
    if (++count > limits::requirements_in_file) {
      into.unknowns.push_back(
          {span, fmt::format("only the first {} requirements are read", limits::requirements_in_file)});
      return;
    }
    if (auto pin = requirement->pin()) {
      pin->span = span;
      pin->reached = !jobs.empty();
      pin->varied = pin->varied || generated;
      pin->jobs = jobs;
      pin->indexes = indexes;
      pin->conda = !requirement->specifier.starts_with("==") || contains(file.path(), "conda");
      into.pins.push_back(std::move(*pin));
    } else {
      into.ranges.push_back({.name = requirement->name, .text = std::string(requirement->specifier), .span = span});
    }
  }
}

void read_package_json(const yaml::Node& root, Inventory& into) {
  for (const std::string_view table : {"dependencies", "peerDependencies", "devDependencies"}) {
    for (const yaml::Pair& entry : root[table].pairs) {
      into.ranges.push_back({Kind::npm, to_lower(entry.key.text()), entry.value.text(), Scheme::semver,
                             entry.value.span, table != "devDependencies"});
    }
  }
  if (const yaml::Node* node = root["engines"].find("node"))
    into.ranges.push_back({Kind::runtime, "node", node->text(), Scheme::semver, node->span, true});
}

}  // namespace willrun::pins
