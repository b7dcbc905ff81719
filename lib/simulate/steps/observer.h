#pragma once

#include <string>

#include "shell/run/interpreter.h"
#include "simulate/gate.h"
#include "simulate/steps/workspace.h"
#include "workflow/workflow.h"

namespace willrun {

/// What an observer may ask of the job that it watches.
class JobShell {
 public:
  virtual ~JobShell() = default;

  virtual Workspace& workspace() = 0;
  /// Runs more bash under the current command, such as a make recipe.
  virtual shell::Outcome run_bash(const Excerpt& text, shell::Start start) = 0;
};

/// A step's or a job's inputs, evaluated.
struct InputValue {
  std::string name;
  std::string text;
  Span span;
};

/// What an observer made of one script's run, in a form that it can take in again elsewhere.
struct Recording {
  virtual ~Recording() = default;
};

/// Hears what a job's steps do.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void begin(JobShell& shell) = 0;

  /// The shell or the runner uses a path, which may be missing from the repository.
  virtual void access(const shell::FileAccess& file, const Located& target) = 0;
  /// As `access`, for a script or action whose commands come next, until `leave`.
  virtual void enter(const shell::FileAccess& file, const Located& target) = 0;
  virtual void leave() = 0;
  virtual void reach(Span site, bool certain) = 0;
  /// For `echo`, `set`, tests and the like.
  virtual void reach_trivial(Span site) = 0;
  virtual void write(const std::string& path) = 0;
  /// The changed files decide whether this step runs.
  virtual void gated_step(const Step& step, const Gates& gates) = 0;

  virtual void program(const shell::Invocation& invocation) = 0;
  /// A `run:` step for PowerShell, cmd or Python.
  virtual void foreign_script(std::string_view shell, const Excerpt& text, const std::string& directory,
                              bool certain) = 0;
  /// An action or workflow that we do not interpret, with those inputs that are not scripts.
  virtual void opaque_uses(const Uses& uses, std::span<const InputValue> inputs, const std::string& directory,
                           bool certain) = 0;
  /// The JavaScript or Docker action that was just entered; `directory` is its folder on the runner.
  virtual void local_action(const Action& action, const std::string& directory, bool certain) = 0;
  /// A path or glob that a step's `hashFiles` or `env:` names.
  virtual void named(std::string_view text, Span span, bool certain) = 0;

  /// The folder that the job's container image is built from.
  virtual void image_folder(const Located& folder, Span span) = 0;

  virtual void lose_track(const Evidence& unknown) = 0;
  /// A limit is reached. `path` is as for `shell::Host::overlook`.
  virtual void overlook(const Evidence& limit, std::string_view path) = 0;
  /// A script is run or sourced whose name is unknown, at least in part.
  virtual void unknown_script(const shell::FileAccess& file) = 0;

  /// What it hears between these two is set aside, until `replay` adds it to the script that was last entered.
  /// A step's own script was not entered, and is added to the step.
  virtual void begin_recording(bool is_step) = 0;
  virtual std::shared_ptr<const Recording> end_recording() = 0;
  virtual void replay(const Recording& recording) = 0;
};

}  // namespace willrun
