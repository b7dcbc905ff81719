// Jobs run the same steps and set-up scripts, and source and call the same libraries, hundreds of times. A run that
// would go the same way is taken from the host.

#include "shell/run/machine.h"

namespace willrun::shell {

struct ChildRun {
  std::vector<Inherited> inherited;
  std::string output;
  Status status;
  std::size_t cost = 0;
  // These are for a sourced file, which has no shell of its own.
  SourceEffects effects;
  bool may_fail = false;
};

namespace {

void add_to_key(std::string& key, std::string_view text) {
  key.append(std::to_string(text.size())).append(1, ':').append(text);
}

void add_to_key(std::string& key, const Strings& texts) {
  for (const std::string& text : texts) add_to_key(key, text);
  key += ';';
}

/// The start of a key, which holds all that is known to shape a run beforehand.
std::string circumstances(const Machine& machine, bool pipefail) {
  const bool discards = machine.output->kind == Sink::Kind::discard;
  const int flags =
      int{machine.certain()} | int{machine.certain_to_write()} << 1 | int{pipefail} << 2 | int{discards} << 3;
  return {static_cast<char>(flags), static_cast<char>(machine.call_depth)};
}

/// A child does not note the functions that it missed, and an exported one could be among them.
bool may_recall(const ChildRun& run, const Machine& machine) {
  return run.cost < machine.budget && !machine.state.has_exported_function();
}

void run_or_recall(Machine& machine, const Script& script, const std::string& key, bool is_top, Action run) {
  const ChildRun* earlier = machine.host.recall(script, key, [&](const ChildRun& candidate) {
    return may_recall(candidate, machine) && machine.state.would_inherit(candidate.inherited);
  });
  if (earlier) {
    machine.spend(earlier->cost);
    machine.status = earlier->status;
    return print(machine, earlier->output);
  }

  if (!machine.host.begin_child(is_top)) return run();
  // What the run costs must not depend on which expressions its caller has paid for.
  const Override expressions(machine.expressions, {});
  const std::size_t budget = machine.budget;
  machine.state.watch_next_shell();
  ChildRun made;
  if (machine.output->kind == Sink::Kind::discard) {
    run();
  } else {
    made.output = capture(machine, run);
  }
  made.cost = budget - machine.budget;
  auto inherited = machine.state.end_watch();
  print(machine, made.output);
  if (!inherited || machine.budget == 0) return machine.host.end_child(script, key, nullptr);
  made.inherited = std::move(*inherited);
  made.status = machine.status;
  machine.host.end_child(script, key, std::make_shared<const ChildRun>(std::move(made)));
}

/// The parts of a machine that `SourceEffects` leaves out. A run that changes one is not kept.
auto unwatched_parts(const Machine& machine) {
  return std::tuple(machine.running(), machine.guards, machine.output.get(), machine.input.get(), machine.traps.size(),
                    machine.locals ? machine.locals->size() : 0);
}

/// Such a script ends with its machine.
bool is_computed(const Script& script, const Machine& machine) {
  return std::ranges::any_of(machine.computed_scripts, [&](const Script& each) { return &each == &script; });
}

/// For commands of `script` that have no shell of their own. `entry` says which they are.
void run_or_recall_in_place(Machine& machine, const Script& script, std::string_view entry, bool is_top, Action run) {
  if (machine.input || machine.guessing || machine.output->kind != Sink::Kind::discard || !machine.traps.empty() ||
      !machine.pipes.empty()) {
    return run();
  }
  State& state = machine.state;
  const auto loops = std::ranges::count(machine.targets, Target::Kind::loop, &Target::kind);
  std::string key = '.' + circumstances(machine, false);
  for (const int part :
       {state.scope.shell, state.scope.first, int{machine.in_condition}, int{machine.locals != nullptr},
        static_cast<int>(loops), static_cast<int>(machine.status.succeeds), int{machine.status.presumed},
        machine.status.code}) {
    key += static_cast<char>(part);
  }
  key += entry;
  const ChildRun* earlier = machine.host.recall(script, key, [&](const ChildRun& candidate) {
    return may_recall(candidate, machine) && state.would_repeat(candidate.effects);
  });
  if (earlier) {
    state.repeat(earlier->effects);
    machine.spend(earlier->cost);
    machine.status = earlier->status;
    machine.may_fail = machine.may_fail || earlier->may_fail;
    return;
  }

  if (!machine.host.begin_child(is_top)) return run();
  const Override expressions(machine.expressions, {});
  const auto before = unwatched_parts(machine);
  const std::size_t budget = machine.budget;
  const bool might_fail = std::exchange(machine.may_fail, false);
  state.watch_source();
  run();
  auto made = std::make_shared<const ChildRun>(ChildRun{.status = machine.status,
                                                        .cost = budget - machine.budget,
                                                        .effects = state.end_source(),
                                                        .may_fail = machine.may_fail});
  machine.may_fail = machine.may_fail || might_fail;
  const auto ends_with_machine = [&](const Origin& origin) { return is_computed(*origin.script, machine); };
  const bool is_fit = unwatched_parts(machine) == before && machine.pipes.empty() &&
                      std::ranges::none_of(made->effects.origins, ends_with_machine);
  machine.host.end_child(script, key, is_fit ? std::move(made) : nullptr);
}

}  // namespace

void run_sourced_script(Machine& machine, const Script& script, const std::string& path, Action run) {
  run_or_recall_in_place(machine, script, path, false, run);
}

void run_function(Machine& machine, const Definition& definition, const Call& call, Action run) {
  // Calls further in are seldom repeated once these are shared, and watching them costs more than it saves.
  const bool is_from_step = machine.call_depth == 1 && definition.body && !definition.other &&
                            definition.origin->script != machine.origin->script &&
                            !is_computed(*definition.origin->script, machine);
  if (!is_from_step) return run();
  std::string entry(1, '\0');
  add_to_key(entry, std::to_string(reinterpret_cast<std::uintptr_t>(definition.body)));
  add_to_key(entry, definition.origin->name);
  add_to_key(entry, call.words.items);
  run_or_recall_in_place(machine, *definition.origin->script, entry, true, run);
}

void run_top_script(Machine& machine, const Script& script, const Start& start, Action run) {
  if (!start.environment.empty()) return run();
  std::string key = circumstances(machine, start.pipefail);
  add_to_key(key, start.placeholders);
  add_to_key(key, start.arguments);
  add_to_key(key, start.name);
  add_to_key(key, start.directory);
  // It inherits from the host alone.
  const Override first_shell(machine.state.scope.first, machine.state.scope.shell + 1);
  run_or_recall(machine, script, key, true, run);
}

void run_child_script(Machine& machine, const Script& script, const FileAccess& file, const List& words,
                      bool pipefail) {
  const auto run = [&] {
    in_new_shell(machine, file.path, words.from(1), true, [&] {
      if (pipefail) machine.state.set(machine.state.pipefail, {.text = "1"});
      run_script(machine, script, file.path);
    });
  };
  if (machine.input || machine.guessing || machine.output->kind == Sink::Kind::file) return run();
  std::string key = circumstances(machine, pipefail);
  add_to_key(key, words.items);
  add_to_key(key, file.directory);
  if (!words.counted()) key += std::to_string(words.exact);
  run_or_recall(machine, script, key, false, run);
}

}  // namespace willrun::shell
