#pragma once

#include <fmt/format.h>

#include "base/path.h"
#include "support/lint.h"
#include "views/pin_list.h"

namespace willrun {

/// Each version as `name version file:line...`, without the checkout that every job has.
inline Strings surveyed_rows(const Tree& tree, const Strings& names = {}, const Settings& settings = {}) {
  const Analysis repo = analyze(tree, settings);
  Strings rows;
  for (const PinnedThing& thing : make_pin_list(repo, names)) {
    if (thing.name == "actions/checkout") continue;
    for (const PinnedVersion& version : thing.versions) {
      rows.push_back(fmt::format("{} {}", thing.name, version.version));
      for (const PinPlace& place : version.places)
        rows.back() += fmt::format(" {}:{}", path::name(place.span.path()), place.span.line());
    }
  }
  return rows;
}

}  // namespace willrun
