#include "views/plan.h"

#include <fmt/format.h>

#include <random>

#include "support/catch.h"
#include "support/lint.h"

namespace willrun {
namespace {

constexpr const char* planned_path = ".github/workflows/ci.yml";

std::string planned_job(std::string_view id, std::string_view keys = {}, std::string_view steps = "run: make") {
  return fmt::format("  {}: {{{}{}runs-on: x, steps: [{}]}}\n", id, keys, keys.empty() ? "" : ", ", steps);
}

std::string planned_workflow(std::string_view on, std::string_view jobs) {
  return fmt::format("on: {}\njobs:\n{}", on, jobs);
}

using PlannedJobs = std::vector<std::pair<std::string, JobPlan>>;

void flatten_jobs(const std::vector<JobPlan>& jobs, const std::string& prefix, PlannedJobs& flat) {
  for (const JobPlan& job : jobs) {
    flat.emplace_back(prefix + job.id, job);
    flatten_jobs(job.jobs, prefix + job.id + "/", flat);
  }
}

/// Called jobs are named `caller/job`.
PlannedJobs planned_jobs(const Analysis& repo, const Event& event) {
  for (const Workflow& workflow : repo.graph().workflows()) {
    INFO(workflow.file->text() << (workflow.problems.empty() ? "" : workflow.problems.front().message));
    REQUIRE(workflow.valid());
  }
  PlannedJobs flat;
  for (const WorkflowPlan& workflow : make_plan(repo, event).workflows) flatten_jobs(workflow.jobs, "", flat);
  return flat;
}

Settings planned_settings() { return {.repository = "acme/app", .default_branch = "main"}; }

/// `a=yes b=maybe(vars.X)`
std::string verdicts_of(const Tree& tree, const Event& event) {
  Strings words;
  for (const auto& [name, job] : planned_jobs(analyze(tree, planned_settings()), event)) {
    const std::string unknowns = job.unknowns.empty() ? "" : fmt::format("({})", join(job.unknowns, ","));
    words.push_back(fmt::format("{}={}{}", name, name_of(job.runs), unknowns));
  }
  return join(words, " ");
}

std::string verdicts_of(std::string_view on, std::string_view jobs, const Event& event) {
  return verdicts_of(MemoryTree{{planned_path, planned_workflow(on, jobs)}}, event);
}

Event touching(const std::string& file, const Event& event = {}) { return event.changing({{file}}); }
Event pushing(const std::string& ref) { return touching("a.c", {.name = "push", .ref = "refs/" + ref}); }

Event assuming(const std::string& name, const std::string& value, Event event = touching("a.c")) {
  event.assumptions[to_lower(name)] = value;
  return event;
}

}  // namespace

TEST_CASE("triggers filter events", "[simulate]") {
  struct Row {
    const char* on;
    Event event;
    const char* verdict;
  };
  const std::string message = "github.event.head_commit.message";
  const Event renaming = Event{}.changing({{"b.c", ChangeKind::renamed, "src/b.c"}});
  for (const Row& row : std::vector<Row>{
           {"push", pushing("tags/v1"), "yes"},
           {"push", touching("a.c"), "no"},
           {"{push: {tags: ['v*']}}", pushing("heads/v1"), "no"},
           {"{push: {branches: ['**']}}", pushing("tags/v1"), "no"},
           {"{push: {branches-ignore: ['wip/*']}}", pushing("heads/wip/x"), "no"},
           {"{push: {branches: ['r/**', '!r/**-rc']}}", pushing("heads/r/1-rc"), "no"},
           {"{push: {paths: ['src/**']}}", pushing("heads/main"), "no"},
           {"{push: {paths: ['src/**']}}", pushing("tags/v1"), "yes"},
           {"{pull_request: {branches: [dev]}}", touching("a.c"), "no"},
           {"{pull_request: {branches: [dev]}}", touching("a.c", {.base = "dev"}), "yes"},
           {"{pull_request: {paths: ['**', '!docs/**', docs/a.py]}}", touching("docs/a.py"), "yes"},
           {"{pull_request: {paths: ['**', '!docs/**', docs/a.py]}}", touching("docs/b.py"), "no"},
           {"{pull_request: {paths-ignore: ['*.md']}}", Event{}.changing({{"a.md"}, {"a.c"}}), "yes"},
           {"{pull_request: {paths-ignore: ['*.md']}}", Event{}.changing({}), "no"},
           {"{pull_request: {paths-ignore: ['*.md']}}", {}, "maybe"},
           {"{pull_request: {paths-ignore: ['*.md', '!a.md']}}", touching("a.md"), "maybe(starts.ci.yml)"},
           {"{pull_request: {paths: ['src/**']}}", renaming, "maybe(starts.ci.yml)"},
           {"{pull_request: {paths: ['src/**']}}", assuming("starts.ci.yml", "true", renaming), "yes"},
           {"pull_request", {.action = "labeled", .labels = {"x"}}, "no"},
           {"{pull_request: {types: [labeled]}}", {.labels = {"x"}}, "yes"},
           {"{pull_request: {types: [labeled]}}", {}, "no"},
           {"pull_request_target", {}, "yes"},
           {"{merge_group: {branches: [main]}}", {.name = "merge_group"}, "yes"},
           {"{release: {types: [published]}}", {.name = "release", .action = "edited"}, "no"},
           {"{push: {tags: [ciflow/gpu/*], paths: [x]}}", touching("a.c", {.labels = {"ciflow/gpu"}}), "yes"},
           {"{push: {tags: [ciflow/gpu/*]}}", {.labels = {"ciflow/gpu/all"}}, "no"},
           {"pull_request", assuming(message, "Tidy [skip ci]"), "no"},
           {"pull_request", assuming(message, "Tidy\n\n\nskip-checks: true"), "no"},
           {"pull_request", assuming(message, "Tidy [Skip CI]"), "maybe(starts.ci.yml)"},
           {"pull_request_target", assuming(message, "Tidy [skip ci]"), "yes"},
       }) {
    INFO(row.on);
    CHECK(verdicts_of(row.on, planned_job("a"), row.event) == std::string("a=") + row.verdict);
  }
}

TEST_CASE("conditions see the event", "[simulate]") {
  struct Row {
    const char* condition;
    Event event;
    const char* verdict;
  };
  constexpr const char* on =
      "{pull_request: {types: [opened, closed]}, push: {}, workflow_dispatch: {inputs: "
      "{go: {type: boolean, default: true}, n: {type: number, default: 0}}}}";
  const Event dispatch{.name = "workflow_dispatch"};
  const Event closed{.action = "closed"};
  for (const Row& row : std::vector<Row>{
           {"github.event.pull_request.head.repo.full_name == github.repository", {}, "yes"},
           {"github.event.pull_request.head.repo.full_name == github.repository", {.fork = true}, "no"},
           {"!github.event.pull_request.draft", {.draft = true}, "no"},
           {"github.event.pull_request.draft == false", pushing("heads/main"), "yes"},
           {"github.head_ref == ''", pushing("heads/main"), "yes"},
           {"github.ref == 'refs/heads/main'", closed, "maybe(github.ref)"},
           {"github.ref == 'refs/heads/main'", assuming("github.event.pull_request.merged", "true", closed), "yes"},
           {"inputs.go && github.event.inputs.go == 'true'", dispatch, "yes"},
           {"inputs.go", {.name = "workflow_dispatch", .inputs = {{"go", "false"}}}, "no"},
           {"inputs.go", {}, "no"},
           {"inputs.n == 0", dispatch, "yes"},
           {"inputs.n", dispatch, "maybe(inputs.n)"},
           {"vars.GPU == 'on'", {}, "maybe(vars.GPU)"},
           {"vars.GPU == 'on'", assuming("vars.GPU", "on"), "yes"},
           {"case(github.event_name == 'push', false, true)", {}, "yes"},
           {"contains(github.event.commits.*.id, 'c1')",
            assuming("github.event.commits", R"([{"id": "c1"}])", pushing("heads/main")), "yes"},
       }) {
    INFO(row.condition);
    CHECK(verdicts_of(on, planned_job("a", fmt::format("if: \"{}\"", row.condition)), row.event) ==
          std::string("a=") + row.verdict);
  }
}

TEST_CASE("skips spread through needs", "[simulate]") {
  const std::string rest = planned_job("b", "needs: a, if: always()") + planned_job("c", "needs: b") +
                           planned_job("d", "needs: b, if: '!cancelled()'") +
                           planned_job("e", "needs: a, if: always() && needs.a.result == 'skipped'") +
                           planned_job("f", "needs: b, if: failure()") +
                           planned_job("g", "needs: b, if: success() && github.ref");
  CHECK(verdicts_of("pull_request", planned_job("a", "if: false") + rest, {}) ==
        "a=no b=yes c=no d=yes e=yes f=no g=no");
  CHECK(verdicts_of("pull_request", planned_job("a", "if: vars.X") + rest, {}) ==
        "a=maybe(vars.X) b=yes c=maybe(vars.X) d=yes e=maybe(vars.X) f=no g=maybe(vars.X)");
}

TEST_CASE("an undecided boolean is text as an output", "[simulate]") {
  const std::string jobs = planned_job("a", "outputs: {go: \"${{ vars.X == 'y' }}\"}") +
                           planned_job("b", "needs: a, if: needs.a.outputs.go == 'true'");
  CHECK(verdicts_of("pull_request", jobs, {}) == "a=yes b=maybe(needs.a.outputs.go)");
  CHECK(verdicts_of("pull_request", jobs, assuming("vars.X", "y")) == "a=yes b=yes");
}

TEST_CASE("calls pass inputs, outputs and check names", "[simulate]") {
  MemoryTree tree{{".github/workflows/lib.yml",
                   planned_workflow("{workflow_call: {inputs: {os: {type: string}, slow: {type: boolean}}, "
                                    "outputs: {os: {value: '${{ jobs.mac.outputs.os }}'}}}}",
                                    planned_job("mac", "if: inputs.os == 'mac', outputs: {os: '${{ inputs.os }}'}") +
                                        planned_job("slow", "if: inputs.slow"))}};
  SECTION("over a matrix") {
    tree.add(planned_path,
             planned_workflow("pull_request",
                              "  a: {uses: $/.github/workflows/lib.yml, strategy: {matrix: {os: [bsd, mac]}}, "
                              "with: {os: '${{ matrix.os }}'}}\n" +
                                  planned_job("b", "needs: a, if: needs.a.outputs.os == 'mac'")));
    CHECK(verdicts_of(tree, {}) == "a=yes a/mac=yes a/slow=no b=yes");
    CHECK(planned_jobs(analyze(tree), {}).front().second.checks ==
          Strings{"a (bsd) / mac", "a (bsd) / slow", "a (mac) / mac", "a (mac) / slow"});
  }
  SECTION("when every called job is skipped") {
    tree.add(planned_path, planned_workflow("pull_request", "  a: {uses: ./.github/workflows/lib.yml}\n" +
                                                                planned_job("b", "needs: a")));
    CHECK(verdicts_of(tree, {}) == "a=yes a/mac=no a/slow=no b=maybe(needs.a.result)");
    CHECK(verdicts_of(tree, assuming("needs.a.result", "skipped")) == "a=yes a/mac=no a/slow=no b=no");
  }
}

TEST_CASE("gates decide from the changed files", "[simulate]") {
  struct Row {
    std::string step;
    const char* output;
    Event event;
    const char* verdict;
  };
  const std::string dorny = "uses: dorny/paths-filter@v4, with: {filters: \"x: ['src/**', '!**/*.md']\"";
  const std::string tj = "uses: tj-actions/changed-files@v47, with: {files: src/, files_ignore: '**/*.md'}";
  const std::string shell =
      "run: 'if git diff --name-only origin/main...HEAD | grep -q ^src/; then echo x=true >> $GITHUB_OUTPUT; fi'";
  const Event deleting = Event{}.changing({{"src/a.c", ChangeKind::deleted}});
  for (const Row& row : std::vector<Row>{
           {dorny + "}", "x", touching("other.c"), "yes"},
           {dorny + "}", "x", touching("other.md"), "no"},
           {dorny + "}", "x", {}, "maybe"},
           {dorny + ", predicate-quantifier: every}", "x", touching("other.c"), "no"},
           {dorny + ", predicate-quantifier: every}", "x", touching("src/.a.c"), "yes"},
           {dorny + ", predicate-quantifier: some-with-excludes}", "x", touching("src/a.md"), "no"},
           {"uses: dorny/paths-filter@v4, with: {filters: 'x: [added|modified: src/**]'}", "x", deleting, "no"},
           {tj, "any_changed", touching("src/a.c"), "yes"},
           {tj, "any_changed", touching("src/a.md"), "no"},
           {tj, "any_changed", deleting, "no"},
           {tj, "any_modified", deleting, "yes"},
           {tj, "only_changed", Event{}.changing({{"a.c"}, {"src/a.c"}}), "no"},
           {shell, "x", touching("src/a.c"), "yes"},
           {shell, "x", touching("a.c"), "no"},
           {shell, "x", {}, "maybe"},
           {"uses: other/action@v1", "x", touching("a.c"), "maybe(needs.a.outputs.go)"},
       }) {
    INFO(row.step << " " << row.output);
    const std::string jobs =
        planned_job("a", fmt::format("outputs: {{go: '${{{{ steps.s.outputs.{} }}}}'}}", row.output),
                    "{id: s, " + row.step + "}") +
        planned_job("b", "needs: a, if: needs.a.outputs.go == 'true'");
    CHECK(verdicts_of("pull_request", jobs, row.event) == std::string("a=yes b=") + row.verdict);
  }
}

TEST_CASE("labelers add labels, which push tags", "[simulate]") {
  struct Row {
    const char* rules;
    Event event;
    const char* verdict;
  };
  constexpr const char* by_file = "[changed-files: [any-glob-to-any-file: 'gpu/**']]";
  for (const Row& row : std::vector<Row>{
           {by_file, touching("gpu/.a"), "yes"},
           {by_file, touching("a.c"), "no"},
           {by_file, {}, "maybe"},
           {"['gpu/**']", touching("gpu/a"), "no"},
           {"[any: [base-branch: dev], changed-files: [any-glob-to-any-file: a.c]]", touching("a.c"), "yes"},
           {"[all: [base-branch: dev], changed-files: [any-glob-to-any-file: a.c]]", touching("a.c"), "no"},
           {"[head-branch: ^gpu]", touching("a.c"), "maybe(labels.ciflow/gpu)"},
           {"[head-branch: ^gpu]", assuming("labels.ciflow/gpu", "true"), "yes"},
           {"[head-branch: ^gpu]", assuming("github.head_ref", "docs"), "no"},
       }) {
    INFO(row.rules);
    const MemoryTree tree{
        {planned_path, planned_workflow("{push: {tags: [ciflow/gpu/*]}}", planned_job("gpu"))},
        {".github/workflows/label.yml",
         planned_workflow("pull_request_target", planned_job("label", "", "uses: actions/labeler@v7"))},
        {".github/labeler.yml", std::string("ciflow/gpu: ") + row.rules}};
    CHECK(verdicts_of(tree, row.event) == fmt::format("gpu={} label=yes", row.verdict));
  }
}

TEST_CASE("workflow_run follows for three links", "[simulate]") {
  MemoryTree tree{{".github/workflows/0.yml", "name: w0\n" + planned_workflow("push", planned_job("j0"))}};
  for (int link = 1; link <= 4; ++link) {
    tree.add(fmt::format(".github/workflows/{}.yml", link),
             fmt::format("name: w{}\n", link) +
                 planned_workflow(fmt::format("{{workflow_run: {{workflows: [w{}]}}}}", link - 1),
                                  planned_job(fmt::format("j{}", link))));
  }
  CHECK(verdicts_of(tree, pushing("heads/main")) ==
        "j0=yes j1=maybe(starts.1.yml) j2=maybe(starts.2.yml) j3=maybe(starts.3.yml) j4=no");
  CHECK(verdicts_of(tree, {}) == "j0=no j1=no j2=no j3=no j4=no");
}

namespace {

/// Writes repositories whose jobs hang on variables, labels, the changed files and each other.
class WorkflowDice {
 public:
  explicit WorkflowDice(unsigned seed) : random_(seed) {}

