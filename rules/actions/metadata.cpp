#include "rules/actions/metadata.h"

#include <fmt/format.h>

#include <unordered_set>

#include "base/wording.h"
#include "rules/actions/branding.h"

// The source is actions/runner: action_yaml.json and ActionManifestManager.cs in src/Runner.Worker.
namespace willrun::rules {
namespace {

constexpr expr::Vocabulary no_contexts{};
constexpr expr::Vocabulary in_input_default{.contexts = "github strategy matrix job runner", .hash_files = true};
constexpr expr::Vocabulary in_container_setting{.contexts = "inputs"};
constexpr expr::Vocabulary in_output_value{.contexts = "github inputs strategy matrix steps job runner env"};
constexpr expr::Vocabulary in_composite_step{.contexts = in_output_value.contexts, .hash_files = true};
constexpr expr::Vocabulary in_step_condition{
    .contexts = in_output_value.contexts, .status_functions = true, .hash_files = true};
/// An `if:` without `${{ }}` is parsed later, as one in a workflow is.
constexpr expr::Vocabulary in_bare_condition{
    .contexts = "github inputs strategy matrix steps job runner env needs vars",
    .status_functions = true,
    .hash_files = true};

struct ActionKind {
  std::string_view name;
  std::string_view required_key;
  std::string_view keys;
};

constexpr ActionKind composite_kind{"a composite action", "steps", "using steps"};
constexpr ActionKind javascript_kind{"a JavaScript action", "main", "using main pre pre-if post post-if"};
constexpr ActionKind docker_kind{"a Docker action", "image",
                                 "using image entrypoint args env pre-entrypoint pre-if post-entrypoint post-if"};

const ActionKind* kind_of_runtime(std::string_view runtime) {
  if (runtime == "composite") return &composite_kind;
  if (runtime == "docker") return &docker_kind;
  // The runner may have learnt a later one since.
  constexpr long long newest_node = 24;
  const long long node = runtime.starts_with("node") ? parse_integer(runtime.substr(4)).value_or(0) : 0;
  return is_listed(runtime, "node12 node16 node20 node24") || node > newest_node ? &javascript_kind : nullptr;
}

Strings listed_words(std::string_view list) {
  const auto words = split_words(list);
  return {words.begin(), words.end()};
}

class MetadataChecker {
 public:
  explicit MetadataChecker(const Action& action) : action_(action), root_(*action.root), found_(action.problems) {}

  Problems check() && {
    if (root_.is_null() && !found_.empty()) return std::move(found_);
    const Span start = root_.pairs.empty() ? Span::of(*action_.file) : root_.pairs.front().key.span;
    if (const yaml::Pair* runs = root_.pair("runs")) {
      check_runs(*runs);
    } else {
      refuse(start, "the action has no `runs`", "add `runs`, with `using` and what that kind of action runs");
    }
    if (!root_.is_mapping()) return std::move(found_);
    check_top_level(start);
    for (const yaml::Pair& input : entries(root_.pair("inputs"))) check_input(input);
    for (const yaml::Pair& output : entries(root_.pair("outputs"))) check_output(output);
    check_branding(root_["branding"], found_);
    return std::move(found_);
  }

 private:
  void refuse(Span span, std::string message, std::string help) {
    found_.push_back({span, std::move(message), std::move(help)});
  }

  void remark(Span span, std::string message, std::string help) {
    found_.push_back({span, std::move(message), std::move(help), Severity::note});
  }

  void refuse_shape(const yaml::Pair& pair, std::string_view shape) {
    refuse(pair.key.span, fmt::format("`{}` must be {}", abbreviated(pair.key.text()), shape),
           pair.value.is_null() ? "give it a value, or remove the key" : "check its indentation and punctuation");
  }

  /// Of a key that must hold a mapping if it is there.
  std::span<const yaml::Pair> entries(const yaml::Pair* pair) {
    if (!pair) return {};
    if (!pair->value.is_mapping()) refuse_shape(*pair, "a mapping");
    return pair->value.pairs;
  }

