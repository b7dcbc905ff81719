#include <fmt/format.h>

#include <array>
#include <map>

#include "analysis/job_roles.h"
#include "base/lists.h"
#include "base/path.h"
#include "base/wording.h"
#include "rules/siblings/sibling_checks.h"

namespace willrun::rules {
namespace {

/// The `sync-tag` convention lets copies differ in when they run and which tests they pick...
constexpr std::string_view free_keys = "if with.test-matrix with.tests-to-include with.rocm-arch-list";
/// ...and lets these name the graphics card of a ROCm build.
constexpr std::string_view hardware_keys = "name with.build-environment";

/// A job that carries a tag, with its settings by dotted key.
struct SyncedJob {
  JobRef job;
  std::map<std::string, Name> settings;

  std::string value(const std::string& key) const {
    const auto found = settings.find(key);
    return found == settings.end() ? "(not set)" : found->second.text;
  }
};

void flatten_settings(const yaml::Node& node, const std::string& key, std::map<std::string, Name>& settings) {
  if (key == "needs" || is_listed(key, free_keys)) return;
  if (is_listed(key, hardware_keys) && contains(node.text(), "rocm")) return;
  if (node.is_scalar()) settings[key] = {std::string(trim(node.text())), node.span};
  for (const yaml::Pair& pair : node.pairs) {
    flatten_settings(pair.value, key.empty() ? pair.key.text() : fmt::format("{}.{}", key, pair.key.text()), settings);
  }
  for (std::size_t index = 0; index < node.items.size(); ++index) {
    flatten_settings(node.items[index], fmt::format("{}[{}]", key, index), settings);
  }
}

SyncedJob synced(const JobGraph& graph, JobRef job, const std::vector<const Job*>& working) {
  SyncedJob copy{job};
  flatten_settings(*job.job->node, "", copy.settings);
  copy.settings["id"] = {job.job->id, job.job->span};
  Strings needs;
  for (const Job* need : graph.needs(*job.job)) {
    if (has(working, need)) needs.push_back(need->id);
  }
  std::ranges::sort(needs);
  if (!needs.empty()) copy.settings["needs"] = {join(needs, ", "), job.job->needs.front().span};
  return copy;
}

/// Those that change what the job does come first.
Strings differing_keys(const SyncedJob& left, const SyncedJob& right) {
  Strings keys;
  for (const SyncedJob* side : {&left, &right}) {
    for (const auto& [key, setting] : side->settings) {
      if (left.value(key) != right.value(key)) keys.push_back(key);
    }
  }
  sort_unique(keys);
  std::ranges::stable_partition(keys, [](const std::string& key) { return !is_listed(key, "id name needs"); });
  return keys;
}

Finding out_of_sync(const std::string& tag, const std::vector<SyncedJob>& copies, const SyncedJob& model,
                    const SyncedJob& copy, Strings keys) {
  const std::string_view model_file = path::name(model.job.workflow->path());
  const auto written = copy.settings.find(keys.front());
  Finding finding{
      .severity = is_listed(keys.front(), "id name needs") ? Severity::note : Severity::warning,
      .span = written == copy.settings.end() ? copy.job.job->span : written->second.span,
      .message = fmt::format("`{}` shares the `sync-tag` `{}` with `{}` in `{}`, but differs in {}", copy.job.job->id,
                             tag, model.job.job->id, model_file, quoted_list(keys)),
      .help = fmt::format("give `{}` the same value in both (in `{}` it is `{}`), or give this job a tag of its own",
                          keys.front(), model_file, abbreviated(model.value(keys.front()))),
      .subjects = {copy.job.job->id},
      .evidence = {{model.job.job->span, "the job that it should match"}},
      .table = {.rows = {{"workflow"}}}};
  constexpr std::size_t most_columns = 3;
  keys.resize(std::min(keys.size(), most_columns));
  append(finding.table.rows.front(), keys);
  for (const SyncedJob& other : copies) {
    if (&other == &copy) finding.table.marked_row = finding.table.rows.size();
    Strings& row = finding.table.rows.emplace_back(1, std::string(path::name(other.job.workflow->path())));
    for (const std::string& key : keys) row.push_back(abbreviated(other.value(key), 40));
  }
  return finding;
}

void check_copies(const std::string& tag, const std::vector<SyncedJob>& copies, Findings& out) {
  std::vector<Strings> bodies;
  for (const SyncedJob& copy : copies) {
    Strings& body = bodies.emplace_back();
    for (const auto& [key, setting] : copy.settings) append(body, std::array{key, setting.text});
  }
  const auto commonest =
      std::ranges::max_element(bodies, {}, [&](const Strings& body) { return std::ranges::count(bodies, body); });
  const SyncedJob& model = copies[static_cast<std::size_t>(commonest - bodies.begin())];
  for (const SyncedJob& copy : copies) {
    Strings keys = differing_keys(model, copy);
    if (!keys.empty()) out.push_back(out_of_sync(tag, copies, model, copy, std::move(keys)));
  }
}

}  // namespace

void check_sync_tags(const JobGraph& graph, Findings& out) {
  std::map<std::string, std::vector<SyncedJob>> by_tag;
  for (const Workflow& workflow : graph.workflows()) {
    if (!graph.runnable(workflow)) continue;
    std::vector<const Job*> working;
    for (const Job& job : workflow.jobs) {
      const Field& tag = job.with["sync-tag"];
      if (tag.text().empty() || !tag.content.holes.empty()) continue;
      if (working.empty()) working = working_jobs(graph, workflow);
      by_tag[tag.text()].push_back(synced(graph, {&workflow, &job}, working));
    }
  }
  for (const auto& [tag, copies] : by_tag) {
    if (copies.size() <= most_siblings) check_copies(tag, copies, out);
  }
}

}  // namespace willrun::rules
