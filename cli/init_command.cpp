#include <fmt/format.h>

#include "base/error.h"
#include "base/regex.h"
#include "cli/commands.h"
#include "os/process.h"
#include "report/printable.h"
#include "source/rewrite.h"
#include "yaml/edits.h"
#include "yaml/parse.h"

namespace willrun::cli {
namespace {

constexpr std::string_view bot_workflow = R"(name: willrun

on:
  pull_request:
    types: [opened, synchronize, reopened, labeled, unlabeled, ready_for_review]
  # When the action has to build willrun, every pull request can use what a run on the default branch caches.
  push:
    branches: [{branch}]

permissions: {{}}

# Two runs at once could each post a comment.
concurrency:
  group: willrun-${{{{ github.ref }}}}
  cancel-in-progress: false

jobs:
  willrun:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 2
          persist-credentials: false
      - uses: {action}
)";

/// No account can have this name, so a workflow that is left as written runs nobody's code.
constexpr std::string_view unknown_home = "OWNER_OF_WILLRUN/willrun";

/// What `init` will write, and what it will say of that.
struct Setup {
  std::vector<Rewrite> files;
  Strings lines;
};

bool has_our_hook(const yaml::Node& config) {
  return std::ranges::any_of(config["repos"].items, [](const yaml::Node& source) {
    return std::ranges::any_of(source["hooks"].items, [](const yaml::Node& hook) {
      return is_listed(hook["id"].text(), "willrun willrun-system");
    });
  });
}

/// pre-commit renamed the stage in 3.2. Earlier releases refuse the new name, and later ones warn of the old.
std::string_view commit_stage() {
  if (!is_on_path("pre-commit")) return "pre-commit";
  const std::string answer = run_process({"pre-commit", "--version"}, {}, {}, std::chrono::seconds(20)).output;
  return Regex(R"(^pre-commit (?:[0-2]|3\.[01])\.)").found_in(answer) ? "commit" : "pre-commit";
}

void set_up_hook(const Repository& repository, Setup& setup) {
  const Strings entry{"repo: local",
                      "hooks:",
                      "  - id: willrun",
                      "    name: willrun",
                      "    language: system",
                      "    entry: willrun check --staged --since HEAD",
                      "    always_run: true",
                      "    pass_filenames: false",
                      fmt::format("    stages: [{}]", commit_stage())};
  Rewrite file = rewrite_of(repository.root(), ".pre-commit-config.yaml");
  const SourceFile source(file.path, file.before);
  const yaml::Document config = yaml::parse(source);
  if (has_our_hook(config.root)) return setup.lines.push_back(file.path + " has the hook already");
  if (config.root.is_null() && !config.problems.empty()) {
    const Problem& problem = config.problems.front();
    throw Error(fmt::format("{}:{}: {}", file.path, problem.span ? problem.span.line() : 1, problem.message));
  }
  std::optional<std::string> text = yaml::with_items(source, "repos", {entry});
  if (!text) throw Error(fmt::format("cannot add to `repos` in {}; write it as a list with dashes", file.path));
  file.after = std::move(*text);
  setup.lines.push_back(fmt::format("added the hook to {}; run `pre-commit install` to switch it on", file.path));
  setup.files.push_back(std::move(file));
}

const Workflow* workflow_with_bot(const JobGraph& graph) {
  for (const Workflow& workflow : graph.workflows()) {
    for (const Job& job : workflow.jobs) {
      for (const Step& step : job.steps) {
        const bool is_ours = step.uses && to_lower(step.uses->repository).ends_with("/willrun");
        const auto on_pull_request = [](const Trigger& trigger) { return trigger.event == "pull_request"; };
        if (is_ours && step.with["comment"].text() != "false" &&
            std::ranges::any_of(workflow.triggers, on_pull_request))
          return &workflow;
      }
    }
  }
  return nullptr;
}

/// A guess from the workflows gives way to the branch that is checked out, when git has no branch of the guessed name.
std::string bot_branch(const Repository& repository) {
  const std::string& branch = repository.analysis().settings().default_branch;
  const std::optional<Git>& git = repository.git();
  if (repository.analysis().knows_default_branch() || !git) return branch;
  if (git->find_commit("refs/heads/" + branch) || git->find_commit("refs/remotes/origin/" + branch)) return branch;
  return git->current_branch().value_or(branch);
}

void set_up_bot(const Repository& repository, const std::string& given_action, Setup& setup) {
  if (const Workflow* workflow = workflow_with_bot(repository.analysis().graph()))
    return setup.lines.push_back(fmt::format("{} runs the bot already", workflow->path()));
  Rewrite file = rewrite_of(repository.root(), ".github/workflows/willrun.yml");
  if (!file.is_new) return setup.lines.push_back(fmt::format("left {} as it is, so the bot is not set up", file.path));
  const std::string_view home = std::string_view(WILLRUN_HOME).empty() ? unknown_home : WILLRUN_HOME;
  const std::string action = given_action.empty() ? fmt::format("{}@v" WILLRUN_VERSION, home) : given_action;
  const std::string branch = bot_branch(repository);
  // A filter takes these for a pattern's signs.
  const std::string filter = Regex(R"([+!])").replace(branch, R"(\\\0)", true);
  file.after = fmt::format(bot_workflow, fmt::arg("branch", yaml::as_scalar(filter)), fmt::arg("action", action));
  setup.lines.push_back(fmt::format("wrote {}, for the default branch `{}`", file.path, branch));
  if (!repository.analysis().knows_default_branch())
    setup.lines.emplace_back("  git does not name the default branch, so check that this is it");
  if (action.starts_with(unknown_home))
    setup.lines.push_back(fmt::format("  replace `{}` there with the repository that you take willrun from", home));
  setup.files.push_back(std::move(file));
}

}  // namespace

Outcome run_init(const Options& options, Session& session) {
  SourceOptions source = options.source;
  source.needs_workflows = false;
  const Repository& repository = session.open(source);
  if (repository.commit()) throw Error("a bare repository has no files to set up");
  const bool both = options.hook == options.bot;
  if (!options.action.empty() && !options.bot && !both) throw Error("--action is for the bot, not the hook");
  Setup setup;
  if (both || options.hook) set_up_hook(repository, setup);
  if (both || options.bot) set_up_bot(repository, options.action, setup);
  write_files(repository.root(), setup.files);
  std::string output;
  for (const std::string& line : setup.lines) output += report::printable(line) + '\n';
  return {output};
}

}  // namespace willrun::cli