  std::size_t below(std::size_t count) { return random_() % count; }
  std::string pick(const Strings& choices) { return choices[below(choices.size())]; }

  void fill(MemoryTree& tree) {
    tree.add(".github/pytorch-probot.yml", "labeler_config: labeler.yml");
    tree.add(".github/labeler.yml", "ciflow/web: ['web/**']\ndocs: ['*.md']");
    tree.add(".github/workflows/lib.yml",
             planned_workflow("{workflow_call: {inputs: {go: {type: string}}, "
                              "outputs: {go: {value: '${{ jobs.inner.outputs.go }}'}}}}",
                              planned_job("inner", "if: inputs.go == 'true', outputs: {go: '${{ inputs.go }}'}")));
    std::string jobs;
    for (std::size_t index = 0; index < 6; ++index) jobs += job(index);
    tree.add(planned_path,
             planned_workflow(pick({"pull_request", "{pull_request: {paths: ['web/**', '*.md']}}",
                                    "{pull_request: {paths-ignore: ['*.md']}, push: {tags: [ciflow/web/*]}}"}),
                              jobs));
  }

 private:
  std::string test(const std::string& need, int depth) {
    if (depth > 0 && below(2) == 0) {
      const std::string left = test(need, depth - 1);
      const std::string join_with = pick({"&&", "||"});
      return fmt::format("({} {} {})", left, join_with, test(need, depth - 1));
    }
    if (depth > 0 && below(5) == 0) return fmt::format("!({})", test(need, depth - 1));
    if (!need.empty() && below(3) != 0) {
      return need + pick({".outputs.go == 'true'", ".outputs.go != 'false'", ".outputs.go", ".result == 'success'"});
    }
    return pick({"vars.A == 'true'", "vars.B", "github.actor != 'bot'", "startsWith(github.head_ref, 'bot')",
                 "github.event_name == 'push'", "contains(github.event.pull_request.labels.*.name, 'docs')"});
  }

