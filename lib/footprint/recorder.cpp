#include "footprint/recorder.h"

#include <fmt/core.h>

#include "base/limits.h"
#include "base/lists.h"
#include "base/partial_text.h"
#include "base/path.h"
#include "footprint/tools.h"
#include "simulate/github_context.h"

namespace willrun {
namespace {

Usage usage_of(const shell::FileAccess& file, const Located& target) {
  if (file.access == shell::Access::reads) return {};
  if (file.access == shell::Access::sources) return {UseKind::sources};
  return {UseKind::executes, path::stem(target.path) == "action" ? "uses `{}`" : ""};
}

Call call_of(const shell::FileAccess& file) {
  return {.words = file.arguments, .directory = std::string(unknown_text), .span = file.span, .certain = file.certain};
}

std::string_view default_phrase(UseKind kind) {
  switch (kind) {
    case UseKind::installs:
      return "installs from `{}`";
    case UseKind::tests:
      return "runs the tests in `{}`";
    case UseKind::sources:
      return "sources `{}`";
    case UseKind::executes:
      return "runs `{}`";
    case UseKind::reads:
      break;
  }
  return "reads `{}`";
}

}  // namespace

Trace Recorder::finish(const SourceFile& workflow) && {
  trace_.uses.push_back({.path = workflow.path(), .kind = UseKind::executes, .interpreted = true});
  merge_uses(trace_.uses);
  for (auto& [file, reached] : reached_) {
    const auto use = std::ranges::lower_bound(trace_.uses, file->path(), {}, &FileUse::path);
    if (use == trace_.uses.end() || use->path != file->path()) continue;
    append(use->certain_sites, reached.certain);
    append(use->possible_sites, reached.possible);
    sort_unique(use->certain_sites);
    sort_unique(use->possible_sites);
  }
  sort_unique(trace_.unknowns);
  return std::move(trace_);
}

std::optional<Located> Recorder::locate(const Call& call, std::string_view word) const {
  return shell_->workspace().locate(call.directory, word);
}

std::optional<Located> Recorder::locate_file(const Call& call, std::string_view word) const {
  auto target = locate(call, word);
  return target && tree().is_file(target->path) ? target : std::nullopt;
}

std::optional<Located> Recorder::locate_folder(const Call& call, std::string_view word) const {
  auto target = locate(call, word);
  return target && (target->path.empty() || tree().is_directory(target->path)) ? target : std::nullopt;
}

Certainty Recorder::certainty_of(const Call& call, bool guessed) const {
  if (guessed || frames_.back().guessed) return Certainty::guessed;
  return call.certain ? Certainty::certain : Certainty::conditional;
}

Chain Recorder::record(const Call& call, const Located& target, const Usage& usage, bool interpreted) {
  FileUse use{.path = target.path,
              .kind = usage.kind,
              .certainty = certainty_of(call, target.guessed || usage.guessed),
              .interpreted = interpreted,
              .through_script = frames_.back().in_script,
              .implied = usage.implied,
              .tests = usage.tests};
  if (!use.path.empty() && !tree().find(use.path)) use.path += '/';
  if (!interpreted) use.possible_sites = {0};
  if (!interpreted && use.certainty == Certainty::certain) use.certain_sites = {0};
  std::string text = replace_all(usage.phrase.empty() ? default_phrase(usage.kind) : usage.phrase, "{}",
                                 use.path.empty() ? "./" : use.path);
  if (target.guessed || usage.guessed) text.insert(0, "probably ");
  use.steps = frames_.back().chain.then({call.span, std::move(text)});
  return trace_.uses.emplace_back(std::move(use)).steps;
}

void Recorder::use(const Call& call, const Located& target, const Usage& usage) {
  if (target.path.empty() ? !usage.tests : !tree().find(target.path) && !tree().is_directory(target.path)) return;
  record(call, target, usage, false);
}

void Recorder::push(const Call& call, const Located& target, const Usage& usage) {
  const bool is_action = path::stem(target.path) == "action";
  frames_.push_back({.path = target.path,
                     .chain = record(call, target, usage, true),
                     .guessed = frames_.back().guessed || target.guessed,
                     .in_script = frames_.back().in_script || !is_action});
}

void Recorder::follow(const Call& call, const Located& target, const Usage& usage, const std::function<void()>& work) {
  // A Makefile or package.json calls itself for other targets, but never this deep unless it loops.
  constexpr std::ptrdiff_t most_repeats = 3;
  if (std::ranges::count(frames_, target.path, &Frame::path) >= most_repeats ||
      frames_.size() > limits::shell_call_depth || trace_.uses.size() > limits::traced_uses) {
    return;
  }
  push(call, target, usage);
  work();
  leave();
}

void Recorder::execute(const Call& call, const Located& target) {
  const SourceFile* file =
      tree().is_file(target.path) && is_windows_script(target.path) ? tree().read(target.path) : nullptr;
  if (file) {
    follow(call, target, {UseKind::executes}, [&] {
      // We do not follow its control flow, so the whole file is one site.
      reach(Span::of(*file), call.certain);
      scan_windows_script(*this, Excerpt::of(*file), call, true);
    });
  } else if (tree().is_file(target.path)) {
    use(call, target, {UseKind::executes});
  } else {
    report_missing(call, target);
  }
}

void Recorder::report_missing(const Call& call, const Located& target) {
  if (target.guessed || target.path.empty() || tree().is_directory(target.path)) return;
  const auto explains = [&](const std::string& made) {
    const auto segments = split(target.path, '/');
    return has(segments, path::name(made)) || wildcard_match(path::name(made), segments.back());
  };
  trace_.missing.push_back({.path = target.path,
                            .span = call.span,
                            .certainty = certainty_of(call, false),
                            .maybe_created = may_create_anything_ || std::ranges::any_of(created_, explains),
                            .steps = frames_.back().chain});
}

void Recorder::may_create(std::string_view path) {
  if (path.empty()) {
    may_create_anything_ = true;
  } else {
    created_.emplace_back(without_suffix(path, "/"));
  }
}

void Recorder::access(const shell::FileAccess& file, const Located& target) {
  if (file.access == shell::Access::reads) return use(call_of(file), target, {});
  // The same command comes to `program` next, with its directory, if it is a program.
  if (!tree().is_file(target.path)) return report_missing(call_of(file), target);
  use(call_of(file), target, usage_of(file, target));
}

void Recorder::enter(const shell::FileAccess& file, const Located& target) {
  push(call_of(file), target, usage_of(file, target));
}

void Recorder::reach(Span site, bool certain) {
  if (!site) return;
  Reached& reached = reached_[site.file];
  // Offsets are shifted by one, because 0 stands for the whole file.
  const std::uint32_t offset = site.length == 0 ? 0 : site.offset + 1;
  reached.possible.push_back(offset);
  if (certain && !frames_.back().guessed) reached.certain.push_back(offset);
}

void Recorder::program(const shell::Invocation& invocation) {
  run_program(*this, {invocation.words, invocation.directory, invocation.span, invocation.certain});
}

void Recorder::foreign_script(std::string_view shell, const Excerpt& text, const std::string& directory, bool certain) {
  const Call step{.directory = directory, .span = text.span(), .certain = certain};
  if (is_listed(shell, "pwsh powershell cmd")) return scan_windows_script(*this, text, step, false);
  may_create("");
  read_named_paths(*this, text, step, true);
}

void Recorder::opaque_uses(const Uses& uses, std::span<const InputValue> inputs, const std::string& directory,
                           bool certain) {
  run_action(*this, uses, inputs, {.directory = directory, .span = uses.span, .certain = certain});
}

void Recorder::local_action(const Action& action, const std::string& directory, bool certain) {
  reach(Span::of(*action.file), certain);
  for (const Name& entry : action.entry_files) {
    const Call call{.directory = directory, .span = entry.span, .certain = certain};
    const auto target = locate_file(call, entry.text);
    if (target && action.runtime.text == "docker") {
      build_image(*this, call, *target, ".");
    } else if (target) {
      use(call, *target, {UseKind::executes});
    }
  }
}

void Recorder::named(std::string_view text, Span span, bool certain) {
  read_path_or_glob(*this, {.directory = std::string(workspace_directory), .span = span, .certain = certain}, text);
}

void Recorder::lose_track(const Evidence& unknown) { trace_.unknowns.push_back(unknown); }

void Recorder::acquire(const Call& call) { trace_.acquisitions.push_back({call.span, call.words, call.certain}); }

}  // namespace willrun
