#include "cli/make_event.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/regex.h"
#include "cli/choices.h"
#include "workflow/events.h"

namespace willrun::cli {
namespace {

constexpr std::string_view branch_refs = "refs/heads/";
constexpr std::string_view tag_refs = "refs/tags/";
constexpr std::string_view origin_refs = "refs/remotes/origin/";
constexpr std::string_view pull_request_types =
    "opened synchronize reopened labeled unlabeled ready_for_review converted_to_draft closed edited assigned "
    "unassigned locked unlocked enqueued dequeued milestoned demilestoned review_requested review_request_removed "
    "auto_merge_enabled auto_merge_disabled stacked";

bool has_ref(const Repository& repository, std::string_view kind, std::string_view name) {
  return repository.git() && repository.git()->find_commit(std::string(kind).append(name));
}

/// A short name that git does not know is a tag when it looks like a version or like a label's tag.
std::string full_ref(const std::string& name, const Repository& repository) {
  if (name.empty() || name.starts_with("refs/")) return name;
  if (name.starts_with("heads/") || name.starts_with("tags/")) return "refs/" + name;
  const bool looks_like_tag = name.starts_with(repository.current().settings().label_prefix) ||
                              Regex(R"(v\d+|v?\d+(\.\d+)+([-+]?[a-w][\w.-]*)?)").matches_whole(name);
  const bool is_tag =
      has_ref(repository, tag_refs, name) ||
      (looks_like_tag && !has_ref(repository, branch_refs, name) && !has_ref(repository, origin_refs, name));
  return std::string(is_tag ? tag_refs : branch_refs).append(name);
}

/// Filters see a branch without the remote that the user may have put in front.
std::string branch_name(const std::string& name, const Repository& repository) {
  if (contains(name, '/') && has_ref(repository, "refs/remotes/", name)) return std::string(after(name, '/'));
  return std::string(without_prefix(name, branch_refs));
}

std::string event_name(const EventOptions& options) {
  if (!options.name.empty()) return options.name;
  if (!options.inputs.empty()) return "workflow_dispatch";
  return options.ref.empty() ? "pull_request" : "push";
}

void require_listed(std::string_view noun, std::string_view value, std::string_view words) {
  const std::vector<std::string_view> choices = split_words(words);
  require_choice(noun, value, {choices.begin(), choices.end()});
}

void check_event(const Event& event) {
  require_listed("event", event.name, event_names());
  if (event.is_pull_request() && !event.action.empty())
    require_listed("activity type", event.action, pull_request_types);
}

/// A folder stands for the files in it.
void add_named_files(Change& change, const Strings& typed_paths, ChangeKind kind, const Repository& repository) {
  const Tree& tree = repository.tree();
  for (const std::string& typed : typed_paths) {
    const std::string file = repository.tree_path(typed);
    const bool exists = tree.find(file) != nullptr;
    if (!exists && tree.is_directory(file)) {
      for (const Entry& entry : tree.under(file)) change.push_back({entry.path, kind});
    } else {
      change.push_back({file, kind == ChangeKind::modified && !exists ? ChangeKind::added : kind});
    }
  }
}

Change given_change(const EventOptions& options, const Repository& repository) {
  Change change;
  add_named_files(change, options.deleted, ChangeKind::deleted, repository);
  add_named_files(change, options.changed, ChangeKind::modified, repository);
  if (!options.range.empty()) {
    std::ranges::move(repository.git_for("--range").range_change(options.range), std::back_inserter(change));
  }
  std::ranges::stable_sort(change, {}, &ChangedFile::path);
  change.erase(std::ranges::unique(change, {}, &ChangedFile::path).begin(), change.end());
  return change;
}

/// A push is compared with what the branch holds already, and a new branch with the default one.
std::string compared_branch(const Event& event, const Repository& repository) {
  const std::string_view pushed = without_prefix(event.ref, branch_refs);
  if (event.name == "push" && !pushed.empty() && has_ref(repository, origin_refs, pushed)) return std::string(pushed);
  return event.base.empty() ? repository.default_branch() : event.base;
}

Change branch_change(const std::string& base, const Repository& repository) {
  const Git& git = *repository.git();
  if (const auto& commit = repository.commit()) {
    return git.range_change(fmt::format("{}..{}", git.fork_point(base, *commit), *commit));
  }
  std::optional<std::string> fork_point;
  if (const auto head = git.find_commit("HEAD")) fork_point = git.fork_point(base, *head);
  return repository.staged() ? git.index_change(fork_point) : git.work_tree_change(fork_point);
}

std::optional<Change> default_change(const Event& event, const Repository& repository) {
  const bool has_diff = event.is_pull_request() || is_one_of(event.name, {"push", "merge_group"});
  if (!has_diff || event.is_tag_push() || !repository.git()) return std::nullopt;
  // Nobody works in a bare repository, so a commit with no branch of its own there is no mistake to report.
  const bool optional = repository.git()->is_bare();
  try {
    Change change = branch_change(compared_branch(event, repository), repository);
    if (optional && change.empty()) return std::nullopt;
    return change;
  } catch (const Error& error) {
    if (optional) return std::nullopt;
    throw Error(fmt::format("cannot find the change (--base or --changed can give it): {}", error.what()));
  }
}

}  // namespace

Event make_event(const EventOptions& options, const Repository& repository) {
  Event event{.name = event_name(options),
              .action = options.action,
              .ref = full_ref(options.ref, repository),
              .base = branch_name(options.base, repository),
              .labels = options.labels,
              .fork = options.fork,
              .draft = options.draft,
              .inputs = options.inputs,
              .assumptions = options.assumptions};
  check_event(event);
  if (event.action == "labeled" && !event.labels.empty()) event.added_label = event.labels.back();
  if (options.names_change()) {
    return event.changing(given_change(options, repository));
  }
  std::optional<Change> change = default_change(event, repository);
  return change ? event.changing(std::move(*change)) : event;
}

std::string base_commit(const Repository& repository, const std::string& range, const std::string& base) {
  if (!repository.git()) return "";
  const Git& git = *repository.git();
  if (!range.empty()) return git.range_start(range);
  try {
    return git.fork_point(base.empty() ? repository.default_branch() : base, repository.commit().value_or("HEAD"));
  } catch (const Error&) {
    // Had the change depended on the base, `make_event` would have said so. Named files need none.
    return "";
  }
}

}  // namespace willrun::cli
