#include <fmt/format.h>

#include "simulate/models/ciflow.h"
#include "support/catch.h"
#include "support/one_workflow.h"

namespace willrun {

TEST_CASE("the bot pushes a tag for a ciflow label, but not for the relay's", "[conventions]") {
  CHECK(ciflow_tag("ciflow/crcrx", {}) == "ciflow/crcrx/4711");
  CHECK_FALSE(ciflow_tag("ciflow/crcr/x", {}));
  CHECK_FALSE(ciflow_tag("bug", {}));
}

TEST_CASE("test-infra's Linux jobs read the folder that their image is built from", "[conventions]") {
  const auto reads = [](std::string_view workflow, std::string_view inputs, std::string_view file) {
    MemoryTree tree{{".ci/docker/build.sh", ""}, {"image/build.sh", ""}};
    const OneWorkflow repo(tree, fmt::format("  a:\n    uses: pytorch/test-infra/.github/workflows/{}.yml@main\n"
                                             "    with: {{script: ls, {}}}\n",
                                             workflow, inputs));
    const FileUse* use = repo.footprint().use_of(file);
    return use && use->kind == UseKind::reads;
  };
  CHECK(reads("linux_job_v2", "", ".ci/docker/build.sh"));
  CHECK(reads("linux_job", "docker-build-dir: image", "image/build.sh"));
  CHECK_FALSE(reads("linux_job", "docker-build-dir: image", ".ci/docker/build.sh"));
  CHECK_FALSE(reads("linux_job_v2", "use-custom-docker-registry: false", ".ci/docker/build.sh"));
  CHECK_FALSE(reads("macos_job", "", ".ci/docker/build.sh"));
}

TEST_CASE("a job whose computed matrix is empty fails without starting", "[conventions]") {
  const std::string matrix = GENERATE("part", "include");
  MemoryTree tree;
  const OneWorkflow repo(tree, fmt::format(R"(
  find:
    runs-on: x
    outputs:
      part: ${{{{ steps.f.outputs.changes }}}}
      include: ${{{{ steps.f.outputs.lib == 'true' && '[{{"a":1}}]' || '[]' }}}}
    steps: [{{id: f, uses: dorny/paths-filter@v3, with: {{filters: 'lib: lib/**'}}}}]
  each: {{needs: find, strategy: {{matrix: {{{0}: "${{{{ fromJSON(needs.find.outputs.{0}) }}}}"}}}}, runs-on: x, steps: [run: ls]}}
  after: {{needs: each, runs-on: x, steps: [run: ls]}}
  alarm: {{needs: each, if: failure() && needs.each.result == 'failure', runs-on: x, steps: [run: ls]}}
)",
                                           matrix));
  const Event hit = Event().changing({{"lib/a.c"}});
  const Event miss = Event().changing({{"README"}});
  CHECK(repo.verdict("after", hit) == Verdict::yes);
  CHECK(repo.verdict("alarm", hit) == Verdict::no);
  CHECK(repo.verdict("each", miss) == Verdict::no);
  CHECK(repo.verdict("after", miss) == Verdict::no);
  CHECK(repo.verdict("alarm", miss) == Verdict::yes);
  CHECK(repo.verdict("each") == Verdict::maybe);
}

TEST_CASE("each of many outputs gates its own job", "[conventions]") {
  std::string outputs;
  std::string filters;
  for (int part = 0; part < 50; ++part) {
    outputs += fmt::format("      P{0}: ${{{{ steps.f.outputs.p{0} }}}}\n", part);
    filters += fmt::format("p{0}: [p{0}.c], ", part);
  }
  MemoryTree tree;
  const OneWorkflow repo(tree, "  Find:\n    runs-on: x\n    outputs:\n" + outputs +
                                   "    steps: [{id: f, uses: dorny/paths-filter@v3, with: {filters: '{" + filters +
                                   "}'}}]\n" +
                                   job_running("b", "ls", "needs: find\nif: needs.find.outputs.p40 == 'true'"));
  CHECK(repo.verdict("b", Event().changing({{"p40.c"}})) == Verdict::yes);
  CHECK(repo.verdict("b", Event().changing({{"p41.c"}})) == Verdict::no);
}

}  // namespace willrun
