#pragma once

#include "rules/registry.h"
#include "source/memory_tree.h"

namespace willrun {

/// An analysis as of 2026-12-25.
Analysis analyze(const Tree& tree, Settings settings = {});

/// A rule's findings, each as `file:line: severity: subjects`, with the file's folder left out.
Strings lint(const Tree& tree, const rules::Rule& rule, Settings settings = {});

/// Everything that a rule's findings say: messages, evidence, tables and help.
std::string lint_text(const Tree& tree, const rules::Rule& rule, Settings settings = {});

/// A job's YAML, indented for `jobs:`, that checks out the repository and runs one line. `keys` are more lines for
/// the job, without indentation.
std::string job_running(std::string_view id, std::string_view command, std::string_view keys = {});

}  // namespace willrun
