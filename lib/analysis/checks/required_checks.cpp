#include "analysis/checks/required_checks.h"

#include "analysis/example_events.h"
#include "base/partial_text.h"
#include "simulate/check_names.h"
#include "yaml/parse.h"

namespace willrun {
namespace {

constexpr std::string_view rulesets_directory = ".github/rulesets";
constexpr std::string_view actions_app_id = "15368";

bool lists_branch(const yaml::Node& patterns, const std::string& branch, const Settings& settings) {
  return std::ranges::any_of(patterns.as_list(), [&](const yaml::Node& pattern) {
    if (pattern.text() == "~DEFAULT_BRANCH") return branch == settings.default_branch;
    return pattern.text() == "~ALL" ||
           Glob::shell_style(pattern.text()).matches("refs/heads/" + branch) == Verdict::yes;
  });
}

std::optional<std::string> protected_branch(const yaml::Node& ruleset, const Settings& settings) {
  const yaml::Node& refs = ruleset["conditions"]["ref_name"];
  Strings candidates{settings.default_branch};
  for (const yaml::Node& pattern : refs["include"].as_list()) {
    candidates.push_back(replace_all(replace_all(without_prefix(pattern.text(), "refs/heads/"), "**/", ""), "*", "1"));
  }
  for (const std::string& branch : candidates) {
    if (lists_branch(refs["include"], branch, settings) && !lists_branch(refs["exclude"], branch, settings)) {
      return branch;
    }
  }
  return std::nullopt;
}

void add_required(std::vector<RequiredCheck>& checks, RequiredCheck check) {
  const auto same = [&](const RequiredCheck& other) {
    return other.name == check.name && other.branch == check.branch;
  };
  if (!check.name.empty() && std::ranges::none_of(checks, same)) checks.push_back(std::move(check));
}

void add_listed_checks(std::vector<RequiredCheck>& checks, const yaml::Node& rule, const std::string& branch) {
  for (const yaml::Node& check : rule["parameters"]["required_status_checks"].items) {
    if (!is_one_of(check["integration_id"].text(), {"", "null", actions_app_id})) continue;
    add_required(checks, {.name = check["context"].text(), .span = check["context"].span, .branch = branch});
  }
}

std::vector<RequiredCheck> declared_checks(const Analysis& repo) {
  std::vector<RequiredCheck> checks;
  Strings queued_branches;
  for (const Entry& entry : repo.tree().under(rulesets_directory)) {
    const SourceFile* file = entry.path.ends_with(".json") ? repo.tree().read(entry.path) : nullptr;
    if (!file) continue;
    // JSON is YAML, whose parser gives places.
    const yaml::Node ruleset = yaml::parse(*file).root;
    const auto branch = protected_branch(ruleset, repo.settings());
    if (!branch || ruleset["enforcement"].text() != "active" || !is_one_of(ruleset["target"].text(), {"", "branch"})) {
      continue;
    }
    for (const yaml::Node& rule : ruleset["rules"].items) {
      if (rule["type"].text() == "merge_queue") queued_branches.push_back(*branch);
      if (rule["type"].text() == "required_status_checks") add_listed_checks(checks, rule, *branch);
    }
  }
  for (const std::string& name : repo.settings().required_checks) {
    add_required(checks, {.name = name, .branch = repo.settings().default_branch});
  }
  for (RequiredCheck& check : checks) check.merge_queue = has(queued_branches, check.branch);
  return checks;
}

/// The names of each job's checks on a pull request, were the job to run.
std::vector<Strings> names_by_job(const Analysis& repo, const Workflow& workflow) {
  std::vector<Strings> names;
  if (!repo.graph().runnable(workflow) || workflow.only_called()) return names;
  const Event event = repo.model().completed({.general = true});
  Run run(repo.model(), workflow, event);
  for (const Job& job : workflow.jobs) names.push_back(expanded_check_names(run, job));
  return names;
}

void add_sources(std::vector<RequiredCheck>& checks, const Analysis& repo, const Workflow& workflow) {
  const std::vector<Strings> names = names_by_job(repo, workflow);
  for (std::size_t index = 0; index < names.size(); ++index) {
    const Job& job = workflow.jobs[index];
    for (RequiredCheck& check : checks) {
      Verdict named = Verdict::no;
      for (const std::string& name : names[index]) named = either(named, text_equals(name, check.name));
      if (named == Verdict::no) continue;
      check.sources.push_back({{&workflow, &job}, named == Verdict::yes, skipped_check_name(job) == check.name});
    }
  }
}

}  // namespace

std::vector<RequiredCheck> required_checks(const Analysis& repo) {
  std::vector<RequiredCheck> checks = declared_checks(repo);
  if (checks.empty()) return checks;
  for (const Workflow& workflow : repo.graph().workflows()) add_sources(checks, repo, workflow);
  for (RequiredCheck& check : checks) {
    if (std::ranges::any_of(check.sources, &CheckSource::certain)) {
      std::erase_if(check.sources, [](const CheckSource& source) { return !source.certain; });
    }
  }
  return checks;
}

bool has_required_check(const Analysis& repo, const Workflow& workflow) {
  std::vector<RequiredCheck> checks = declared_checks(repo);
  if (!checks.empty()) add_sources(checks, repo, workflow);
  return std::ranges::any_of(checks, [](const RequiredCheck& check) { return !check.sources.empty(); });
}

Strings known_check_names(const Analysis& repo) {
  Strings known;
  for (const Workflow& workflow : repo.graph().workflows()) {
    for (const Strings& names : names_by_job(repo, workflow)) append(known, names);
  }
  std::erase_if(known, [](const std::string& name) { return !is_known(name); });
  return known;
}

}  // namespace willrun
