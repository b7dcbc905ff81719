#include <fmt/format.h>
#include <fmt/ranges.h>
#include <random>

#include "analysis/reach.h"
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
    const ScopedVariable cache("WILLRUN_NO_CACHE", "1");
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

TEST_CASE("a sourced file or its function is shared only where it would go the same way", "[sharing]") {
  const Strings pieces = [] {
    constexpr std::string_view lines = R"(PART=a
PART=b
export PART
unset PART
local PART=c
PART=${PART:-c}
PARTS+=("$PART")
bash "ci/${PARTS[0]}.sh"
bash "ci/$PART.sh"
bash "ci/$1.sh"
bash ci/child.sh
set -- b
shift
cd ci
bash a.sh
IFS=b
set -a
set -o pipefail
false | true || bash ci/c.sh
[ $? = 0 ] && PART=c
false
pick() { bash ci/a.sh; }
pick() { bash "ci/$PART.sh"; }
eval 'pick() { bash ci/c.sh; }'
export -f pick
pick
bash() { :; }
[ -n "$CI_FLAG" ] && return
[ -n "$CI_FLAG" ] && exit
[ -n "$CI_FLAG" ] && exit 1
trap 'bash ci/$PART.sh' EXIT
echo b >part
PART=$(cat part)
exec >part
. ci/inner.sh
. ci/inner.sh a
if [ -n "$CI_FLAG" ]; then . ci/inner.sh; fi)";
    const auto each = split_lines(lines);
    return Strings(each.begin(), each.end());
  }();
  std::mt19937 random(21);
  const auto script = [&](std::size_t length, bool may_source) {
    std::string text;
    for (std::size_t count = random() % (length + 1); count > 0; --count) {
      text += pieces[random() % (pieces.size() - (may_source ? 0 : 3))] + '\n';
    }
    return text;
  };
  for (int round = 0; round < 120; ++round) {
    MemoryTree tree{{"ci/a.sh", "make"},
                    {"ci/b.sh", "make"},
                    {"ci/c.sh", "make"},
                    {"ci/child.sh", "pick; bash ci/$PART.sh"},
                    {"ci/inner.sh", script(4, false)},
                    {"ci/library.sh", script(5, true) + "work() {\n:\n" + script(5, true) + "}"}};
    std::string workflow = "on: push\njobs:\n";
    for (int job = 0; job < 12; ++job) {
      const std::string body =
          script(2, true) + ". \"$GITHUB_WORKSPACE/ci/library.sh\"\n" + script(1, true) + "work a\n" + script(3, true);
      const std::string file = fmt::format("ci/job{}.sh", job % 9);
      tree.add(file, random() % 4 == 0 ? fmt::format("main() {{\n{}}}\nmain", body) : body);
      const std::string step = round % 2 == 0 ? "bash " + file : body;
      workflow += job_running(fmt::format("job{}", job), step, random() % 2 ? "env: {PART: b}" : "");
    }
    tree.add(".github/workflows/ci.yml", workflow);
    const auto uses = [&](bool share_work) {
      const Analysis repo = analyze(tree, {.share_work = share_work});
      std::string text;
      for (const JobReach* job : repo.reach().jobs()) {
        for (const FileUse& use : job->footprint.uses) {
          text += fmt::format("{} {} {} {} {}/{}\n", job->job.job->id, use.path, name_of(use.certainty),
                              static_cast<int>(use.via), fmt::join(use.certain_sites, ","),
                              fmt::join(use.possible_sites, ","));
        }
      }
      return text;
    };
    std::string files;
    for (const Entry& entry : tree.entries()) files += fmt::format("--- {}\n{}\n", entry.path, tree.peek(entry).text);
    INFO(files);
    REQUIRE(uses(true) == uses(false));
  }
}

TEST_CASE("a script that missed a function is not shared with a job that exports it", "[sharing]") {
  const Scratch repository;
  repository.write("ci/child.sh", "build");
  repository.write("ci/build.sh");
  repository.write(".github/workflows/ci.yml",
                   "on: pull_request\njobs:\n" + job_running("bare", "bash ci/child.sh") +
                       job_running("given", "build() { bash ci/build.sh; }; export -f build; bash ci/child.sh"));
  CHECK(contains(steady_users(repository, "ci/build.sh"), "given"));
}

TEST_CASE("a function that is sourced twice is one function", "[sharing]") {
  const Scratch repository;
  repository.write("ci/library.sh", "build() { bash ci/build.sh; }");
  repository.write("ci/build.sh");
  repository.write("ci/run.sh", ". ci/library.sh\nif [ -n \"$AGAIN\" ]; then . ci/library.sh; fi\nbuild");
  repository.write(".github/workflows/ci.yml", "on: pull_request\njobs:\n" + job_running("test", "bash ci/run.sh"));
  CHECK(contains(steady_users(repository, "ci/build.sh"), "\"certain\""));
}

TEST_CASE("a thread count that is no number is refused", "[sharing]") {
  const ScopedVariable count("WILLRUN_THREADS", "many");
  const CommandResult result = run_willrun(Scratch().path(), {"check"});
  CHECK(result.status == 2);
  CHECK(contains(result.errors, "WILLRUN_THREADS"));
}

}  // namespace willrun
