#include <fmt/format.h>

#include <fstream>

#include "base/error.h"
#include "cli/commands.h"
#include "cli/environment.h"
#include "cli/review.h"
#include "report/data/annotations.h"

namespace willrun::cli {
namespace {

void append_to_step_summary(const std::string& markdown) {
  const std::string path = environment("GITHUB_STEP_SUMMARY");
  if (path.empty()) return;
  if (!(std::ofstream(path, std::ios::app) << markdown << std::flush)) {
    throw Error(fmt::format("cannot write to {} (GITHUB_STEP_SUMMARY)", path));
  }
}

std::string_view describe_posting(github::Posted posted, bool resolved) {
  using github::Posted;
  if (posted == Posted::created) return "posted the comment";
  if (posted == Posted::edited) return resolved ? "marked the comment as resolved" : "updated the comment";
  if (posted == Posted::unchanged) return "the comment is up to date";
  return resolved ? "nothing to say" : "the token may not comment; see the step summary and the annotations";
}

Outcome post_review(const Review& review, const github::PullRequest& pull_request, const Options& options,
                    Session& session) {
  const std::string root = environment("GITHUB_API_URL");
  const github::Api api{.root = root.empty() ? "https://api.github.com" : std::string(without_suffix(root, "/")),
                        .tell = [&](const std::string& message) { session.tell(message); }};
  const github::KeptComment comment{
      .marker = report::comment_marker,
      .author = options.author,
      .text = review.empty() ? report::resolved_markdown() : report::comment_markdown(review),
      .create = !review.empty()};
  const github::Posted posted = github::keep_comment(api, pull_request, comment);
  session.tell(describe_posting(posted, review.empty()));
  if (posted != github::Posted::forbidden || review.empty()) return {};
  append_to_step_summary(comment.text);
  return {report::review_annotations(review)};
}

}  // namespace

Outcome run_comment(const Options& options, Session& session) {
  const bool reads_event = options.post || environment("GITHUB_ACTIONS") == "true";
  const std::string event_path = reads_event ? environment("GITHUB_EVENT_PATH") : "";
  if (options.post && event_path.empty()) throw Error("--post needs GITHUB_EVENT_PATH, which GitHub Actions sets");
  std::optional<github::PullRequest> pull_request;
  if (!event_path.empty()) pull_request = github::read_pull_request(event_path);
  if (options.post && !pull_request) {
    session.tell("this event is about no pull request, so there is nothing to post");
    return {};
  }
  // Its labels still start the bot, and once it is merged the checkout is the base branch.
  if (pull_request && pull_request->closed && !options.event.names_change()) {
    session.tell("the pull request is closed, so there is nothing to say");
    return {};
  }
  const Review review = make_review(session.open(options.source), options.event, pull_request, session);
  if (options.post && pull_request) return post_review(review, *pull_request, options, session);
  return {report::comment_markdown(review)};
}

}  // namespace willrun::cli