  std::string job(std::size_t index) {
    const std::string id = fmt::format("j{}", index);
    const std::string need_id = index > 0 && below(5) != 0 ? fmt::format("j{}", below(index)) : "";
    const std::string need = need_id.empty() ? "" : "needs." + need_id;
    std::string keys = fmt::format("needs: [{}]", need_id);
    if (need_id.empty()) keys = "name: " + id;
    if (below(3) != 0) {
      const std::string status = pick({"", "", "always() && ", "!cancelled() && ", "success() || "});
      keys += fmt::format(", if: \"{}{}\"", status, test(need, 2));
    }
    const std::string value = "\"${{ " + test(need, 1) + " }}\"";
    const std::string from_step = keys + ", outputs: {go: '${{ steps.s.outputs.go }}'}";
    switch (below(5)) {
      case 0:
        return fmt::format("  {}: {{{}, uses: ./.github/workflows/lib.yml, with: {{go: {}}}}}\n", id, keys, value);
      case 1:
        return planned_job(id, from_step, "{id: s, uses: dorny/paths-filter@v4, with: {filters: 'go: [web/**]'}}");
      case 2:
        return planned_job(id, from_step,
                           "{id: s, run: 'git diff --name-only main HEAD | grep -q md$ && echo go=true >> "
                           "$GITHUB_OUTPUT || echo go=false >> $GITHUB_OUTPUT'}");
      case 3:
        return planned_job(id, from_step,
                           fmt::format("{{id: s, env: {{V: {}}}, run: 'echo go=$V >> $GITHUB_OUTPUT'}}", value));
      default:
        return planned_job(id, fmt::format("{}, outputs: {{go: {}}}", keys, value));
    }
  }

