#include "cli/session.h"

#include <cerrno>
#include <system_error>

#include "base/error.h"
#include "cache/record.h"
#include "cli/commands.h"
#include "cli/environment.h"
#include "os/thread_pool.h"
#include "report/printable.h"

namespace willrun::cli {
namespace {

std::size_t threads_asked_for() {
  const std::string text = environment("WILLRUN_THREADS");
  const auto count = text.empty() ? 0 : parse_integer(text).value_or(-1);
  if (count < 0) throw Error("WILLRUN_THREADS must be a number of threads, or 0 for one a core");
  return static_cast<std::size_t>(count);
}

}  // namespace

int Session::run(const Strings& arguments) {
  try {
    set_thread_count(threads_asked_for());
    arguments_ = arguments;
    const Options options = parse_options(arguments);
    const Outcome outcome = options.command ? options.command(options, *this) : Outcome{options.reply};
    write(outcome.output);
    return static_cast<int>(outcome.status);
  } catch (const std::exception& error) {
    tell(error.what());
    return static_cast<int>(Status::failure);
  }
}

const Repository& Session::open(const SourceOptions& source, const std::string& anchor) {
  return repository_.emplace(source, anchor);
}

Outcome Session::answer(std::string_view question, const std::string& revision,
                        const std::function<Outcome()>& compute) {
  if (!repository_ || !repository_->results()) return compute();
  cache::Results& results = *repository_->results();
  const std::string key =
      cache::record_of({cache::record_of(arguments_), std::to_string(static_cast<int>(display_)), question});
  cache::Trees trees{&repository_->tree()};
  if (!revision.empty()) trees.push_back(repository_->tree_at(revision).get());
  const auto kept = results.recall(key, trees);
  if (kept && !kept->empty()) return {kept->substr(1), kept->front() == '0' ? Status::clean : Status::findings};
  const std::size_t told = told_;
  Outcome outcome = compute();
  if (told_ == told) results.keep(key, trees, std::to_string(static_cast<int>(outcome.status)) + outcome.output);
  return outcome;
}

void Session::tell(std::string_view message) {
  ++told_;
  errors_ << "willrun: " + report::printable(message) + '\n';
}

void Session::write(const std::string& output) {
  errno = 0;
  // A reader that stops early, as `head` does, has all that it wants.
  if (out_ << output << std::flush || errno == EPIPE) return;
  throw Error("cannot write the output: " + std::generic_category().message(errno != 0 ? errno : EIO));
}

}  // namespace willrun::cli
