#include <fmt/format.h>

#include "base/lists.h"
#include "base/path.h"
#include "base/wording.h"
#include "rules/wiring/name_reads.h"
#include "rules/wiring/references.h"
#include "rules/wiring/undelivered.h"

namespace willrun::rules {
namespace {

/// How a secret fares on the ways into a workflow.
struct SecretRoutes {
  bool arrives = false;
  /// The calls that leave it out.
  std::vector<JobRef> dropping;
};

SecretRoutes routes_of_secret(const JobGraph& graph, const Workflow& workflow, std::string_view name) {
  SecretRoutes routes;
  std::vector<const Workflow*> inheriting{&workflow};
  for (std::size_t next = 0; next < inheriting.size(); ++next) {
    const Workflow& callee = *inheriting[next];
    routes.arrives = routes.arrives || !callee.only_called() || graph.callers(callee).empty();
    for (const JobRef caller : graph.callers(callee)) {
      const Field& passed = caller.job->secrets;
      if (passed.text() == "inherit") {
        add_unique(inheriting, caller.workflow);
      } else if (passed[name] || !passed.text().empty()) {
        routes.arrives = true;
      } else {
        routes.dropping.push_back(caller);
      }
    }
  }
  return routes;
}

Finding unpassed_secret(const NameRead& read, const SecretRoutes& routes, bool declared) {
  const std::string name = read.written(1);
  Finding finding{
      .severity = Severity::note,
      .span = read.span(),
      .message = fmt::format("`{}` is empty when {} calls this workflow: the call does not pass it",
                             read.node->reference.spelling, path::name(routes.dropping.front().workflow->path())),
      .help = declared ? "pass it under the call's `secrets:`"
                       : "declare it under `workflow_call.secrets` and pass it, or call with `secrets: inherit`",
      .subjects = {name},
      .identity = "secret " + read.path()[1]};
  constexpr std::size_t most_calls = 6;
  for (const JobRef call : std::span(routes.dropping).first(std::min(routes.dropping.size(), most_calls))) {
    finding.evidence.push_back({call.job->uses->span, fmt::format("`{}` does not pass `{}`", call.job->id, name)});
  }
  return finding;
}

/// Callers in other repositories may inherit it, so this is only a note.
Finding undeclared_secret(const NameRead& read, const Trigger& call) {
  Strings declared;
  for (const Input& secret : call.secrets) declared.push_back(secret.name.text);
  const std::string guess = did_you_mean(read.written(1), declared);
  return {.severity = Severity::note,
          .span = read.span(),
          .message = fmt::format("`{}` is not declared, so it is empty unless the caller has `secrets: inherit`",
                                 read.node->reference.spelling),
          .help = guess.empty() ? "declare it under `workflow_call.secrets`" : guess,
          .subjects = {read.written(1)},
          .identity = "secret " + read.path()[1]};
}

}  // namespace

void report_unpassed_secrets(const JobGraph& graph, const Workflow& workflow, Findings& out) {
  const Trigger* call = workflow.trigger("workflow_call");
  if (!call) return;
  const bool lists_secrets = (*workflow.root)["on"]["workflow_call"].find("secrets") != nullptr;
  const bool serves_others = lists_secrets && workflow.only_called() && graph.callers(workflow).empty();
  TextMap<std::size_t> reported;
  const auto check = [&](const NameRead& read, bool always_read) {
    const std::string& name = read.path()[1];
    if (name == "github_token") return;
    const SecretRoutes routes = routes_of_secret(graph, workflow, name);
    // One that is declared and may be left out is optional by design.
    const bool declared = input_named(call->secrets, name) != nullptr;
    if (serves_others && !declared && reported.try_emplace(name, out.size()).second) {
      out.push_back(undeclared_secret(read, *call));
    }
    if (routes.dropping.empty() || (declared && routes.arrives)) return;
    const auto [slot, is_new] = reported.try_emplace(name, out.size());
    if (is_new) out.push_back(unpassed_secret(read, routes, declared));
    if (!declared && !read.has_fallback && (always_read || !routes.arrives)) {
      out[slot->second].severity = Severity::warning;
    }
  };
  // An environment brings secrets of its own.
  const auto has_environment = [](const Job& job) { return job.node->find("environment") != nullptr; };
  if (std::ranges::none_of(workflow.jobs, has_environment)) {
    for (const NameRead& read : reads_of("secrets", workflow.env)) check(read, false);
  }
  for (const Job& job : workflow.jobs) {
    if (has_environment(job)) continue;
    for (const NameRead& read : reads_of("secrets", job)) check(read, false);
    if (job.condition || !job.needs.empty()) continue;
    for (const Step& step : job.steps) {
      for (const NameRead& read : reads_of("secrets", step)) check(read, !step.condition && read.node == read.root);
    }
  }
}

}  // namespace willrun::rules
