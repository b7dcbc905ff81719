#include "rules/actions/declarations.h"

#include <fmt/format.h>

#include "base/path.h"
#include "pins/public_actions.h"

namespace willrun::rules {
namespace {

/// The first word of the comment after a commit, as in `# v4.2.2` and `# tag=v4`.
std::string_view ref_in_comment(const Uses& uses) {
  constexpr std::size_t commit_length = 40;
  if (uses.ref.size() != commit_length) return {};
  const std::string_view rest = trim(std::string_view(uses.span.file->text()).substr(uses.span.end()), " \t");
  if (!rest.starts_with('#')) return {};
  const auto words = split_words(before(rest.substr(1), '\n'));
  const std::string_view word = words.empty() ? "" : without_prefix(without_prefix(words[0], "tag="), "pin@");
  return contains_any(word, "v.") ? word : "";
}

bool holds_name(std::string_view text, std::string_view name) {
  const auto continues_name = [&](std::size_t at) {
    return at < text.size() && (is_word_character(text[at]) || text[at] == '-');
  };
  for (std::size_t at = text.find(name); at != text.npos; at = text.find(name, at + 1)) {
    if ((at == 0 || !continues_name(at - 1)) && !continues_name(at + name.size())) return true;
  }
  return false;
}

}  // namespace

std::optional<Declarations> declarations_of(const Action& action) {
  if (!action.problems.empty() || action.runtime.text.empty()) return std::nullopt;
  Declarations found{.title = fmt::format("./{}", path::parent(action.file->path())),
                     .local = &action,
                     .runtime = to_lower(action.runtime.text)};
  const yaml::Pair* inputs = action.root->pair("inputs");
  found.source = {inputs ? inputs->key.span : Span::of(*action.file), "the action is declared here"};
  for (const yaml::Pair& input : (*action.root)["inputs"].pairs) {
    const std::string& name = found.inputs.emplace_back(input.key.text());
    if (equal_ignoring_case(input.value["required"].text(), "true") && !input.value.pair("default")) {
      found.required.push_back(name);
    }
    if (input.value.pair("deprecationMessage")) found.deprecated.push_back(name);
  }
  for (const Field& output : action.outputs.children) found.outputs.push_back(output.name());
  return found;
}

std::optional<Declarations> declarations_of(const Uses& uses) {
  if (uses.kind != Uses::Kind::remote) return std::nullopt;
  const std::string_view comment = ref_in_comment(uses);
  const std::string_view ref = comment.empty() ? std::string_view(uses.ref) : comment;
  const auto version = pins::version_of_ref(ref);
  auto action = version ? pins::public_action(uses.remote_name(), *version) : std::nullopt;
  if (!action) return std::nullopt;
  const bool is_newest = action->is_newest(*version);
  const bool moves = is_newest && version->release.size() < 3;
  return Declarations{.title = fmt::format("{}@{}", uses.remote_name(), ref),
                      .runtime = std::string(is_newest ? action->runtime : ""),
                      .inputs = std::move(action->inputs),
                      .outputs = std::move(action->outputs),
                      .required = std::move(action->required),
                      // An earlier release may not have what replaces them.
                      .deprecated = is_newest ? std::move(action->deprecated) : Strings(),
                      .any_input = action->any_input,
                      .any_output = action->any_output,
                      // A comment may have been left behind when the commit was changed.
                      .settled = comment.empty() && !(moves && action->maintained),
                      .snapshot = action->snapshot,
                      .source = {uses.span, fmt::format("willrun knows its releases up to v{}, as of {}",
                                                        action->newest, action->snapshot)}};
}

bool action_mentions(const Tree& tree, const Action& action, std::string_view name) {
  if (equal_ignoring_case(action.runtime.text, "composite")) {
    const std::string text = to_lower(action.file->text());
    return holds_name(text, "inputs." + to_lower(name)) || contains(text, "inputs[") || contains(text, "(inputs)");
  }
  return std::ranges::any_of(action.entry_files, [&](const Name& entry) {
    const SourceFile* file = tree.read(path::join(path::parent(action.file->path()), entry.text));
    return file && holds_name(file->text(), name);
  });
}

}  // namespace willrun::rules
