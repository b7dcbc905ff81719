#include "rules/safety/outsider_text.h"

#include <array>

#include "base/lists.h"

namespace willrun {
namespace {

using Shape = OutsiderText::Shape;

constexpr std::string_view pull_request_events =
    "pull_request pull_request_target pull_request_review pull_request_review_comment";
constexpr std::string_view comment_events =
    "issue_comment pull_request_review_comment discussion_comment commit_comment";

/// From GitHub's webhook payloads.
constexpr auto outsider_texts = std::to_array<OutsiderText>({
    {"event.issue.body", "an issue's text", Shape::lines, "issues issue_comment"},
    {"event.issue.title", "an issue's title", Shape::line, "issues issue_comment"},
    {"event.pull_request.body", "a pull request's description", Shape::lines, pull_request_events},
    {"event.pull_request.title", "a pull request's title", Shape::line, pull_request_events},
    {"event.pull_request.head.ref|label", "a branch name", Shape::branch, pull_request_events},
    {"event.pull_request.head.repo.default_branch", "a branch name", Shape::branch, pull_request_events},
    {"event.pull_request.head.repo.description|homepage", "a fork's description", Shape::line, pull_request_events},
    {"head_ref", "a branch name", Shape::branch, "pull_request pull_request_target"},
    {"event.comment.body", "a comment", Shape::lines, comment_events},
    {"event.comment.path|diff_hunk", "a part of a diff", Shape::lines, "pull_request_review_comment"},
    {"event.review.body", "a review", Shape::lines, "pull_request_review"},
    {"event.discussion.body", "a discussion's text", Shape::lines, "discussion discussion_comment"},
    {"event.discussion.title", "a discussion's title", Shape::line, "discussion discussion_comment"},
    {"event.changes.title|body.from", "the text before an edit", Shape::lines,
     "issues issue_comment pull_request pull_request_target discussion discussion_comment"},
    {"event.pages.*.page_name|title", "a wiki page's name", Shape::line, "gollum"},
    {"event.head_commit.message", "a commit message", Shape::lines, "push"},
    {"event.head_commit.author|committer.name|email", "a commit's author", Shape::line, "push"},
    {"event.commits.*.message", "a commit message", Shape::lines, "push"},
    {"event.commits.*.author|committer.name|email", "a commit's author", Shape::line, "push"},
    {"event.merge_group|workflow_run.head_commit.message", "a commit message", Shape::lines,
     "merge_group workflow_run"},
    {"event.merge_group|workflow_run.head_commit.author|committer.name|email", "a commit's author", Shape::line,
     "merge_group workflow_run"},
    {"event.workflow_run.display_title", "a run's title", Shape::line, "workflow_run"},
    {"event.workflow_run.head_branch", "a branch name", Shape::branch, "workflow_run"},
    {"event.workflow_run.head_repository.description", "a fork's description", Shape::line, "workflow_run"},
});

struct Carried {
  enum class Form : std::uint8_t {
    value,
    /// The list that a `*` makes.
    filtered,
    /// Part of a string by now.
    text,
    /// What `fromJSON` made of such a string, where any member may hold it.
    parsed,
  };

  TextFlow flow;
  Form form = Form::value;
};

using Form = Carried::Form;

std::vector<Carried> carried_by(const expr::Node& node);

std::vector<Carried> carried_as_text(const expr::Node& node) {
  std::vector<Carried> all = carried_by(node);
  std::erase_if(all, [](const Carried& each) { return each.form == Form::filtered; });
  for (Carried& each : all) each.form = Form::text;
  return all;
}

std::vector<Carried> carried_by_member(const expr::Node& node) {
  const bool filters = node.kind == expr::Node::Kind::wildcard;
  const std::string_view name = filters ? "" : node.operands[1].value.characters();
  std::vector<Carried> all = carried_by(node.operands[0]);
  std::erase_if(all, [](const Carried& each) { return each.form == Form::text; });
  for (auto& [flow, form] : all) {
    if (form == Form::parsed) continue;
    flow.node = &node;
    flow.path.push_back(name.empty() ? "*" : to_lower(name));
    if (filters) form = Form::filtered;
  }
  return all;
}

std::vector<Carried> carried_by_join(const expr::Node& call) {
  std::vector<Carried> all = carried_by(call.operands[0]);
  if (call.operands.size() > 1) append(all, carried_as_text(call.operands[1]));
  for (Carried& each : all) each = {{each.flow.node, each.flow.path, each.flow.whole}, Form::text};
  return all;
}

std::vector<Carried> carried_by_call(const expr::Node& call) {
  if (call.operands.empty()) return {};
  if (call.function == "join") return carried_by_join(call);
  std::vector<Carried> all;
  if (call.function == "format") {
    for (const expr::Node& operand : call.operands) append(all, carried_as_text(operand));
    for (Carried& each : all) each.flow.as_json = false;
  } else if (call.function == "case") {
    // Conditions and values take turns, and the last is the default.
    for (std::size_t at = 1; at < call.operands.size(); at += 2) append(all, carried_by(call.operands[at]));
    append(all, carried_by(call.operands.back()));
  } else if (call.function == "tojson") {
    all = carried_by(call.operands[0]);
    for (auto& [flow, form] : all) {
      flow.whole = flow.whole || form == Form::value || form == Form::filtered;
      flow.as_json = true;
      form = Form::text;
    }
  } else if (call.function == "fromjson") {
    all = carried_as_text(call.operands[0]);
    for (auto& [flow, form] : all) {
      form = std::exchange(flow.as_json, false) ? Form::value : Form::parsed;
      flow.whole = flow.whole && form == Form::parsed;
    }
  }
  return all;
}

std::vector<Carried> carried_by(const expr::Node& node) {
  using Kind = expr::Node::Kind;
  if (node.kind == Kind::reference) return {{{&node, node.reference.path}}};
  if (node.kind == Kind::index || node.kind == Kind::wildcard) return carried_by_member(node);
  if (node.kind == Kind::call) return carried_by_call(node);
  // An earlier operand is the result only when it is empty.
  if (node.kind == Kind::logical_and) return carried_by(node.operands.back());
  std::vector<Carried> all;
  if (node.kind == Kind::logical_or) {
    for (const expr::Node& operand : node.operands) append(all, carried_by(operand));
  }
  return all;
}

bool selects(const TextFlow& flow, const OutsiderText& text) {
  std::string_view rest = text.path;
  for (const std::string& name : std::span(flow.path).subspan(1)) {
    if (rest.empty() || (name != "*" && !has(split(before(rest, '.'), '|'), name))) return false;
    rest = after(rest, '.');
  }
  return rest.empty() || flow.whole;
}

}  // namespace

std::vector<TextFlow> text_flows(const expr::Node& expression) {
  std::vector<Carried> all = carried_as_text(expression);
  std::vector<TextFlow> flows;
  flows.reserve(all.size());
  for (Carried& each : all) flows.push_back(std::move(each.flow));
  return flows;
}

std::vector<const OutsiderText*> outsider_texts_in(const TextFlow& flow) {
  std::vector<const OutsiderText*> found;
  if (flow.path.front() != "github") return found;
  for (const OutsiderText& text : outsider_texts) {
    if (selects(flow, text)) found.push_back(&text);
  }
  return found;
}

}  // namespace willrun
