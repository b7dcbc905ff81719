#include "rules/paths/gate_edits.h"

#include <fmt/format.h>

#include "analysis/job_roles.h"
#include "base/lists.h"
#include "base/wording.h"
#include "yaml/edits.h"

namespace willrun::rules {
namespace {

Strings entries_for(const PathList& list, const Strings& paths) {
  Strings entries;
  for (const std::string& path : paths) entries.push_back(list.entry_for(path));
  return entries;
}

/// Puts new tests in front of the last one, in the same layout.
std::optional<Edit> widen_condition(const Job& job, const Strings& paths) {
  const Condition& condition = job.condition;
  const std::vector<TextSearch> tests = output_searches(job);
  if (tests.empty() || condition.node->style == yaml::Node::Style::single_quoted) return std::nullopt;
  const expr::Node* last = tests.back().call;
  bool among_alternatives = last == &condition.expression;
  expr::walk(condition.expression, [&](const expr::Node& node) {
    for (const expr::Node& operand : node.operands) {
      if (&operand == last) among_alternatives = node.kind == expr::Node::Kind::logical_or;
    }
  });
  if (!among_alternatives) return std::nullopt;
  const Span place = condition.locate(*last);
  const std::string& file = place.file->text();
  const std::size_t line_start = place.file->line_start(place.line());
  const std::string_view lead = std::string_view(file).substr(line_start, place.offset - line_start);
  std::string separator = " || ";
  if (trim(lead).empty()) separator = fmt::format(" ||{}{}", contains(file, "\r\n") ? "\r\n" : "\n", lead);
  Edit edit{Span::of(*place.file, place.offset)};
  for (const std::string& path : paths) {
    if (contains_any(path, "'\"\\\n#:{}")) return std::nullopt;
    edit.replacement +=
        fmt::format("contains({}, '{}'){}", condition.locate(last->operands[0]).text(), path, separator);
  }
  return edit;
}

/// Whether the job looks among the same changed files as `blocker`, and for nothing that `file` holds.
bool also_refuses(const Job& job, const Job& blocker, std::string_view file) {
  const std::vector<TextSearch> known = output_searches(blocker);
  bool looks = false;
  for (const TextSearch& search : output_searches(job)) {
    if (std::ranges::none_of(known, [&](auto& other) { return other.haystack->key == search.haystack->key; })) continue;
    if (contains(to_lower(file), to_lower(search.needle.text))) return false;
    looks = true;
  }
  return looks;
}

}  // namespace

Gates gates_to_widen(const GateOmission& omission) {
  Gates gates = omission.gates;
  const auto first = std::ranges::find(omission.gates, Gate::Kind::condition, &Gate::kind);
  if (first == omission.gates.end()) return gates;
  const JobRef user = omission.job->job;
  std::vector<const Job*> chain{user.job};
  for (std::size_t next = 0; next < chain.size(); ++next) {
    const Job& job = *chain[next];
    if (also_refuses(job, *first->job, omission.example)) {
      add_unique(gates, Gate{.kind = Gate::Kind::condition, .span = job.condition.key, .job = &job});
    }
    if (job.condition.checks_status) continue;
    for (const Name& need : job.needs) add_unique(chain, user.workflow->job(need.text));
  }
  return gates;
}

std::optional<PathList> list_of(const Gate& gate) {
  if (gate.trigger) return PathList::of(*gate.trigger);
  return gate.change_filter ? std::optional(PathList::of(*gate.change_filter)) : std::nullopt;
}

std::string name_of(const Gate& gate) {
  if (const auto list = list_of(gate)) return list->name;
  return gate.job ? fmt::format("the `if:` of `{}`", gate.job->id) : "this step's test of the changed files";
}

std::string advice_for(const Gate& gate, const Strings& paths) {
  constexpr std::size_t most_listed = 8;
  const auto list = list_of(gate);
  if (!list) return fmt::format("make {} true for {}", name_of(gate), quoted_list(paths, most_listed));
  const bool only_excludes =
      std::ranges::all_of(list->patterns, [&](auto& pattern) { return list->excludes(pattern); });
  if (list->ignores() || only_excludes) {
    return fmt::format("narrow {} so that it no longer excludes {}", list->name, quoted_list(paths, most_listed));
  }
  return fmt::format("add {} to {}", quoted_list(entries_for(*list, paths), most_listed), list->name);
}

std::optional<Edit> edit_for(const Gate& gate, const Strings& paths) {
  if (gate.kind == Gate::Kind::condition) return widen_condition(*gate.job, paths);
  const auto list = list_of(gate);
  if (!list || !list->node || list->ignores()) return std::nullopt;
  if (gate.change_filter && gate.change_filter->quantifier == ChangeFilter::Quantifier::every) return std::nullopt;
  return yaml::append_entries(*list->node, entries_for(*list, paths));
}

}  // namespace willrun::rules
