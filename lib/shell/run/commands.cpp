// Simple commands.

#include "base/lists.h"
#include "base/path.h"
#include "shell/run/machine.h"

namespace willrun::shell {
namespace {

constexpr std::string_view shell_names = "bash sh zsh dash ksh";
constexpr std::string_view system_folders = "/bin /usr/bin /usr/local/bin /opt/homebrew/bin";
/// Programs that answer with their status, and options that make others do so.
constexpr std::string_view asking_programs = "grep egrep fgrep rg diff cmp which type hash pgrep ls expr";
constexpr std::string_view asking_options = "--exit-code --exit-status --is-ancestor --verify";
constexpr std::string_view trivial_programs = "sleep which ls date df du free printenv whoami id hostname nproc tree";

bool asks_question(const Strings& words) {
  if (is_listed(words[0], asking_programs)) return true;
  if (words[0] == "git" && has(words, "--quiet") && has(words, "diff")) return true;
  if (words[0] == "jq" && has(words, "-e")) return true;
  return std::ranges::any_of(
      words, [](const std::string& word) { return word.starts_with("--") && is_listed(word, asking_options); });
}

Call expand_call(Machine& machine, const Simple& simple) {
  Call call{.span = machine.here(), .syntax = &simple};
  Strings& items = call.words.items;
  items.reserve(simple.words.size());
  for (const Word& word : simple.words) {
    const std::size_t first = items.size();
    expand_fields(machine, word, call.words, Unmatched::kept);
    if (first == items.size() || is_known(items[first])) continue;
    call.sources.resize(first);
    call.sources.push_back(&word);
  }
  return call;
}

void run_assignments(Machine& machine, const Simple& simple, const Command& command) {
  const std::size_t substitutions = machine.substitutions;
  for (const Assignment& assignment : simple.assignments) {
    Slot& slot = machine.state.variable(assignment.name);
    machine.state.assign(slot, assigned_value(machine, slot, assignment));
  }
  if (!machine.running()) return;
  machine.host.reach(machine.here(), machine.certain(), simple.assignments.empty());
  if (machine.substitutions == substitutions) machine.status = Status::success();
  with_redirects(machine, command.redirects, false, [&] {
    // `$(< file)`
    if (simple.assignments.empty() && command.redirects.size() == 1 && command.redirects[0].operation == "<") {
      print(machine, unread_input(machine));
    }
  });
}

/// Null when this shell has no function of that name.
const Variable* defined_function(Machine& machine, std::string_view name) {
  Slot* slot = machine.state.find_function(name);
  const Variable* function = slot ? &machine.state.get(*slot) : nullptr;
  return function && function->definition ? function : nullptr;
}

/// An `echo` that nobody reads. Skipping it also keeps a run from depending on the variables that it prints.
bool is_idle_echo(Machine& machine, const Simple& simple, const Command& command) {
  if (machine.output->kind != Sink::Kind::discard || simple.words.empty() || !simple.assignments.empty() ||
      !command.redirects.empty())
    return false;
  const std::vector<WordPart>& name = simple.words.front().parts;
  return name.size() == 1 && name.front().text == std::string_view("echo") &&
         std::ranges::all_of(simple.words, is_inert) && !defined_function(machine, "echo");
}

/// `builtin` is the one that the call names, if any.
void run_named_program(Machine& machine, const Call& call, const Builtin* builtin) {
  if (!machine.running()) return;
  const std::string& name = call.name();
  const Override depth(machine.open_commands, machine.open_commands + 1);
  if (machine.open_commands > limits::shell_open_commands)
    return machine.stop_at_limit("commands are nested too deeply");
  if (run_unknown_command(machine, call)) return;
  if (builtin) return builtin->run(machine, call);
  if (is_listed(name, shell_names)) return run_shell(machine, call);
  if (!contains(name, '/')) {
    if (!run_wrapped(machine, call)) run_external(machine, call);
    return;
  }
  const std::string_view program = path::name(name);
  if (is_listed(path::parent(name), system_folders) && (program == "env" || is_listed(program, shell_names))) {
    Call by_name = call;
    by_name.words.items[0] = program;
    return run_program(machine, by_name);
  }
  run_file(machine, call);
}

enum class Rendering : std::uint8_t { needless, if_simple, needed };

Rendering rendering_of(const Machine& machine, const Word& word, bool is_first, bool is_assigned) {
  Rendering rendering = Rendering::needless;
  for (const WordPart& part : word.parts) {
    if (part.kind != WordPart::Kind::placeholder || part.placeholder >= machine.origin->placeholders.size()) continue;
    const std::string& text = machine.origin->placeholders[part.placeholder];
    if (part.quoted) {
      if (contains_any(text, "\"'$`\\")) rendering = Rendering::if_simple;
    } else if (contains_any(text, "\n;&|<>\"'$`\\(#") || (is_assigned && contains(text, ' ')) ||
               (is_first && contains(text, '=') && is_variable_name(before(trim(text), '=')))) {
      return Rendering::needed;
    }
  }
  return rendering;
}

Rendering rendering_of(const Machine& machine, const Simple& simple) {
  Rendering rendering = Rendering::needless;
  for (const Word& word : simple.words) {
    rendering = std::max(rendering, rendering_of(machine, word, &word == simple.words.data(), false));
  }
  for (const auto* assignments : {&simple.assignments, &simple.declarations}) {
    for (const Assignment& assignment : *assignments) {
      rendering = std::max(rendering, rendering_of(machine, assignment.value, false, true));
      if (!assignment.elements) continue;
      for (const Assignment::Element& element : *assignment.elements) {
        rendering = std::max(rendering, rendering_of(machine, element.value, false, false));
      }
    }
  }
  return rendering;
}

std::string fill_placeholders(const Origin& origin, Range range) {
  const std::string& source = origin.script->source.text();
  const std::size_t end = range.offset + range.length;
  std::string text;
  std::size_t from = range.offset;
  for (std::size_t i = 0; i < origin.script->placeholders.size() && text.size() <= limits::value_bytes; ++i) {
    const Range placeholder = origin.script->placeholders[i];
    if (placeholder.offset < from || placeholder.offset >= end) continue;
    text.append(source, from, placeholder.offset - from);
    text.append(i < origin.placeholders.size() ? std::string_view(origin.placeholders[i]) : unknown_text);
    from = placeholder.offset + placeholder.length;
  }
  if (text.size() > limits::value_bytes) return unknown_value();
  return text.append(source, from, end - std::min(from, end));
}

/// Runs the command with its placeholders' text put in, if that text is more than a value.
bool run_rendered(Machine& machine, const Simple& simple, const Command& command) {
  if (machine.origin->placeholders.empty()) return false;
  const Rendering rendering = rendering_of(machine, simple);
  // A here-document's body lies outside the command.
  const auto has_body = [](const Redirect& redirect) { return is_one_of(redirect.operation, {"<<", "<<-"}); };
  if (rendering == Rendering::needless || std::ranges::any_of(command.redirects, has_body)) return false;

  const std::string filled = fill_placeholders(*machine.origin, command.range);
  const Script& script = parse_computed(machine, filled, machine.here());
  const bool is_simple =
      !script.error && script.commands.size() == 1 && std::holds_alternative<Simple>(script.commands[0].node);
  if (rendering == Rendering::if_simple && !is_simple) return false;
  run_script(machine, script, machine.origin->name);
  return true;
}

}  // namespace

Call Call::from(std::size_t position) const {
  const auto offset = static_cast<std::ptrdiff_t>(position);
  Call rest{
      .words = {.items = Strings(words.items.begin() + offset, words.items.end())}, .span = span, .syntax = syntax};
  if (!words.counted()) rest.words.exact = words.exact - std::min(words.exact, position);
  if (position > words.exact) {
    // Positions count from the new first word.
    const auto unknown = std::ranges::find_if_not(rest.words.items, is_known);
    rest.words.exact =
        unknown == rest.words.items.end() ? List::all : static_cast<std::size_t>(unknown - rest.words.items.begin());
  }
  if (position < sources.size()) rest.sources.assign(sources.begin() + offset, sources.end());
  return rest;
}

void run_simple(Machine& machine, const Simple& simple, const Command& command) {
  if (run_rendered(machine, simple, command)) return;
  if (is_idle_echo(machine, simple, command)) {
    machine.host.reach(machine.here(), machine.certain(), true);
    machine.status = Status::success();
    return;
  }
  const Call call = expand_call(machine, simple);
  if (call.words.items.empty()) return run_assignments(machine, simple, command);
  if (!machine.running()) return;
  const Variable* function = defined_function(machine, call.name());
  const Builtin* builtin = find_builtin(call.name());
  const bool trivial = !function && (builtin ? builtin->trivial : is_listed(call.name(), trivial_programs));
  machine.host.reach(call.span, machine.certain(), trivial);
  with_redirects(machine, command.redirects, call.words.items.size() == 1 && call.name() == "exec", [&] {
    Shadowed shadowed;
    for (const Assignment& assignment : simple.assignments) shadow(machine, shadowed, assignment);
    function ? call_function(machine, *function, call) : run_named_program(machine, call, builtin);
    unshadow(machine, shadowed);
  });
}

void run_program(Machine& machine, const Call& call) { run_named_program(machine, call, find_builtin(call.name())); }

void run_external(Machine& machine, const Call& call) {
  Invocation invocation{call.words.items, machine.directory(), call.span, machine.certain()};
  if (machine.input) {
    // What a loop is reading line by line is not meant for the programs in its body.
    const std::string_view unread = unread_input(machine);
    invocation.input = unread.size() == machine.input->text.size() ? unread : unknown_text;
    machine.spend(invocation.input->size());
  }
  const Outcome outcome = machine.host.run(invocation, machine.interpreter);
  print(machine, outcome.output);
  machine.status = {outcome.succeeds, outcome.succeeds == Verdict::maybe && !asks_question(call.words.items)};
}

}  // namespace willrun::shell
