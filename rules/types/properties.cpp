#include "rules/types/properties.h"

#include <fmt/format.h>

#include "base/wording.h"
#include "rules/types/contexts.h"
#include "simulate/ci_model.h"

namespace willrun {
namespace {

UnknownProperty lacking_property(const expr::Value& object, std::string_view owner, const std::string& name) {
  Strings names;
  for (const auto& member : object.members()) names.push_back(member.first);
  std::string help = did_you_mean(name, names);
  if (help.empty()) help = names.empty() ? "add it there" : "use " + quoted_list(names, 8, "or");
  return {name, fmt::format("{} has no property `{}`", owner, abbreviated(name)), std::move(help)};
}

/// The members of `github.event` that are often looked for one level up.
bool is_in_payload(std::string_view name) {
  return is_listed(name,
                   "after before client_payload comment commits head_commit inputs issue label merge_group number "
                   "pull_request release review schedule sender workflow_run");
}

std::optional<UnknownProperty> unknown_in_context(const expr::Reference& reference) {
  const Strings& path = reference.path;
  const expr::Value* object = &fixed_contexts();
  for (std::size_t index = 0; index < path.size() && object->kind() == expr::Value::Kind::object; ++index) {
    const expr::Value* member = object->find(expr::Value::string(path[index]));
    if (!member) member = object->find(expr::Value::string("*"));
    if (member) {
      object = member;
      continue;
    }
    const Strings owner(path.begin(), path.begin() + static_cast<std::ptrdiff_t>(index));
    UnknownProperty unknown =
        lacking_property(*object, fmt::format("`{}`", join(owner, ".")), written_part(reference, index));
    if (path[0] == "github" && is_in_payload(path[1])) {
      unknown.help = fmt::format("did you mean `github.event.{}`?", path[1]);
    }
    unknown.may_be_new = !unknown.help.ends_with('?') && index + 1 == path.size();
    return unknown;
  }
  return std::nullopt;
}

std::optional<UnknownProperty> unknown_variable(const std::string& name, const std::optional<Strings>& listed) {
  if (name.empty() || is_digit(name.front()) || !std::ranges::all_of(name, is_word_character) ||
      to_lower(name).starts_with("github_")) {
    return UnknownProperty{name, fmt::format("no variable can have the name `{}`", abbreviated(name)),
                           "a name has letters, digits and `_`, and starts with neither a digit nor `GITHUB_`"};
  }
  const auto is_same = [&](const std::string& other) { return equal_ignoring_case(name, other); };
  if (!listed || std::ranges::any_of(*listed, is_same)) return std::nullopt;
  const std::string guess = did_you_mean(name, *listed);
  return UnknownProperty{name, fmt::format("the configuration lists no variable `{}`", abbreviated(name)),
                         guess.empty() ? "if the variable exists, add it to the list" : guess};
}

bool is_written_json(const expr::Node& node) {
  if (node.kind == expr::Node::Kind::index) return is_written_json(node.operands[0]);
  return node.function == "fromjson" && node.operands[0].kind == expr::Node::Kind::literal;
}

std::optional<UnknownProperty> unknown_after(const expr::Node& container, const expr::Value& key) {
  expr::Value object;
  std::string owner = "the JSON";
  if (is_written_json(container)) {
    UnknownContext nothing;
    object = expr::evaluate(container, nothing).value;
  } else if (container.kind == expr::Node::Kind::wildcard &&
             is_listed(container.operands[0].reference.key, "needs jobs steps")) {
    const std::string& context = container.operands[0].reference.key;
    object = fixed_contexts().member(context).member("*");
    owner = context == "steps" ? "a step" : "a job";
  }
  if (object.kind() != expr::Value::Kind::object || object.find(key)) return std::nullopt;
  return lacking_property(object, owner, key.text());
}

}  // namespace

std::optional<UnknownProperty> unknown_property(const expr::Node& node, const std::optional<Strings>& variables) {
  if (node.kind == expr::Node::Kind::index && node.operands[1].value.kind() == expr::Value::Kind::string) {
    return unknown_after(node.operands[0], node.operands[1].value);
  }
  const Strings& path = node.reference.path;
  if (path.size() < 2) return std::nullopt;
  if (path[0] == "vars") return unknown_variable(written_part(node.reference, 1), variables);
  return is_one_of(path[0], {"github", "runner", "job", "strategy"}) ? unknown_in_context(node.reference)
                                                                     : std::nullopt;
}

std::string written_part(const expr::Reference& reference, std::size_t index) {
  const auto parts = split(reference.spelling, '.');
  return parts.size() == reference.path.size() ? std::string(parts[index]) : reference.path[index];
}

}  // namespace willrun
