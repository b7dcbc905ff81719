#include "workflow/event_inputs.h"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "base/lists.h"
#include "base/wording.h"
#include "expr/value.h"

namespace willrun {
namespace {

constexpr std::size_t most_dispatch_inputs = 25;

bool is_plain_boolean(const yaml::Node& node) {
  return node.style == yaml::Node::Style::plain && is_listed(node.text(), "true True TRUE false False FALSE");
}

bool is_computed(const yaml::Node& node) { return contains(node.text(), "${{"); }

/// GitHub reads `workflow_call` by its schema, but lets much through under `workflow_dispatch`.
class InputChecker {
 public:
  InputChecker(Strings types, Severity strictness) : types_(std::move(types)), strictness_(strictness) {}

  void check_required(const yaml::Pair& owner) {
    const yaml::Node& required = owner.value["required"];
    if (required.is_null() || is_plain_boolean(required) || is_computed(required)) return;
    if (strictness_ != Severity::error && is_listed(required.text(), "true false")) return;
    add(required.span, fmt::format("`required` of `{}` is not a boolean", abbreviated(owner.key.text())),
        "write `true` or `false`, without quotes", strictness_);
  }

  void check_input(const yaml::Pair& input) {
    check_required(input);
    const yaml::Node& type = input.value["type"];
    if (!type.is_null() && !has(types_, type.text())) {
      add(type.span, fmt::format("`{}` is not a type that this input can have", abbreviated(type.text())),
          "write " + quoted_list(types_, types_.size(), "or"), strictness_);
    }
    for (const std::string_view key : {"default", "description"}) {
      const yaml::Node& value = input.value[key];
      if (value.is_null() || value.is_scalar()) continue;
      add(value.span, fmt::format("the `{}` of `{}` must be a single value", key, abbreviated(input.key.text())),
          "put it in quotes", strictness_);
    }
    check_default(input, type.text());
  }

  void check_options(const yaml::Pair& input) {
    const std::string name = abbreviated(input.key.text());
    const yaml::Pair* options = input.value.pair("options");
    const yaml::Node& type = input.value["type"];
    if (type.text() != "choice") {
      if (!options) return;
      return add(input.key.span, fmt::format("the `options` of `{}` are not offered, since it is no `choice`", name),
                 "write `type: choice`, or delete `options`", type.is_null() ? Severity::warning : Severity::note);
    }
    if (!options || options->value.items.empty()) {
      return add(input.key.span, fmt::format("the choice `{}` has no list of `options`", name),
                 "list them, or write `type: string`", Severity::warning);
    }
    std::set<std::string_view> seen;
    for (const yaml::Node& option : options->value.items) {
      if (!option.is_scalar() || seen.insert(option.text()).second) continue;
      add(option.span, fmt::format("`{}` offers `{}` twice", name, abbreviated(option.text())), "delete one",
          Severity::note);
    }
    const yaml::Node& fallback = input.value["default"];
    if (fallback.text().empty() || is_computed(fallback) || seen.contains(fallback.text())) return;
    const std::string guess = did_you_mean(fallback.text(), Strings(seen.begin(), seen.end()));
    add(fallback.span, fmt::format("the default of `{}` is not among its `options`", name),
        guess.empty() ? "add it to them, or choose one of them" : guess, Severity::warning);
  }

  void add(Span span, std::string message, std::string help, Severity severity = Severity::error) {
    problems_.push_back({span, std::move(message), std::move(help), severity});
  }

  Problems take() { return std::move(problems_); }

 private:
  void check_default(const yaml::Pair& input, std::string_view type) {
    const yaml::Node& fallback = input.value["default"];
    if (fallback.text().empty() || is_computed(fallback)) return;
    const bool fits = type == "boolean"
                          ? is_listed(to_lower(fallback.text()), "true false")
                          : type != "number" || !std::isnan(expr::Value::string(fallback.text()).to_number());
    if (fits) return;
    add(fallback.span, fmt::format("the default of `{}` is not a {}", abbreviated(input.key.text()), type),
        type == "boolean" ? "write `true` or `false`" : "write a number, or `type: string`", Severity::warning);
  }

  Strings types_;
  Severity strictness_;
  Problems problems_;
};

}  // namespace

Problems dispatch_problems(const yaml::Pair& event) {
  InputChecker checker({"string", "boolean", "number", "choice", "environment"}, Severity::warning);
  const std::vector<yaml::Pair>& inputs = event.value["inputs"].pairs;
  if (inputs.size() > most_dispatch_inputs) {
    checker.add(
        event.key.span,
        fmt::format("`workflow_dispatch` has {} inputs, and GitHub allows {}", inputs.size(), most_dispatch_inputs),
        "pass several values as JSON in one input");
  }
  for (const yaml::Pair& input : inputs) {
    checker.check_input(input);
    checker.check_options(input);
  }
  return checker.take();
}

Problems call_problems(const yaml::Pair& event) {
  InputChecker checker({"string", "boolean", "number"}, Severity::error);
  for (const yaml::Pair& input : event.value["inputs"].pairs) {
    const std::string name = abbreviated(input.key.text());
    checker.check_input(input);
    if (!input.value.find("type")) {
      checker.add(input.key.span, fmt::format("the input `{}` has no `type`", name),
                  "an input of `workflow_call` needs `type: string`, `boolean` or `number`");
    }
    const yaml::Node& fallback = input.value["default"];
    if (fallback.is_scalar() && equal_ignoring_case(input.value["required"].text(), "true")) {
      checker.add(fallback.span,
                  fmt::format("the default of `{}` is never used, since every caller must pass it", name),
                  "delete `default`, or write `required: false`", Severity::note);
    }
  }
  for (const yaml::Pair& secret : event.value["secrets"].pairs) checker.check_required(secret);
  for (const yaml::Pair& output : event.value["outputs"].pairs) {
    const yaml::Pair* value = output.value.pair("value");
    if (value && !value->value.is_null()) continue;
    checker.add(value ? value->key.span : output.key.span,
                fmt::format("the output `{}` has no `value`", abbreviated(output.key.text())),
                "write `value: ${{ jobs.JOB.outputs.NAME }}`", value ? Severity::warning : Severity::error);
  }
  return checker.take();
}

}  // namespace willrun
