#include "cli/asking.h"

#include <fmt/format.h>

#include "base/wording.h"
#include "os/program.h"
#include "rules/pins/lost_pins.h"

namespace willrun::cli {
namespace {

void show_answers_so_far(std::size_t done, std::size_t total) {
  const std::string line = fmt::format("Pins asked about: {} of {}", done, total);
  if (done < total) {
    fmt::print(stderr, "\r{}", line);
  } else {
    fmt::print(stderr, "\r{:{}}\r", "", line.size());
  }
}

}  // namespace

online::Answers ask_about(std::span<const pins::Pin* const> pins, const Options& options, Session& session) {
  std::vector<online::Question> questions;
  for (const pins::Pin* pin : pins) {
    if (auto question = rules::question_about(*pin)) questions.push_back(std::move(*question));
  }
  online::Inquiry inquiry{.allowed_hosts = options.allowed_hosts};
  if (is_terminal(stderr)) inquiry.progress = show_answers_so_far;
  online::Answers answers = online::ask(questions, inquiry);
  const auto unknown =
      std::ranges::count_if(answers, [](const auto& entry) { return entry.second.state == online::State::unknown; });
  // Without a network, a check would otherwise seem to have found everything in place.
  if (unknown > 0) session.tell(fmt::format("no answer for {} of {}", unknown, counted(answers.size(), "pin")));
  return answers;
}

}  // namespace willrun::cli
