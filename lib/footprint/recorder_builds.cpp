// How a recorder turns what a command builds into uses.
#include <fmt/format.h>

#include "base/lists.h"
#include "base/path.h"
#include "deps/ecosystem.h"
#include "footprint/recorder.h"
#include "footprint/tools/docker_image.h"

namespace willrun {
namespace {

std::string describe_member(const deps::Build::Member& member, bool guessed) {
  if (member.cause.from) return describe(member.cause);
  const char* verb = guessed ? "probably builds" : member.certain ? "builds" : "may build";
  return fmt::format("{} the {} {}", verb, member.package->ecosystem->noun, describe(*member.package));
}

}  // namespace

void Recorder::record_packages(const Call& call, const deps::Build& build, bool guessed) {
  std::map<const deps::Package*, Chain> chains{{nullptr, frame().chain}};
  for (const deps::Build::Member& member : build.members()) {
    FileUse use{.kind = UseKind::builds,
                .certainty =
                    std::min(certainty_of(call, guessed), member.certain ? Certainty::certain : Certainty::conditional),
                .via = member.cause.from   ? Via::dependency
                       : frame().in_script ? Via::script
                                           : Via::named,
                .package = member.package,
                .possible_sites = {0},
                .steps = chains.at(member.cause.from).then({member.cause.span, describe_member(member, guessed)})};
    if (use.certainty == Certainty::certain) use.certain_sites = {0};
    chains[member.package] = use.steps;
    for (const deps::Sources& sources : member.package->sources) {
      use.path = sources.path;
      use.sources = &sources;
      if (has(member.parts, sources.when) && is_in_reach(shell().workspace(), sources.path)) part().uses.add(use);
    }
  }
  append(part().trace.links, build.links());
}

void Recorder::build(const Call& call, deps::Build& build, bool guessed) {
  build.finish();
  record_packages(call, build, guessed);
  for (const Evidence& unknown : build.unknowns()) lose_track(unknown);
  for (const auto& [place, folder] : build.lost()) {
    part().trace.unknowns.push_back({place, deps::as_folder(without_suffix(folder, "/")) + '*', true});
  }
  for (const deps::Build::Script& script : build.scripts()) {
    const std::string phrase =
        script.name.empty() ? "runs a script of `{}`" : fmt::format("runs the script `{}` of `{{}}`", script.name);
    const Usage usage{.kind = UseKind::executes, .phrase = phrase, .implied = true};
    const auto run = [&] {
      shell().run_bash(script.text, {.directory = path::join(Workspace::own_copy(), script.folder),
                                     .certain = call.certain && script.certain});
    };
    follow(call, {std::string(script.text.span().path()), guessed}, usage, run);
  }
}

}  // namespace willrun
