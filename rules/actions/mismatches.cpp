#include "rules/actions/mismatches.h"

#include <fmt/format.h>

#include <unordered_set>

#include "base/lists.h"
#include "base/wording.h"
#include "pins/public_actions.h"
#include "rules/actions/declarations.h"
#include "rules/actions/local_actions.h"
#include "simulate/models/change_filters.h"
#include "workflow/fields.h"

namespace willrun::rules {
namespace {

bool has_ignoring_case(const Strings& names, std::string_view name) {
  return std::ranges::any_of(names, [&](const std::string& other) { return equal_ignoring_case(other, name); });
}

/// Whether two names differ only in separators and one wrong, missing or swapped letter. This is stricter than
/// `nearest`, since new inputs are often named like old ones.
bool is_slip_of(std::string_view written, std::string_view declared) {
  const auto squeezed = [](std::string_view name) {
    std::string letters = to_lower(name);
    std::erase_if(letters, [](char c) { return c == '-' || c == '_'; });
    return letters;
  };
  std::string left = squeezed(written);
  std::string right = squeezed(declared);
  while (!left.empty() && !right.empty() && left.back() == right.back()) {
    left.pop_back();
    right.pop_back();
  }
  const auto [in_left, in_right] = std::ranges::mismatch(left, right);
  left.erase(left.begin(), in_left);
  right.erase(right.begin(), in_right);
  return (left.size() <= 1 && right.size() <= 1) ||
         (left.size() == 2 && right == std::string(left.rbegin(), left.rend()));
}

const std::string* slip_among(std::string_view written, const Strings& declared) {
  const auto found = std::ranges::find_if(declared, [&](const std::string& name) { return is_slip_of(written, name); });
  return found == declared.end() ? nullptr : &*found;
}

/// Says which other major of a public action has the input; empty when none does.
std::string other_major_with(const Uses& uses, std::string_view input) {
  Strings majors;
  for (const pins::PublicAction& action : pins::public_action_majors(uses.remote_name())) {
    if (has_ignoring_case(action.inputs, input)) majors.push_back(fmt::format("v{}", action.major_version));
  }
  if (majors.empty()) return {};
  return fmt::format("it is an input of {}; remove it, or use such a version",
                     majors.size() > 2 ? majors.front() + " to " + majors.back() : in_prose(majors));
}

std::string lack_of(const Declarations& action, std::string_view kind, std::string_view name) {
  if (action.settled) return fmt::format("`{}` declares no {} `{}`", action.title, kind, abbreviated(name));
  return fmt::format("`{}` declared no {} `{}` as of {}", action.title, kind, abbreviated(name), action.snapshot);
}

/// Checks the lists of steps in one file.
class MismatchFinder {
 public:
  MismatchFinder(const Analysis& repo, Findings& out) : repo_(repo), out_(out), first_(out.size()) {}

  /// `owner` is the job's id. `for_each` visits the expressions that can read the steps' outputs.
  void check(std::string_view owner, std::span<const Step> steps,
             const std::function<void(const ExpressionVisitor&)>& for_each) {
    owner_ = owner;
    named_.clear();
    const auto locals = own_actions(repo_, steps);
    for (std::size_t index = 0; index < steps.size() && !is_full(); ++index) {
      const Step& step = steps[index];
      if (!step.uses) continue;
      auto action = locals[index] ? declarations_of(*locals[index]) : declarations_of(*step.uses);
      if (!action) continue;
      check_inputs(step, *action);
      // Those of change filters and local composite actions are checked with the other names in expressions.
      if (step.id.empty() || is_change_detector(step) || (action->local && action->runtime == "composite")) continue;
      if (!action->any_output) named_.try_emplace(to_lower(step.id), std::move(*action));
    }
    if (named_.empty()) return;
    for_each([&](const expr::Node& root, const yaml::Node& scalar) { check_reads(root, scalar, false); });
  }

 private:
  /// The search for a near name is quadratic, and nobody reads this many findings.
  bool is_full() const {
    constexpr std::size_t most_in_file = 200;
    return out_.size() - first_ >= most_in_file;
  }

  void report(bool warns, Span span, const Declarations& action, const std::string& name, std::string message,
              std::string help) {
    // A version in the identity would bring a baselined finding back with each update.
    std::string identity = fmt::format("{} {} {}", owner_, before(action.title, '@'), name);
    if (!reported_.insert(fmt::format("{} {}", span.offset, name)).second) return;
    out_.push_back({.severity = warns ? Severity::warning : Severity::note,
                    .span = span,
                    .message = std::move(message),
                    .help = std::move(help),
                    .subjects = {name},
                    .evidence = {action.source},
                    .identity = std::move(identity)});
  }

