#include <fmt/format.h>

#include "support/catch.h"
#include "support/command.h"
#include "support/lint.h"

namespace willrun {
namespace {

/// Four workflows that differ in one word.
struct CopiedWorkflows : ScratchRepository {
  CopiedWorkflows() {
    for (const std::string name : {"mysql", "oracle", "redis", "sqlite"}) {
      write(fmt::format("drivers/{}/driver.c", name));
      write(fmt::format("samples/{}/main.c", name));
      write(file_of(name), fmt::format(R"(on:
  push:
    branches: [main, next, 'release/*']
    tags: ['ciflow/{0}/*']
  pull_request:
    paths: ['drivers/{0}/**', 'samples/{0}/**', '.github/workflows/db-{0}.yml']
jobs:
  test: {{uses: ./.github/workflows/_db.yml}}
)",
                                       name));
    }
    write(".github/workflows/_db.yml", "on: workflow_call\njobs:\n" + job_running("test", "make test"));
    commit();
  }

  static std::string file_of(std::string_view name) { return fmt::format(".github/workflows/db-{}.yml", name); }
  void edit(std::string_view name, std::string_view from, std::string_view to) const {
    write(file_of(name), replace_all(read(file_of(name)), from, to));
  }
  std::string drift() const { return run_willrun(path(), {"check", "--rule", "sibling-drift"}).output; }
};

TEST_CASE("A copy that keeps its sibling's folder, file or label is reported", "[copies]") {
  const auto [own, left] = GENERATE(table<std::string, std::string>(
      {{"samples/redis", "samples/mysql"}, {"db-redis.yml", "db-mysql.yml"}, {"ciflow/redis", "ciflow/mysql"}}));
  const CopiedWorkflows project;
  project.edit("redis", own, left);
  CHECK_THAT(project.drift(), holds_text("warning: `db-redis.yml` names") && holds_text(left));
}

TEST_CASE("A sibling's folder that is named on purpose is no leftover", "[copies]") {
  const CopiedWorkflows project;
  SECTION("beside its own") { project.edit("redis", "'samples/redis/**'", "'samples/redis/**', 'samples/mysql/**'"); }
  SECTION("for want of its own") {
    project.remove("samples/redis");
    project.edit("redis", "samples/redis", "samples/mysql");
  }
  SECTION("by several") {
    project.edit("redis", "samples/redis", "samples/mysql");
    project.edit("sqlite", "samples/sqlite", "samples/mysql");
  }
  project.commit();
  CHECK_THAT(project.drift(), !holds_text("left over"));
}

TEST_CASE("a fix adds a copy's own folder together with its missing branch", "[copies]") {
  const CopiedWorkflows project;
  project.edit("redis", "[main, ", "[");
  project.edit("redis", "'drivers/redis/**', 'samples/redis/**', ", "");
  run_willrun(project.path(), {"check", "--rule", "sibling-drift", "--fix"});
  CHECK_THAT(project.read(CopiedWorkflows::file_of("redis")), holds_text("'main']") && holds_text("/redis/**']"));
}

TEST_CASE("a fix adds the branches that a sibling lacks, unless a comment speaks of them", "[copies]") {
  const CopiedWorkflows project;
  const std::string file = CopiedWorkflows::file_of("redis");
  project.edit("redis", "[main, next, 'release/*']", "['release/*']");
  run_willrun(project.path(), {"check", "--rule", "sibling-drift", "--fix"});
  CHECK_THAT(project.read(file), holds_text("branches: ['release/*', 'main', 'next']\n"));

  project.edit("redis", ", 'next']", "]  # next is too costly");
  const std::string remarked = project.read(file);
  run_willrun(project.path(), {"check", "--rule", "sibling-drift", "--all", "--fix"});
  CHECK(project.read(file) == remarked);
}

}  // namespace
}  // namespace willrun
