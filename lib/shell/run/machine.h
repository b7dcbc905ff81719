#pragma once

#include <deque>
#include <set>
#include <utility>

#include "base/limits.h"
#include "shell/run/interpreter.h"
#include "shell/run/state.h"

/// The interpreter's private parts, shared by the files that each do one of its jobs.
namespace willrun::shell {

/// How a command ended.
struct Status {
  Verdict succeeds = Verdict::yes;
  /// Undecided, but it is work that we expect to succeed, rather than a question.
  bool presumed = false;
  /// Of a failure; 0 when it is unknown.
  int code = 0;

  static Status of(Verdict verdict) { return {verdict, false, verdict == Verdict::no ? 1 : 0}; }
  static Status success() { return {}; }
  static Status undecided() { return {Verdict::maybe}; }
  static Status presumed_success() { return {Verdict::maybe, true}; }
  bool expected() const { return succeeds == Verdict::yes || presumed; }

  bool operator==(const Status&) const = default;
};

/// One way of arriving somewhere.
struct Path {
  Changes changes;
  Status status;
};

/// Where `break`, `continue`, `return` or `exit` leads. Paths that jump wait here for the one that does not.
struct Target {
  enum class Kind : std::uint8_t { loop, turn, call, shell };

  Kind kind;
  std::size_t mark = 0;
  std::vector<Path> arrivals;
};

/// Where standard output goes.
struct Sink {
  enum class Kind : std::uint8_t { discard, capture, file };

  Kind kind = Kind::discard;
  /// What was captured, or the file's path.
  std::string text;
  /// `Machine::guards` when it was opened.
  int guards = 0;
  /// Opened with `>`, which the host has not heard yet.
  bool truncate = false;
  bool certain = true;
};

/// Standard input.
struct Input {
  Input(std::string content, Slot& place) : text(std::move(content)), cursor(&place) {}
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;
  ~Input() { cursor->retired = true; }

  std::string text;
  /// Holds how much was read, which differs between paths as any variable does.
  Slot* cursor;
};

/// A simple command after expansion.
struct Call {
  List words;
  Span span;
  const Simple* syntax = nullptr;
  /// For each word with unknown text, where it is written. Empty or short if the words that follow are known.
  std::vector<const Word*> sources;

  const std::string& name() const { return words.items.front(); }
  std::span<const std::string> arguments() const { return std::span(words.items).subspan(1); }
  /// The command that starts at a later word.
  Call from(std::size_t position) const;
};

/// Variables to put back when a function or command ends.
using Shadowed = std::vector<std::pair<Slot*, Variable>>;

/// A borrowed callable, which unlike `std::function` never allocates.
class Action {
 public:
  template <typename Body>
  Action(const Body& body) : body_(&body), call_([](const void* erased) { (*static_cast<const Body*>(erased))(); }) {}
  void operator()() const { call_(body_); }

 private:
  const void* body_;
  void (*call_)(const void*);
};

/// Gives a member another value until the end of the block.
template <typename T>
class Override {
 public:
  Override(T& member, std::type_identity_t<T> value) : member_(member), old_(std::exchange(member, std::move(value))) {}
  Override(const Override&) = delete;
  Override& operator=(const Override&) = delete;
  ~Override() { member_ = std::move(old_); }

 private:
  T& member_;
  T old_;
};

struct Machine {
  Machine(Host& world, Interpreter& owner) : host(world), interpreter(owner), state(world) {}

  Host& host;
  Interpreter& interpreter;
  State state;
  Status status;
  /// False from a jump or a failing `exit` until another path is taken up.
  bool live = true;
  /// Whether this shell has met a failing `exit`.
  bool may_fail = false;
  /// Whether the status of the running command decides an `if` or a loop.
  bool in_condition = false;
  /// Whether `${unknown:-default}` gives the default.
  bool guessing = false;
  /// Undecided conditions around the running command.
  int doubts = 0;
  /// Paths that have jumped past the running command; `loop_guards` counts those that used `break` or `continue`.
  int guards = 0;
  int loop_guards = 0;
  int open_commands = 0;
  int call_depth = 0;
  std::size_t substitutions = 0;
  /// In bytes, of which a step takes limits::shell_bytes_per_step.
  std::size_t budget = limits::shell_steps * limits::shell_bytes_per_step;

  const Origin* origin = nullptr;
  Range position;
  std::vector<Target*> targets;
  /// Of the running function, if any.
  Shadowed* locals = nullptr;
  std::vector<Evidence> traps;
  std::shared_ptr<Sink> output;
  std::deque<Slot> cursors;
  std::shared_ptr<const Input> input;
  /// What each `<(...)` printed.
  Strings pipes;
  /// Regular expressions that were paid for.
  std::set<std::string, std::less<>> expressions;
  /// Functions point into these.
  std::deque<Script> computed_scripts;
  std::deque<Origin> origins;

