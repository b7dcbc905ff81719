#pragma once

#include <map>

#include "pins/pins.h"

/// The readers behind `survey`. They go by the text of files in any language, where `collect` follows what jobs run.
namespace willrun::pins {

/// A value that is written under a name: a variable, a constant, a build argument or a YAML key.
struct NamedValue {
  /// How the file's other text refers to it, as in `KIT_VERSION` or `matrix.kit`; empty when nothing can.
  std::string variable;
  /// What its name says it is a version of; empty when it says no such thing.
  std::string thing;
  /// Without quotes.
  Span span;
};

/// A file that CI reads, or that stands among those.
struct SurveyedFile {
  enum class Syntax : std::uint8_t { script, python, yaml, manifest };

  const SourceFile* source = nullptr;
  Syntax syntax = Syntax::script;
  /// False for a program that a job merely runs, whose constants and addresses are its own business.
  bool sets_up = true;
  /// Without comments and docstrings. A line that ends in a backslash is one with the next.
  std::vector<std::string_view> lines;
  /// In the order written.
  std::vector<NamedValue> values;
  /// The Python modules that it takes constants from.
  std::vector<const SurveyedFile*> imports;

  Span span_of(std::string_view part) const {
    return Span::of(*source, static_cast<std::size_t>(part.data() - source->text().data()), part.size());
  }
};

using SurveyedFiles = std::map<std::string, SurveyedFile, std::less<>>;

/// Tells which top-level jobs come to a place.
class PlaceUsers {
 public:
  PlaceUsers(const JobGraph& graph, std::span<const JobInput> jobs);

  Jobs of(Span place) const;
  /// The files that jobs use, other than tests.
  const std::map<std::string_view, Jobs>& files() const { return files_; }

 private:
  const Jobs& of_job(const Workflow& workflow, const Job& job) const;

  const JobGraph& graph_;
  std::map<const Job*, const Footprint*> footprints_;
  std::map<std::string_view, Jobs> files_;
  mutable std::map<const Job*, Jobs> callers_;
};

SurveyedFiles read_surveyed_files(const Footprints& footprints, const Tree& tree, const PlaceUsers& users);

/// The assignments in a file's lines, in any language.
void read_assignments(SurveyedFile& file);
/// The scalars of a workflow, an action or a file of data.
void read_keys(const yaml::Node& root, SurveyedFile& file);
/// `cudaVersion` is `cuda` and `version`.
Strings words_of_name(std::string_view name);
/// `openssl` for `OPENSSL_PREV_VERSION`, and `node` for `node`; empty when the name is not that of a version.
std::string versioned_thing(std::string_view name);
/// A pin of a thing at a value; nothing when the value is no version, tag or commit.
std::optional<Pin> value_pin(std::string_view thing, Span value);

/// The requirements, addresses, images and clones in a file's text, with its variables filled in.
void read_words(const SurveyedFile& file, std::vector<Pin>& into);
/// The versions that pyenv, uv, nvm, rustup and their like are given.
void read_version_managers(const SurveyedFile& file, std::vector<Pin>& into);
/// Whether the whole file is there to hold versions, as `.nvmrc` and `ci_commit_pins/kit.txt` are.
bool is_version_file(std::string_view file);
void read_version_file(const SurveyedFile& file, std::vector<Pin>& into);
/// The revisions of pre-commit's hooks, and what `uses:` pins besides actions.
void read_references(const yaml::Node& root, std::vector<Pin>& into);
/// Adds the other places where a known version stands under the name of its thing, or is unmistakable.
void add_repeats(const SurveyedFiles& files, std::vector<Pin>& pins);

}  // namespace willrun::pins
