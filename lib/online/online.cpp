#include "online/online.h"

#include <fmt/format.h>

#include <array>
#include <atomic>

#include "base/error.h"
#include "online/services.h"
#include "os/thread_pool.h"

namespace willrun::online {
namespace {

Answer answer_to(const Question& question, Client& client) {
  if (!question.obstacle.empty()) return {.reason = question.obstacle};
  try {
    switch (question.service) {
      case Service::python:
        return ask_python_indexes(question, client);
      case Service::npm:
        return ask_npm(question, client);
      case Service::crates:
        return ask_crates_io(question, client);
      case Service::github:
        return ask_github(question, client);
      case Service::download:
        break;
    }
    return ask_download(question, client);
  } catch (const Error& error) {
    return {.reason = error.what()};
  }
}

}  // namespace

std::string_view name_of(State state) {
  constexpr auto names = std::to_array<std::string_view>({"unknown", "exists", "yanked", "gone"});
  return names.at(static_cast<std::size_t>(state));
}

Answers ask(const std::vector<Question>& questions, const Inquiry& inquiry) {
  const Answer unasked{.reason = fmt::format("one run asks at most {} questions", inquiry.bounds.questions)};
  Answers answers;
  std::vector<Answers::iterator> open;
  for (const Question& question : questions) {
    const auto [entry, is_new] = answers.try_emplace(question, unasked);
    if (is_new && open.size() < inquiry.bounds.questions) open.push_back(entry);
  }
  Client client(inquiry);
  std::atomic<std::size_t> next = 0;
  std::mutex progress_mutex;
  std::size_t done = 0;
  if (inquiry.progress) inquiry.progress(done, open.size());
  const auto drain = [&] {
    for (std::size_t index = next++; index < open.size(); index = next++) {
      open[index]->second = answer_to(open[index]->first, client);
      const std::lock_guard lock(progress_mutex);
      if (inquiry.progress) inquiry.progress(++done, open.size());
    }
  };
  // They only wait, so their number does not follow that of the cores.
  std::vector<Background<void>> workers;
  while (workers.size() < std::min(open.size(), inquiry.bounds.at_once)) workers.emplace_back(drain);
  for (Background<void>& worker : workers) worker.get();
  return answers;
}

}  // namespace willrun::online
