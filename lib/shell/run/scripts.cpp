// Entering other code: functions, sourced files, child shells and computed text.

#include "shell/run/machine.h"

namespace willrun::shell {
namespace {

/// Parsing text costs far more than copying it.
constexpr std::size_t parsing_cost = 32;
/// Recursion that branches would get to the limit millions of times.
constexpr std::size_t steps_for_overflow = 500;

bool may_go_deeper(Machine& machine) {
  if (machine.call_depth < limits::shell_call_depth) return true;
  machine.stop_at_limit("scripts and functions call each other too deeply");
  machine.spend(steps_for_overflow * limits::shell_bytes_per_step);
  return false;
}

void with_arguments(Machine& machine, List arguments, Action body) {
  State& state = machine.state;
  Variable outer = state.arguments.value;
  state.set(state.arguments, Variable::of(std::move(arguments)));
  body();
  state.restore(state.arguments, std::move(outer));
}

void run_definitions(Machine& machine, const Definition& definition) {
  if (!definition.body) return machine.stop_at_limit("the function has more possible bodies than we follow");
  const auto first = [&] {
    Shadowed locals;
    const Override own_locals(machine.locals, &locals);
    const Override origin(machine.origin, definition.origin);
    const Override position(machine.position, {});
    const Override depth(machine.call_depth, machine.call_depth + 1);
    with_target(machine, Target::Kind::call, [&] { execute(machine, *definition.body); });
    unshadow(machine, locals);
  };
  if (!definition.other) return first();
  take_both(machine, first, [&] { run_definitions(machine, *definition.other); });
}

FileAccess script_access(Machine& machine, Access access, const Call& call) {
  return {access, machine.absolute(call.name()), call.span, machine.certain(), call.arguments(), machine.directory()};
}

/// `call` starts at the script's path. Returns false if the host has no script there.
bool follow_file(Machine& machine, const Call& call, bool by_shell, bool pipefail) {
  if (!may_go_deeper(machine)) return true;
  const FileAccess file = script_access(machine, Access::executes, call);
  const Script* script = machine.host.enter(file, by_shell);
  if (!script) return false;
  run_child_script(machine, *script, file, call.words, pipefail);
  machine.host.leave();
  return true;
}

struct ShellOptions {
  std::string letters;
  bool pipefail = false;
  /// The position of the first word that is no option.
  std::size_t operand = 1;
};

ShellOptions read_shell_options(const Strings& words) {
  ShellOptions options;
  for (std::size_t& i = options.operand; i < words.size(); ++i) {
    const std::string& word = words[i];
    // Unknown text before a script's name stands for options.
    if (is_wholly_unknown(word) && i + 1 < words.size() && words[i + 1].ends_with(".sh")) continue;
    if (!word.starts_with('-') && !word.starts_with('+')) break;
    if (word == "-") options.letters += 's';
    if (word.starts_with("--")) {
      if (is_one_of(word, {"--version", "--help"})) options.letters += 'V';
      if (is_one_of(word, {"--rcfile", "--init-file"}) && i + 1 < words.size()) ++i;
      continue;
    }
    options.letters += word;
    if (contains_any(word, "oO") && i + 1 < words.size() && words[++i] == "pipefail") options.pipefail = true;
  }
  return options;
}

}  // namespace

void run_unseen(Machine& machine) {
  print(machine, unknown_text);
  machine.status = Status::presumed_success();
}

void run_script(Machine& machine, const Script& script, std::string name, Strings placeholders) {
  const Override origin(machine.origin,
                        &machine.origins.emplace_back(Origin{&script, std::move(placeholders), std::move(name)}));
  const Override position(machine.position, {});
  const Override depth(machine.call_depth, machine.call_depth + 1);
  if (script.commands.empty()) machine.status = Status::success();
  execute(machine, script.commands);
  if (!script.error || !machine.running()) return;
  machine.position = {script.error->offset, 0};
  std::string why = "the script cannot be parsed: " + script.error->message;
  if (script.is_past_limit) return machine.stop_at_limit(std::move(why));
  machine.give_up(std::move(why));
}

const Script& parse_computed(Machine& machine, const std::string& text, Span cause) {
  const bool is_affordable = machine.spend(text.size() * parsing_cost);
  return machine.computed_scripts.emplace_back(parse(Excerpt::computed(is_affordable ? text : "", cause)));
}

void run_text(Machine& machine, const std::string& text, Span cause) {
  if (!may_go_deeper(machine)) return;
  if (!is_known(text)) machine.give_up("text that we do not know is run as a script");
  if (is_wholly_unknown(trim(text))) return;
  run_script(machine, parse_computed(machine, text, cause), machine.origin->name);
}

void in_new_shell(Machine& machine, std::string name, List arguments, bool inherits, Action body) {
  State& state = machine.state;
  const int shell = state.scope.shell + 1;
  const Override scope(state.scope, {shell, inherits ? state.scope.first : shell});
  const Override locals(machine.locals, nullptr);
  in_subshell(machine, [&] {
    state.set(state.script_name, {.text = std::move(name)});
    state.set(state.arguments, Variable::of(std::move(arguments)));
    state.assign(state.separators(), {.text = " \t\n"});
    state.assign("OPTIND", "1");
    machine.status = Status::success();
    body();
  });
}

void call_function(Machine& machine, const Variable& function, const Call& call) {
  if (!may_go_deeper(machine)) return;
  // The call may define the function anew.
  const Definition& definition = *function.definition;
  const auto enter = [&] {
    with_arguments(machine, call.from(1).words,
                   [&] { run_function(machine, definition, call, [&] { run_definitions(machine, definition); }); });
  };
  if (function.is_set == Verdict::yes) {
    enter();
  } else {
    take_both(machine, enter, [&] { run_program(machine, call); });
  }
}

void source_file(Machine& machine, const Call& call) {
  if (call.arguments().empty()) return run_unseen(machine);
  const Call sourced = call.from(1);
  if (sourced.name().starts_with("/dev/")) return run_text(machine, read_file(machine, sourced.name()), call.span);
  if (is_wholly_unknown(sourced.name())) return machine.give_up("a file that we cannot name is sourced");
  if (!may_go_deeper(machine)) return;
  const FileAccess file = script_access(machine, Access::sources, sourced);
  const Script* script = machine.host.enter(file, true);
  if (!script) return run_unseen(machine);
  const auto follow = [&] {
    run_sourced_script(machine, *script, file.path, [&] {
      with_target(machine, Target::Kind::call, [&] { run_script(machine, *script, file.path); });
    });
  };
  if (file.arguments.empty()) {
    follow();
  } else {
    with_arguments(machine, sourced.from(1).words, follow);
  }
  machine.host.leave();
}

void run_file(Machine& machine, const Call& call) {
  if (!follow_file(machine, call, false, false)) run_external(machine, call);
}

void run_shell(Machine& machine, const Call& call) {
  const ShellOptions options = read_shell_options(call.words.items);
  const Call rest = call.from(options.operand);
  const Strings& words = rest.words.items;
  const auto run_in_child = [&](std::string text, std::string name, List arguments) {
    in_new_shell(machine, std::move(name), std::move(arguments), true, [&] {
      if (options.pipefail) machine.state.set(machine.state.pipefail, {.text = "1"});
      run_text(machine, text, call.span);
    });
  };
  if (contains_any(options.letters, "nV")) {
    if (!words.empty()) read_file(machine, words[0]);
    run_unseen(machine);
  } else if (contains(options.letters, 'c') && !words.empty()) {
    run_in_child(words[0], words.size() > 1 ? words[1] : call.name(), rest.words.from(2));
  } else if (words.empty() || contains(options.letters, 's')) {
    std::string text(unread_input(machine));
    const Override input(machine.input, nullptr);
    run_in_child(std::move(text), call.name(), rest.words);
  } else if (words[0].starts_with("/dev/")) {
    run_in_child(read_file(machine, words[0]), words[0], rest.words.from(1));
  } else if (is_wholly_unknown(words[0])) {
    machine.give_up("a script that we cannot name is run");
  } else if (!follow_file(machine, rest, true, options.pipefail)) {
    run_unseen(machine);
  }
}

}  // namespace willrun::shell
