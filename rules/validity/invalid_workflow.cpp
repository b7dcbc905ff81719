#include "base/lists.h"
#include "rules/registry.h"
#include "rules/validity/call_permissions.h"
#include "rules/validity/job_slips.h"

namespace willrun::rules {
namespace {

void check_validity(const Analysis& repo, Findings& out) {
  for (const Workflow& workflow : repo.graph().workflows()) {
    // Nothing is wrong with the file, so this is an unknown.
    if (workflow.file->problem() == EntryContents::not_in_clone) continue;
    Problems problems = workflow.problems;
    append(problems, job_slips(workflow));
    for (const Problem& problem : problems) {
      out.push_back(
          {.severity = problem.severity,
           .span = problem.span ? problem.span : Span::of(*workflow.file),
           .message = problem.message,
           .help = problem.help.empty() ? "correct this; until then GitHub starts no job from the file" : problem.help,
           .identity = problem.message});
    }
    if (repo.graph().runnable(workflow)) report_ungranted_permissions(repo.graph(), workflow, out);
  }
}

}  // namespace

const Rule invalid_workflow{
    .name = "invalid-workflow",
    .summary = "GitHub would refuse the file, or it is past a stated limit",
    .what =
        "An error for broken YAML, a value of the wrong shape or type, a missing, duplicate or merge key, a cycle or "
        "unknown job in `needs`, a malformed expression, pattern or schedule, a context used where it is not "
        "available, a "
        "missing, undeclared or mistyped input of a local reusable workflow, and a permission that such a workflow "
        "asks for and the `permissions` of its caller leave out. A key that willrun does not know is only a warning, "
        "because GitHub may have added it.\n\n"
        "A warning for what GitHub reads but cannot run as meant: a shell that the runner lacks, a job without steps, "
        "half of `credentials`, a `=` in a variable's name, a value that a matrix has twice, an unknown time zone, or "
        "an input whose default does not fit its type or options. A note for what does "
        "nothing: an empty list or mapping, an `exclude` that matches no row, a repeated `needs`, or an unused anchor.",
    .why =
        "GitHub starts no job from a file that it refuses, nor from the workflows that call it, and a pull request "
        "may show nothing at all. The other workflows are still analyzed.",
    .fix = "Correct the line that the finding points at.",
    .example = {{".github/workflows/ci.yml", R"(on: pull_request
jobs:
  build:
    runs-on: ubuntu-latest
    steps: [run: make]
  test:
    needs: biuld
    runs-on: ubuntu-latest
    steps: [run: make test]
)"}},
    .check = check_validity};

}  // namespace willrun::rules