  bool running() const { return live && budget > 0; }
  bool certain() const { return doubts == 0 && loop_guards == 0; }
  bool certain_to_write() const { return doubts == 0 && guards == 0 && budget > 0; }
  Span here() const { return origin->script->locate(position); }
  /// Returns whether any budget is left.
  bool spend(std::size_t bytes) {
    if (bytes >= budget) return run_out();
    budget -= bytes;
    return true;
  }
  bool run_out();
  /// Charges for compiling a regular expression, the first time that it is met.
  bool spend_on_expression(std::string_view text);
  /// Reports that the running command cannot be followed; what it prints and its status are unknown.
  void give_up(std::string why);
  /// As `give_up`, for commands that we could follow but for a limit.
  void stop_at_limit(std::string why);
  std::string directory() { return std::string(state.get(state.directory()).scalar()); }
  std::string absolute(std::string_view path);
};

// paths.cpp
enum class Odds : std::uint8_t { even, first_presumed };
/// Runs both arms of an undecided condition and joins what they leave.
void take_both(Machine& machine, Action first, Action second, Odds odds = Odds::even);
/// Runs a loop's body for any number of turns.
void repeat_uncounted(Machine& machine, Action turn);
/// Runs `body`, and joins the paths that jump to its end.
void with_target(Machine& machine, Target::Kind kind, Action body);
/// Leaves the given number of enclosing constructs of a kind, if there are any.
void jump(Machine& machine, Target::Kind kind, long long levels = 1);
void exit_shell(Machine& machine);
void in_subshell(Machine& machine, Action body);

// control.cpp
void execute(Machine& machine, const Commands& commands);
void execute(Machine& machine, const Command& command);

// commands.cpp
void run_simple(Machine& machine, const Simple& simple, const Command& command);
/// Runs anything but a function.
void run_program(Machine& machine, const Call& call);
void run_external(Machine& machine, const Call& call);

// scripts.cpp
void run_script(Machine& machine, const Script& script, std::string name, Strings placeholders = {});
const Script& parse_computed(Machine& machine, const std::string& text, Span cause);
/// `eval`
void run_text(Machine& machine, const std::string& text, Span cause);
void in_new_shell(Machine& machine, std::string name, List arguments, bool inherits, Action body);
/// Stands for a command of which we know nothing.
void run_unseen(Machine& machine);
/// `function` has a definition in this shell.
void call_function(Machine& machine, const Variable& function, const Call& call);
void source_file(Machine& machine, const Call& call);
/// A command whose first word is a path.
void run_file(Machine& machine, const Call& call);
/// `bash`, `sh` and the like.
void run_shell(Machine& machine, const Call& call);

// child_scripts.cpp
/// For `Interpreter::run`, when nobody reads the output.
void run_top_script(Machine& machine, const Script& script, const Start& start, Action run);
/// `words` start at the script's path.
void run_child_script(Machine& machine, const Script& script, const FileAccess& file, const List& words, bool pipefail);
/// `run` follows the file in this shell.
void run_sourced_script(Machine& machine, const Script& script, const std::string& path, Action run);
/// `run` follows the function, whose arguments are set.
void run_function(Machine& machine, const Definition& definition, const Call& call, Action run);

// wrappers.cpp
/// These return false when the command is not theirs.
bool run_wrapped(Machine& machine, const Call& call);
bool run_unknown_command(Machine& machine, const Call& call);
void run_xargs(Machine& machine, const Call& call);

// streams.cpp
void print(Machine& machine, std::string_view text);
std::string capture(Machine& machine, Action body);
void with_input(Machine& machine, std::string text, Action body);
void with_redirects(Machine& machine, const std::vector<Redirect>& redirects, bool lasting, Action body);
void write_file(Machine& machine, std::string_view path, const std::string& text, bool append);
std::string read_file(Machine& machine, std::string_view path);
/// Gives the name of a file that holds the text.
std::string open_pipe(Machine& machine, std::string text);
/// The input that is left, which may be unknown.
std::string_view unread_input(Machine& machine);
/// Nothing stands for an unknown number of bytes.
void consume_input(Machine& machine, std::optional<std::size_t> bytes);

// expansion.cpp
std::string expand_text(Machine& machine, const Word& word);
/// Whether expanding the word changes nothing and runs nothing.
bool is_inert(const Word& word);
/// With quoted characters escaped.
std::string expand_pattern(Machine& machine, const Word& word);
/// Whether the text matches the word as a pattern.
Verdict match_word(Machine& machine, const Word& pattern, std::string_view text);
std::string expand_regex(Machine& machine, const Word& word);
/// What becomes of a pattern that matches nothing in the repository.
enum class Unmatched : std::uint8_t { kept, unknown };
void expand_fields(Machine& machine, const Word& word, List& fields, Unmatched unmatched);

// parameters.cpp
/// Text, several fields, or a word that is expanded in the parameter's place.
using Expansion = std::variant<std::string, List, const Word*>;
Expansion expand_parameter(Machine& machine, const Parameter& parameter);
/// The value of a plain `$name`, without a copy; nothing for any other parameter.
std::optional<std::string_view> plain_value(Machine& machine, const Parameter& parameter);
/// `${name[index]}`
Variable element_of(Machine& machine, std::string_view name, std::string_view index);

// assignments.cpp
/// The variable as the assignment would leave it.
Variable assigned_value(Machine& machine, Slot& slot, const Assignment& assignment, bool keyed = false);
/// Exports a value until `unshadow`.
void shadow(Machine& machine, Shadowed& shadowed, const Assignment& assignment);
void unshadow(Machine& machine, Shadowed& shadowed);
bool is_variable_name(std::string_view text);
void declare_variables(Machine& machine, const Call& call);
void unset_variables(Machine& machine, const Call& call);

// reading.cpp
void read_line(Machine& machine, const Call& call);
void read_lines(Machine& machine, const Call& call);
void read_option(Machine& machine, const Call& call);

// builtins.cpp
struct Builtin {
  void (*run)(Machine&, const Call&);
  bool trivial = false;
};
const Builtin* find_builtin(std::string_view name);
void change_directory(Machine& machine, std::string_view path);

// conditions.cpp and arithmetic.cpp
Verdict evaluate_test(Machine& machine, std::span<const std::string> words);
Verdict evaluate_test(Machine& machine, const Test& test);
std::optional<long long> evaluate_arithmetic(Machine& machine, std::string_view expression);

}  // namespace willrun::shell
