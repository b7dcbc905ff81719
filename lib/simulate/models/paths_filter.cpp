// The model of dorny/paths-filter, after its src/filter.ts and src/main.ts.

#include <fmt/format.h>

#include "simulate/models/detector_parts.h"

namespace willrun {
namespace {

/// AurorNZ's fork gives each list to micromatch, where the last match decides, and sets no output to `false`.
bool is_micromatch_fork(const ActionInputs& inputs) {
  return inputs.step().uses->repository == "aurornz/paths-filter" && !inputs.is_before(4);
}

ChangeFilter::Quantifier read_quantifier(ActionInputs& inputs) {
  using Quantifier = ChangeFilter::Quantifier;
  if (is_micromatch_fork(inputs)) return Quantifier::last_match;
  // Earlier releases do not read the input.
  if (inputs.is_before(3, 0, 2)) return Quantifier::some;
  const std::string name = inputs.text("predicate-quantifier");
  if (name == "every") return Quantifier::every;
  if (name == "some-with-excludes" && !inputs.is_before(4, 0, 3)) return Quantifier::some_with_excludes;
  if (!is_one_of(name, {"", "some"}))
    inputs.doubt_input("predicate-quantifier", "has a value that this release refuses");
  return Quantifier::some;
}

void check_compared_refs(ActionInputs& inputs) {
  // Against a branch, the action compares from the merge base: the same change, seen from that branch.
  const Field& base = inputs.step().with["base"];
  const std::string_view written = trim(base.text());
  const bool is_commit = written.size() == 40 && written.find_first_not_of("0123456789abcdef") == written.npos;
  const bool is_branch = base.content.holes.empty() && written != "HEAD" && !is_commit && !contains_any(written, "~^");
  const std::string branches =
      fmt::format("{} github.ref github.ref_name github.event.repository.default_branch", event_bases);
  if (!is_branch && !inputs.only_names("base", branches)) inputs.doubt_input("base", picks_other_commits);
  if (!inputs.only_names("ref", event_heads)) inputs.doubt_input("ref", picks_other_commits);
}

void add_filter_rules(ActionInputs& inputs, ChangeFilter& filter, const yaml::Node& rules, const yaml::Pair* kinds) {
  if (!rules.text().empty()) {
    filter.add(picomatch_pattern(rules.text(), rules.text(), rules.span, true), kinds);
    // What `!` means by default is the usual reason to fork this action.
    if (filter.patterns.back().negated && filter.quantifier == ChangeFilter::Quantifier::some &&
        is_fork(*inputs.step().uses)) {
      inputs.doubt(rules.span, "a fork may read `!` in another way than dorny/paths-filter");
    }
  } else if (rules.is_sequence() && !(kinds && rules.items.empty())) {
    for (const yaml::Node& item : rules.items) add_filter_rules(inputs, filter, item, kinds);
  } else if (rules.is_mapping() && !kinds && !is_micromatch_fork(inputs)) {
    for (const yaml::Pair& pair : rules.pairs) add_filter_rules(inputs, filter, pair.value, &pair);
  } else {
    inputs.doubt(rules.span, fmt::format("the filter `{}` has an entry that is not a pattern", filter.name));
  }
}

Selection filtered_files(const ChangeFilter& filter, const Change* change) {
  if (!change) return {.exact = false};
  Selection selection;
  for (const ChangedFile& file : without_renames(*change)) selection.add(file.path, filter.matches(file));
  return selection;
}

/// A name as `list-files` writes it in the formats other than `json`.
std::string listed_name(const std::string& name, std::string_view format) {
  const auto is_safe = [&](char c) {
    return is_word_character(c) || contains(".+:@%/-", c) || (c == ',' && format != "csv");
  };
  if (std::ranges::all_of(name, is_safe)) return name;
  if (format == "csv") return '"' + replace_all(name, "\"", "\"\"") + '"';
  if (format == "shell") return contains(name, '\'') ? std::string(unknown_text) : '\'' + name + '\'';
  return backslashed(name, [&](char c) { return !is_safe(c); });
}

expr::Value file_list(const Selection& selection, std::string_view format) {
  if (format == "none") return expr::Value::string("");
  if (format == "json") return selection.list(selection.json());
  Strings names;
  names.reserve(selection.names.size());
  for (const std::string& name : selection.names) names.push_back(listed_name(name, format));
  return selection.list(join(names, format == "csv" ? "," : " "));
}

Traced matched_filters(const ChangeDetector& detector, const Change* change) {
  Selection matched;
  Gates gates;
  gates.reserve(detector.filters.size());
  for (const ChangeFilter& filter : detector.filters) {
    matched.add(filter.name, filtered_files(filter, change).any());
    gates.push_back(filter.gate());
  }
  return {matched.list(matched.json()), std::move(gates)};
}

std::optional<Traced> paths_filter_output(const ChangeDetector& detector, std::string_view name, const Change* change,
                                          std::string_view format, bool omits_false) {
  const ChangeFilter* owner = detector.filter(name);
  std::string_view suffix;
  for (const std::string_view each : {"_count", "_files"}) {
    const ChangeFilter* filter = name.ends_with(each) ? detector.filter(without_suffix(name, each)) : nullptr;
    const bool is_set = each == "_count" || format != "none";
    if (!filter || (owner && (owner > filter || !is_set))) continue;
    owner = filter;
    suffix = each;
  }
  if (!owner) return name == "changes" ? std::optional(matched_filters(detector, change)) : std::nullopt;
  const Selection selection = filtered_files(*owner, change);
  if (suffix.empty() && omits_false)
    return Traced{selection.list(selection.names.empty() ? "" : "true"), {owner->gate()}};
  if (suffix.empty()) return Traced{flag_output(selection.any()), {owner->gate()}};
  return Traced{suffix == "_count" ? selection.count() : file_list(selection, format), {owner->gate()}};
}

}  // namespace

const KnownInputs paths_filter_inputs{.modelled = "filters list-files predicate-quantifier base ref",
                                      .inert = "token initial-fetch-depth",
                                      .at_default = "working-directory= working-directory=. working-directory=./"};

ChangeDetector read_paths_filter(ActionInputs& inputs) {
  check_compared_refs(inputs);
  const ChangeFilter::Quantifier quantifier = read_quantifier(inputs);
  std::string format = to_lower(inputs.text("list-files"));
  if (format.empty()) format = "none";
  if (!is_listed(format, "none csv json shell escape")) inputs.doubt_input("list-files", "names no format");

  ChangeDetector detector;
  Excerpt text = inputs.excerpt("filters");
  if (!contains_any(text.text(), "\n:")) text = inputs.file("filters", text.text());
  detector.documents.push_back(std::make_unique<const yaml::Node>(inputs.mapping(text, "filters")));
  for (const yaml::Pair& pair : detector.documents.back()->pairs) {
    detector.filters.push_back(
        {.name = pair.key.text(), .span = pair.key.span, .list = &pair.value, .quantifier = quantifier});
    add_filter_rules(inputs, detector.filters.back(), pair.value, nullptr);
  }
  detector.find_output = [format, omits_false = is_micromatch_fork(inputs)](
                             const ChangeDetector& self, std::string_view name, const Change* change) {
    return paths_filter_output(self, name, change, format, omits_false);
  };
  return detector;
}

}  // namespace willrun