  std::mt19937 random_;
};

}  // namespace

TEST_CASE("supplying an unknown never flips a yes or a no", "[simulate]") {
  int settled = 0;
  for (unsigned seed = 0; seed < 150; ++seed) {
    WorkflowDice dice(seed);
    MemoryTree tree;
    dice.fill(tree);
    const Analysis repo = analyze(tree, planned_settings());
    Event event{.action = dice.pick({"opened", "synchronize"})};
    PlannedJobs earlier = planned_jobs(repo, event);
    Strings unknowns{"change", "vars.a", "vars.b", "github.actor", "github.head_ref"};
    while (!unknowns.empty()) {
      const std::string unknown = dice.pick(unknowns);
      std::erase(unknowns, unknown);
      const std::string value = unknown == "change"            ? dice.pick({"web/a.js", "a.md", "a.c"})
                                : unknown.starts_with("vars.") ? dice.pick({"true", "false", ""})
                                                               : dice.pick({"bot", "someone"});
      event = unknown == "change" ? touching(value, event) : assuming(unknown, value, event);
      const PlannedJobs later = planned_jobs(repo, event);
      INFO("seed " << seed << ", " << unknown << "=" << value << "\n" << tree.read(planned_path)->text());
      REQUIRE(later.size() == earlier.size());
      for (std::size_t index = 0; index < later.size(); ++index) {
        INFO(later[index].first);
        const Verdict was = earlier[index].second.runs;
        const JobPlan& now = later[index].second;
        if (was != Verdict::maybe) CHECK(name_of(now.runs) == name_of(was));
        if (event.change && now.runs == Verdict::maybe) CHECK_FALSE(now.unknowns.empty());
        settled += was == Verdict::maybe && now.runs != Verdict::maybe ? 1 : 0;
      }
      earlier = later;
    }
  }
  CHECK(settled > 300);
}

}  // namespace willrun
