#include "source/git_command.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/lists.h"

namespace willrun {

GitCommand::GitCommand(std::filesystem::path directory, const Strings& environment)
    : directory_(std::move(directory)),
      options_{"-c", "core.fsmonitor=", "-c", "core.hooksPath=/dev/null"},
      // An empty list of protocols stops the lazy fetches of a git that is too old to know GIT_NO_LAZY_FETCH.
      environment_{"GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=", "GIT_OPTIONAL_LOCKS=0", "LC_ALL=C"} {
  // Our pathspecs are literal, which git refuses to combine with these.
  append(environment_, Strings{"GIT_GLOB_PATHSPECS", "GIT_ICASE_PATHSPECS"});
  append(environment_, environment);
}

Strings GitCommand::command_line(const Strings& arguments) const {
  Strings words{"git", "-C", directory_.string()};
  append(words, options_);
  append(words, arguments);
  return words;
}

ProcessResult GitCommand::run(const Strings& arguments, std::string_view input) const {
  // Into a pipe, git would otherwise write each record on its own.
  Strings buffered = environment_;
  buffered.emplace_back("GIT_FLUSH=0");
  return run_process(command_line(arguments), input, buffered);
}

std::string GitCommand::output(const Strings& arguments) const {
  ProcessResult result = run(arguments);
  if (result.status != 0) fail_with_git_error(result);
  return std::move(result.output);
}

std::optional<std::string> GitCommand::line(const Strings& arguments) const {
  const ProcessResult result = run(arguments);
  if (result.status != 0 || result.output.empty()) return std::nullopt;
  return std::string(before(result.output, '\n'));
}

std::unique_ptr<Process> GitCommand::start(const Strings& arguments) const {
  return std::make_unique<Process>(command_line(arguments), environment_);
}

GitCommand GitCommand::without_filters() const {
  GitCommand plain = *this;
  plain.environment_.emplace_back("WILLRUN_EMPTY=");
  const ProcessResult keys = run({"config", "-z", "--name-only", "--get-regexp", R"(^filter\.)"});
  // Unlike `-c`, this option takes a filter whose name has `=` in it.
  for (const std::string_view key : git_records(keys.output)) {
    plain.options_.push_back(fmt::format("--config-env={}=WILLRUN_EMPTY", key));
  }
  return plain;
}

void fail_with_git_error(const ProcessResult& result) {
  const auto lines = split_words(result.errors, "\n");
  const auto fatal = std::ranges::find_if(lines, [](std::string_view line) { return line.starts_with("fatal: "); });
  if (lines.empty()) throw Error(fmt::format("git failed with status {}", result.status));
  const std::string_view reason = without_prefix(fatal != lines.end() ? *fatal : lines.front(), "fatal: ");
  const bool distrusted = contains(result.errors, "safe.directory");
  throw Error(
      fmt::format("git: {}{}", reason, distrusted ? "; if you trust it, add it to git's `safe.directory`" : ""));
}

std::vector<std::string_view> git_records(std::string_view output) {
  std::vector<std::string_view> records;
  for (; !output.empty(); output = after(output, '\0')) records.push_back(before(output, '\0'));
  return records;
}

}  // namespace willrun
