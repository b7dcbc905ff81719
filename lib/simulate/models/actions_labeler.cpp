#include "simulate/models/actions_labeler.h"

#include <fmt/format.h>

#include "base/lists.h"
#include "base/regex.h"
#include "simulate/ci_model.h"
#include "simulate/models/action_inputs.h"
#include "simulate/models/label_globs.h"
#include "workflow/fields.h"

namespace willrun {
namespace {

/// `sync-labels` only removes labels.
constexpr KnownInputs labeler_inputs{.modelled = "configuration-path dot repo-token pr-number", .inert = "sync-labels"};
constexpr std::string_view labeler_limits = "max-files-changed changed-files-labels-limit";

/// What a step's inputs are in every run: those that come from `env:` and from a caller's `with:`.
class FixedValues final : public UnknownContext {
 public:
  FixedValues(const Step& step, JobRef job, JobRef caller) : step_(step), job_(job), caller_(caller) {}

  expr::Value lookup(const expr::Reference& reference) override {
    if (is_one_of(reference.key, {"github.token", "secrets.github_token"})) return expr::Value::string("github.token");
    const Strings& path = reference.path;
    if (path.size() == 2 && path[0] == "env") return variable(path[1]);
    return path.size() == 2 && path[0] == "inputs" ? input(path[1]) : expr::Value::unknown();
  }

 private:
  expr::Value variable(const std::string& name) {
    const Field* field = &step_.env[name];
    if (!*field && !may_be_exported(name))
      field = job_.job->env[name] ? &job_.job->env[name] : &job_.workflow->env[name];
    // One variable that reads another is rare, and could be a cycle.
    if (!*field || in_variable_) return expr::Value::unknown();
    in_variable_ = true;
    std::string text = evaluate_text(*field, *this);
    in_variable_ = false;
    return expr::Value::string(std::move(text));
  }

  bool may_be_exported(const std::string& name) const {
    return std::any_of(job_.job->steps.data(), &step_, [&](const Step& earlier) {
      return contains(earlier.run.text(), "GITHUB_ENV") && contains(to_lower(earlier.run.text()), name);
    });
  }

  expr::Value input(const std::string& name) const {
    const Trigger* call = job_.workflow->trigger("workflow_call");
    if (!caller_.job || !call) return expr::Value::unknown();
    UnknownContext unknown;
    if (const Field& given = caller_.job->with[name]) return evaluate(given, unknown);
    for (const Input& declared : call->inputs) {
      if (declared.default_value && equal_ignoring_case(declared.name.text, name)) {
        return evaluate(declared.default_value, unknown);
      }
    }
    return expr::Value::unknown();
  }

  const Step& step_;
  JobRef job_;
  JobRef caller_;
  bool in_variable_ = false;
};

/// The first of the nodes in which `find` finds something.
template <typename Find>
const yaml::Node* first_found(std::span<const yaml::Node> nodes, const Find& find) {
  for (const yaml::Node& node : nodes) {
    if (const yaml::Node* found = find(node)) return found;
  }
  return nullptr;
}

const yaml::Node* refused_changed_files(const yaml::Node& condition) {
  return first_found(condition["changed-files"].as_list(), [](const yaml::Node& entry) {
    const bool accepted =
        entry.is_mapping() && std::ranges::all_of(entry.pairs, [](const yaml::Pair& pair) {
          return is_listed(pair.key.text(),
                           "any-glob-to-any-file any-glob-to-all-files all-globs-to-any-file all-globs-to-all-files");
        });
    return accepted ? nullptr : &entry;
  });
}

/// The part of a label's rules that makes the action fail, from v5 on.
const yaml::Node* refused_new_rules(const yaml::Node& rules) {
  if (!rules.is_sequence()) return &rules;
  return first_found(rules.items, [](const yaml::Node& item) {
    if (item.is_scalar()) return &item;
    for (const std::string_view group : {"any", "all"}) {
      const yaml::Node* refused = first_found(item[group].items, [](const yaml::Node& condition) {
        return condition.is_null() ? &condition : refused_changed_files(condition);
      });
      if (refused) return refused;
    }
    return refused_changed_files(item);
  });
}

/// The same before v5, which has no place for a mapping but `any:` and `all:` around lists of globs.
const yaml::Node* refused_old_rules(const yaml::Node& rules) {
  return rules.is_scalar() || rules.is_sequence() ? nullptr : &rules;
}

bool has_new_format(const yaml::Node& rules) {
  return std::ranges::any_of(rules.items, has_new_format) ||
         std::ranges::any_of(rules.pairs, [](const yaml::Pair& pair) {
           return (pair.value.is_sequence() && has_new_format(pair.value)) ||
                  is_listed(pair.key.text(), "changed-files base-branch head-branch");
         });
}

/// Moves the limits out of the labels, and gives the first thing that makes the action fail.
std::optional<Span> take_limits_and_check(Labeler& labeler, bool knows_limits) {
  const auto is_limit = [&](const yaml::Pair& pair) {
    return knows_limits && is_listed(pair.key.text(), labeler_limits);
  };
  for (const yaml::Pair& pair : labeler.rules.pairs) {
    if (is_limit(pair)) {
      const long long count = parse_integer(trim(pair.value.text())).value_or(-1);
      if (count < 0) return pair.key.span;
      (pair.key.text() == "max-files-changed" ? labeler.max_files : labeler.max_file_labels) = count;
    } else if (const auto* refused = (labeler.old_format ? refused_old_rules : refused_new_rules)(pair.value)) {
      return refused->span;
    }
  }
  std::erase_if(labeler.rules.pairs, is_limit);
  return std::nullopt;
}

/// The action passes over any other entry, such as a `changed-files` that is a mapping.
bool is_label_condition(const yaml::Pair& pair) {
  if (pair.key.text() == "changed-files") return !pair.value.items.empty();
  return is_one_of(pair.key.text(), {"base-branch", "head-branch"}) &&
         (pair.value.is_sequence() || !pair.value.text().empty());
}

bool depends_on_files(const yaml::Node& rules) {
  return std::ranges::any_of(rules.items, [](const yaml::Node& item) {
    return !item["changed-files"].items.empty() || depends_on_files(item["any"]) || depends_on_files(item["all"]);
  });
}

class LabelRules {
 public:
  LabelRules(const Labeler& labeler, const Event& event) : labeler_(labeler), event_(event) {}

