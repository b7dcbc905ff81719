#include <fmt/format.h>

#include "base/lists.h"
#include "base/wording.h"
#include "glob/glob.h"
#include "rules/registry.h"
#include "rules/repeats.h"
#include "rules/validity/runner_labels.h"
#include "rules/validity/runner_requests.h"

namespace willrun::rules {
namespace {

class LabelCheck {
 public:
  explicit LabelCheck(const Strings& own_labels) : own_labels_(own_labels) {}

  void check(const RunnerRequest& request) {
    const bool always_own = request.has_group || asks_for_self_hosted(request.fixed);
    std::vector<Name> systems;
    check_labels(request.fixed, always_own || std::ranges::any_of(request.choices, asks_for_self_hosted), systems);
    // Two choices are never compared, since the matrix may not put them in one row.
    for (const std::vector<Name>& choice : request.choices) {
      std::vector<Name> with_choice = systems;
      check_labels(choice, always_own || asks_for_self_hosted(choice), with_choice);
    }
  }

  Findings take() { return std::move(found_); }

 private:
  static bool asks_for_self_hosted(const std::vector<Name>& labels) {
    return std::ranges::any_of(labels, [](const Name& each) { return equal_ignoring_case(each.text, "self-hosted"); });
  }

  bool is_own(std::string_view label) const {
    return std::ranges::any_of(own_labels_, [&](const auto& own) { return wildcard_match(to_lower(own), label); });
  }

  /// `agreeing` holds GitHub's labels so far that one runner can have together.
  void check_labels(const std::vector<Name>& labels, bool own_machines, std::vector<Name>& agreeing) {
    constexpr std::size_t most_compared = 16;
    for (const Name& written : labels) {
      const std::string label = to_lower(written.text);
      if (!runner_labels::is_githubs(label)) {
        if (!label.empty() && !is_own(label)) report_unknown(written, runner_labels::meant_by(label, own_machines));
        continue;
      }
      if (own_machines && is_own(label)) continue;
      const auto rival = std::ranges::find_if(agreeing, [&](const Name& earlier) {
        return runner_labels::exclude_each_other(to_lower(earlier.text), label, own_machines);
      });
      if (rival != agreeing.end()) {
        report_clash(written, *rival);
      } else if (agreeing.size() < most_compared) {
        agreeing.push_back(written);
      }
    }
  }

  void report_unknown(const Name& label, const std::string& meant) {
    const bool has_list = !own_labels_.empty();
    found_.push_back(
        {.severity = has_list || !meant.empty() ? Severity::warning : Severity::note,
         .span = label.span,
         .message =
             fmt::format("the runner label `{}` is {}", abbreviated(label.text),
                         has_list ? "neither GitHub's nor one that the repository lists" : "not one of GitHub's"),
         .help = fmt::format("{} a runner of yours has this label, add it to `runner-labels` in .github/willrun.yml",
                             meant.empty() ? "if" : fmt::format("did you mean `{}`? If", meant)),
         .subjects = {label.text},
         .identity = to_lower(label.text)});
  }

  void report_clash(const Name& label, const Name& earlier) {
    found_.push_back({.span = label.span,
                      .message = fmt::format("the job needs one runner that is both `{}` and `{}`",
                                             abbreviated(earlier.text), abbreviated(label.text)),
                      .help = "keep one of them; to run on each, list them in a matrix and write "
                              "`runs-on: ${{ matrix.os }}`",
                      .subjects = {label.text},
                      .evidence = {{earlier.span, "a runner must have every label in the list"}},
                      .identity = to_lower(fmt::format("{} with {}", label.text, earlier.text))});
  }

  const Strings& own_labels_;
  Findings found_;
};

void check_runner_labels(const Analysis& repo, Findings& out) {
  LabelCheck labels(repo.settings().runner_labels);
  for (const Workflow& workflow : repo.graph().workflows()) {
    for (const Job& job : workflow.jobs) labels.check(runner_request(job));
  }
  add_once_each(labels.take(), out);
}

}  // namespace

const Rule unknown_runner{
    .name = "unknown-runner",
    .summary = "A runner label is neither GitHub's nor one of the configured ones",
    .what =
        "A label in `runs-on`, or in the matrix that it reads, that is not GitHub's and not among the "
        "[`runner-labels`](configuration.md). It is a warning when it is a near miss of GitHub's or when the "
        "repository lists its own labels, and otherwise a note. Labels of two systems in one list are a warning too. "
        "A newer version of an image and a larger runner such as `ubuntu-24.04-16core` pass, and a retired image is "
        "left to `stale-pin`. Each label is reported once.",
    .why = "GitHub accepts any label. A job that no runner matches waits in the queue, and fails a day later.",
    .fix = "Correct the label, or add it to `runner-labels`.",
    .example = {{".github/workflows/ci.yml", R"(on: pull_request
jobs:
  test:
    runs-on: ubuntu-lastest
    steps: [run: make test]
)"}},
    .check = check_runner_labels};

}  // namespace willrun::rules
