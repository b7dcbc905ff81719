#pragma once

#include <set>

#include "pins/toolchain_files.h"
#include "rules/pins/job_rows.h"

/// Which toolchain each command of a job gets, and which manifests hold it to a range.
namespace willrun::rules::toolchains {

using pins::Language;

/// A toolchain that a step, a command or a file asks for.
struct Choice {
  Language language = Language::go;
  rows::Written request;
  /// Nothing for a channel such as `stable`, and when we cannot tell.
  std::optional<Version> version;
  /// Those of the step that made it.
  std::string conditions;
};

/// A command that holds a known toolchain to a manifest's range.
struct Demand {
  Choice choice;
  pins::ToolchainRange range;
  /// Whether the command refuses to go on outside the range. npm only warns, and Go may fetch a newer Go.
  Verdict refuses = Verdict::yes;
};

/// Follows one row of a job.
class Environment {
 public:
  explicit Environment(const Analysis& repo);

  /// Comes before the step's commands.
  void enter(const rows::RowStep& step);
  std::vector<Demand> run(const rows::Command& command);
  /// All that has been asked for so far.
  const std::vector<Choice>& history() const { return history_; }

 private:
  enum class Slot : std::uint8_t { go, python, uv, node, rust, rust_override };

  void choose(Slot slot, Language language, const rows::Written& request);
  void use_action(const Uses& uses);
  void set_up(Slot slot, Language language, std::string_view default_file = {});
  void set_up_rust(const Uses& uses);
  void note_changes(const rows::Command& command);
  std::optional<Choice> chosen(Slot slot) const;
  std::optional<Choice> rust_for(const rows::Command& command) const;
  std::optional<Choice> python_for(const rows::Command& command) const;
  Verdict go_refuses(const Version& version) const;

  const Analysis& repo_;
  const rows::RowStep* step_ = nullptr;
  std::map<Slot, Choice> slots_;
  std::vector<Choice> history_;
  /// The variables that a script may have set, and the names of the files that it may have changed.
  std::set<std::string, std::less<>> touched_;
  bool is_other_commit_ = false;
  /// Whether setup-go has set `GOTOOLCHAIN=local`.
  Verdict go_is_local_ = Verdict::no;
};

}  // namespace willrun::rules::toolchains
