#include "rules/pins/toolchain_choice.h"

#include "base/path.h"
#include "deps/ecosystem.h"
#include "pins/pins.h"

namespace willrun::rules::toolchains {
namespace {

using rows::Command;
using rows::Written;

/// Each may put any toolchain first on the path.
constexpr std::string_view version_managers = "mise asdf nix devbox flox hermit pixi proto";
constexpr std::string_view python_managers = "conda mamba micromamba miniconda pyenv virtualenv poetry pipenv";
constexpr std::string_view node_managers = "nvm fnm volta n";
constexpr std::string_view cargo_verbs = "build b check c test t run r clippy doc bench install nextest rustc publish";

bool names_any(const Uses& uses, std::string_view words) {
  return std::ranges::any_of(split_words(uses.repository, "/-_"), [&](auto word) { return is_listed(word, words); });
}

Choice choice_of(Language language, const Written& request, std::string conditions = {}) {
  return {language, request, pins::toolchain_version(request.text), std::move(conditions)};
}

/// The value itself if the command spells it out.
Written written_in_command(const Command& command, std::string_view text) {
  const std::size_t at = command.span.text().find(text);
  if (at == std::string_view::npos || !command.span) return {std::string(text), command.span};
  return {std::string(text), Span::of(*command.span.file, command.span.offset + at, text.size())};
}

std::string operand(const Command& command, std::size_t index, std::string_view valued_options = {}) {
  const Strings operands = operands_of(command.words, valued_options);
  return index < operands.size() ? operands[index] : "";
}

/// The folder that the command works in, after an option that moves it.
Strings folder_of(const Command& command, std::string_view options) {
  const deps::Command located{command.words, command.folder};
  const auto folder = located.locate(located.option(options).value_or("."));
  return folder ? Strings{*folder} : Strings();
}

/// The folders of the packages that it surely builds; of Python projects, only those that it names.
Strings built_folders(const Analysis& repo, const Command& command, std::string_view program) {
  deps::Command located{command.words, command.folder, command.span};
  located.words.front() = program;
  deps::Build build(repo.footprints().catalog(), false);
  build.run(located);
  build.finish();
  Strings folders;
  for (const deps::Build::Member& member : build.members()) {
    const deps::Package& package = *member.package;
    const bool is_python = package.ecosystem == &deps::python && !member.cause.from &&
                           repo.tree().is_file(package.folder + "pyproject.toml");
    if (member.certain && (program == "cargo" ? package.ecosystem == &deps::cargo : is_python))
      folders.emplace_back(without_suffix(package.folder, "/"));
  }
  return folders;
}

bool uses_go_module(const Command& command) {
  const std::string verb = operand(command, 0, "-C");
  if (verb == "mod") return is_listed(operand(command, 1, "-C"), "download tidy vendor verify");
  // `go install tool@version` ignores the module that it is run in.
  return is_listed(verb, "build test vet run install generate list") &&
         std::ranges::none_of(command.words, [](const std::string& word) { return contains(word, '@'); });
}

bool installs_node_project(const Command& command) {
  const Strings operands = operands_of(command.words, "--prefix --cwd -C --dir --network-timeout --filter --omit");
  if (operands.size() > 1 || has_flag(command.words, "-g --global --ignore-engines -v --version")) return false;
  return operands.empty() ? command.words.front() == "yarn" : is_listed(operands.front(), "ci install i");
}

bool syncs_uv_project(const Command& command) {
  // A script may declare a Python of its own.
  return is_listed(operand(command, 0, "--directory --project"), "sync run") &&
         !has_flag(command.words, "--no-project --no-sync --script --active") &&
         std::ranges::none_of(command.words, [](const std::string& word) { return word.ends_with(".py"); });
}

/// setup-go has forbidden toolchain downloads since v6.
Verdict forbids_go_downloads(const Analysis& repo, const Uses& uses) {
  auto version = uses.ref.size() < 40 ? Version::parse(uses.ref) : std::nullopt;
  for (const pins::Pin& pin : std::ranges::equal_range(repo.pins().pins, uses.repository, {}, &pins::Pin::name)) {
    if (pin.span == uses.span) version = Version::parse(pin.version);
  }
  return version ? verdict_of(version->part(0) >= 6) : Verdict::maybe;
}

}  // namespace

Environment::Environment(const Analysis& repo) : repo_(repo) {}

void Environment::choose(Slot slot, Language language, const Written& request) {
  history_.push_back(slots_[slot] = choice_of(language, request, step_->conditions));
}

std::optional<Choice> Environment::chosen(Slot slot) const {
  const auto found = slots_.find(slot);
  if (found == slots_.end()) return std::nullopt;
  Choice choice = found->second;
  if (!contains(step_->conditions, choice.conditions)) choice.version.reset();
  return choice;
}

void Environment::set_up(Slot slot, Language language, std::string_view default_file) {
  const std::string input = to_lower(title_of(language)) + "-version";
  Written request = step_->setting(input);
  // Of several Pythons, the last is the default.
  if (const auto lines = split_words(request.text, "\n"); !lines.empty())
    request.text = std::string(trim(lines.back()));
  if (request.text.empty()) {
    const Written& file = step_->setting(input + "-file");
    const Span span =
        pins::version_in_file(repo_.tree(), path::normalize(file.text.empty() ? default_file : file.text));
    request = {std::string(span.text()), span, file.text.empty() ? step_->step->span : file.span};
  }
  choose(slot, language, request);
}

void Environment::set_up_rust(const Uses& uses) {
  const Written& request = step_->setting("toolchain");
  const std::string& overrides = step_->setting("override").text;
  if (uses.repository == "dtolnay/rust-toolchain") {
    choose(Slot::rust, Language::rust, uses.ref.starts_with("1.") ? Written{uses.ref, uses.span} : request);
  } else if (uses.repository == "actions-rs/toolchain") {
    if (step_->setting("default").text == "true") choose(Slot::rust, Language::rust, request);
    if (overrides == "true") choose(Slot::rust_override, Language::rust, request);
  } else if (uses.repository == "actions-rust-lang/setup-rust-toolchain" && is_one_of(overrides, {"", "true"})) {
    choose(request.text.empty() ? Slot::rust : Slot::rust_override, Language::rust, request);
  } else if (!names_any(uses, "cache")) {
    choose(Slot::rust_override, Language::rust, {});
  }
}

void Environment::use_action(const Uses& uses) {
  const auto takes = [&](std::string_view input) { return step_->settings.contains(input); };
  if (uses.repository == "actions/setup-go") {
    set_up(Slot::go, Language::go);
    go_is_local_ = either(go_is_local_, forbids_go_downloads(repo_, uses));
  } else if (uses.repository == "actions/setup-node") {
    if (takes("node-version") || takes("node-version-file")) set_up(Slot::node, Language::node);
  } else if (uses.repository == "actions/setup-python") {
    if (step_->setting("update-environment").text != "false") set_up(Slot::python, Language::python, ".python-version");
  } else if (uses.repository == "astral-sh/setup-uv") {
    if (takes("python-version")) set_up(Slot::uv, Language::python);
    if (takes("python-version") || takes("activate-environment")) slots_.erase(Slot::python);
  } else if (names_any(uses, "rust rustup")) {
    set_up_rust(uses);
  } else {
    const bool manages_all = names_any(uses, version_managers) || uses.is_local();
    if (manages_all) choose(Slot::rust_override, Language::rust, {});
    if (manages_all || takes("go-version") || names_any(uses, "go")) slots_.erase(Slot::go);
    if (manages_all || takes("node-version") || names_any(uses, "node nvm fnm volta")) slots_.erase(Slot::node);
    if (manages_all || takes("python-version") || names_any(uses, "python conda miniconda mamba micromamba pyenv"))
      slots_.erase(Slot::python);
  }
}

void Environment::enter(const rows::RowStep& step) {
  step_ = &step;
  if (step.step->uses) use_action(*step.step->uses);
  for (const char* variable : {"GOTOOLCHAIN", "RUSTUP_TOOLCHAIN", "UV_PYTHON"}) {
    if (step.mentions(Regex::cached(std::string(variable) + '='))) touched_.emplace(variable);
  }
  if (const Written& set = step.setting("RUSTUP_TOOLCHAIN"); set.span)
    history_.push_back(choice_of(Language::rust, set));
  if (const Written& set = step.setting("UV_PYTHON"); set.span) history_.push_back(choice_of(Language::python, set));
}

void Environment::note_changes(const Command& command) {
  const std::string_view program = path::name(command.words.front());
  const std::string verb = operand(command, 0);
  const bool makes_environment = (program == "uv" && is_listed(verb, "venv sync")) ||
                                 (has(command.words, "venv") && program.starts_with("python"));
  if (is_listed(program, version_managers)) {
    slots_.clear();
    choose(Slot::rust_override, Language::rust, {});
  } else if (is_listed(program, python_managers) || makes_environment) {
    slots_.erase(Slot::python);
  } else if (is_listed(program, node_managers)) {
    slots_.erase(Slot::node);
  } else if (program == "rustup" && is_listed(verb, "default override")) {
    const std::string request = command.certain ? operand(command, verb == "default" ? 1 : 2) : "";
    choose(verb == "default" ? Slot::rust : Slot::rust_override, Language::rust, written_in_command(command, request));
  } else if (program == "git" && is_listed(verb, "checkout switch reset apply")) {
    is_other_commit_ = true;
  } else if (program == "go" && (has(command.words, "edit") || verb == "get")) {
    touched_.emplace("go.mod");
  } else if (is_listed(program, "sed perl jq yq mv cp rm")) {
    for (const std::string& word : command.words) touched_.emplace(path::name(word));
  }
}

/// In rustup's order of precedence.
std::optional<Choice> Environment::rust_for(const Command& command) const {
  const std::string& first = command.words[1];
  if (first.starts_with('+')) return choice_of(Language::rust, written_in_command(command, first.substr(1)));
  if (!is_listed(first, cargo_verbs) || touched_.contains("RUSTUP_TOOLCHAIN")) return std::nullopt;
  if (const Written& set = step_->setting("RUSTUP_TOOLCHAIN"); !set.text.empty()) return choice_of(Language::rust, set);
  const Span channel = pins::rust_channel(repo_.footprints().catalog(), command.folder.value_or(""));
  // A file in a subfolder is nearer than an override of the root, and we do not know where the override was set.
  if (slots_.contains(Slot::rust_override))
    return contains(channel.path(), '/') ? std::nullopt : chosen(Slot::rust_override);
  if (!channel) return chosen(Slot::rust);
  if (touched_.contains(path::name(channel.path()))) return std::nullopt;
  return choice_of(Language::rust, {std::string(channel.text()), channel});
}

/// Unless it is told which, uv finds or downloads a Python that suits the project.
std::optional<Choice> Environment::python_for(const Command& command) const {
  const bool is_uv = command.words.front() == "uv";
  if (const auto named = last_option_value(command.words, "--python -p"))
    return choice_of(Language::python, written_in_command(command, *named));
  if (!is_uv) return chosen(Slot::python);
  if (touched_.contains("UV_PYTHON")) return std::nullopt;
  if (const Written& set = step_->setting("UV_PYTHON"); !set.text.empty() && !slots_.contains(Slot::uv))
    return choice_of(Language::python, set);
  return chosen(slots_.contains(Slot::uv) || !has(command.words, "--system") ? Slot::uv : Slot::python);
}

Verdict Environment::go_refuses(const Version& version) const {
  // Before 1.21 the `go` line was advice.
  if (version.part(1) < 21 || touched_.contains("GOTOOLCHAIN")) return Verdict::maybe;
  const std::string& set = step_->setting("GOTOOLCHAIN").text;
  if (set.empty()) return go_is_local_;
  return set == "local" ? Verdict::yes : Verdict::maybe;
}

std::vector<Demand> Environment::run(const Command& command) {
  note_changes(command);
  if (command.enclosed || !command.folder || is_other_commit_) return {};
  const std::string& program = command.words.front();
  std::optional<Choice> choice;
  Strings folders;
  if (program == "go" && uses_go_module(command)) {
    choice = chosen(Slot::go);
    folders = folder_of(command, "-C");
  } else if (is_listed(program, "npm yarn pnpm") && installs_node_project(command)) {
    choice = chosen(Slot::node);
    folders = folder_of(command, "--prefix --cwd -C --dir");
  } else if (program == "cargo" && command.words.size() > 1 && !has(command.words, "--ignore-rust-version")) {
    choice = rust_for(command);
    folders = built_folders(repo_, command, program);
  } else if (program == "uv" && syncs_uv_project(command)) {
    choice = python_for(command);
    folders = folder_of(command, "--directory --project");
  } else if ((is_listed(program, "pip pip3") || (program == "uv" && operand(command, 0) == "pip")) &&
             !has(command.words, "--ignore-requires-python") && !last_option_value(command.words, "--python-version")) {
    choice = python_for(command);
    folders = built_folders(repo_, command, program == "uv" ? "uv" : "pip");
  }
  if (!choice || !choice->version || !choice->request.span || touched_.contains(manifest_of(choice->language)))
    return {};
  std::vector<Demand> demands;
  for (const std::string& folder : folders) {
    auto range = pins::toolchain_range(repo_.footprints().catalog(), choice->language, folder);
    if (!range) continue;
    Verdict refuses = choice->language == Language::go ? go_refuses(*choice->version) : Verdict::yes;
    // Node's package managers differ with their versions and settings, and `uv pip` ignores upper bounds.
    if (choice->language == Language::node ||
        (program == "uv" && !syncs_uv_project(command) && !range->asks_for_newer_than(*choice->version)))
      refuses = Verdict::maybe;
    demands.push_back({*choice, std::move(*range), refuses});
  }
  return demands;
}

}  // namespace willrun::rules::toolchains
