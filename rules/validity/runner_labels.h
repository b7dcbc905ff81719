#pragma once

#include <string>
#include <string_view>

/// GitHub's runner labels. Every function takes a label in lower case.
namespace willrun::runner_labels {

/// Whether GitHub has it, had it, may have added it since, or would give such a name to a larger runner.
bool is_githubs(std::string_view label);

/// The label of GitHub's that this one is a slip for, or empty. On someone's own machines any system or version is a
/// likely name, so there only a slip for `self-hosted` counts.
std::string meant_by(std::string_view label, bool own_machines);

/// Whether two of GitHub's labels ask for different systems or, of a hosted runner, for different versions of one.
bool exclude_each_other(std::string_view first, std::string_view second, bool own_machines);

}  // namespace willrun::runner_labels
