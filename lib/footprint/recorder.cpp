#include "footprint/recorder.h"

#include <fmt/format.h>

#include "base/limits.h"
#include "base/lists.h"
#include "base/partial_text.h"
#include "base/path.h"
#include "base/regex.h"
#include "footprint/tools/tools.h"
#include "simulate/github_context.h"

namespace willrun {
namespace {

constexpr std::string_view too_many_uses = "the job uses files more often than we follow";

Usage usage_of(const shell::FileAccess& file, const Located& target) {
  if (file.access == shell::Access::reads) return {};
  if (file.access == shell::Access::sources) return {UseKind::sources};
  return {UseKind::executes, path::stem(target.path) == "action" ? "uses `{}`" : ""};
}

Via via_of(const Usage& usage, bool in_script) {
  if (usage.implied) return in_script ? Via::tool_in_script : Via::tool;
  return in_script ? Via::script : Via::named;
}

Call call_of(const shell::FileAccess& file) {
  return {.directory = file.directory, .span = file.span, .certain = file.certain};
}

std::string_view default_phrase(UseKind kind) {
  switch (kind) {
    case UseKind::installs:
      return "installs from `{}`";
    case UseKind::builds:
      return "builds `{}`";
    case UseKind::imports:
      return "imports `{}`";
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

bool Recorder::Creations::may_include(std::string_view file) const {
  const auto segments = split(file, '/');
  return anywhere || std::ranges::any_of(paths, [&](const std::string& made) {
           return has(segments, path::name(made)) || wildcard_match(path::name(made), segments.back());
         });
}

std::shared_ptr<Recorder::Recorded> Recorder::end_part() {
  auto recorded = std::make_shared<Recorded>();
  recorded->trace = std::move(part().trace);
  recorded->created = std::move(part().created);
  for (auto& [file, reached] : part().reached) {
    sort_unique(reached.certain);
    sort_unique(reached.possible);
    sort_unique(reached.trivial);
    // This only carries the sites to the use that entered the file, which outranks it.
    part().uses.add({.path = file->path(),
                     .kind = UseKind::installs,
                     .certainty = Certainty::mentioned,
                     .interpreted = true,
                     .via = Via::script,
                     .certain_sites = std::move(reached.certain),
                     .possible_sites = std::move(reached.possible),
                     .trivial_sites = std::move(reached.trivial)});
  }
  recorded->trace.uses = std::move(part().uses).sorted();
  parts_.pop_back();
  sort_unique(recorded->trace.unknowns);
  recorded->trace.acquisitions.shrink_to_fit();
  return recorded;
}

void Recorder::replay(const Recording& recording) {
  const auto& recorded = dynamic_cast<const Recorded&>(recording);
  const Trace& trace = recorded.trace;
  Trace& whole = part().trace;
  append(whole.unknowns, trace.unknowns);
  whole.commands += trace.commands;
  if (part().uses.added() > limits::traced_uses)
    return overlook({part().last_site, std::string(too_many_uses)}, unknown_text);
  const Certainty limit = frame().guessed ? Certainty::guessed : Certainty::certain;
  for (const FileUse& use : trace.uses) {
    if (FileUse* added = part().uses.add(use, limit)) added->steps = frame().chain.followed_by(use.steps);
  }
  for (const MissingFile& missing : trace.missing) {
    whole.missing.push_back({missing.path, missing.span, std::min(missing.certainty, limit),
                             missing.maybe_created || part().created.may_include(missing.path),
                             frame().chain.followed_by(missing.steps)});
  }
  append(whole.acquisitions, trace.acquisitions);
  append(whole.links, trace.links);
  append(part().created.paths, recorded.created.paths);
  if (recorded.created.anywhere) may_create("");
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
  if (guessed || frame().guessed) return Certainty::guessed;
  return call.certain ? Certainty::certain : Certainty::conditional;
}

Chain Recorder::record(const Call& call, const Located& target, const Usage& usage, bool interpreted) {
  FileUse use{.path = target.path,
              .kind = usage.kind,
              .certainty = certainty_of(call, target.guessed || usage.guessed),
              .interpreted = interpreted,
              .via = via_of(usage, frame().in_script),
              .tests = usage.tests};
  if (!use.path.empty() && !tree().find(use.path)) use.path += '/';
  if (!interpreted) use.possible_sites = {0};
  if (!interpreted && use.certainty == Certainty::certain) use.certain_sites = {0};
  std::string text = replace_all(usage.phrase.empty() ? default_phrase(usage.kind) : usage.phrase, "{}",
                                 use.path.empty() ? "./" : use.path);
  if (target.guessed || usage.guessed) text.insert(0, "probably ");
  use.steps = frame().chain.then({call.span, std::move(text)});
  part().uses.add(use);
  return std::move(use.steps);
}

void Recorder::use(const Call& call, const Located& target, const Usage& usage) {
  if (target.path.empty() ? !usage.tests : !tree().find(target.path) && !tree().is_directory(target.path)) return;
  record(call, target, usage, false);
}

void Recorder::push(const Call& call, const Located& target, const Usage& usage) {
  const bool is_action = path::stem(target.path) == "action";
  part().frames.push_back({.path = target.path,
                           .chain = record(call, target, usage, true),
                           .guessed = frame().guessed || target.guessed,
                           .in_script = frame().in_script || !is_action});
}

void Recorder::follow(const Call& call, const Located& target, const Usage& usage, const std::function<void()>& work) {
  if (part().uses.added() > limits::traced_uses) return overlook({call.span, std::string(too_many_uses)}, unknown_text);
  // A Makefile or package.json calls itself for other targets, but seldom this deep unless it loops.
  if (std::ranges::count(part().frames, target.path, &Frame::path) >= limits::file_reentries ||
      part().frames.size() > limits::shell_call_depth) {
    return overlook({call.span, fmt::format("calls of `{}` nest too deeply to follow", target.path)}, unknown_text);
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
  part().trace.missing.push_back({.path = target.path,
                                  .span = call.span,
                                  .certainty = certainty_of(call, false),
                                  .maybe_created = part().created.may_include(target.path),
                                  .steps = frame().chain});
}

void Recorder::may_create(std::string_view path) {
  if (path.empty()) {
    part().created.anywhere = true;
  } else {
    part().created.paths.emplace_back(without_suffix(path, "/"));
  }
}

void Recorder::access(const shell::FileAccess& file, const Located& target) {
  if (file.access == shell::Access::reads) return use(call_of(file), target, {});
  // The same command comes to `program` next, with its directory, if it is a program.
  if (!tree().is_file(target.path)) return report_missing(call_of(file), target);
  use(call_of(file), target, usage_of(file, target));
}

void Recorder::enter(const shell::FileAccess& file, const Located& target) {
  Call call = call_of(file);
  if (!file.arguments.empty()) {
    call.words = {file.path};
    append(call.words, file.arguments);
    read_arguments(*this, call);
    // These wrappers end in a Java command, which says nothing of what is built.
    if (is_listed(path::name(file.path), "gradlew mvnw")) build_packages(*this, call, path::name(file.path));
  }
  push(call, target, usage_of(file, target));
}

void Recorder::reach(Span site, bool certain) {
  if (!site) return;
  ++part().trace.commands;
  part().last_site = site;
  Reached& reached = part().reached[site.file];
  // Offsets are shifted by one, because 0 stands for the whole file.
  const std::uint32_t offset = site.length == 0 ? 0 : site.offset + 1;
  reached.possible.push_back(offset);
  if (certain && !frame().guessed) reached.certain.push_back(offset);
}

void Recorder::reach_trivial(Span site) {
  if (site) part().reached[site.file].trivial.push_back(site.offset + 1);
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

void Recorder::lose_track(const Evidence& unknown, std::string files) {
  part().trace.unknowns.push_back({unknown, std::move(files)});
}

std::string Recorder::files_named_by(const Call& call, std::string_view word) const {
  const std::string place = word.starts_with(unknown_mark) ? std::string(word) : path::join(call.directory, word);
  const std::size_t folder_size = known_prefix(place).rfind('/') + 1;
  std::string pattern = place;
  if (folder_size > 0) {
    const auto folder = shell_->workspace().locate(path::normalize(place.substr(0, folder_size)));
    if (!folder) return {};
    pattern = path::join(folder->path, place.substr(folder_size));
  }
  // An unknown folder at the start may be the root.
  if (pattern.starts_with("\x01/")) pattern.erase(1, 1);
  static const Regex special(R"([*?[\\])");
  return replace_all(special.replace(pattern, R"(\\\0)", true), unknown_text, "*");
}

void Recorder::overlook(const Evidence& limit, std::string_view path) {
  lose_track(limit, path.empty() ? "" : files_named_by({}, path));
}

void Recorder::image_folder(const Located& folder, Span span) {
  use({.span = span}, folder, {UseKind::reads, "runs in an image that is built from `{}`"});
}

void Recorder::unknown_script(const shell::FileAccess& file) {
  lose_track({file.span, "cannot tell which script this command names"}, files_named_by(call_of(file), file.path));
}

void Recorder::acquire(const Call& call) { part().trace.acquisitions.push_back({call.span, call.words, call.certain}); }

}  // namespace willrun
