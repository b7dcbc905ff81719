#include <fmt/format.h>

#include "support/catch.h"
#include "support/lint.h"

namespace willrun {
namespace {

constexpr const char* stepped_path = ".github/workflows/ci.yml";

/// The steps are on line 4.
std::string stepped_workflow(std::string_view on, std::string_view keys, std::string_view steps) {
  return fmt::format("on: {}\njobs:\n  a: {{{},\n    steps: [{}]}}\n", on, keys, steps);
}

Strings stepped_lint(const rules::Rule& rule, const MemoryTree& tree) {
  REQUIRE(lint(tree, rules::invalid_workflow).empty());
  return lint(tree, rule, {.repository = "acme/app", .default_branch = "main"});
}

Strings masked_in(std::string_view steps, std::string_view keys = "runs-on: ubuntu-latest") {
  return stepped_lint(rules::masked_failure, {{stepped_path, stepped_workflow("push", keys, steps)}});
}

Strings unstarted_by(std::string_view steps, std::string_view listens_to) {
  return stepped_lint(rules::token_starts_nothing,
                      {{stepped_path, stepped_workflow("workflow_dispatch", "runs-on: x", steps)},
                       {".github/workflows/next.yml", stepped_workflow(listens_to, "runs-on: x", "run: make")}});
}

Strings fork_lacks_in(std::string_view steps, std::string_view on = "pull_request") {
  return stepped_lint(rules::fork_without_secret, {{stepped_path, stepped_workflow(on, "runs-on: x", steps)}});
}

TEST_CASE("A pipe without pipefail loses the status of a test", "[step-rules]") {
  const Strings found{"ci.yml:4: warning: a"};
  CHECK(masked_in("run: go test ./... | tee log") == found);
  CHECK(masked_in("run: uv run python -m pytest | sort | tail") == found);
  CHECK(masked_in("{run: npm test | cat, shell: 'bash -el {0}'}") == found);
  CHECK(masked_in("run: npm test | tee log, run: 'grep -q passed log'") == Strings{"ci.yml:4: note: a"});

  CHECK(masked_in("{run: npm test | cat, shell: bash}").empty());
  CHECK(masked_in("run: npm test | cat", "runs-on: ubuntu-latest, defaults: {run: {shell: bash}}").empty());
  CHECK(masked_in("run: npm test | cat", "runs-on: self-hosted").empty());
  CHECK(masked_in("{run: npm test | cat, continue-on-error: true}").empty());
  for (const char* script : {"set -o pipefail; pytest | cat", "pytest | cat; exit $PIPESTATUS", "pytest | cat || true",
                             "pytest | grep passed", "pytest --version | cat", "ls | cat", ". ci.sh; pytest | cat"}) {
    CAPTURE(script);
    CHECK(masked_in(fmt::format("run: '{}'", script)).empty());
  }
}

TEST_CASE("PowerShell keeps only the status of the last program", "[step-rules]") {
  const std::string_view rows = "runs-on: '${{ matrix.os }}', strategy: {matrix: {os: [ubuntu-latest, windows-2025]}}";
  CHECK(masked_in(R"(run: "go vet\ngo build")", rows) == Strings{"ci.yml:4: warning: a"});
  CHECK(masked_in(R"(run: "go vet\ngo build")").empty());
  CHECK(masked_in(R"({run: "go vet\ngo build", if: "runner.os != 'Windows'"})", rows).empty());
  for (const char* script :
       {R"(go build\ngo vet)", R"(go vet\nWrite-Host done)", R"(go vet `\n  go)",
        R"(go vet\nif ($LastExitCode) { exit 1 }\ngo build)", R"(if ($a) {\ngo vet\n} else {\ngo test\n})"}) {
    CAPTURE(script);
    CHECK(masked_in(fmt::format("run: \"{}\"", script), rows).empty());
  }
}

TEST_CASE("The fix for a masked failure names bash and keeps the line ends", "[step-rules]") {
  const std::string start = "on: push\r\njobs:\r\n  a:\r\n    runs-on: ubuntu-latest\r\n    steps:\r\n      - ";
  const MemoryTree tree{{stepped_path, start + "run: pytest | tee log\r\n"}};
  const Analysis repo = analyze(tree);
  Findings findings;
  rules::masked_failure.check(repo, findings);
  REQUIRE(findings.size() == 1);
  REQUIRE(findings[0].fix.size() == 1);
  CHECK(findings[0].fix[0].span.offset == start.size());
  CHECK(findings[0].fix[0].replacement == "shell: bash\r\n        ");
}

TEST_CASE("A push with the default token starts nothing", "[step-rules]") {
  const std::string checkout = "uses: actions/checkout@v7, ";
  const std::string push = "run: 'T=v$N; git tag -a $T -m x; git push origin $T'";
  const std::string_view tags = "{push: {tags: ['v*.*.*']}, workflow_dispatch: {}}";
  const Strings found{"ci.yml:4: warning: push"};
  CHECK(unstarted_by(checkout + push, tags) == found);
  CHECK(unstarted_by(checkout + push + ", run: gh workflow run other.yml", tags) == found);
  CHECK(unstarted_by(checkout + "run: git tag $N; git push --tags", tags) == Strings{"ci.yml:4: note: push"});
  CHECK(unstarted_by(checkout + "run: git push origin live", "{push: {branches: [live]}}") == found);

  CHECK(unstarted_by(checkout + push, "{push: {tags: ['docs-*']}}").empty());
  CHECK(unstarted_by(checkout + push + ", run: gh workflow run next.yml", tags).empty());
  CHECK(unstarted_by("{uses: actions/checkout@v7, with: {token: '${{ secrets.BOT }}'}}, " + push, tags).empty());
  CHECK(unstarted_by(checkout + "run: git remote set-url origin $URL, " + push, tags).empty());
  CHECK(unstarted_by(checkout + "run: git push origin main", "{push: {branches: [main]}}").empty());
}

TEST_CASE("A release made with the default token starts nothing", "[step-rules]") {
  const auto gh = [](std::string_view options, std::string_view token) {
    return fmt::format("{{run: gh release create v1 {}, env: {{GH_TOKEN: '${{{{ {} }}}}'}}}}", options, token);
  };
  const Strings found{"ci.yml:4: warning: release"};
  CHECK(unstarted_by(gh("", "github.token"), "release") == found);
  CHECK(unstarted_by("uses: googleapis/release-please-action@v4", "release") == found);
  CHECK(unstarted_by(gh("--draft", "github.token"), "release").empty());
  CHECK(unstarted_by(gh("", "secrets.BOT || github.token"), "release").empty());
  CHECK(unstarted_by(gh("", "github.token"), "{release: {types: [deleted]}}").empty());
}

TEST_CASE("Workflows that wait for one release share a finding, unless they pick releases by name", "[step-rules]") {
  const std::string plain = stepped_workflow("release", "runs-on: x", "run: make");
  const std::string_view picks = R"(runs-on: x, if: "startsWith(github.event.release.tag_name, 'cli') == true")";
  const MemoryTree tree{{stepped_path, stepped_workflow("push", "runs-on: x", "uses: ncipollo/release-action@v1")},
                        {".github/workflows/one.yml", plain},
                        {".github/workflows/two.yml", plain},
                        {".github/workflows/cli.yml", stepped_workflow("release", picks, "run: make")}};
  CHECK(stepped_lint(rules::token_starts_nothing, tree).size() == 2);
  const std::string text = lint_text(tree, rules::token_starts_nothing);
  CHECK(contains(text, "does not start `one.yml` or `two.yml`"));
  CHECK(contains(text, "`cli.yml` may wait"));
}

TEST_CASE("A fork's pull request has no secrets and cannot write", "[step-rules]") {
  const auto agent = [](std::string_view keys) {
    return fmt::format("{{{}uses: webfactory/ssh-agent@v1, with: {{ssh-private-key: '${{{{ secrets.K }}}}'}}}}", keys);
  };
  const Strings found{"ci.yml:4: note: a"};
  CHECK(fork_lacks_in(agent("")) == found);
  CHECK(fork_lacks_in("{run: gh pr comment 1 -b x, env: {GH_TOKEN: '${{ github.token }}'}}") == found);

  CHECK(fork_lacks_in(agent(""), "pull_request_target").empty());
  CHECK(fork_lacks_in(agent("if: '${{ !github.event.pull_request.head.repo.fork }}', ")).empty());
  CHECK(fork_lacks_in(agent("if: vars.DEPLOY, ")).empty());
  CHECK(fork_lacks_in(agent("continue-on-error: true, ")).empty());
  CHECK(fork_lacks_in("{run: gh pr view 1, env: {GH_TOKEN: '${{ github.token }}'}}").empty());
}

}  // namespace
}  // namespace willrun
