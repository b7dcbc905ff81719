#include "support/catch.h"
#include "support/command.h"
#include "support/lint.h"
#include "support/scratch.h"

namespace willrun {

TEST_CASE_METHOD(ScratchRepository, "a suppression of script-lint is idle only when a tool ran", "[scripts]") {
  write(".github/workflows/ci.yml",
        "on: push\njobs:\n" + job_running("a", "make", "name: a # willrun: ignore[script-lint]"));
  commit();
  CHECK_FALSE(contains(run_willrun(path(), {"check"}).output, "unused-suppression"));
  CHECK(contains(run_willrun(path(), {"check", "--with", "shellcheck"}).output, "unused-suppression"));
}

}  // namespace willrun
