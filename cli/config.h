#pragma once

#include "audit/policy.h"
#include "base/settings.h"
#include "source/tree.h"

namespace willrun::cli {

/// What .github/willrun.yml says, with what carries over from actionlint's file. Its spans point into their tree.
struct Config {
  Settings settings;
  Policy policy;
};

/// The defaults when there is no such file. Throws `Error`, with the position, at the first mistake.
Config load_config(const Tree& tree);

constexpr std::string_view usual_config_path = ".github/willrun.yml";

/// Null when there is none.
const SourceFile* config_file(const Tree& tree);

}  // namespace willrun::cli
