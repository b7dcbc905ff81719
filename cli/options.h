#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "base/date.h"
#include "base/finding.h"
#include "base/text.h"

namespace willrun::cli {

/// Which state of which repository to read.
struct SourceOptions {
  std::filesystem::path directory = ".";
  /// Empty for the files on disk, or for a bare repository's `HEAD`.
  std::string revision;
  bool staged = false;
  std::string repository;
  std::optional<Date> as_of;
  /// A commit hook must let a commit through that has no workflow yet, or none left.
  bool needs_workflows = true;
  /// False when only warnings and errors will be shown.
  bool needs_notes = true;
  /// Added to the configured ones.
  Strings script_linters;
  bool no_cache = false;
  /// A revision whose files will be asked for too.
  std::string compared;
};

/// The event as the user spelled it; `make_event` fills in the rest.
struct EventOptions {
  std::string name;
  std::string action;
  std::string base;
  std::string ref;
  Strings changed;
  Strings deleted;
  std::string range;
  Strings labels;
  bool fork = false;
  bool draft = false;
  std::map<std::string, std::string> inputs;
  std::map<std::string, std::string> assumptions;

  bool operator==(const EventOptions&) const = default;

  bool names_change() const { return !changed.empty() || !deleted.empty() || !range.empty(); }
};

struct Options;
struct Outcome;
class Session;

using Command = Outcome (*)(const Options& options, Session& session);

/// The command line, checked as far as it can be without a repository.
struct Options {
  /// Null when `reply` is all there is to do.
  Command command = nullptr;
  /// The answer to `--help` or `--version`.
  std::string reply;

  SourceOptions source;
  EventOptions event;
  Strings paths;
  /// The pins to show; empty for all.
  Strings names;
  std::string format = "text";
  bool all = false;
  /// The rules to run or explain; empty for all.
  Strings rules;
  /// Nothing for `never`.
  std::optional<Severity> fail_on = Severity::warning;
  std::string since;
  bool fix = false;
  bool diff = false;
  /// Why the findings are to be ignored; empty without `--add-ignores`.
  std::string ignore_reason;
  bool online = false;
  /// Those that `online` may ask although they are private.
  Strings allowed_hosts;
  std::string why;
  bool post = false;
  /// Whose comment `post` keeps; empty for the token's owner.
  std::string author;
  /// How many commits to replay; 0 for none.
  std::size_t history = 0;
  /// The one that `graph` is about; empty for all.
  std::string workflow;
  bool with_plan = false;
  /// The file that `report` writes.
  std::string output;
  /// What `init` sets up; both when neither is asked for.
  bool hook = false;
  bool bot = false;
  /// What the bot's workflow `uses`; empty for this release.
  std::string action;
  /// The one that `completions` writes for.
  std::string shell;
};

/// `arguments` leaves out the program's name. Throws `Error`.
Options parse_options(const Strings& arguments);

}  // namespace willrun::cli
