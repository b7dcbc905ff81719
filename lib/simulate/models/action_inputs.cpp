#include "simulate/models/action_inputs.h"

#include <fmt/format.h>

#include <array>

#include "base/path.h"
#include "workflow/fields.h"
#include "yaml/parse.h"

namespace willrun {
namespace {

std::vector<long long> release_numbers(std::string_view ref) {
  if (!ref.starts_with('v') && !contains(ref, '.')) return {};
  std::vector<long long> numbers;
  for (const std::string_view part : split(without_prefix(before(ref, '-'), "v"), '.')) {
    const auto number = parse_integer(part);
    if (!number) return {};
    numbers.push_back(*number);
  }
  return numbers;
}

}  // namespace

ActionInputs::ActionInputs(const Step& step, expr::Context& context, const Tree& tree, const KnownInputs& known)
    : step_(step), context_(context), tree_(tree), version_(release_numbers(step.uses->ref)) {
  if (step.with && step.with.node->is_scalar()) doubt(step.with.span(), "its inputs are computed at run time");
  for (const Field& input : step.with.children) {
    const std::string name = to_lower(input.name());
    if (is_listed(name, known.modelled) || is_listed(name, known.inert)) continue;
    const std::string setting = fmt::format("{}={}", name, to_lower(trim(evaluate_text(input, context))));
    if (!is_listed(setting, known.at_default)) doubt_input(name, "has an effect that willrun does not model");
  }
}

bool ActionInputs::is_before(int major, int minor, int patch) const {
  const std::array<long long, 3> other{major, minor, patch};
  const auto [mine, theirs] = std::ranges::mismatch(version_, other);
  return mine != version_.end() && theirs != other.end() && *mine < *theirs;
}

std::string ActionInputs::separator(std::string_view name, std::string_view fallback) {
  const Field& field = step_.with[name];
  if (!field) return std::string(fallback);
  std::string value = evaluate_text(field, context_);
  if (!is_known(value)) doubt_input(name, "is known only at run time");
  return value;
}

std::string ActionInputs::text(std::string_view name, std::string_view fallback) {
  return std::string(trim(separator(name, fallback)));
}

bool ActionInputs::flag(std::string_view name, bool fallback) {
  if (!step_.with[name]) return fallback;
  const std::string value = text(name);
  if (!is_listed(value, "true True TRUE false False FALSE")) doubt_input(name, "is neither `true` nor `false`");
  return to_lower(value) == "true";
}

Excerpt ActionInputs::excerpt(std::string_view name) {
  const Field& field = step_.with[name];
  if (!field) return {};
  if (!field.content.holes.empty()) return Excerpt::computed(text(name), field.span());
  const std::string_view trimmed = trim(field.text());
  return field.node->scalar.slice(blanks.skip(field.text()), trimmed.size());
}

Excerpt ActionInputs::file(std::string_view name, std::string_view path) {
  const SourceFile* source = tree_.read(path::normalize(path));
  if (source && source->problem().empty()) return Excerpt::of(*source);
  doubt_input(name, fmt::format("leads to `{}`, which {}", path, source ? "cannot be read" : "is not a tracked file"));
  return {};
}

yaml::Node ActionInputs::mapping(const Excerpt& text, std::string_view name) {
  yaml::Document document = yaml::parse(text);
  if (!document.problems.empty()) {
    const auto& problem = document.problems.front();
    doubt(problem.span, fmt::format("the YAML of `{}` cannot be read: {}", name, problem.message));
  } else if (!document.root.is_mapping()) {
    doubt_input(name, "gives no YAML mapping");
  }
  return document.root.is_mapping() ? std::move(document.root) : yaml::Node();
}

bool ActionInputs::only_names(std::string_view name, std::string_view references) const {
  const Field& field = step_.with[name];
  if (field.content.holes.empty()) return trim(field.text()).empty();
  const std::string written = to_lower(field.text());
  return std::ranges::all_of(split_words(written, " \t\n${}()|&=!'"), [&](std::string_view word) {
    return is_listed(word, references) ||
           is_listed(word, "github.event_name push pull_request pull_request_target merge_group");
  });
}

void ActionInputs::doubt(Span span, std::string_view why) {
  if (!doubt_) doubt_ = Evidence{span ? span : step_.span, fmt::format("{}: {}", step_.uses->repository, why)};
}

void ActionInputs::doubt_input(std::string_view name, std::string_view why) {
  const Field& field = step_.with[name];
  doubt(field.key ? field.key->span : step_.span, fmt::format("the input `{}` {}", name, why));
}

}  // namespace willrun
