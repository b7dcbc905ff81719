#include <fmt/format.h>

#include "base/lists.h"
#include "base/wording.h"
#include "rules/registry.h"
#include "rules/wiring/conditions.h"
#include "rules/wiring/matrix_reads.h"
#include "rules/wiring/references.h"

namespace willrun::rules {
namespace {

/// The same test, copied to several jobs or steps of a file, is one finding.
void report_constant_tests(const std::vector<ConstantTest>& tests, Findings& out) {
  TextMap<std::size_t> reported;
  for (const ConstantTest& test : tests) {
    const auto words = split_words(test.span.text());
    const std::string written = abbreviated(join({words.begin(), words.end()}, " "));
    const Severity severity = test.redundant ? Severity::note : Severity::warning;
    const auto [slot, is_new] = reported.try_emplace(written, out.size());
    if (is_new) {
      out.push_back({.severity = severity,
                     .span = test.span,
                     .message = fmt::format("`{}` is always {}: {}", written, test.holds, test.because),
                     .help = test.help,
                     .identity = written});
      if (test.origin) out.back().evidence.push_back(*test.origin);
    }
    Finding& finding = out[slot->second];
    finding.severity = std::max(finding.severity, severity);
    if (test.job) add_unique(finding.subjects, test.job->id);
    constexpr std::size_t most_places = 8;
    if (test.span != finding.span && finding.evidence.size() < most_places) {
      add_unique(finding.evidence, Evidence{test.span, "the same test"});
    }
  }
}

bool reads_nothing(const expr::Node& node) {
  if (node.kind == expr::Node::Kind::reference || node.function == "hashfiles") return false;
  return std::ranges::all_of(node.operands, reads_nothing);
}

/// Notes on a condition as a whole, which is most often written so on purpose.
void note_condition(const Job& job, const Condition& condition, const std::vector<ConstantTest>& tests, Findings& out) {
  if (!condition) return;
  const Span span = condition.node->span;
  const std::string& text = condition.node->text();
  const std::string_view trimmed = trim(text);
  const auto note = [&](std::string message, const char* help) {
    const bool explained = std::ranges::any_of(tests, [&](const ConstantTest& test) {
      return span.offset <= test.span.offset && test.span.offset < span.end();
    });
    if (explained) return;
    out.push_back({.severity = Severity::note,
                   .span = span,
                   .message = std::move(message),
                   .help = help,
                   .subjects = {job.id},
                   .identity = fmt::format("{} if {}", job.id, abbreviated(trimmed))});
  };
  UnknownContext nothing;
  const bool fixed = !condition.checks_status && reads_nothing(condition.expression);
  const Verdict verdict = fixed ? expr::evaluate(condition.expression, nothing).value.truthy() : Verdict::maybe;
  if (verdict != Verdict::maybe) {
    note(fmt::format("`{}` is always {}", abbreviated(trimmed), verdict == Verdict::yes),
         verdict == Verdict::yes ? "delete the `if`" : "delete what it switches off, once that is no longer needed");
  } else if (trimmed.size() != text.size() && trimmed.starts_with("${{") && trimmed.ends_with("}}")) {
    note("white space around `${{ }}` is trimmed on github.com, but makes this always true on an older server",
         "drop the `${{ }}`, which a condition does not need");
  }
}

void check_conditions(const Analysis& repo, Findings& out) {
  for (const Workflow& workflow : repo.graph().workflows()) {
    if (!repo.graph().runnable(workflow)) continue;
    std::vector<ConstantTest> tests;
    for (const Job& job : workflow.jobs) append(tests, constant_tests(repo.model(), {&workflow, &job}));
    for (ConstantTest& test : dropped_matrix_values(workflow)) {
      if (std::ranges::find(tests, test.span, &ConstantTest::span) == tests.end()) tests.push_back(std::move(test));
    }
    for (const Job& job : workflow.jobs) {
      note_condition(job, job.condition, tests, out);
      for (const Step& step : job.steps) note_condition(job, step.condition, tests, out);
    }
    if (tests.empty()) continue;
    for (const UndefinedName& name : undefined_names(repo.model(), workflow)) {
      std::erase_if(tests, [&](const ConstantTest& test) {
        return test.span.offset <= name.span.offset && name.span.end() <= test.span.end();
      });
    }
    report_constant_tests(tests, out);
  }
  for (const Action* action : used_local_actions(repo.graph())) {
    report_constant_tests(constant_tests(repo.model(), *action), out);
  }
}

}  // namespace

const Rule constant_condition{
    .name = "constant-condition",
    .summary = "A condition is always true or always false by accident",
    .what =
        "A warning for an `if:` of a job or step, or a test within one, whose answer cannot change: text outside "
        "`${{ }}`, a bare string as in `x == 'a' || 'b'`, an output or input that holds the text `'false'` used as a "
        "test of its own, a boolean compared with `'true'` or such a text compared with `true`, `!x == 'a'`, and a "
        "comparison with a ref, event or result that cannot exist. It is a note when the condition also tests the "
        "same value in another way. A condition that reads nothing, such as a plain `false`, is a note, and so is "
        "white space around `${{ }}`, which github.com has trimmed since January 2026.\n\n"
        "A step's test for a value that no row of the matrix has is a warning when the step then runs in no row, and "
        "a note otherwise, or when the value is commented out in the matrix, or the step ends in `exit 1`.",
    .why =
        "Any text but the empty one counts as true, and values of different types are compared as numbers. Such a "
        "condition is valid, so the job or step just runs when it should not, or never does.",
    .fix =
        "Write the whole condition as one expression. Compare outputs and the inputs of actions with `'true'`, and "
        "use the boolean inputs of workflows bare.",
    .example = {{".github/workflows/ci.yml", R"(on: [push, pull_request]
jobs:
  deploy:
    if: ${{ github.event_name }} == 'push'
    runs-on: ubuntu-latest
    steps: [run: make deploy]
)"}},
    .check = check_conditions};

}  // namespace willrun::rules
