#include "simulate/steps/step_host.h"

#include <fmt/format.h>

#include "base/limits.h"
#include "base/partial_text.h"
#include "base/path.h"
#include "simulate/steps/diff_commands.h"
#include "simulate/steps/jq_query.h"
#include "simulate/steps/label_commands.h"

namespace willrun {
namespace {

bool is_shell_script(const SourceFile& file) {
  const std::string_view first_line = file.line_count() > 0 ? file.line_text(1) : "";
  if (!first_line.starts_with("#!")) return is_one_of(path::extension(file.path()), {".sh", ".bash"});
  return std::ranges::any_of(split_words(first_line, " /\t"),
                             [](auto word) { return is_listed(word, "sh bash dash zsh ksh"); });
}

/// Programs that run nothing of ours, and so cannot set a step's outputs behind our back.
bool is_inert(std::string_view program) {
  return is_listed(program,
                   "git gh jq yq curl wget ls find mkdir cp mv rm touch chmod date sleep cat grep sed awk tr sort uniq "
                   "head tail cut wc tar unzip diff cmp which mktemp sha256sum base64 printenv apt-get tee");
}

bool prints_own_setup(const Strings& words) {
  const bool sets_up_shell =
      is_listed(path::name(words.front()), "conda mamba micromamba pyenv rbenv brew opam direnv fnm");
  return sets_up_shell && words.size() > 1 && is_listed(words[1], "shell.bash shell.posix shell init shellenv");
}

/// Programs that print nothing when they succeed.
bool is_silent(std::string_view program) { return is_listed(program, "mkdir cp mv rm touch chmod sleep"); }

}  // namespace

shell::Outcome StepHost::run_script(const shell::Script& script, const shell::Start& start) {
  if (nesting_ >= limits::shell_call_depth) {
    stop_at_limit({script.source.span(), "scripts nest too deeply to follow"});
    return {};
  }
  ++nesting_;
  shell::Outcome outcome = in_program_ ? interpreter_.run_child(script, start) : interpreter_.run(script, start);
  --nesting_;
  return outcome;
}

shell::Outcome StepHost::run_bash(const Excerpt& text, shell::Start start) {
  return run_script(job_.model().script(text), start);
}

shell::Host::FileKind StepHost::probe(const std::string& path) {
  const auto target = job_.workspace().locate(path);
  if (!target || target->guessed) return FileKind::unknown;
  if (job_.workspace().tree().is_file(target->path)) return FileKind::file;
  return job_.workspace().tree().is_directory(target->path) ? FileKind::directory : FileKind::unknown;
}

std::optional<std::string> StepHost::read(const shell::FileAccess& file) {
  if (const std::string* written = job_.written_text(file.path)) return *written;
  const auto target = job_.workspace().locate(file.path);
  if (!target) return std::nullopt;
  if (job_.observer()) job_.observer()->access(file, *target);
  const SourceFile* source = target->guessed ? nullptr : job_.workspace().tree().read(target->path);
  if (!source || !source->problem().empty()) return std::nullopt;
  // Pins and lists are small; following bigger data would cost more than it could tell.
  if (source->text().size() > limits::data_file_bytes) {
    overlook({file.span, fmt::format("`{}` is too large to follow as data", source->path())}, "");
    return std::nullopt;
  }
  return Excerpt::of(*source).text();
}

const shell::Script* StepHost::enter(const shell::FileAccess& file, bool by_shell) {
  const auto target = job_.workspace().locate(file.path);
  const SourceFile* source = target ? job_.workspace().tree().read(target->path) : nullptr;
  if (source && source->problem().empty() &&
      (by_shell || file.access == shell::Access::sources || is_shell_script(*source))) {
    if (job_.observer()) job_.observer()->enter(file, *target);
    return &job_.model().script(*source);
  }
  job_.lose_sight();
  if (!job_.observer()) return nullptr;
  if (target) job_.observer()->access(file, *target);
  if (source && !source->problem().empty()) {
    lose_track({file.span, fmt::format("cannot read `{}`: {}", source->path(), source->problem())});
  } else if (!is_known(path::name(file.path))) {
    job_.observer()->unknown_script(file);
  }
  return nullptr;
}

void StepHost::leave() {
  if (job_.observer()) job_.observer()->leave();
}

std::optional<shell::Outcome> StepHost::answer(const shell::Invocation& invocation) {
  const Strings& words = invocation.words;
  if (words.front() == "git" && has(words, "--show-toplevel") && !has(words, "-C")) {
    return shell::Outcome{job_.workspace().top_level(invocation.directory) + "\n", Verdict::yes};
  }
  // What these print for `eval` sets up a tool's own variables and functions, and runs nothing of the repository.
  if (prints_own_setup(words)) return shell::Outcome{"", Verdict::yes};
  if (auto outcome = jq_outcome(invocation)) return outcome;
  if (const auto labels = label_listing(words, job_.model().settings().repository)) {
    return shell::Outcome{labels->print(job_.read_labels()), Verdict::yes};
  }
  const auto listing = diff_listing(words);
  if (!listing) return std::nullopt;
  const Change* change = job_.read_change();
  std::string files = change ? listing->print(*change) : std::string(unknown_text);
  const Verdict succeeds = listing->fails_on_change ? text_is_empty(files) : Verdict::yes;
  if (!listing->prints_names && !files.empty()) files = unknown_text;
  return shell::Outcome{listing->quiet ? "" : std::move(files), succeeds};
}

shell::Outcome StepHost::run(const shell::Invocation& invocation, shell::Interpreter& /*interpreter*/) {
  if (auto outcome = answer(invocation)) return std::move(*outcome);
  if (!is_inert(invocation.words.front())) job_.lose_sight();
  if (job_.observer()) {
    const bool outer = std::exchange(in_program_, true);
    job_.observer()->program(invocation);
    in_program_ = outer;
  }
  return is_silent(invocation.words.front()) ? shell::Outcome{""} : shell::Outcome{};
}

void StepHost::reach(Span site, bool certain, bool trivial) {
  if (!job_.observer()) return;
  trivial ? job_.observer()->reach_trivial(site) : job_.observer()->reach(site, certain);
}

void StepHost::lose_track(const Evidence& unknown) {
  job_.lose_sight();
  if (job_.observer()) job_.observer()->lose_track(unknown);
}

void StepHost::stop_at_limit(const Evidence& limit) {
  job_.cut_short();
  overlook(limit, unknown_text);
}

void StepHost::overlook(const Evidence& limit, std::string_view path) {
  if (job_.observer()) job_.observer()->overlook(limit, path);
}

}  // namespace willrun
