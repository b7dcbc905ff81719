#include <fmt/format.h>

#include <map>

#include "base/lists.h"
#include "base/path.h"
#include "base/wording.h"
#include "rules/siblings/sibling_checks.h"

namespace willrun::rules {
namespace {

/// A workflow's distinct values for one action's ref, or for one input or variable that is named as a version.
struct VersionUse {
  Strings values;
  Span span;
  Strings jobs;
};

using VersionUses = std::map<std::string, VersionUse>;

void record_version(VersionUses& uses, const std::string& name, const std::string& value, Span span, const Job* job) {
  VersionUse& use = uses[name];
  if (!use.span) use.span = span;
  add_unique(use.values, value);
  if (job) add_unique(use.jobs, job->id);
}

void record_named_versions(VersionUses& uses, const Field& mapping, const Job* job) {
  for (const Field& field : mapping.children) {
    const std::string name = to_lower(field.name());
    // A bare `version` means something else to each action.
    if (!name.ends_with("version") || name == "version") continue;
    record_version(uses, field.name(), field.text(), field.span(), job);
  }
}

VersionUses versions_in(const Member& member) {
  VersionUses uses;
  const auto record_call = [&](const std::optional<Uses>& target, const Field& with, const Job* job) {
    if (target && target->kind == Uses::Kind::remote) {
      record_version(uses, target->remote_name(), target->ref, target->span, job);
    }
    record_named_versions(uses, with, job);
  };
  record_named_versions(uses, member.workflow->env, nullptr);
  for (const Job* job : member.jobs) {
    record_call(job->uses, job->with, job);
    record_named_versions(uses, job->env, job);
    for (const Step& step : job->steps) record_call(step.uses, step.with, job);
  }
  return uses;
}

/// Each member's one literal value; nothing when some member has none, several, or an expression.
std::optional<Strings> single_values(const std::vector<VersionUses>& members, const std::string& name) {
  Strings values;
  for (const VersionUses& uses : members) {
    const auto found = uses.find(name);
    if (found == uses.end() || found->second.values.size() != 1) return std::nullopt;
    values.push_back(found->second.values.front());
    if (values.back().empty() || contains(values.back(), "${{")) return std::nullopt;
  }
  return values;
}

Finding odd_version(const Family& family, std::size_t odd, const std::string& name, const Strings& values,
                    const VersionUse& use) {
  const std::string& usual = values[odd == 0 ? 1 : 0];
  const std::size_t peers = values.size() - 1;
  Table table{.rows = {{"workflow", name}}, .marked_row = odd + 1};
  for (std::size_t row = 0; row < values.size(); ++row) {
    table.rows.push_back({std::string(path::name(family.members[row].workflow->path())), abbreviated(values[row])});
  }
  return {.severity = Severity::note,
          .span = use.span,
          .message = fmt::format("`{}` is `{}` here, and `{}` in {}", name, abbreviated(values[odd]),
                                 abbreviated(usual), share_of_siblings(peers, peers)),
          .help = fmt::format("use `{}` here too, or move the siblings to `{}`", abbreviated(usual),
                              abbreviated(values[odd])),
          .subjects = use.jobs.empty() ? family.members[odd].job_ids() : use.jobs,
          .table = std::move(table)};
}

}  // namespace

void check_family_versions(const Family& family, Findings& out) {
  if (family.members.size() < 3) return;
  std::vector<VersionUses> members;
  members.reserve(family.members.size());
  for (const Member& member : family.members) members.push_back(versions_in(member));
  for (const auto& [name, first_use] : members.front()) {
    const std::optional<Strings> values = single_values(members, name);
    if (!values) continue;
    const std::string& usual = (*values)[(*values)[0] == (*values)[1] ? 0 : 2];
    if (std::ranges::count(*values, usual) + 1 != std::ssize(*values)) continue;
    const auto odd = static_cast<std::size_t>(
        std::ranges::find_if(*values, [&](const std::string& value) { return value != usual; }) - values->begin());
    out.push_back(odd_version(family, odd, name, *values, members[odd].at(name)));
  }
}

}  // namespace willrun::rules
