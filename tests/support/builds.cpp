#include "support/builds.h"

#include <fmt/format.h>

#include "analysis/reach.h"
#include "base/lists.h"
#include "support/lint.h"

namespace willrun {
namespace {

template <typename Read>
auto from_footprint(const Tree& files, std::string_view script, const Read& read) {
  MemoryTree tree(files);
  tree.add(".github/workflows/ci.yml", "on: pull_request\njobs:\n" + job_running("job", script));
  const Analysis repo = analyze(tree);
  return read(repo.reach().jobs().at(0)->footprint);
}

std::string_view doubt_mark(const FileUse& use) { return use.certainty == Certainty::certain ? "" : "?"; }

}  // namespace

Strings built_folders(const Tree& files, std::string_view script) {
  return from_footprint(files, script, [](const Footprint& footprint) {
    Strings folders;
    for (const FileUse& use : footprint.uses) {
      if (!use.package) continue;
      folders.push_back(fmt::format("{}{}", use.package->folder.empty() ? "./" : use.package->folder, doubt_mark(use)));
    }
    sort_unique(folders);
    return folders;
  });
}

std::string use_by_script(const Tree& files, std::string_view script, std::string_view file) {
  return from_footprint(files, script, [&](const Footprint& footprint) {
    const FileUse* use = footprint.use_of(file);
    return use ? fmt::format("{}{}", name_of(use->kind), doubt_mark(*use)) : "";
  });
}

Strings unknowns_of_script(const Tree& files, std::string_view script) {
  return from_footprint(files, script, [](const Footprint& footprint) {
    Strings lines;
    for (const auto& trace : footprint.traces) {
      for (const BlindSpot& spot : trace->unknowns) {
        lines.push_back(fmt::format("{}:{}: {}", spot.place.span.path(), spot.place.span.line(), spot.place.text));
      }
    }
    sort_unique(lines);
    return lines;
  });
}

}  // namespace willrun
