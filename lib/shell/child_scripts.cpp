// Jobs run the same set-up scripts hundreds of times, so a run that would go the same way is taken from the host.

#include <fmt/core.h>

#include "shell/machine.h"

namespace willrun::shell {

struct ChildRun {
  std::vector<Inherited> inherited;
  std::string output;
  Status status;
  std::size_t cost = 0;
};

namespace {

/// All that is known to shape the run before it starts.
std::string circumstances(Machine& machine, const List& words, bool pipefail) {
  std::string key = fmt::format("{:d}{:d}{:d} {} {} {}", machine.certain(), machine.certain_to_write(), pipefail,
                                machine.call_depth, words.exact, machine.directory());
  for (const std::string& word : words.items) key.append(1, '\0').append(word);
  return key;
}

}  // namespace

void run_child_script(Machine& machine, const Script& script, const FileAccess& file, const List& words,
                      bool pipefail) {
  const auto run = [&] {
    in_new_shell(machine, file.path, words.from(1), true, [&] {
      if (pipefail) machine.state.set(machine.state.pipefail, {.text = "1"});
      run_script(machine, script, file.path);
    });
  };
  if (machine.input || machine.guessing || machine.output->kind == Sink::Kind::file) return run();

  const std::string key = circumstances(machine, words, pipefail);
  const ChildRun* earlier = machine.host.recall(script, key, [&](const ChildRun& candidate) {
    return candidate.cost < machine.budget && machine.state.would_inherit(candidate.inherited);
  });
  if (earlier) {
    machine.spend(earlier->cost);
    machine.status = earlier->status;
    return print(machine, earlier->output);
  }
  machine.host.begin_child();
  const std::size_t budget = machine.budget;
  machine.state.watch_next_shell();
  ChildRun made{.output = capture(machine, run)};
  auto inherited = machine.state.end_watch();
  print(machine, made.output);
  if (!inherited || machine.budget == 0) return machine.host.end_child(script, key, nullptr);
  made.inherited = std::move(*inherited);
  made.status = machine.status;
  made.cost = budget - machine.budget - std::min(made.output.size(), budget - machine.budget);
  machine.host.end_child(script, key, std::make_shared<const ChildRun>(std::move(made)));
}

}  // namespace willrun::shell
