#include "simulate/github_context.h"

#include <fmt/format.h>

#include "base/partial_text.h"
#include "workflow/fields.h"

namespace willrun {
namespace {

using expr::Value;

struct Occasion {
  const Event& event;
  const Workflow& workflow;
  const Settings& settings;
};

Value text_value(std::string_view text) { return Value::string(std::string(text)); }
Value unknown_string() { return text_value(unknown_text); }
Value unknown_object() { return Value::unknown(Verdict::yes); }

std::string branch_ref(std::string_view branch) { return fmt::format("refs/heads/{}", branch); }

Verdict is_merged(const Event& event) {
  // A pull request can be labelled or edited after its merge, which is how backports are asked for.
  const bool may_follow_merge =
      event.general &&
      is_listed(event.action, "labeled unlabeled edited milestoned demilestoned assigned unassigned locked unlocked");
  if (event.action != "closed" && !may_follow_merge) return Verdict::no;
  const std::string* assumed = event.assumed("github.event.pull_request.merged");
  return assumed ? verdict_of(*assumed == "true") : Verdict::maybe;
}

std::string full_ref(const Occasion& on) {
  const Event& event = on.event;
  if (event.name == "pull_request" || event.name.starts_with("pull_request_review")) {
    const Verdict merged = is_merged(event);
    if (merged == Verdict::maybe) return "refs/\x01";
    if (merged == Verdict::yes) return branch_ref(event.base);
    return event.general ? "refs/pull/\x01/merge" : fmt::format("refs/pull/{}/merge", Event::number);
  }
  if (event.name == "merge_group")
    return fmt::format("refs/heads/gh-readonly-queue/{}/pr-{}", event.base, unknown_text);
  if (is_one_of(event.name, {"push", "workflow_dispatch"})) return event.ref;
  if (event.name == "release") return event.ref.starts_with("refs/tags/") ? event.ref : "refs/tags/\x01";
  if (is_one_of(event.name, {"create", "deployment", "deployment_status", "registry_package"})) return "refs/\x01";
  return branch_ref(on.settings.default_branch);
}

Value ref_name(const Occasion& on) {
  const std::string ref = full_ref(on);
  const std::string_view name = after(after(ref, '/'), '/');
  return name.empty() ? unknown_string() : text_value(name);
}

Value ref_type(const Occasion& on) {
  const Verdict tag = text_starts_with(full_ref(on), "refs/tags/");
  return tag == Verdict::maybe ? unknown_string() : text_value(tag == Verdict::yes ? "tag" : "branch");
}

Value repository(const Occasion& on) { return text_value(on.settings.repository); }
Value owner(const Occasion& on) { return text_value(before(on.settings.repository, '/')); }
Value repository_name(const Occasion& on) { return text_value(after(on.settings.repository, '/')); }
Value head_owner(const Occasion& on) { return on.event.fork ? text_value(fork_owner) : owner(on); }
Value number(const Occasion& on) { return on.event.general ? unknown_object() : Value::number(Event::number); }

Value pull_request_page(const Occasion& on) {
  return text_value(fmt::format("https://github.com/{}/pull/{}", on.settings.repository, number(on).text()));
}

Value head_repository(const Occasion& on) {
  return text_value(fmt::format("{}/{}", head_owner(on).text(), repository_name(on).text()));
}

Value head_branch(const Occasion& on) {
  const std::string* assumed = on.event.assumed("github.head_ref");
  return assumed ? text_value(*assumed) : unknown_object();
}

Value actor(const Occasion& on) {
  const std::string* assumed = on.event.assumed("github.actor");
  return assumed ? text_value(*assumed) : unknown_object();
}

Value labels(const Occasion& on) {
  Value::Array items;
  for (const std::string& label : on.event.labels) items.push_back(Value::object({{"name", text_value(label)}}));
  for (const std::string& label : on.event.possible_labels) {
    items.push_back(Value::object({{"name", Value::one_of({text_value(label), Value()})}}));
  }
  return Value::array(std::move(items));
}

Value label(const Occasion& on) {
  if (!is_one_of(on.event.action, {"labeled", "unlabeled"}))
    return on.event.action.empty() ? Value::unknown() : Value();
  return Value::object({{"name", on.event.added_label.empty() ? unknown_object() : text_value(on.event.added_label)}});
}

Value before_commit(const Occasion& on) {
  if (on.event.is_tag_push()) return text_value(std::string(head_commit.size(), '0'));
  return on.event.name == "push" || on.event.action == "synchronize" ? text_value(base_commit) : Value();
}

Value commit(const Occasion& on) {
  if (on.event.name == "pull_request") return text_value(merge_commit);
  return text_value(on.event.name == "pull_request_target" ? base_commit : head_commit);
}

Value payload_inputs(const Occasion& on) {
  const Value inputs = dispatch_inputs(on.event, on.workflow);
  Value::Object members;
  for (const auto& [name, value] : inputs.members()) members.emplace_back(name, as_text(value));
  return Value::object(std::move(members));
}

Value schedule(const Occasion& on) {
  Value::Array crons;
  if (const Trigger* trigger = on.workflow.trigger("schedule")) {
    for (const Name& cron : trigger->crons) crons.push_back(text_value(cron.text));
  }
  return crons.empty() ? unknown_object() : Value::one_of(crons);
}

using Member = Value (*)(const Occasion&);

/// By the path after `github.`. A member that is not here is unknown.
const TextMap<Member>& known_members() {
  using On = const Occasion&;
  static const TextMap<Member> members{
      {"event_name", [](On on) { return text_value(on.event.name); }},
      {"ref", [](On on) { return text_value(full_ref(on)); }},
      {"ref_name", ref_name},
      {"ref_type", ref_type},
      {"sha", commit},
      {"actor", actor},
      {"triggering_actor", actor},
      {"base_ref", [](On on) { return text_value(on.event.is_pull_request() ? on.event.base : ""); }},
      {"head_ref", [](On on) { return on.event.is_pull_request() ? head_branch(on) : text_value(""); }},
      {"repository", repository},
      {"repository_owner", owner},
      {"server_url", [](On) { return text_value("https://github.com"); }},
      {"api_url", [](On) { return text_value("https://api.github.com"); }},
      {"token", [](On) { return unknown_object(); }},
      {"workflow", [](On on) { return text_value(on.workflow.name); }},
      {"event.repository.full_name", repository},
      {"event.repository.name", repository_name},
      {"event.repository.owner.login", owner},
      {"event.repository.default_branch", [](On on) { return text_value(on.settings.default_branch); }},
      {"event.repository.fork", [](On) { return Value::boolean(false); }},
      {"event.sender.login", actor},
      {"event.action", [](On on) { return on.event.action.empty() ? unknown_object() : text_value(on.event.action); }},
      {"event.number", number},
      {"event.label", label},
      {"event.before", before_commit},
      {"event.after", [](On) { return text_value(head_commit); }},
      {"event.ref", [](On on) { return text_value(full_ref(on)); }},
      {"event.created", [](On on) { return Value::boolean(on.event.is_tag_push()); }},
      {"event.deleted", [](On) { return Value::boolean(false); }},
      {"event.inputs", payload_inputs},
      {"event.schedule", schedule},
      {"event.pull_request.number", number},
      {"event.pull_request.html_url", pull_request_page},
      {"event.pull_request.labels", labels},
      {"event.pull_request.draft", [](On on) { return Value::boolean(on.event.draft); }},
      {"event.pull_request.state", [](On on) { return text_value(on.event.action == "closed" ? "closed" : "open"); }},
      {"event.pull_request.merged", [](On on) { return Value::boolean(is_merged(on.event)); }},
      {"event.pull_request.user.login", actor},
      {"event.pull_request.base.ref", [](On on) { return text_value(on.event.base); }},
      {"event.pull_request.base.sha", [](On) { return text_value(base_commit); }},
      {"event.pull_request.base.repo.full_name", repository},
      {"event.pull_request.base.repo.owner.login", owner},
      {"event.pull_request.head.ref", head_branch},
      {"event.pull_request.head.sha", [](On) { return text_value(head_commit); }},
      {"event.pull_request.head.repo.full_name", head_repository},
      {"event.pull_request.head.repo.owner.login", head_owner},
      {"event.pull_request.head.repo.fork", [](On on) { return Value::boolean(on.event.fork); }},
      {"event.merge_group.base_ref", [](On on) { return text_value(branch_ref(on.event.base)); }},
      {"event.merge_group.base_sha", [](On) { return text_value(base_commit); }},
      {"event.merge_group.head_sha", [](On) { return text_value(head_commit); }},
      {"event.workflow_run.event",
       [](On on) { return on.event.upstream.empty() ? unknown_object() : text_value(on.event.upstream); }},
  };
  return members;
}

/// The top-level fields of the payloads that we know in full, besides those that all payloads have.
std::optional<std::string_view> payload_fields(const Event& event) {
  if (event.is_pull_request()) {
    return "action number pull_request label before after changes assignee milestone reason requested_reviewer "
           "requested_team";
  }
  if (event.name == "push")
    return "ref before after created deleted forced base_ref head_commit commits compare pusher";
  if (event.name == "workflow_dispatch") return "inputs ref workflow";
  if (event.name == "schedule") return "schedule workflow";
  if (event.name == "merge_group") return "action merge_group reason";
  if (event.name == "workflow_run") return "action workflow workflow_run";
  if (event.name == "release") return "action release changes";
  if (event.name == "issue_comment") return "action issue comment changes";
  if (event.name == "issues") return "action issue label changes assignee milestone type";
  return std::nullopt;
}

bool in_every_payload(std::string_view field) {
  return is_listed(field, "repository sender organization enterprise installation");
}

bool varies_in_general(std::string_view key) {
  return key.starts_with("event.pull_request.labels") || key.starts_with("event.pull_request.head.repo.") ||
         is_one_of(key, {"event.pull_request.draft", "event.created", "event.deleted", "event.before",
                         "event.repository.fork", "sha", "event.after"});
}

Value typed_input(const Input& input, std::string_view text) {
  if (input.type == "boolean") return Value::boolean(equal_ignoring_case(text, "true"));
  // Whether a `number` arrives as one or as text is undocumented.
  if (input.type == "number" && !text.empty()) {
    return Value::one_of({text_value(text), Value::number(text_value(text).to_number())}, text);
  }
  return text_value(text);
}

}  // namespace

Value github_value(const expr::Reference& reference, const Event& event, const Workflow& workflow,
                   const Settings& settings) {
  const Strings& path = reference.path;
  if (path.size() < 2) return unknown_object();
  if (path[1] == "workspace") return text_value(workspace_directory);
  if (event.is_any() && !path[1].starts_with("repository")) return Value::unknown();
  const bool in_payload = path[1] == "event" && path.size() > 2;
  if (in_payload && !in_every_payload(path[2])) {
    const auto fields = payload_fields(event);
    if (fields && !is_listed(path[2], *fields)) return {};
    if (!fields && path[2] != "action") return Value::unknown();
  }
  std::string_view key = after(reference.key, '.');
  if (event.general && varies_in_general(key)) return Value::unknown();
  for (std::size_t length = path.size(); length > 1; --length) {
    if (const auto found = known_members().find(key); found != known_members().end()) {
      return found->second({event, workflow, settings}).member(std::span(path).subspan(length));
    }
    key = key.substr(0, key.rfind('.'));
  }
  const bool is_object =
      is_listed(path.back(), "event repository sender head base repo merge_group workflow_run release issue comment") ||
      reference.key == "github.event.pull_request";
  return is_object ? unknown_object() : Value::unknown();
}

Value dispatch_inputs(const Event& event, const Workflow& workflow) {
  if (event.is_any() || event.name == "workflow_call") return unknown_object();
  const Trigger* trigger = event.name == "workflow_dispatch" ? workflow.trigger(event.name) : nullptr;
  Value::Object members;
  for (const Input& input : trigger ? std::span(trigger->inputs) : std::span<const Input>()) {
    const auto given = event.inputs.find(to_lower(input.name.text));
    Value value = input.required ? Value::unknown() : typed_input(input, "");
    if (event.general) {
      value = input.type == "boolean" ? Value::boolean(Verdict::maybe) : Value::unknown();
    } else if (given != event.inputs.end()) {
      value = typed_input(input, given->second);
    } else if (input.default_value) {
      value = typed_input(input, input.default_value.text());
    } else if (!input.options.empty()) {
      value = Value::unknown();
    }
    members.emplace_back(input.name.text, std::move(value));
  }
  return Value::object(std::move(members));
}

Value as_text(const Value& value) {
  if (value.kind() != Value::Kind::unknown) return Value::string(value.text());
  // What is falsy, such as `false`, need not be so as text.
  if (value.alternatives().empty()) return value.truthy() == Verdict::yes ? value : unknown_string();
  Value::Array texts;
  for (const Value& alternative : value.alternatives()) texts.push_back(as_text(alternative));
  return Value::one_of(texts, value.text());
}

expr::Reference reference_to(std::string_view dotted_name) {
  expr::Reference reference{.key = std::string(dotted_name), .spelling = std::string(dotted_name)};
  for (const std::string_view name : split(dotted_name, '.')) reference.path.emplace_back(name);
  return reference;
}

}  // namespace willrun
