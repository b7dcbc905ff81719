#pragma once

#include <sys/types.h>

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "base/text.h"
#include "os/descriptor.h"

namespace willrun {

struct ProcessResult {
  int status = 0;
  std::string output;
  std::string errors;
};

/// Long enough for git in the largest repository on a slow disk.
constexpr std::chrono::minutes generous_time_limit{10};

/// As the shell would, but not in `.` or another relative entry of PATH, where a repository could plant a `git`.
std::optional<std::string> find_program(const std::string& program);
bool is_on_path(const std::string& program);

/// Runs a program from PATH, with no shell between. Throws `Error` when it cannot be started or outlasts `time_limit`.
/// `environment` changes ours for the child: `NAME=value` sets a variable and `NAME` removes it.
ProcessResult run_process(const Strings& arguments, std::string_view input = {}, const Strings& environment = {},
                          std::chrono::milliseconds time_limit = generous_time_limit);

/// A running program, started as by `run_process`, that answers one request after another. Ends with this object.
class Process {
 public:
  /// Each request has `time_limit`. Once an answer is late, all waiting throws `Error`.
  /// It works in `directory`, or else in ours.
  Process(const Strings& arguments, const Strings& environment,
          std::chrono::milliseconds time_limit = generous_time_limit, const std::string& directory = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// `input` must stay alive until the answer has been received.
  void send(std::string_view input);
  /// The next line, without its end. Nothing when the program ends first.
  std::optional<std::string> receive_line();
  std::optional<std::string> receive(std::size_t size);
  /// Ends the program's input after what was sent, and waits for it to exit.
  ProcessResult finish();

 private:
  bool exchange();
  std::chrono::milliseconds time_left();
  int wait_for_exit();

  std::string program_;
  std::chrono::milliseconds time_limit_;
  std::chrono::steady_clock::time_point deadline_;
  bool late_ = false;
  pid_t id_ = 0;
  Descriptor input_;
  /// Holding the child's end too means that writing can never raise SIGPIPE.
  Descriptor childs_input_;
  Descriptor output_;
  Descriptor errors_;
  std::string_view unsent_;
  ProcessResult received_;
};

}  // namespace willrun