  void check_keys(std::span<const yaml::Pair> pairs, std::string_view known, std::string_view owner) {
    for (const yaml::Pair& pair : pairs) {
      const std::string& key = pair.key.text();
      // The YAML reader has reported a merge key.
      if (is_listed(key, known) || key == "<<") continue;
      const Strings keys = listed_words(known);
      const std::string guess = did_you_mean(key, keys);
      refuse(pair.key.span, fmt::format("{} cannot have `{}`", owner, abbreviated(key)),
             guess.empty() ? "remove it; the keys here are " + quoted_list(keys, keys.size()) : guess);
    }
  }

  void report(const std::optional<expr::SyntaxError>& error, const yaml::Node& scalar, std::string_view contexts) {
    if (!error) return;
    const Span span = scalar.scalar.locate(error->offset, error->length);
    if (contexts.empty()) {
      refuse(span, "an expression is not allowed here", "the runner reads `${{` here too; write the text without it");
    } else if (is_listed(span.text(), "secrets vars needs")) {
      refuse(span, error->message, "declare an input, and pass the value to it from the workflow");
    } else {
      refuse(span, error->message, error->help.empty() ? "correct the expression" : error->help);
    }
  }

  void check_expressions(const yaml::Node& node, const expr::Vocabulary& vocabulary) {
    if (node.is_scalar()) report(expr::parse_template(node.text(), vocabulary).error, node, vocabulary.contexts);
  }

  void check_text(const yaml::Pair* pair, const expr::Vocabulary& vocabulary) {
    if (!pair) return;
    if (pair->value.is_mapping() || pair->value.is_sequence()) refuse_shape(*pair, "text");
    check_expressions(pair->value, vocabulary);
  }

  void check_filled_text(const yaml::Pair* pair) {
    if (pair && pair->value.text().empty()) return refuse_shape(*pair, "text that is not empty");
    check_text(pair, no_contexts);
  }

  /// As `env` and `with` are, which one expression may also give.
  void check_texts(const yaml::Pair* pair, const expr::Vocabulary& vocabulary) {
    if (pair && contains(pair->value.text(), "${{")) return check_text(pair, vocabulary);
    for (const yaml::Pair& entry : entries(pair)) check_text(&entry, vocabulary);
  }

  void check_top_level(Span start) {
    for (const std::string_view key : {"name", "description"}) {
      check_text(root_.pair(key), no_contexts);
      if (root_.pair(key)) continue;
      remark(start, fmt::format("the action has no `{}`", key), "add one; only the Marketplace insists on it");
    }
    const Strings known = listed_words("name description author inputs outputs runs branding");
    for (const yaml::Pair& pair : root_.pairs) {
      const auto meant = nearest(pair.key.text(), known);
      if (!meant || root_.pair(*meant)) continue;
      remark(pair.key.span, fmt::format("the runner ignores `{}`", pair.key.text()),
             did_you_mean(pair.key.text(), known));
    }
  }

  void check_input(const yaml::Pair& input) {
    for (const yaml::Pair& setting : entries(&input)) {
      if (setting.key.text() == "default") {
        check_text(&setting, in_input_default);
      } else {
        check_expressions(setting.value, no_contexts);
      }
    }
  }

  void check_output(const yaml::Pair& output) {
    check_keys(entries(&output), "description value", "an output");
    check_text(output.value.pair("description"), no_contexts);
    check_text(output.value.pair("value"), in_output_value);
    if (!equal_ignoring_case(action_.runtime.text, "composite") || !output.value.is_mapping()) return;
    if (output.value.pair("value")) return;
    remark(output.key.span,
           fmt::format("the output `{}` has no `value`, so it is always empty", abbreviated(output.key.text())),
           "add `value: ${{ steps.ID.outputs.NAME }}`");
  }

