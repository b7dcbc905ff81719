#include <fmt/format.h>

#include "support/catch.h"
#include "support/command.h"
#include "support/golden.h"
#include "support/lint.h"

namespace willrun {
namespace {

/// Checks that neither sharing nor threads change what `work` prints.
template <typename Work>
void check_is_steady(const Work& work) {
  const auto with = [&](const char* no_sharing, const char* threads) {
    const ScopedVariable sharing("WILLRUN_NO_SHARING", no_sharing);
    const ScopedVariable count("WILLRUN_THREADS", threads);
    return work();
  };
  const std::string plain = with("1", "1");
  CHECK(with("", "1") == plain);
  CHECK(with("", "4") == plain);
}

std::string steady_users(const Scratch& repository, const std::string& file) {
  const auto users = [&] { return run_willrun(repository.path(), {"who", file, "--format", "json"}).output; };
  check_is_steady(users);
  return users();
}

}  // namespace

TEST_CASE("sharing and threads change no transcript", "[sharing]") {
  for (const std::string& name : golden_names()) {
    INFO(name);
    const GoldenCase golden(name);
    check_is_steady([&] { return golden.actual(); });
  }
}

TEST_CASE("callers share a job only if its checkout means the same to them", "[sharing]") {
  const Scratch repository;
  repository.write("ci/build.sh");
  repository.write(".github/workflows/shared.yml", R"(
on: {workflow_call: {inputs: {branch: {type: string}}}}
jobs:
  build:
    runs-on: ubuntu-latest
    steps: [{uses: actions/checkout@v4, with: {ref: "${{ inputs.branch }}"}}, run: bash ci/build.sh]
)");
  const std::string call = "\njobs: {call: {uses: ./.github/workflows/shared.yml, with: {branch: main}}}\n";
  repository.write(".github/workflows/a.yml", "on: pull_request" + call);
  repository.write(".github/workflows/b.yml", "on: {push: {branches: [main]}}" + call);
  const std::string users = steady_users(repository, "ci/build.sh");
  CHECK(contains(users, "\"guessed\""));
  CHECK(contains(users, "\"certain\""));
}

TEST_CASE("jobs share a script only if it finds the same around it", "[sharing]") {
  const auto [first, second, script] = GENERATE(table<std::string, std::string, std::string>({
      {"export PART=a", "export PART=b", "bash ci/$PART.sh"},
      {"echo a >part", "echo b >part", "bash ci/$(cat part).sh"},
      {"true", "echo b >part", "bash ci/$(cat part).sh"},
  }));
  const Scratch repository;
  repository.write("ci/pick.sh", script);
  repository.write("ci/a.sh");
  repository.write("ci/b.sh");
  repository.write(".github/workflows/ci.yml", "on: pull_request\njobs:\n" +
                                                   job_running("first", first + "; bash ci/pick.sh") +
                                                   job_running("second", second + "; bash ci/pick.sh"));
  const std::string users = steady_users(repository, "ci/b.sh");
  CHECK(contains(users, "\"second\""));
}

TEST_CASE("a thread count that is no number is refused", "[sharing]") {
  const ScopedVariable count("WILLRUN_THREADS", "many");
  const CommandResult result = run_willrun(Scratch().path(), {"check"});
  CHECK(result.status == 2);
  CHECK(contains(result.errors, "WILLRUN_THREADS"));
}

}  // namespace willrun
