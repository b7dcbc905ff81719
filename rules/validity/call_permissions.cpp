#include "rules/validity/call_permissions.h"

#include <fmt/format.h>

#include "base/lists.h"
#include "base/path.h"
#include "base/wording.h"

namespace willrun::rules {
namespace {

/// Those that GitHub's parser is known to compare between a caller and its callee.
constexpr std::string_view compared_scopes =
    "actions artifact-metadata attestations checks contents deployments discussions id-token issues models packages "
    "pages pull-requests repository-projects security-events statuses";

/// A job's own `permissions` replace those of its workflow whole. Null when neither has any.
const yaml::Pair* permissions_of(const Workflow& workflow, const Job& job) {
  const yaml::Pair* own = job.node->pair("permissions");
  return own ? own : workflow.root->pair("permissions");
}

std::string_view access_to(std::string_view scope, const yaml::Node& permissions) {
  return permissions.is_scalar() ? without_suffix(permissions.text(), "-all") : permissions[scope].text();
}

/// Each as `scope: level`.
Strings excess_of(const yaml::Node& asked, const yaml::Node& granted) {
  Strings excess;
  for (const std::string_view scope : split_words(compared_scopes)) {
    const std::string_view wanted = access_to(scope, asked);
    const std::string_view given = access_to(scope, granted);
    // What `read-all` and `write-all` ask of these depends on the account, and two have only one level.
    if (asked.is_scalar() && is_listed(scope, "artifact-metadata attestations id-token models")) continue;
    if ((scope == "id-token" && wanted == "read") || (scope == "models" && wanted == "write")) continue;
    if ((wanted == "write" && is_one_of(given, {"", "none", "read"})) ||
        (wanted == "read" && is_one_of(given, {"", "none"}))) {
      excess.push_back(fmt::format("{}: {}", scope, wanted));
    }
  }
  return excess;
}

void check_grant(const JobGraph& graph, const Job& call, const yaml::Pair& grant, Findings& out) {
  Strings missing;
  std::vector<Evidence> evidence{{grant.key.span, "the call gets these permissions and no others"}};
  const auto compare = [&](const yaml::Pair* asked, std::string_view asker) {
    if (!asked) return;
    const Strings excess = excess_of(asked->value, grant.value);
    const std::size_t known = missing.size();
    add_all_unique(missing, excess);
    if (missing.size() == known) return;
    evidence.push_back({asked->key.span, fmt::format("`{}` asks for {}", asker, quoted_list(excess))});
  };
  std::vector<const Workflow*> callees{graph.callee(call)};
  for (std::size_t next = 0; next < callees.size(); ++next) {
    const Workflow& callee = *callees[next];
    // GitHub compares the workflow's own even when every job replaces them.
    compare(callee.root->pair("permissions"), path::name(callee.path()));
    for (const Job& job : callee.jobs) {
      compare(job.node->pair("permissions"), job.id);
      // A call without any hands on what it got.
      if (graph.callee(job) && !permissions_of(callee, job)) add_unique(callees, graph.callee(job));
    }
  }
  if (missing.empty()) return;
  out.push_back({.severity = Severity::error,
                 .span = call.uses->span,
                 .message = fmt::format("`{}` asks for {}, which `{}` does not grant", path::name(call.uses->path),
                                        quoted_list(missing), call.id),
                 .help = "add that to the `permissions` of the calling job, or ask for less; until then GitHub starts "
                         "no job from the file",
                 .evidence = std::move(evidence),
                 .identity = "permissions " + call.id});
}

}  // namespace

void report_ungranted_permissions(const JobGraph& graph, const Workflow& workflow, Findings& out) {
  for (const Job& job : workflow.jobs) {
    // Without `permissions`, a setting of the repository decides.
    const yaml::Pair* grant = graph.callee(job) ? permissions_of(workflow, job) : nullptr;
    if (grant && !grant->value.is_null()) check_grant(graph, job, *grant, out);
  }
}

}  // namespace willrun::rules