  void check_inputs(const Step& step, const Declarations& action) {
    const auto is_computed = [](const Field& input) { return contains(input.name(), "${{"); };
    if ((step.with && step.with.node->is_scalar()) || std::ranges::any_of(step.with.children, is_computed)) return;
    for (const Field& input : step.with.children) {
      const std::string& name = input.name();
      if (!input.key || is_full()) continue;
      if (has_ignoring_case(action.deprecated, name)) {
        report(false, input.key->span, action, name,
               fmt::format("`{}` has deprecated its input `{}`", action.title, name),
               "its action.yml says what to use instead");
      } else if (!has_ignoring_case(action.inputs, name)) {
        check_undeclared_input(step, action, input);
      }
    }
    for (const std::string& name : action.required) {
      if (step.with[name] || is_full()) continue;
      // Many actions do without an input that they call required. GitHub's own stop.
      const bool warns =
          action.settled && step.uses->repository.starts_with("actions/") &&
          std::ranges::none_of(step.with.children, [&](const Field& input) { return is_slip_of(input.name(), name); });
      report(warns, step.uses->span, action, name,
             fmt::format("`{}` requires the input `{}`, which this step leaves out", action.title, name),
             "add it under `with:`; the runner does not check, and passes an empty value");
    }
  }

  void check_undeclared_input(const Step& step, const Declarations& action, const Field& input) {
    const std::string& name = input.name();
    if (action.runtime == "docker" && is_listed(to_lower(name), "args entrypoint")) return;
    const std::string* slip = slip_among(name, action.inputs);
    const bool is_slip = slip && !step.with[*slip];
    if (action.any_input && !is_slip) return;
    const bool is_read = action.local && action_mentions(repo_.tree(), *action.local, name);
    // A local script can read it in a file that we have not seen.
    const bool is_known = action.settled && (!action.local || action.runtime == "composite");
    std::string help = is_slip || action.local ? "" : other_major_with(*step.uses, name);
    if (help.empty() && !is_read) help = did_you_mean(name, is_slip ? Strings{*slip} : action.inputs);
    if (help.empty() && action.local) help = "declare it in the action, or remove it";
    if (help.empty()) help = action.settled ? "remove it" : "remove it, unless a later release has added it";
    report(!is_read && (is_slip || is_known), input.key->span, action, name, lack_of(action, "input", name),
           std::move(help));
  }

  void check_reads(const expr::Node& node, const yaml::Node& scalar, bool has_fallback) {
    for (const expr::Node& operand : node.operands) {
      check_reads(operand, scalar, node.kind == expr::Node::Kind::logical_or);
    }
    const Strings& path = node.reference.path;
    if (path.size() < 4 || path[0] != "steps" || path[2] != "outputs" || is_full()) return;
    const auto found = named_.find(path[1]);
    if (found == named_.end() || has_ignoring_case(found->second.outputs, path[3])) return;
    const Declarations& action = found->second;
    const auto parts = split(node.reference.spelling, '.');
    const std::string name = parts.size() == path.size() ? std::string(parts[3]) : path[3];
    if (action.local && action_mentions(repo_.tree(), *action.local, name)) return;
    // Only a composite action cannot set outputs that it does not declare.
    const bool is_known = action.settled && action.runtime == "composite";
    const std::string* slip = slip_among(name, action.outputs);
    const std::string guess = did_you_mean(name, slip ? Strings{*slip} : action.outputs);
    report(!has_fallback && (slip || is_known), scalar.scalar.locate(node.offset, node.length), action, name,
           lack_of(action, "output", name),
           guess.empty() ? "check that the action sets it; if not, the value is always empty" : guess);
  }

  const Analysis& repo_;
  Findings& out_;
  std::size_t first_;
  std::string_view owner_;
  /// By the id of the step.
  TextMap<Declarations> named_;
  /// An alias repeats a place.
  std::unordered_set<std::string> reported_;
};

}  // namespace

void report_action_mismatches(const Analysis& repo, const Workflow& workflow, Findings& out) {
  MismatchFinder finder(repo, out);
  for (const Job& job : workflow.jobs) {
    finder.check(job.id, job.steps, [&](const ExpressionVisitor& visit) { for_each_expression(job, visit); });
  }
  if (&workflow != repo.graph().workflows().data()) return;
  for (const LocalAction& local : repo.derived<local_actions>()) {
    const Action& action = *local.action;
    MismatchFinder(repo, out).check("", action.steps, [&](const ExpressionVisitor& visit) {
      for_each_expression(action.outputs, visit);
      for (const Step& step : action.steps) for_each_expression(step, visit);
    });
  }
}

}  // namespace willrun::rules
