#pragma once

#include <filesystem>
#include <sstream>

#include "base/lists.h"
#include "cli/session.h"
#include "support/scratch.h"

namespace willrun {

struct CommandResult {
  int status = 0;
  std::string output;
  std::string errors;
};

/// Runs `willrun -C folder ARGUMENTS` in this process, as if outside GitHub Actions unless `in_actions` is set.
inline CommandResult run_willrun(const std::filesystem::path& folder, const Strings& arguments,
                                 bool in_actions = false) {
  const ScopedVariable actions("GITHUB_ACTIONS", in_actions ? "true" : "");
  Strings line{"-C", folder.string()};
  append(line, arguments);
  std::ostringstream output;
  std::ostringstream errors;
  const int status = cli::Session(output, errors, cli::Session::Display::file).run(line);
  return {status, output.str(), errors.str()};
}

}  // namespace willrun
