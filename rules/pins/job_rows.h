#pragma once

#include <deque>
#include <functional>

#include "analysis/analysis.h"
#include "analysis/reach.h"
#include "base/regex.h"

/// Jobs one matrix row at a time, with their steps and commands in order. A footprint merges the rows and forgets the
/// order, so it cannot tell which toolchain or image a command meets.
namespace willrun::rules::rows {

struct Row {
  Run& run;
  const Job& job;
  const MatrixRow& matrix;
  /// Where a value that the job takes may be written, the nearest first: its matrix and `env`, then its callers'.
  std::vector<const Field*> places;
};

/// A field's value in one row. It may be partly unknown.
struct Written {
  std::string text;
  Span span;
  /// The field, when the value is written elsewhere.
  Span use;
};

struct Command {
  /// The first is as written. `python -m tool` is `tool`, unless it names a Python of its own.
  Strings words;
  /// From the root; nothing unless it is surely in the commit under test.
  std::optional<std::string> folder;
  Span span;
  /// False behind a condition of its script that we could not decide.
  bool certain = true;
  /// Whether it runs in an environment that another program chose, as under `docker run`, tox or `uv run`.
  bool enclosed = false;
};

/// A step of the job, or of a local composite action that it uses.
struct RowStep {
  const Step* step = nullptr;
  /// The inputs and the variables that choose a version. Inputs are in lower case.
  std::map<std::string, Written, std::less<>> settings;
  /// The conditions over it that are undecided.
  std::string conditions;
  bool may_continue_on_error = false;
  /// These two only from `JobRows::follow`.
  std::vector<Command> commands;
  std::vector<const SourceFile*> scripts;

  /// With no text when it is not set.
  const Written& setting(std::string_view name) const;
  /// Whether its own script, or one that it runs, has a match.
  bool mentions(const Regex& pattern) const;
};

Written written_in(const Row& row, const Field& field);
/// Those that may run, without their commands.
std::vector<RowStep> steps_of(const Row& row);

/// Each job is seen under the first event that may start it.
class JobRows {
 public:
  using Visit = std::function<void(const Row&)>;
  using Follow = std::function<void(const Row&, const std::vector<RowStep>&)>;

  explicit JobRows(const Analysis& repo);

  /// Every row of a top-level job and of the jobs that it calls.
  void visit(const JobReach& job, const Visit& visit);
  /// The rows that are `wanted`, with their commands. This runs their scripts anew, so it is for the few jobs in doubt.
  void follow(const JobReach& job, const std::function<bool(const Row&)>& wanted, const Follow& follow);

 private:
  struct Runs {
    std::vector<Event> events;
    std::deque<Run> runs;
  };

  void visit_in(const CiModel& model, const JobReach& job, const Visit& visit);

  const Analysis& repo_;
  /// A script whose result is shared is not run again, and so tells nobody of its commands.
  Settings unshared_settings_;
  CiModel unshared_;
  std::map<std::pair<const CiModel*, const Workflow*>, Runs> runs_;
};

}  // namespace willrun::rules::rows
