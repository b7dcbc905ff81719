#include "footprint/runners/runner.h"

#include <fmt/format.h>

#include "base/limits.h"
#include "base/partial_text.h"
#include "base/path.h"
#include "footprint/footprints.h"
#include "footprint/tools/tools.h"

namespace willrun {
namespace {

int bracket_step(char c) { return contains("([{", c) ? 1 : contains(")]}", c) ? -1 : 0; }

}  // namespace

std::string shell_quoted(const Strings& words) {
  std::string line;
  for (const std::string& word : words) {
    if (!line.empty()) line += ' ';
    const bool is_plain = !word.empty() && std::ranges::all_of(word, [](char c) {
      return is_word_character(c) || contains("-./:=,", c);
    });
    line += is_plain ? word : "'" + replace_all(word, "'", R"('\'')") + "'";
  }
  return line;
}

std::string shell_value(Recorder& recorder, const Call& call, std::string_view text) {
  const Excerpt command = Excerpt::computed(fmt::format("printf %s \"{}\"", text), call.span);
  return recorder.shell().run_bash(command, {.directory = call.directory, .certain = call.certain}).output;
}

std::optional<std::string> environment_value(Recorder& recorder, const Call& call, std::string_view name) {
  if (name.empty() || is_digit(name.front()) || !std::ranges::all_of(name, is_word_character)) return std::nullopt;
  const std::string value = shell_value(recorder, call, fmt::format("${{{0}+=}}${0}", name));
  if (value.starts_with('=')) return value.substr(1);
  const bool runner_sets = name.starts_with("GITHUB_") || name.starts_with("RUNNER_") || name.ends_with("HOME") ||
                           name.ends_with("PATH") || is_listed(name, "CI USER TMPDIR VIRTUAL_ENV CONDA_PREFIX");
  return runner_sets ? std::optional(std::string(unknown_text)) : std::nullopt;
}

std::optional<std::string> find_upward(Recorder& recorder, const Call& call, std::string_view names) {
  for (std::string_view folder = call.directory;; folder = path::parent(folder)) {
    for (const std::string_view name : split_words(names)) {
      if (std::string file = path::join(folder, name); recorder.locate_file(call, file)) return file;
    }
    if (folder.size() <= 1 || !is_known(folder) || !recorder.locate(call, folder)) return std::nullopt;
  }
}

Strings take_passed_words(Call& call) {
  const auto dashes = std::ranges::find(call.words, "--");
  if (dashes == call.words.end()) return {};
  Strings passed(dashes + 1, call.words.end());
  call.words.erase(dashes, call.words.end());
  return passed;
}

std::size_t closing_bracket(std::string_view text, std::size_t open) {
  const char closer = text[open] == '(' ? ')' : text[open] == '[' ? ']' : '}';
  int depth = 0;
  for (std::size_t at = open; at < text.size(); ++at) {
    if (text[at] == text[open]) ++depth;
    if (text[at] == closer && --depth == 0) return at;
  }
  return text.size();
}

std::vector<std::string_view> split_outside_brackets(std::string_view text, char separator, std::size_t most) {
  std::vector<std::string_view> pieces;
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t at = 0; at < text.size() && pieces.size() + 1 < most; ++at) {
    depth += bracket_step(text[at]);
    if (depth > 0 || text[at] != separator) continue;
    pieces.push_back(text.substr(start, at - start));
    start = at + 1;
  }
  pieces.push_back(text.substr(start));
  return pieces;
}

void TaskRun::follow(const std::string& file, const std::function<void()>& work) {
  const auto target = recorder_.locate_file(call_, file);
  if (!target) return;
  const std::string phrase = fmt::format("runs {} with `{{}}`", program_);
  recorder_.follow(call_, *target, {.kind = UseKind::executes, .phrase = phrase, .implied = true}, work);
}

void TaskRun::give_up() {
  if (std::exchange(gave_up_, true)) return;
  recorder_.lose_track({call_.span, fmt::format("{}'s tasks or variables are nested deeper, or used more often, than "
                                                "we follow",
                                                program_)},
                       recorder_.files_named_by(call_, path::join(call_.directory, unknown_text)));
}

void TaskRun::nested(const std::function<void()>& work) {
  if (depth_ >= limits::shell_call_depth || ++turns_ > limits::shell_loop_turns) return give_up();
  ++depth_;
  work();
  --depth_;
}

std::string TaskRun::nested_text(const std::function<std::string()>& work) {
  std::string text(unknown_text);
  nested([&] { text = work(); });
  if (text.size() <= limits::data_file_bytes) return text;
  give_up();
  return std::string(unknown_text);
}

void TaskRun::lose(Span place, std::string_view noun, std::string_view name) {
  recorder_.lose_track({place, is_known(name) ? fmt::format("cannot find {}'s {} `{}`", program_, noun, name)
                                              : fmt::format("cannot tell which {} {} runs", noun, program_)},
                       recorder_.files_named_by(call_, path::join(call_.directory, unknown_text)));
  read_arguments(recorder_, call_);
}

void TaskRun::run_script(const Excerpt& written, std::string expanded, const shell::Start& start) {
  if (expanded == written.text()) {
    recorder_.shell().run_bash(written, start);
    return;
  }
  recorder_.shell().run_bash(Excerpt::computed(std::move(expanded), written.span()), start);
}

void TaskRun::run_words(const Strings& words, Span place, const shell::Start& start) {
  recorder_.shell().run_bash(Excerpt::computed(shell_quoted(words), place), start);
}

const yaml::Node& TaskRun::document(const std::string& file) {
  const auto target = recorder_.locate_file(call_, file);
  std::vector<Evidence> unknowns;
  const yaml::Node& root = recorder_.footprints().catalog().manifest(target ? target->path : "", unknowns);
  for (const Evidence& unknown : unknowns) recorder_.lose_track(unknown);
  return root;
}

const SourceFile* TaskRun::source(const std::string& file) const {
  const auto target = recorder_.locate_file(call_, file);
  return target ? recorder_.tree().read(target->path) : nullptr;
}

}  // namespace willrun
