#pragma once

#include <functional>
#include <unordered_map>

#include "footprint/call.h"
#include "footprint/footprint.h"
#include "footprint/use_set.h"
#include "simulate/steps/observer.h"

namespace willrun {

class Footprints;

/// How a tool uses a file.
struct Usage {
  UseKind kind = UseKind::reads;
  /// The link in the evidence, with `{}` for the path; by default the kind's verb.
  std::string_view phrase;
  bool implied = false;
  bool guessed = false;
  std::optional<TestPattern> tests;
};

/// Turns what a job's steps do into a trace.
class Recorder : public Observer {
 public:
  explicit Recorder(const Footprints& footprints) : footprints_(footprints) {}

  Trace finish() && { return std::move(end_part()->trace); }

  const Footprints& footprints() const { return footprints_; }
  const Tree& tree() const { return shell_->workspace().tree(); }
  JobShell& shell() const { return *shell_; }

  /// Where a word on a command line leads in the repository.
  std::optional<Located> locate(const Call& call, std::string_view word) const;
  /// As `locate`, but only when a file or folder is there.
  std::optional<Located> locate_file(const Call& call, std::string_view word) const;
  std::optional<Located> locate_folder(const Call& call, std::string_view word) const;

  /// Records a tracked file or folder, and does nothing for any other path.
  void use(const Call& call, const Located& target, const Usage& usage);
  /// Records a file that is run, or its absence. A PowerShell or cmd script is followed.
  void execute(const Call& call, const Located& target);
  /// Records a file and follows it: what `work` records belongs under it. Past a limit, lists an unknown instead.
  void follow(const Call& call, const Located& target, const Usage& usage, const std::function<void()>& work);
  /// Records what a command builds, and follows the scripts that it goes on to run.
  void build(const Call& call, deps::Build& build, bool guessed);
  /// The job may put files at a path, or anywhere if it is empty.
  void may_create(std::string_view path);
  /// `files` is as in `BlindSpot`.
  void lose_track(const Evidence& unknown, std::string files);
  /// The pattern for the repository's files that a partly unknown word may name; empty when it can name none.
  std::string files_named_by(const Call& call, std::string_view word) const;

  void begin(JobShell& shell) override { shell_ = &shell; }
  void access(const shell::FileAccess& file, const Located& target) override;
  void enter(const shell::FileAccess& file, const Located& target) override;
  void leave() override { part().frames.pop_back(); }
  void reach(Span site, bool certain) override;
  void reach_trivial(Span site) override;
  void write(const std::string& path) override { may_create(path); }
  void gated_step(const Step& step, const Gates& gates) override { part().trace.gated_steps.push_back({&step, gates}); }
  void program(const shell::Invocation& invocation) override;
  void foreign_script(std::string_view shell, const Excerpt& text, const std::string& directory, bool certain) override;
  void opaque_uses(const Uses& uses, std::span<const InputValue> inputs, const std::string& directory,
                   bool certain) override;
  void local_action(const Action& action, const std::string& directory, bool certain) override;
  void named(std::string_view text, Span span, bool certain) override;
  void lose_track(const Evidence& unknown) override { lose_track(unknown, {}); }
  void overlook(const Evidence& limit, std::string_view path) override;
  void image_folder(const Located& folder, Span span) override;
  void unknown_script(const shell::FileAccess& file) override;

  void begin_recording(bool is_step) override { parts_.push_back({.frames = {Frame{.in_script = !is_step}}}); }
  std::shared_ptr<const Recording> end_recording() override { return end_part(); }
  void replay(const Recording& recording) override;

  void acquire(const Call& call);

 private:
  /// A file whose commands are being followed.
  struct Frame {
    std::string path;
    Chain chain;
    bool guessed = false;
    bool in_script = false;
  };

  struct Reached {
    Sites certain;
    Sites possible;
    Sites trivial;
  };

  /// Where the job may have put files.
  struct Creations {
    Strings paths;
    bool anywhere = false;

    bool may_include(std::string_view file) const;
  };

  struct Recorded : Recording {
    Trace trace;
    Creations created;
  };

  /// The job's own trace, or that of a step or child script, which is recorded as if it stood alone.
  struct Part {
    /// Without its uses.
    Trace trace;
    UseSet uses;
    Creations created;
    std::vector<Frame> frames{Frame{}};
    std::unordered_map<const SourceFile*, Reached> reached;
    Span last_site;
  };

  Part& part() { return parts_.back(); }
  const Frame& frame() const { return parts_.back().frames.back(); }
  std::shared_ptr<Recorded> end_part();
  Certainty certainty_of(const Call& call, bool guessed) const;
  Chain record(const Call& call, const Located& target, const Usage& usage, bool interpreted);
  void record_packages(const Call& call, const deps::Build& build, bool guessed);
  void push(const Call& call, const Located& target, const Usage& usage);
  void report_missing(const Call& call, const Located& target);

  const Footprints& footprints_;
  JobShell* shell_ = nullptr;
  std::vector<Part> parts_{1};
};

}  // namespace willrun
