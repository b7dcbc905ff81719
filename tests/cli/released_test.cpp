// What version 0.1.0 offered, which every later one must keep. These lists only grow.

#include "support/catch.h"
#include "support/command.h"

namespace willrun {
namespace {

constexpr std::string_view released_configuration = R"(version: 1
rules:
  orphan-script: off
  label-wiring: error
ignore:
  - rule: missing-path
    file: .github/workflows/gpu.yml
    subject: [ci/upload.sh, docs/]
    reason: not worth an hour on the GPU
families:
  - [cpu.yml, gpu-*.yml]
required-checks: []
script-inputs:
  - uses: acme/ci/.github/workflows/linux.yml
    input: commands
tools:
  - command: conan
    installs: [conanfile.txt, conan.lock]
    reads: .conanrc
repository: acme/engine
default-branch: trunk
label-prefix: ci/
)";

constexpr std::string_view released_suppressions = R"(# willrun: ignore[stale-pin] reproduces a bug in an old nightly
on:
  pull_request:
    paths:
      - .github/workflows/gpu.yml
      - gpu/**
      - rocm/kernels/**  # willrun: ignore[dead-path] arrives with the next import
jobs:
  gpu:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - run: pip install --pre torch==2.6.0.dev20241019
      # willrun: ignore[missing-path] only sends a message
      - run: bash ci/notify.sh
      - run: bash ci/upload.sh
)";

}  // namespace

TEST_CASE("the released commands keep their options", "[released]") {
  const std::string source = "--repository --rev --staged ";
  const std::string event = "--assume --base --changed --deleted --draft --fork --input --label --range --ref ";
  const std::vector<std::pair<std::string, std::string>> commands{
      {"check", source + "--all --as-of --diff --fail-on --fix --format --history --rule --since"},
      {"plan", source + event + "--action --all --event --format --why"},
      {"who", source + "--all --format"},
      {"comment", source + event + "--as-of --author --post"},
      {"report", source + "--as-of --history --output -o"},
      {"graph", source + event + "--action --event --format --plan"},
      {"rules", "--format"},
  };
  for (const auto& [command, options] : commands) {
    const std::string help = run_willrun(".", {command, "--help"}).output;
    for (const std::string_view option : split_words(options)) {
      INFO(command << ' ' << option);
      CHECK(has(split_words(help, " ,\n"), option));
    }
  }
}

TEST_CASE("the released rules keep their names", "[released]") {
  for (const std::string_view rule :
       split_words("missing-path no-path-filter dead-path ineffective-filter missing-script orphan-script stale-pin "
                   "pin-conflict unverified-download label-only-job label-wiring sibling-drift missing-shard "
                   "job-never-runs constant-condition undefined-reference required-check invalid-workflow "
                   "unused-suppression")) {
    INFO(rule);
    CHECK(run_willrun(".", {"rules", std::string(rule)}).status == 0);
  }
}

TEST_CASE("version 1 of the configuration and of suppressions still hides findings", "[released]") {
  const Scratch repository;
  for (const char* file : {"gpu/kernel.cu", "ci/notify.sh", "ci/upload.sh"}) repository.write(file, "make");
  const auto check = [&] { return run_willrun(repository.path(), {"check", "--all", "--as-of", "2026-12-25"}); };

  repository.write(".github/workflows/gpu.yml", replace_all(released_suppressions, "willrun: ", ""));
  const std::string bare = check().output;
  repository.write(".github/workflows/gpu.yml", released_suppressions);
  repository.write(".github/willrun.yml", released_configuration);
  const CommandResult hidden = check();

  CHECK(hidden.status == 0);
  CHECK_FALSE(contains(hidden.output, "[unused-suppression]"));
  for (const char* part : {"[stale-pin]", "[dead-path]", "ci/notify.sh", "ci/upload.sh"}) {
    CHECK(contains(bare, part));
    CHECK_FALSE(contains(hidden.output, part));
  }
}

}  // namespace willrun
