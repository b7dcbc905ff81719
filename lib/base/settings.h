#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/text.h"

namespace willrun {

/// An input of someone else's action or workflow that it runs as bash.
struct ScriptInput {
  /// `owner/name` or `owner/name/path`, without a ref; `*` stands for any text.
  std::string uses;
  std::string input;
};

/// What a program reads from its working directory without being told to.
struct ToolFiles {
  std::string command;
  /// Manifests and lock files.
  Strings installs;
  /// Secondary configuration.
  Strings reads;
};

/// What the analysis takes from the command line, the configuration and git.
struct Settings {
  /// `owner/name`. Inferred from the workflows when empty, as is the default branch.
  std::string repository;
  std::string default_branch;
  /// A label that starts with this makes a bot push the tag `<label>/<pull request number>`.
  std::string label_prefix = "ciflow/";
  Strings required_checks;
  /// Each lists sibling workflows by path or glob, relative to .github/workflows.
  std::vector<Strings> families;
  std::vector<ScriptInput> script_inputs;
  std::vector<ToolFiles> tools;
  /// Of the repository's own runners; `*` stands for any text.
  Strings runner_labels;
  /// The names under `vars`, when the repository lists them.
  std::optional<Strings> variables;
  /// The programs that `script-lint` runs.
  Strings script_linters;
  /// False skips imports and the builds that are followed only in outline. They cost much, and never make a warning.
  bool follow_outlines = true;
  /// Whether jobs and scripts that would go the same way are followed only once. It must never change a result.
  bool share_work = true;
  /// Where answers are kept between runs; empty for nowhere. It too must never change a result.
  std::string cache_folder;
};

}  // namespace willrun
