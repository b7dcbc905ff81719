#include "os/process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <system_error>
#include <thread>

#include "base/error.h"
#include "os/interrupts.h"

#ifdef __APPLE__
extern "C" char** environ;
#endif

namespace willrun {
namespace {

[[noreturn]] void fail_to_start(const std::string& program, int code) {
  throw Error(fmt::format("cannot run `{}`: {}", program,
                          code == ENOENT ? "it is not on PATH" : std::generic_category().message(code)));
}

#ifdef __APPLE__
constexpr short spawn_flags = POSIX_SPAWN_CLOEXEC_DEFAULT;
#else
constexpr short spawn_flags = 0;
#endif

struct Pipe {
  Descriptor reader;
  Descriptor writer;
};

Pipe open_pipe(const std::string& program) {
  std::array<int, 2> ends{};
#ifdef __APPLE__
  // There is no pipe2, so `spawn_flags` keeps the ends from the children of other threads.
  if (pipe(ends.data()) != 0) fail_to_start(program, errno);
#else
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail_to_start(program, errno);
#endif
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

std::vector<char*> argument_pointers(const Strings& arguments) {
  std::vector<char*> pointers;
  for (const std::string& argument : arguments) pointers.push_back(const_cast<char*>(argument.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<char*> environment_pointers(const Strings& changes) {
  std::vector<char*> pointers;
  for (char** variable = environ; *variable; ++variable) pointers.push_back(*variable);
  for (const std::string& change : changes) {
    std::erase_if(pointers, [&](const char* variable) { return before(variable, '=') == before(change, '='); });
    if (contains(change, '=')) pointers.push_back(const_cast<char*>(change.c_str()));
  }
  pointers.push_back(nullptr);
  return pointers;
}

void read_available(Descriptor& source, std::string& text) {
  std::array<char, 65'536> buffer;
  const ssize_t count = read(source.number(), buffer.data(), buffer.size());
  if (count > 0) {
    text.append(buffer.data(), static_cast<std::size_t>(count));
  } else if (count == 0 || errno != EINTR) {
    source = {};
  }
}

}  // namespace

std::optional<std::string> find_program(const std::string& program) {
  if (contains(program, '/')) return program;
  const char* folders = std::getenv("PATH");
  for (const std::string_view folder : split(folders ? folders : "/usr/bin:/bin", ':')) {
    std::string file = fmt::format("{}/{}", folder, program);
    std::error_code absent;
    if (folder.starts_with('/') && access(file.c_str(), X_OK) == 0 && !std::filesystem::is_directory(file, absent))
      return file;
  }
  return std::nullopt;
}

bool is_on_path(const std::string& program) { return find_program(program).has_value(); }

Process::Process(const Strings& arguments, const Strings& environment, std::chrono::milliseconds time_limit,
                 const std::string& directory)
    : program_(arguments.at(0)), time_limit_(time_limit), deadline_(std::chrono::steady_clock::now() + time_limit) {
  const std::optional<std::string> file = find_program(program_);
  if (!file) fail_to_start(program_, ENOENT);
  Pipe input = open_pipe(program_);
  Pipe output = open_pipe(program_);
  Pipe errors = open_pipe(program_);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input.reader.number(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output.writer.number(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors.writer.number(), STDERR_FILENO);
  if (!directory.empty()) posix_spawn_file_actions_addchdir_np(&actions, directory.c_str());
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, spawn_flags);
  const int code = posix_spawn(&id_, file->c_str(), &actions, &attributes, argument_pointers(arguments).data(),
                               environment_pointers(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (code != 0) fail_to_start(program_, code);
  fcntl(input.writer.number(), F_SETFL, O_NONBLOCK);
  input_ = std::move(input.writer);
  childs_input_ = std::move(input.reader);
  output_ = std::move(output.reader);
  errors_ = std::move(errors.reader);
}

Process::~Process() {
  if (id_ == 0) return;
  kill(id_, SIGKILL);
  while (waitpid(id_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

void Process::send(std::string_view input) {
  unsent_ = input;
  deadline_ = std::chrono::steady_clock::now() + time_limit_;
}

std::chrono::milliseconds Process::time_left() {
  if (is_interrupted()) throw Error(fmt::format("`{}` was interrupted", program_));
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline_ - std::chrono::steady_clock::now());
  // A late answer would be taken for that of the next request.
  late_ = late_ || left.count() <= 0;
  if (!late_) return left;
  throw Error(fmt::format("`{}` gave no answer within {:g} seconds", program_,
                          std::chrono::duration<double>(time_limit_).count()));
}

/// A program may close its output and go on running, and waitpid takes no time limit.
int Process::wait_for_exit() {
  int status = 0;
  for (std::chrono::microseconds pause{20}; waitpid(id_, &status, WNOHANG) == 0; pause += pause / 4) {
    std::this_thread::sleep_for(std::min<std::chrono::microseconds>(pause, time_left()));
  }
  id_ = 0;
  constexpr int first_signal_status = 128;
  return WIFEXITED(status) ? WEXITSTATUS(status) : first_signal_status + WTERMSIG(status);
}

/// Serves whichever pipes are ready, so that a full one never blocks the others. False once the program is silent.
bool Process::exchange() {
  if (!output_ && !errors_) return false;
  std::array<pollfd, 3> pipes{{{unsent_.empty() ? -1 : input_.number(), POLLOUT, 0},
                               {output_.number(), POLLIN, 0},
                               {errors_.number(), POLLIN, 0}}};
  // A signal wakes only one thread, so the others must look for themselves.
  const auto pause = std::min(time_left(), std::chrono::milliseconds(100));
  if (poll(pipes.data(), pipes.size(), static_cast<int>(pause.count())) < 0) return errno == EINTR;
  if (pipes[0].revents != 0) {
    const ssize_t count = write(input_.number(), unsent_.data(), unsent_.size());
    if (count > 0) unsent_.remove_prefix(static_cast<std::size_t>(count));
  }
  if (pipes[1].revents != 0) read_available(output_, received_.output);
  if (pipes[2].revents != 0) read_available(errors_, received_.errors);
  return true;
}

std::optional<std::string> Process::receive_line() {
  while (!contains(received_.output, '\n')) {
    if (!exchange()) return std::nullopt;
  }
  std::string line(before(received_.output, '\n'));
  received_.output.erase(0, line.size() + 1);
  return line;
}

std::optional<std::string> Process::receive(std::size_t size) {
  while (received_.output.size() < size) {
    if (!exchange()) return std::nullopt;
  }
  std::string bytes = received_.output.substr(0, size);
  received_.output.erase(0, size);
  return bytes;
}

ProcessResult Process::finish() {
  while (!unsent_.empty() && exchange()) {
  }
  input_ = {};
  while (exchange()) {
  }
  received_.status = wait_for_exit();
  return std::move(received_);
}

ProcessResult run_process(const Strings& arguments, std::string_view input, const Strings& environment,
                          std::chrono::milliseconds time_limit) {
  Process process(arguments, environment, time_limit);
  process.send(input);
  return process.finish();
}

}  // namespace willrun
