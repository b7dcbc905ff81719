#include <fmt/format.h>

#include <array>

#include "base/lists.h"
#include "base/wording.h"
#include "rules/registry.h"
#include "rules/types/contexts.h"
#include "rules/types/inference.h"
#include "rules/types/matrix_type.h"
#include "rules/wiring/references.h"

namespace willrun::rules {
namespace {

struct KeyType {
  /// Among `text`, `boolean`, `number`, `array` and `object`. Text takes in booleans and numbers too.
  std::string_view takes;
  /// Paths from a step, job or workflow, in which `*` is any key and `-` an item of a list. The first match counts.
  std::string_view places;
};

// From workflow-parser/src/workflow-v1.0.json in actions/languageservices. An array given for an item is spliced in.
constexpr std::array key_types{
    KeyType{"boolean", "continue-on-error strategy/fail-fast concurrency/cancel-in-progress environment/deployment"},
    KeyType{"number", "timeout-minutes cancel-timeout-minutes strategy/max-parallel"},
    KeyType{"object",
            "env with strategy strategy/matrix services container/env container/credentials services/*/env "
            "services/*/credentials"},
    KeyType{"array", "strategy/matrix/* container/ports container/volumes services/*/ports services/*/volumes"},
    KeyType{"object array", "strategy/matrix/include/- strategy/matrix/exclude/-"},
    KeyType{"text object", "container services/* concurrency environment"},
    KeyType{"text array", "runs-on/labels runs-on/labels/- runs-on/-"},
    KeyType{"text array object", "runs-on"},
    KeyType{"text",
            "name run-name run shell working-directory env/* with/* secrets/* outputs/* runs-on/group concurrency/* "
            "environment/* container/* container/env/* container/credentials/* services/*/* services/*/env/* "
            "services/*/credentials/*"},
};

bool leads_to(std::string_view place, std::span<const std::string_view> keys) {
  for (const std::string_view key : keys) {
    const std::string_view wanted = before(place, '/');
    if (wanted != key && wanted != "*") return false;
    place = after(place, '/');
  }
  return place.empty();
}

/// Empty when any value will do, or we do not know.
std::string_view type_taken(const JobGraph& graph, const ExpressionSite& site) {
  const Input* input = site.input;
  if (site.job && site.job->uses && site.keys.size() == 2 && site.keys[0] == "with") {
    const Workflow* callee = graph.callee(*site.job);
    const Trigger* call = callee ? callee->trigger("workflow_call") : nullptr;
    input = call ? input_named(call->inputs, site.keys[1]) : nullptr;
  }
  if (input) return is_one_of(input->type, {"boolean", "number"}) ? std::string_view(input->type) : "text";
  for (const KeyType& row : key_types) {
    for (std::string_view rest = row.places; !rest.empty(); rest = after(rest, ' ')) {
      if (leads_to(before(rest, ' '), site.keys)) return row.takes;
    }
  }
  return {};
}

bool sample_fits(const expr::Value& sample, std::string_view takes, std::string_view key) {
  using Kind = expr::Value::Kind;
  const auto names_runners = [](const auto& member) { return is_one_of(member.first, {"group", "labels"}); };
  switch (sample.kind()) {
    case Kind::unknown:
      return true;
    case Kind::null:
      return false;
    case Kind::array:
      return is_listed("array", takes);
    case Kind::object:
      return is_listed("object", takes) && (key != "runs-on" || std::ranges::any_of(sample.members(), names_runners));
    default:
      return is_listed("text", takes) || (sample.kind() == Kind::boolean && takes == "boolean") ||
             (sample.kind() == Kind::number && takes == "number");
  }
}

std::optional<TypeFault> fault_at_key(const JobGraph& graph, const ExpressionSite& site, const ValueType& type) {
  if (type.is_null() || type.samples().empty() || type.may_be(expr::Value::Kind::unknown)) return std::nullopt;
  const std::string_view takes = type_taken(graph, site);
  const std::string_view key = site.keys[site.keys.size() - (site.keys.back() == "-" ? 2 : 1)];
  const auto fits = [&](const expr::Value& sample) { return sample_fits(sample, takes, key); };
  if (takes.empty() || std::ranges::any_of(type.samples(), fits)) return std::nullopt;
  Strings kinds;
  for (const std::string_view kind : split_words(takes)) {
    const std::string_view article = is_one_of(kind, {"array", "object"}) ? "an " : "a ";
    kinds.push_back(fmt::format("{}{}", kind == "text" ? "" : article, kind));
  }
  const bool is_runner = site.keys.size() == 1 && key == "runs-on";
  std::string help = "give it a value of that type";
  if (type.is_collection() && is_listed("text", takes)) {
    help = is_runner ? "pick the member that holds the label" : "pick a member, or use `toJSON`";
  } else if (type.is({expr::Value::Kind::string})) {
    help = takes == "boolean" ? "compare it, as in `== 'true'`, or use `fromJSON`" : "read the text with `fromJSON`";
  }
  return TypeFault{site.root,
                   fmt::format("`{}` takes {}, but {} is {}", abbreviated(key),
                               is_runner ? "labels, or an object with `group` or `labels`" : in_prose(kinds, 3, "or"),
                               quoted_part(site, *site.root), type.description()),
                   std::move(help)};
}

/// Whether the expression stands on a line of a script that is commented out.
bool is_in_script_comment(const ExpressionSite& site) {
  if (!site.step || site.step->run.node != site.scalar) return false;
  const std::string_view earlier = std::string_view(site.scalar->text()).substr(0, site.root->offset);
  return trim(earlier.substr(earlier.rfind('\n') + 1)).starts_with('#');
}

/// Checks the expressions of one workflow or action. The same fault in several places is one finding.
class TypeChecker {
 public:
  TypeChecker(const JobGraph& graph, ValueType inputs, Findings& out)
      : graph_(graph), scope_{.inputs = std::move(inputs)}, out_(out) {}

