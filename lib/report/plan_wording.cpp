#include "report/plan_wording.h"

#include <fmt/format.h>

#include "base/wording.h"
#include "report/screen.h"

namespace willrun::report {
namespace {

std::string describe_ref(std::string_view ref) {
  if (ref.starts_with("refs/tags/")) return fmt::format("the tag `{}`", without_prefix(ref, "refs/tags/"));
  return fmt::format("`{}`", without_prefix(ref, "refs/heads/"));
}

std::string describe_occasion(const Event& event) {
  const std::string action = is_one_of(event.action, {"", "opened"}) ? "" : fmt::format(" ({})", event.action);
  if (event.is_pull_request()) {
    return fmt::format("A {}pull request{} to `{}`{}", event.draft ? "draft " : "", action, event.base,
                       event.fork ? " from a fork" : "");
  }
  if (event.name == "push")
    return fmt::format("A push {} {}", event.is_tag_push() ? "of" : "to", describe_ref(event.ref));
  return fmt::format("The event `{}`{}", event.name, action);
}

std::string shell_word(const std::string& text) {
  const auto is_plain = [](char c) { return is_word_character(c) || contains(".-/=", c); };
  return std::ranges::all_of(text, is_plain) ? text : fmt::format("'{}'", replace_all(text, "'", "'\\''"));
}

}  // namespace

std::string describe_event(const Plan& plan) {
  std::string text = describe_occasion(plan.event);
  if (!plan.labels.empty()) text += fmt::format(" with {}", the_labels(plan.labels));
  if (const Change* change = plan.event.change.get()) {
    text += " that changes ";
    text += change->size() == 1 ? fmt::format("`{}`", change->front().path) : counted(change->size(), "file");
  }
  return text;
}

std::string_view start_phrase(Verdict verdict) {
  if (verdict == Verdict::maybe) return "may start";
  return verdict == Verdict::yes ? "will start" : "will not start";
}

std::string settling_options(const Strings& unknowns) {
  Strings options;
  for (const std::string& name : unknowns) options.push_back(fmt::format("--assume {}=VALUE", shell_word(name)));
  return join(options, " ");
}

}  // namespace willrun::report
