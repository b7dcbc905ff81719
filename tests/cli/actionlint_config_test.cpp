#include "cli/config.h"
#include "source/memory_tree.h"
#include "support/catch.h"
#include "support/command.h"

namespace willrun {

TEST_CASE("actionlint's labels and variables join our own", "[safety]") {
  const MemoryTree tree{{".github/willrun.yml", "runner-labels: [tpu]\nvariables: [ZONE]\n"},
                        {".github/actionlint.yml",
                         "\xEF\xBB\xBFself-hosted-runner:\r\n  labels: [gpu-*]\r\nconfig-variables: [HOST]\r\n"}};
  const cli::Config config = cli::load_config(tree);
  CHECK(config.settings.runner_labels == Strings{"tpu", "gpu-*"});
  CHECK(config.settings.variables == Strings{"ZONE", "HOST"});
  CHECK(config.policy.passed_over.empty());

  const auto variables = [](const char* text) {
    return cli::load_config(MemoryTree{{".github/actionlint.yaml", text}}).settings.variables;
  };
  CHECK_FALSE(variables("config-variables: null\n").has_value());
  CHECK(variables("config-variables: []\n") == Strings{});
}

TEST_CASE("What is not used of actionlint's file is listed, and fails nothing", "[safety]") {
  const ScratchRepository repository;
  repository.write(".github/workflows/ci.yml",
                   "on: push\njobs:\n  a:\n    runs-on: ubuntu-latest\n    steps: [run: echo]\n");
  const std::vector<std::pair<std::string, std::string>> cases{
      {"paths:\n  '**': {ignore: [SC2086]}\n", "`paths` does not carry over"},
      {"self-hosted-runner: {labels: gpu}\n", "`labels` is not used"},
      {"self-hosted-runner: [\n", "configuration is not used"}};
  for (const auto& [text, notice] : cases) {
    CAPTURE(text);
    repository.write(".github/actionlint.yaml", text);
    repository.commit();
    const CommandResult whole = run_willrun(repository.path(), {"check", "--format", "json"});
    CHECK(whole.status == 0);
    CHECK(contains(whole.output, notice));
    CHECK_FALSE(
        contains(run_willrun(repository.path(), {"check", "--format", "json", "--since", "HEAD"}).output, notice));
  }
}

}  // namespace willrun