  Verdict hold(const yaml::Node& rules) const {
    if (labeler_.old_format) return holds_for(false, rules.as_list(), [&](auto& item) { return old_rule(item); });
    // Conditions outside `any:` and `all:` join the first `any:` group, or begin it.
    std::optional<Verdict> groups;
    std::optional<Verdict> loose;
    for (const yaml::Node& item : rules.items) {
      for (const yaml::Pair& pair : item.pairs) {
        const std::string& key = pair.key.text();
        if (is_listed(key, "changed-files base-branch head-branch")) {
          loose = either(loose.value_or(Verdict::no), condition(pair, false));
        } else if (key == "any" && pair.value.is_sequence() && !loose) {
          loose = group(pair.value, false);
        } else if (is_one_of(key, {"any", "all"}) && pair.value.is_sequence()) {
          groups = both(groups.value_or(Verdict::yes), group(pair.value, key == "all"));
        }
      }
    }
    return groups || loose ? both(groups.value_or(Verdict::yes), loose.value_or(Verdict::yes)) : Verdict::no;
  }

 private:
  Verdict files_match(const yaml::Node& globs, bool all_globs, bool all_files) const {
    // The action fails on any other value, but only if it gets that far.
    const auto list = globs.as_list();
    if (!(globs.is_scalar() || globs.is_sequence()) || !std::ranges::all_of(list, &yaml::Node::is_scalar)) {
      return Verdict::maybe;
    }
    return globs_match(globs, event_, {.all_globs = all_globs, .all_files = all_files, .dotfiles = labeler_.dotfiles});
  }

  /// An entry with neither `any` nor `all` always holds, as every entry of the new format does.
  Verdict old_rule(const yaml::Node& rule) const {
    if (!rule.is_mapping() && !rule.is_sequence()) return files_match(rule, true, false);
    return holds_for(true, rule.pairs, [&](const yaml::Pair& pair) {
      if (!is_one_of(pair.key.text(), {"any", "all"})) return Verdict::yes;
      return pair.value.is_sequence() ? files_match(pair.value, true, pair.key.text() == "all") : Verdict::maybe;
    });
  }

  Verdict group(const yaml::Node& conditions, bool all) const {
    const bool asks = std::ranges::any_of(
        conditions.items, [](const yaml::Node& item) { return std::ranges::any_of(item.pairs, is_label_condition); });
    if (!asks) return Verdict::no;
    return holds_for(all, conditions.items, [&](const yaml::Node& item) {
      return holds_for(all, item.pairs, [&](const yaml::Pair& pair) { return condition(pair, all); });
    });
  }

