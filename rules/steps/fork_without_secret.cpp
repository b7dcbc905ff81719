#include <fmt/format.h>

#include <set>

#include "analysis/example_events.h"
#include "rules/registry.h"
#include "rules/steps/script_calls.h"
#include "rules/steps/token_events.h"
#include "simulate/triggers.h"

namespace willrun::rules {
namespace {

struct CredentialInput {
  std::string_view action;
  std::string_view input;
};

/// The actions that fail when this input is empty. Many others then do less, or nothing.
constexpr std::array<CredentialInput, 8> required_credentials{{{"docker/login-action", "password"},
                                                               {"actions/checkout", "token"},
                                                               {"actions/create-github-app-token", "private-key"},
                                                               {"webfactory/ssh-agent", "ssh-private-key"},
                                                               {"google-github-actions/auth", "credentials_json"},
                                                               {"azure/login", "creds"},
                                                               {"cloudflare/wrangler-action", "apiToken"},
                                                               {"amondnet/vercel-action", "vercel-token"}}};

/// The actions that write to a pull request, with `GITHUB_TOKEN` unless this input gives another.
constexpr std::array<CredentialInput, 3> commenting_actions{
    {{"marocchino/sticky-pull-request-comment", "GITHUB_TOKEN"},
     {"peter-evans/create-or-update-comment", "token"},
     {"thollander/actions-comment-pull-request", "github-token"}}};

const CredentialInput* row_for(std::span<const CredentialInput> table, const Step& step) {
  const auto found = std::ranges::find(table, action_name(step), &CredentialInput::action);
  return found == table.end() ? nullptr : &*found;
}

/// What a step needs and a fork's run lacks.
struct ForkLack {
  std::string what;
  Evidence evidence;
};

const Field& variable_field(const StepVisit& at, std::string_view name) {
  if (const Field& own = at.step.env[name]) return own;
  return at.job.env[name] ? at.job.env[name] : at.workflow.env[name];
}

/// The secret that leaves a value empty, directly or through one variable.
std::optional<ForkLack> withheld_secret(const Analysis& repo, const StepVisit& at, const Field& field,
                                        bool through_variable = true) {
  if (field.content.holes.empty() || !at.text_of(field).empty()) return std::nullopt;
  const expr::Reference& reference = field.content.holes.front().expression.reference;
  if (reference.path.size() != 2) return std::nullopt;
  if (reference.path[0] == "env" && through_variable) {
    return withheld_secret(repo, at, variable_field(at, reference.path[1]), false);
  }
  // A caller may pass `GITHUB_TOKEN`, or anything else, under a secret's name.
  const auto passes_other = [&](JobRef caller) {
    const std::string passed = to_lower(caller.job->secrets[reference.path[1]].text());
    return !passed.empty() && (!contains(passed, "secrets.") || contains(passed, "github") || contains(passed, "||"));
  };
  if (reference.path[0] != "secrets" || std::ranges::any_of(repo.graph().callers(at.workflow), passes_other)) {
    return std::nullopt;
  }
  return ForkLack{fmt::format("`{}`", reference.spelling), {field.span(), "this is empty in a fork's pull request"}};
}

ForkLack withheld_write_access(Span place) {
  return {"write access", {place, "this writes with `GITHUB_TOKEN`, which can only read in a fork's pull request"}};
}

std::optional<ForkLack> lack_of_script(const Analysis& repo, const StepVisit& at) {
  if (contains(at.step.run.text(), "set +e")) return std::nullopt;
  for (const ScriptCall& call : script_calls(repo.model(), at.step, &at.scope)) {
    if (call.conditional || call.status_ignored || call.words.size() < 3 || call.words.front() != "gh") continue;
    const Field& preferred = variable_field(at, "GH_TOKEN");
    const Field& fallback = variable_field(at, "GITHUB_TOKEN");
    if (!preferred || !fallback) {
      if (auto lack = withheld_secret(repo, at, preferred ? preferred : fallback)) return lack;
    }
    const bool writes = is_listed(call.words[1], "pr issue") && is_listed(call.words[2], "comment edit review merge");
    if (writes && gh_has_marked_token(at)) return withheld_write_access(call.span);
  }
  return std::nullopt;
}

std::optional<ForkLack> lack_of(const Analysis& repo, const StepVisit& at) {
  const Field& with = at.step.with;
  if (const CredentialInput* row = row_for(required_credentials, at.step)) {
    // Amazon's registries also take the runner's own credentials.
    return contains(with["registry"].text(), "ecr.") ? std::nullopt : withheld_secret(repo, at, with[row->input]);
  }
  if (const CredentialInput* row = row_for(commenting_actions, at.step)) {
    const Field& token = with[row->input];
    if (token && !is_marked_token(at.text_of(token))) return withheld_secret(repo, at, token);
    return withheld_write_access(at.step.uses->span);
  }
  return lack_of_script(repo, at);
}

void check_fork_secrets(const Analysis& repo, Findings& out) {
  const auto events = [&](const Workflow& workflow) {
    Event event = with_marked_token(repo.model().completed(ordinary_pull_request()));
    event.fork = true;
    return test_trigger(workflow, event).starts == Verdict::no ? std::vector<Event>() : std::vector{event};
  };
  const auto wanted = [](const Step& step) {
    const CredentialInput* required = row_for(required_credentials, step);
    return (required && step.with[required->input]) || row_for(commenting_actions, step) ||
           contains(step.run.text(), "gh ");
  };
  std::set<const Job*> reported;
  const auto visit = [&](const StepVisit& at) {
    if (!at.certain || reported.contains(&at.job) || at.may_continue_on_error()) return;
    const auto lack = lack_of(repo, at);
    if (!lack) return;
    reported.insert(&at.job);
    out.push_back(
        {.severity = Severity::note,
         .span = at.step.span,
         .message =
             fmt::format("`{}` fails for a pull request from a fork, since this step needs {}", at.job.id, lack->what),
         .help = "skip the step for forks, with `if: ${{ !github.event.pull_request.head.repo.fork }}`",
         .subjects = {at.job.id},
         .evidence = {{at.started.trigger("pull_request")->span, "a fork's pull request starts this workflow"},
                      lack->evidence},
         .identity = at.job.id});
  };
  search_steps(repo, {events, wanted, visit});
}

}  // namespace

const Rule fork_without_secret{
    .name = "fork-without-secret",
    .summary = "A job fails for every fork, for lack of a secret or of write access",
    .what =
        "A note for a step that a fork's pull request reaches, and that cannot work without a secret or write access: "
        "a login, a deployment or a comment by a well-known action, or a `gh` command. It is a note because a "
        "repository may take no pull requests from forks.",
    .why =
        "On `pull_request` from a fork, secrets are empty and `GITHUB_TOKEN` can only read. The job stops at that "
        "step, and an outside contributor can do nothing about it.",
    .fix = "Skip the step for forks or when the secret is empty, or move it to a workflow that `workflow_run` starts.",
    .example = {{".github/workflows/image.yml", R"(on: pull_request
jobs:
  image:
    runs-on: ubuntu-latest
    steps:
      - uses: docker/login-action@v4
        with:
          username: acme
          password: ${{ secrets.HUB_TOKEN }}
      - run: docker build .
)"}},
    .check = check_fork_secrets};

}  // namespace willrun::rules