  template <typename File>
  void check(const File& file) {
    for_each_site(file, [this](const ExpressionSite& site) { check_site(site); });
  }

 private:
  void check_site(const ExpressionSite& site) {
    if (site.job != job_) {
      job_ = site.job;
      scope_.matrix = matrix_type(*job_, scope_.inputs);
    }
    std::vector<TypeFault> faults;
    const ValueType type = infer_type(site, scope_, faults);
    if (site.role == ExpressionSite::Role::whole_value) {
      if (auto fault = fault_at_key(graph_, site, type)) faults.push_back(std::move(*fault));
    } else if (site.role == ExpressionSite::Role::in_text && type.is_collection()) {
      faults.push_back(collection_as_text(site, *site.root, type));
    } else if (site.role == ExpressionSite::Role::in_text && type.is_null()) {
      faults.push_back({site.root,
                        fmt::format("{} is always null, and adds nothing to the text", quoted_part(site, *site.root)),
                        "give it a value, or remove it", Severity::note});
    }
    for (TypeFault& fault : faults) report(site, std::move(fault));
  }

  void report(const ExpressionSite& site, TypeFault fault) {
    const Span span = site.locate(*fault.node);
    const Severity severity = site.is_in_name() || is_in_script_comment(site) ? Severity::note : fault.severity;
    const auto [slot, is_new] = reported_.try_emplace(fault.message, out_.size());
    if (is_new) {
      out_.push_back({.severity = severity,
                      .span = span,
                      .message = fault.message,
                      .help = std::move(fault.help),
                      .subjects = {std::string(trim(quoted_part(site, *fault.node), "`"))},
                      .identity = fault.message});
    }
    add_occurrence(out_[slot->second], severity, {span, "it is written here too"});
  }

  const JobGraph& graph_;
  TypeScope scope_;
  const Job* job_ = nullptr;
  TextMap<std::size_t> reported_;
  Findings& out_;
};

void check_types(const Analysis& repo, Findings& out) {
  for (const Workflow& workflow : repo.graph().workflows()) {
    TypeChecker(repo.graph(), inputs_type(workflow), out).check(workflow);
  }
  // An action's inputs are all text, as variables are.
  const ValueType texts(fixed_contexts().member("vars"));
  for (const Action* action : used_local_actions(repo.graph())) TypeChecker(repo.graph(), texts, out).check(*action);
}

}  // namespace

const Rule type_mismatch{
    .name = "type-mismatch",
    .summary = "An expression uses a value as a type that it cannot have",
    .what =
        "A warning, in a workflow or a local composite action, for a member of text, a number or a boolean; an array "
        "or object that is put into text, compared, or given to a function that takes text; a `format` string with a "
        "stray brace or too few values; `fromJSON` of text that is not JSON; a boolean compared with `'true'` outside "
        "an `if:`; and a value whose type does not fit its key or the input of a local workflow, such as text for "
        "`timeout-minutes`. Types come from GitHub's contexts, the declared inputs, the matrix and JSON that is "
        "written out. A value that may have a type that fits is not reported, and `github.event` may hold anything.\n\n"
        "It is a note in a `name:` or a script's comment, for a member that `||` gives a fallback, for a value that "
        "`format` does not use, for null in text, and for most uses of `<` or `>` on a boolean or null.",
    .why =
        "GitHub checks types only when it evaluates an expression. A key with the wrong type fails the job then. The "
        "other faults give an empty value, a fixed answer or the word `Object`, and no message.",
    .fix = "Read text with `fromJSON`, write arrays and objects with `toJSON` or `join`, or pick the member you meant.",
    .example = {{".github/workflows/ci.yml", R"(on: push
jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: ${{ vars.TEST_MINUTES }}
    steps: [run: make test]
)"}},
    .check = check_types};

}  // namespace willrun::rules
