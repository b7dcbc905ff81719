#include <fmt/format.h>

#include "base/lists.h"
#include "base/wording.h"
#include "rules/wiring/name_reads.h"
#include "rules/wiring/references.h"
#include "rules/wiring/undelivered.h"
#include "simulate/run.h"

namespace willrun::rules {
namespace {

using expr::Value;

/// A scheduled run, as it is or as it would be if one input had its default.
GivenContext scheduled_context(const Input* defaulted = nullptr) {
  Value::Object typed;
  Value::Object as_text;
  if (defaulted) {
    const std::string& text = defaulted->default_value.text();
    const bool is_flag = defaulted->type == "boolean";
    typed.emplace_back(defaulted->name.text, is_flag ? Value::boolean(to_lower(text) == "true") : Value::string(text));
    as_text.emplace_back(defaulted->name.text, Value::string(text));
  }
  return GivenContext({{"github.event_name", Value::string("schedule")},
                       {"inputs", Value::object(std::move(typed))},
                       {"github.event.inputs", Value::object(std::move(as_text))}});
}

bool tells_events_apart(std::string_view text) {
  return contains(to_lower(text), "event_name") || contains(text, "event.schedule");
}

/// Whether a script puts the value straight into a command, with no sign of a test for the empty one.
bool is_used_unchecked(const Step& step, const NameRead& read) {
  const std::string& script = step.run.text();
  const auto variable = std::ranges::find(step.env.children, read.scalar, &Field::node);
  const bool is_used = step.run.node == read.scalar ||
                       (variable != step.env.children.end() &&
                        (contains(script, "$" + variable->name()) || contains(script, "${" + variable->name() + "}")));
  return is_used && !contains(script, ":-") && !contains(script, ":=") &&
         std::ranges::none_of(split_words(script), [](auto word) { return is_listed(word, "if case test [ [["); });
}

class DefaultChecker {
 public:
  DefaultChecker(const Trigger& dispatch, Findings& out) : dispatch_(dispatch), out_(out) {}

  void check_condition(const Condition& condition, std::string_view what) {
    if (!condition || tells_events_apart(condition.node->text())) return;
    if (scheduled_context().holds(condition) != Verdict::no) return;
    for (const NameRead& read : input_reads(condition)) {
      const Input* input = defaulted_input(read);
      if (!input || scheduled_context(input).holds(condition) == Verdict::no) continue;
      report(read, *input, fmt::format("so the {} is skipped", what), Severity::warning);
    }
  }

  /// `step` is null outside a step.
  template <typename Holder>
  void check_values(const Holder& holder, const Step* step) {
    for (const char* context : {"inputs", "github.event.inputs"}) {
      for (const NameRead& read : reads_of(context, holder)) {
        const Input* input = defaulted_input(read);
        if (!input || read.node != read.root) continue;
        // An action or a script may have a default of its own.
        const bool unchecked = step && is_used_unchecked(*step, read);
        report(read, *input, "and nothing stands in for it here", unchecked ? Severity::warning : Severity::note);
      }
    }
  }

 private:
  static std::vector<NameRead> input_reads(const Condition& condition) {
    std::vector<NameRead> reads;
    for (const char* context : {"inputs", "github.event.inputs"}) {
      read_collector(context, reads)(condition.expression, *condition.node);
    }
    return reads;
  }

  const Input* defaulted_input(const NameRead& read) const {
    const Input* input = input_named(dispatch_.inputs, read.path().back());
    return input && !is_one_of(to_lower(input->default_value.text()), {"", "false", "0"}) ? input : nullptr;
  }

  void report(const NameRead& read, const Input& input, std::string_view effect, Severity severity) {
    // A rehearsal is often the default by hand, and meant to be off on schedule.
    if (contains(to_lower(input.name.text), "dry")) severity = Severity::note;
    const std::string& spelling = read.node->reference.spelling;
    const std::string value = abbreviated(input.default_value.text());
    Finding finding{
        .severity = severity,
        .span = read.span(),
        .message = fmt::format("`{}` is empty on `schedule`, {}", spelling, effect),
        .help = input.type == "boolean" ? "put `github.event_name == 'schedule' ||` in front of the test"
                                        : fmt::format("write `({} || '{}')`", spelling, replace_all(value, "'", "''")),
        .subjects = {input.name.text},
        .evidence = {{input.default_value.span(), fmt::format("the default `{}` is for manual runs only", value)}},
        .identity = "scheduled " + input.name.text};
    const auto [slot, is_new] = reported_.try_emplace(input.name.text, out_.size());
    if (is_new) {
      out_.push_back(std::move(finding));
    } else if (severity > out_[slot->second].severity) {
      out_[slot->second] = std::move(finding);
    }
  }

  const Trigger& dispatch_;
  Findings& out_;
  TextMap<std::size_t> reported_;
};

}  // namespace

void report_scheduled_defaults(const CiModel& model, const Workflow& workflow, Findings& out) {
  const Trigger* dispatch = workflow.trigger("workflow_dispatch");
  if (!dispatch || dispatch->inputs.empty() || !workflow.trigger("schedule")) return;
  DefaultChecker checker(*dispatch, out);
  const Event event = model.completed({.name = "schedule", .general = true});
  Run run(model, workflow, event);
  checker.check_values(workflow.env, nullptr);
  for (const Job& job : workflow.jobs) {
    if (run.ancestors_succeeded(job) != Verdict::no) checker.check_condition(job.condition, "job");
    if (run.decision(job).runs == Verdict::no) continue;
    checker.check_values(job.env, nullptr);
    checker.check_values(job.with, nullptr);
    for (const Step& step : job.steps) {
      checker.check_condition(step.condition, "step");
      if (scheduled_context().holds(step.condition) == Verdict::no || tells_events_apart(step.node->span.text()))
        continue;
      for (const Field* field : {&step.run, &step.env, &step.with}) checker.check_values(*field, &step);
    }
  }
}

}  // namespace willrun::rules
