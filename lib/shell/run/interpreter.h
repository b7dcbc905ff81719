#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/finding.h"
#include "base/verdict.h"
#include "shell/syntax/syntax.h"

/// An abstract interpreter for bash. It runs nothing: it follows a script as far as known values decide, takes both
/// arms of what they do not, and tells a host what it meets. Every string may be partly unknown
/// (base/partial_text.h), and paths are absolute ones in an imaginary file system that the host defines.
namespace willrun::shell {

using Variables = std::vector<std::pair<std::string, std::string>>;

/// A command that is no builtin, function, wrapper or text utility, or a shell script about to be entered.
struct Invocation {
  /// After expansion, less wrappers such as `sudo`, `env`, `timeout` and `${CONDA_RUN}`. Never empty.
  const Strings& words;
  std::string directory;
  Span span;
  /// False under a condition that we could not decide.
  bool certain = true;
  /// What a here-document, here-string or pipe feeds it, if anything does.
  std::optional<std::string> input;
};

/// How a file is reached by the shell itself.
enum class Access : std::uint8_t { executes, sources, reads };

struct FileAccess {
  Access access = Access::reads;
  /// Absolute and normalized, unless its start is unknown.
  std::string path;
  Span span;
  bool certain = true;
  /// For a script: what it is passed, and where it starts.
  std::span<const std::string> arguments;
  std::string directory;
};

/// What a command prints and whether it succeeds.
struct Outcome {
  std::string output = "\x01";
  Verdict succeeds = Verdict::maybe;
};

class Interpreter;
/// A finished run of a step, a child script or a sourced file. Only the interpreter looks inside.
struct ChildRun;
struct Machine;

/// The world around a script.
class Host {
 public:
  enum class FileKind : std::uint8_t { unknown, file, directory };

  virtual ~Host() = default;

  /// A variable that no script has set: its value, or nothing when it is unknown.
  virtual std::optional<std::string> environment(std::string_view name) = 0;
  /// Whether `environment` has a value for it, which keeps a variable exported when a script assigns to it.
  virtual bool in_environment(std::string_view name) { return environment(name).has_value(); }
  /// Asked when `environment` has no value: whether the variable is certainly not there.
  virtual bool is_unset(std::string_view /*name*/) { return false; }
  /// What `uname` prints; may be unknown.
  virtual std::string system() = 0;
  /// `unknown` for whatever is not in the repository, since earlier commands may have made it.
  virtual FileKind probe(const std::string& path) = 0;
  /// The repository's paths that match an absolute pattern, in order. It may stop once past `limits::glob_matches`.
  virtual Strings expand(const std::string& pattern) = 0;
  /// Reports a file that is read as data, and gives its text if it is in the repository.
  virtual std::optional<std::string> read(const FileAccess& file) = 0;

  /// Reports a file that is run (`./x`, `bash x`, with `by_shell` for the latter) or sourced. If the host returns a
  /// script, the interpreter follows it and then calls `leave`. The script must outlive the interpreter.
  virtual const Script* enter(const FileAccess& file, bool by_shell) = 0;
  virtual void leave() = 0;
  /// Any other program, and also one named by a path when `enter` returned no script. The host may call back into
  /// `Interpreter::run_child`.
  virtual Outcome run(const Invocation& invocation, Interpreter& interpreter) = 0;

  /// A simple command or assignment that is reached. `trivial` is for `echo`, `set`, tests and the like, whose
  /// absence from a run would hide no fault.
  virtual void reach(Span site, bool certain, bool trivial) = 0;
  /// Output redirected to a file other than a device. `certain` is also false after an `exit` or `return` that may
  /// have happened.
  virtual void write(const std::string& path, const std::string& text, bool append, bool certain) = 0;
  /// Something that may run code or files that we cannot see: a syntax error, `eval` of an unknown.
  virtual void lose_track(const Evidence& unknown) = 0;
  /// A limit keeps us from following commands, which may do anything.
  virtual void stop_at_limit(const Evidence& limit) { lose_track(limit); }
  /// A limit makes a value unknown, and the script goes on. `path`, which is partly unknown, stands for the files that
  /// this may hide; it is empty when nothing points at any.
  virtual void overlook(const Evidence& /*limit*/, std::string_view /*path*/) {}

  /// A host may keep the runs of scripts, to spare the interpreter from repeating them. These
  /// come between `enter` and `leave`, or for a `quiet` start. To recall a run that was kept under the same key and
  /// `fits`, the host repeats all that the run made it do. Otherwise `begin_child` and `end_child` surround the run,
  /// which is null if it is not fit to keep.
  using Fits = std::function<bool(const ChildRun&)>;
  virtual const ChildRun* recall(const Script& /*script*/, const std::string& /*key*/, const Fits& /*fits*/) {
    return nullptr;
  }
  /// `is_top` is for a script that `Interpreter::run` was given, which has no `enter`.
  /// A host that returns false hears no more of this run.
  virtual bool begin_child(bool /*is_top*/) { return false; }
  virtual void end_child(const Script& /*script*/, const std::string& /*key*/,
                         const std::shared_ptr<const ChildRun>& /*run*/) {}
};

/// What a top-level script starts with.
struct Start {
  std::string directory;
  /// Exported.
  Variables environment;
  /// The text of each of the script's placeholders.
  Strings placeholders;
  /// The script's `$0`, and its arguments.
  std::string name = "\x01";
  Strings arguments;
  bool certain = true;
  /// As after `set -o pipefail`.
  bool pipefail = false;
  /// Whether the caller has no use for what it prints. Such a run is faster, and a host may keep it.
  bool quiet = false;
};

/// One interpreter has one budget of steps (limits::shell_steps), shared by everything that it runs.
class Interpreter {
 public:
  explicit Interpreter(Host& host);
  Interpreter(const Interpreter&) = delete;
  Interpreter& operator=(const Interpreter&) = delete;
  ~Interpreter();

  /// Runs a script in a new shell that inherits nothing.
  Outcome run(const Script& script, const Start& start);
  /// From within `Host::run`: runs a script in a child shell, which inherits the exported variables, the calling
  /// command's own assignments and its certainty. For make recipes, package scripts and the like.
  Outcome run_child(const Script& script, const Start& start);

 private:
  std::unique_ptr<Machine> machine_;
};

}  // namespace willrun::shell
