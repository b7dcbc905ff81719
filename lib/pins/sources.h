#pragma once

#include <functional>
#include <map>

#include "pins/names.h"
#include "pins/pins.h"

/// The readers behind `collect`, one for each place where versions are written.
namespace willrun::pins {

constexpr std::string_view ci_folders = ".github .ci ci";

bool is_dockerfile(std::string_view name);
inline bool encloses(Span outer, Span inner) {
  return outer.file == inner.file && outer.offset <= inner.offset && inner.end() <= outer.end();
}
/// The job in whose text a place stands, if any.
const Job* job_at(const Workflow& workflow, Span place);
/// The version in the comment after a commit: `# v4.2.2`, `# tag=v4` or `# pin@v4`.
std::string_view commented_version(Span commit);

/// Actions, runners, runtimes and images, in workflows and in the given local actions.
void read_workflows(const JobGraph& graph, std::span<const JobInput> jobs, const Strings& action_folders,
                    Inventory& into);

/// What one command installs or downloads; the pins have no place yet.
std::vector<Pin> pins_in_command(const Strings& words);
/// `name:tag`; nothing without a tag, and for one that floats, as `latest` does.
std::optional<Pin> image_pin(std::string_view image);
/// Nothing when the address names no version.
std::optional<Pin> download_pin(std::string_view url);
/// The addresses that a `curl`, `wget` or `aria2c` command fetches.
std::vector<std::string_view> fetched_urls(const Strings& words);
/// What becomes of the download that is the first of `commands`.
void find_unverified(std::span<const Acquisition> commands, bool reached, Inventory& into);

/// Every command of a script in the order written, whether or not it runs, with the variables that are set once.
std::vector<Acquisition> written_commands(const shell::Script& script, std::vector<Evidence>& unknowns);
/// The same for `RUN` instructions; each `FROM` gives a `docker pull`.
std::vector<Acquisition> dockerfile_commands(const SourceFile& file, std::vector<Evidence>& unknowns);
/// Dated nightlies that are assigned to a variable or quoted as a requirement, in a script of any language.
std::vector<Pin> written_nightlies(const SourceFile& file, std::vector<Evidence>& unknowns);

/// A PEP 508 requirement, such as `Pillow[tests] >= 9, < 12; python_version > "3.9"`.
struct Requirement {
  std::string name;
  std::string_view specifier;
  bool has_marker = false;

  /// Nothing without a version specifier.
  static std::optional<Requirement> parse(std::string_view text);
  /// Nothing unless it asks for one version or one series.
  std::optional<Pin> pin() const;
};

/// As `Pin::indexes`, from a command's options or from those in a requirements file.
Strings indexes_in(const Strings& words);
Strings indexes_in(const SourceFile& requirements);
/// Adds those that another command asks for the same pin.
void add_indexes(Strings& indexes, Strings more);
/// Adds those that the same command is given in another way.
void apply_index_options(Strings& indexes, const Strings& options);
/// Applies the `PIP_` and `UV_` variables of each pin's jobs.
void add_index_settings(const JobGraph& graph, Inventory& inventory);

/// `indexes` are those of the commands that install the file.
void read_requirements(const SourceFile& file, const Jobs& jobs, Strings indexes, Inventory& into);
void read_pyproject(const SourceFile& file, Inventory& into);
void read_package_json(const yaml::Node& root, Inventory& into);

}  // namespace willrun::pins
