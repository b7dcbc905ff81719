#include "cli/config.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/lists.h"
#include "base/regex.h"
#include "base/wording.h"
#include "cli/actionlint_config.h"
#include "cli/choices.h"
#include "yaml/parse.h"
#include "yaml/pasted.h"

namespace willrun::cli {
namespace {

using yaml::Node;

[[noreturn]] void refuse_at(Span place, std::string message, std::string help = {}) {
  Problems problems{{place, std::move(message), std::move(help)}};
  yaml::blame_pasted_characters(problems);
  const Problem& problem = problems.front();
  const Position position = problem.span.position();
  throw Error(fmt::format("{}:{}:{}: {}{}{}", problem.span.path(), position.line, position.column, problem.message,
                          problem.help.empty() ? "" : "; ", problem.help));
}

const std::string& chosen_name(const Node& node, std::string_view noun, const Strings& choices) {
  try {
    require_choice(noun, node.text(), choices);
  } catch (const Error& error) {
    refuse_at(node.span, error.what());
  }
  return node.text();
}

void require_keys(const Node& node, std::string_view what, const Strings& allowed, const Strings& required = {}) {
  if (!node.is_mapping()) {
    refuse_at(node.span, fmt::format("{} must be a mapping with keys such as {}", what, quoted_list(allowed, 4)));
  }
  for (const yaml::Pair& pair : node.pairs) chosen_name(pair.key, "key", allowed);
  for (const std::string& key : required) {
    if (!node.find(key)) refuse_at(node.span, fmt::format("{} needs `{}`", what, key));
  }
}

const std::string& text_of(const Node& node, std::string_view key) {
  if (!node.is_scalar() || trim(node.text()).empty()) refuse_at(node.span, fmt::format("`{}` needs text here", key));
  const bool in_typographic_quotes = node.text().starts_with("\u2018") || node.text().starts_with("\u201C");
  if (in_typographic_quotes && node.style == Node::Style::plain && key != "reason") {
    refuse_at(node.span, "YAML takes these quotes for part of the value");
  }
  return node.text();
}

/// A key with nothing after it is an empty list, as it is when its entries are commented out.
const std::vector<Node>& items_of(const Node& parent, std::string_view key) {
  const Node& list = parent[key];
  if (!list.is_null() && !list.is_sequence()) refuse_at(list.span, fmt::format("`{}` must be a list", key));
  return list.items;
}

/// One text or a list that is not empty; none when the key is absent.
Strings texts_of(const Node& parent, std::string_view key) {
  const Node* value = parent.find(key);
  if (!value) return {};
  if (value->items.empty()) return {text_of(*value, key)};
  Strings texts;
  for (const Node& item : value->items) texts.push_back(text_of(item, key));
  return texts;
}

void read_severities(const Node& node, Policy& policy) {
  if (node.is_null()) return;
  if (!node.is_mapping()) refuse_at(node.span, "`rules` must be a mapping, as in `dead-path: note`");
  for (const yaml::Pair& pair : node.pairs) {
    const std::string rule = chosen_name(pair.key, "rule", rules::rule_names());
    const Strings levels{"error", "warning", "note", "off"};
    const std::string level = to_lower(text_of(pair.value, rule));
    policy.severities[rule] = severity_named(has(levels, level) ? level : chosen_name(pair.value, "severity", levels));
  }
}

Ignore read_ignore(const Node& node) {
  require_keys(node, "an entry of `ignore`", {"rule", "file", "subject", "reason"}, {"reason"});
  text_of(node["reason"], "reason");
  if (node.pairs.size() == 1) refuse_at(node.span, "an entry of `ignore` needs `rule`, `file` or `subject`");
  Ignore ignore{.span = node.pairs.front().key.span,
                .rules = texts_of(node, "rule"),
                .files = texts_of(node, "file"),
                .subjects = texts_of(node, "subject")};
  for (const Node& rule : node["rule"].as_list()) chosen_name(rule, "rule", rules::rule_names());
  for (std::string& file : ignore.files) file = std::string(without_prefix(file, "./"));
  return ignore;
}

Strings read_family(const Node& node) {
  if (node.items.empty()) refuse_at(node.span, "a family must be a list of workflows, as in `- [cpu.yml, gpu-*.yml]`");
  Strings members;
  for (const Node& item : node.items) {
    members.emplace_back(without_prefix(text_of(item, "families"), ".github/workflows/"));
  }
  return members;
}

ScriptInput read_script_input(const Node& node) {
  require_keys(node, "an entry of `script-inputs`", {"uses", "input"}, {"uses", "input"});
  const std::string& uses = text_of(node["uses"], "uses");
  if (contains(uses, '@')) refuse_at(node["uses"].span, fmt::format("write `{}`, without a ref", before(uses, '@')));
  return {.uses = uses, .input = text_of(node["input"], "input")};
}

ToolFiles read_tool(const Node& node) {
  require_keys(node, "an entry of `tools`", {"command", "installs", "reads"}, {"command"});
  ToolFiles tool{text_of(node["command"], "command"), texts_of(node, "installs"), texts_of(node, "reads")};
  for (const yaml::Pair& pair : node.pairs) {
    for (const Node& name : pair.value.as_list()) {
      if (contains_any(name.text(), whitespace)) refuse_at(name.span, "write one name here, without spaces");
    }
  }
  return tool;
}

Strings listed_texts(const Node& parent, std::string_view key) {
  Strings texts;
  for (const Node& item : items_of(parent, key)) texts.push_back(text_of(item, key));
  return texts;
}

Settings read_settings(const Node& root) {
  Settings settings;
  const auto read_text = [&](std::string_view key, std::string& text) {
    if (const Node* value = root.find(key)) text = text_of(*value, key);
  };
  read_text("repository", settings.repository);
  read_text("default-branch", settings.default_branch);
  read_text("label-prefix", settings.label_prefix);
  if (!settings.repository.empty() && !Regex(R"([\w.-]+/[\w.-]+)").matches_whole(settings.repository)) {
    refuse_at(root["repository"].span, fmt::format("`{}` is not OWNER/NAME", settings.repository));
  }
  settings.required_checks = listed_texts(root, "required-checks");
  settings.runner_labels = listed_texts(root, "runner-labels");
  if (root.find("variables")) settings.variables = listed_texts(root, "variables");
  for (const Node& item : items_of(root, "families")) settings.families.push_back(read_family(item));
  for (const Node& item : items_of(root, "script-inputs")) settings.script_inputs.push_back(read_script_input(item));
  for (const Node& item : items_of(root, "tools")) settings.tools.push_back(read_tool(item));
  for (const Node& item : items_of(root, "with"))
    add_unique(settings.script_linters, chosen_name(item, "tool", {"shellcheck", "pyflakes"}));
  return settings;
}

Config own_config(const Tree& tree) {
  const SourceFile* file = config_file(tree);
  if (!file) return {};
  if (!file->problem().empty()) throw Error(fmt::format("cannot read {}: {}", file->path(), file->problem()));
  const yaml::Document document = yaml::parse(*file);
  for (const Problem& problem : document.problems) {
    if (problem.severity != Severity::error) continue;
    refuse_at(problem.span ? problem.span : Span::of(*file), problem.message, problem.help);
  }
  const Node& root = document.root;
  if (root.is_null()) return {};
  // First, because a later version may have keys that this one does not know.
  if (const Node* version = root.find("version"); version && version->text() != "1") {
    refuse_at(version->span, "this release reads only `version: 1`; a later version needs a newer willrun");
  }
  require_keys(root, "the configuration",
               {"rules", "ignore", "families", "required-checks", "script-inputs", "tools", "repository",
                "default-branch", "label-prefix", "runner-labels", "variables", "with", "version"});
  Config config{.settings = read_settings(root)};
  read_severities(root["rules"], config.policy);
  for (const Node& item : items_of(root, "ignore")) config.policy.ignores.push_back(read_ignore(item));
  return config;
}

}  // namespace

const SourceFile* config_file(const Tree& tree) {
  const SourceFile* usual = tree.read(usual_config_path);
  const SourceFile* other = tree.read(".github/willrun.yaml");
  if (usual && other) throw Error("there is both .github/willrun.yml and .github/willrun.yaml; keep one");
  return usual ? usual : other;
}

Config load_config(const Tree& tree) {
  Config config = own_config(tree);
  add_actionlint_config(tree, config);
  return config;
}

}  // namespace willrun::cli