  Verdict condition(const yaml::Pair& pair, bool all) const {
    if (!is_label_condition(pair)) return verdict_of(all);
    if (pair.key.text() == "changed-files") {
      return holds_for(all, pair.value.items, [&](const yaml::Node& entry) {
        return holds_for(all, entry.pairs, [&](const yaml::Pair& rule) { return changed_files(rule); });
      });
    }
    const std::string* head = event_.assumed("github.head_ref");
    const bool of_base = pair.key.text() == "base-branch";
    if (!of_base && !head) return Verdict::maybe;
    return holds_for(all, pair.value.as_list(), [&](const yaml::Node& pattern) {
      const Regex& regex = Regex::cached(pattern.text());
      if (!pattern.is_scalar() || !regex.valid()) return Verdict::maybe;
      return verdict_of(regex.found_in(of_base ? event_.base : *head));
    });
  }

  Verdict changed_files(const yaml::Pair& rule) const {
    const std::string& name = rule.key.text();
    if (name != "any-glob-to-all-files") {
      return files_match(rule.value, name.starts_with("all-globs"), name.ends_with("all-files"));
    }
    return holds_for(false, rule.value.as_list(), [&](const yaml::Node& glob) {
      return glob.is_scalar() ? files_match(glob, true, true) : Verdict::maybe;
    });
  }

  const Labeler& labeler_;
  const Event& event_;
};

/// Whether the configured limits let the labels that depend on files be added.
Verdict within_file_limits(const Labeler& labeler, const Event& event, const std::vector<Verdict>& verdicts) {
  if (labeler.max_files && !event.change) return Verdict::maybe;
  if (labeler.max_files && event.change->size() > *labeler.max_files) return Verdict::no;
  if (!labeler.max_file_labels) return Verdict::yes;
  std::size_t certain = 0;
  std::size_t possible = 0;
  for (std::size_t index = 0; index < verdicts.size(); ++index) {
    const yaml::Pair& label = labeler.rules.pairs[index];
    if (verdicts[index] == Verdict::no || !depends_on_files(label.value)) continue;
    ++possible;
    // A label that is already there does not count, but we cannot tell whether it was there first.
    if (verdicts[index] == Verdict::yes && !has(event.labels, label.key.text())) ++certain;
  }
  return agreement(verdict_of(certain <= *labeler.max_file_labels), verdict_of(possible <= *labeler.max_file_labels));
}

}  // namespace

Labeler read_actions_labeler(const Tree& tree, const Step& step, JobRef job, JobRef caller) {
  FixedValues values(step, job, caller);
  ActionInputs inputs(step, values, tree, labeler_inputs);
  const Excerpt text = inputs.file("configuration-path", inputs.text("configuration-path", ".github/labeler.yml"));
  Labeler labeler{.job = caller.job ? caller : job, .rules = inputs.mapping(text, "configuration-path")};
  // For a commit or a branch, the format tells the version.
  labeler.old_format = inputs.names_version() ? inputs.is_before(5) : !has_new_format(labeler.rules);
  labeler.dotfiles = !inputs.is_before(4, 1) && inputs.flag("dot", !labeler.old_format);
  const Field& token = step.with["repo-token"];
  const std::string sources = to_lower(token.text() + evaluate_text(token, values));
  labeler.fires_events =
      !sources.empty() && !contains(sources, "secrets.github_token") && !contains(sources, "github.token");
  if (!inputs.only_names("pr-number", "github.event.pull_request.number github.event.number")) {
    inputs.doubt_input("pr-number", "may name another pull request");
  }
  if (!inputs.doubt()) {
    if (const auto refused = take_limits_and_check(labeler, !labeler.old_format && !inputs.is_before(6, 1))) {
      inputs.doubt(*refused,
                   fmt::format("`{}` fails on this entry of its configuration, and adds no label", step.uses->ref));
      labeler.rules.pairs.clear();
    }
  }
  labeler.doubt = inputs.doubt();
  return labeler;
}

std::vector<Verdict> actions_labeler_verdicts(const Labeler& labeler, const Event& pull_request) {
  constexpr std::size_t labels_on_a_pull_request = 100;
  const LabelRules rules(labeler, pull_request);
  std::vector<Verdict> verdicts;
  verdicts.reserve(labeler.rules.pairs.size());
  for (const yaml::Pair& label : labeler.rules.pairs) verdicts.push_back(rules.hold(label.value));
  const Verdict allowed = within_file_limits(labeler, pull_request, verdicts);
  std::size_t labels = pull_request.labels.size();
  for (std::size_t index = 0; index < verdicts.size(); ++index) {
    Verdict& verdict = verdicts[index];
    if (allowed != Verdict::yes && depends_on_files(labeler.rules.pairs[index].value)) verdict = both(verdict, allowed);
    if (verdict != Verdict::no && ++labels > labels_on_a_pull_request) verdict = Verdict::maybe;
  }
  return verdicts;
}

}  // namespace willrun