  void check_runs(const yaml::Pair& runs) {
    const auto pairs = entries(&runs);
    if (!runs.value.is_mapping() || runs.value.pair("plugin")) return;
    const ActionKind* kind = kind_of_runtime(to_lower(action_.runtime.text));
    if (!kind) {
      const yaml::Pair* runtime = runs.value.pair("using");
      return refuse(runtime ? runtime->value.span : runs.key.span,
                    runtime ? fmt::format("the runner has no runtime `{}`", abbreviated(action_.runtime.text))
                            : "`runs` has no `using`",
                    "write `using: composite`, `docker` or `node24`");
    }
    check_keys(pairs, kind->keys, fmt::format("the `runs` of {}", kind->name));
    if (!runs.value.pair(kind->required_key)) {
      refuse(runs.key.span, fmt::format("{} needs `runs.{}`", kind->name, kind->required_key),
             "add it, or correct `using`");
    }
    for (const yaml::Pair& pair : pairs) {
      if (is_listed(pair.key.text(), kind->keys)) check_runs_entry(pair);
    }
  }

  void check_runs_entry(const yaml::Pair& pair) {
    const std::string& key = pair.key.text();
    if (key == "env") return check_texts(&pair, in_container_setting);
    if (key.ends_with("-if")) return check_condition(&pair);
    if (key != "steps" && key != "args") return check_filled_text(&pair);
    if (!pair.value.is_sequence()) return refuse_shape(pair, "a list");
    for (const yaml::Node& item : pair.value.items) {
      if (key == "steps") {
        check_step(item);
      } else {
        check_expressions(item, in_container_setting);
      }
    }
  }

  void check_condition(const yaml::Pair* pair) {
    if (!pair) return;
    const std::string& text = pair->value.text();
    if (!pair->value.is_scalar()) return check_text(pair, in_step_condition);
    const expr::Vocabulary& vocabulary = contains(text, "${{") ? in_step_condition : in_bare_condition;
    report(expr::parse_condition(text, vocabulary).error, pair->value, vocabulary.contexts);
  }

  void check_step(const yaml::Node& step) {
    const yaml::Pair* run = step.pair("run");
    const yaml::Pair* uses = step.pair("uses");
    if (!run && !uses) {
      return refuse(step.pairs.empty() ? step.span : step.pairs.front().key.span,
                    "this step has neither `run` nor `uses`", "a composite action has no other kind of step");
    }
    if (run) {
      check_keys(step.pairs, "name id if run shell working-directory env continue-on-error",
                 "a `run` step of an action");
    } else {
      check_keys(step.pairs, "name id if uses with env continue-on-error", "a `uses` step of an action");
      check_target(*uses);
    }
    if (run && !step.pair("shell")) {
      refuse(run->key.span, "this `run` step has no `shell`",
             "add one, such as `shell: bash`; an action has no default");
    }
    for (const std::string_view key : {"name", "run", "shell", "working-directory", "continue-on-error"}) {
      check_text(step.pair(key), in_composite_step);
    }
    for (const std::string_view key : {"env", "with"}) check_texts(step.pair(key), in_composite_step);
    check_condition(step.pair("if"));
    check_filled_text(step.pair("id"));
    const yaml::Node& id = step["id"];
    if (id.text().empty() || ids_.insert(to_lower(id.text())).second) return;
    refuse(id.span, fmt::format("an earlier step of this action has the id `{}` too", abbreviated(id.text())),
           "rename one of them");
  }

  void check_target(const yaml::Pair& uses) {
    const std::string_view target = trim(uses.value.text());
    if (target.empty() || contains(target, "${{")) return check_filled_text(&uses);
    const bool is_remote = contains(before(target, '@'), '/') && !after(target, '@').empty();
    if (is_remote || is_one_of(target.substr(0, 2), {"./", ".\\", "$/"}) || target.starts_with("docker://")) return;
    refuse(uses.value.span, fmt::format("`{}` names no action", abbreviated(target)),
           "write `owner/repository@ref`, or a path that starts with `./`");
  }

  const Action& action_;
  const yaml::Node& root_;
  Problems found_;
  std::unordered_set<std::string> ids_;
};

}  // namespace

Problems metadata_problems(const Action& action) { return MetadataChecker(action).check(); }

}  // namespace willrun::rules
