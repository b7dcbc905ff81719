#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/source_file.h"
#include "base/text.h"
#include "os/process.h"

/// Runs other people's linters on plain texts. Nothing here knows of workflows, and the answer for a script depends
/// only on the tool, the dialect and the text.
namespace willrun::rules {

struct Dialect {
  /// `bash`, `sh`, `dash`, `ksh` or `python`.
  std::string language;
  bool errexit = false;
  bool pipefail = false;

  auto operator<=>(const Dialect&) const = default;
};

struct LintInput {
  Dialect dialect;
  std::string text;

  auto operator<=>(const LintInput&) const = default;
};

/// One thing that a tool says, about some bytes of the text.
struct Remark {
  std::size_t offset = 0;
  std::size_t length = 0;
  std::string code;
  /// In the tool's words; empty if it has no levels.
  std::string level;
  /// Any line number in it is one of the text.
  std::string message;
};

using Remarks = std::vector<Remark>;

/// A script as a tool gets it: with some lines of ours put in, which say how it is run.
class LintFile {
 public:
  LintFile(std::string_view script, std::size_t insert_at, std::string_view lines);

  const std::string& text() const { return file_->text(); }
  /// Lines and columns start at 1. A column past the end of its line is that end.
  std::size_t offset_of_character(int line, int column) const;
  std::size_t offset_of_byte(int line, int column) const;
  /// Turns a remark on this file into one on the script. False when it is about our own lines.
  bool restore(Remark& remark) const;

 private:
  std::unique_ptr<const SourceFile> file_;
  std::size_t inserted_at_;
  std::size_t inserted_size_;
  int inserted_lines_;
};

/// The files of one run of a tool, by their names.
using LintFiles = TextMap<LintFile>;

struct Linter {
  std::string_view name;
  /// The names that its program has, the usual one first.
  Strings programs;
  std::string_view languages;
  Strings arguments;
  /// As for `run_process`.
  Strings environment;
  LintFile (*prepare)(const LintInput& input) = nullptr;
  /// Remarks by file name. Nothing when the output is not that of a finished run.
  std::optional<TextMap<Remarks>> (*read)(const ProcessResult& result, const LintFiles& files) = nullptr;
};

const Linter& shellcheck();
const Linter& pyflakes();
const Linter& linter_named(std::string_view name);

bool is_installed(const Linter& tool);
/// Text that changes when the installed tool does. Empty when it is missing, or is a version manager's stand-in, which
/// may run another version next time.
std::string linter_stamp(const Linter& tool);
/// Throws an `Error` that says how to get it.
void require_installed(const Linter& tool);

/// The remarks on each input, from one start of the tool for each core. Throws `Error` when it is missing or fails,
/// or takes longer than `patience` and an allowance for the size of its share.
std::vector<Remarks> run_linter(const Linter& tool, std::span<const LintInput> inputs,
                                std::chrono::milliseconds patience = std::chrono::seconds(30));

/// A message with each line number in it, as in "on line 3", replaced.
std::string renumbered(std::string_view message, const std::function<int(int)>& line_for);

}  // namespace willrun::rules
