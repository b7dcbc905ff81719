#pragma once

#include <optional>

#include "base/text.h"
#include "source/tree.h"

namespace willrun {

/// The settings that decide which files pytest collects. Paths are from the repository's root.
struct PytestConfig {
  std::string path;
  Strings testpaths;
  Strings python_files;
  Strings ignored;
};

/// Nothing when the file does not exist or has no section for pytest.
std::optional<PytestConfig> read_pytest_config(const Tree& tree, const std::string& path);

}  // namespace willrun
