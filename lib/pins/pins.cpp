#include "pins/pins.h"

#include <fmt/format.h>

#include <set>
#include <tuple>

#include "base/command_line.h"
#include "base/limits.h"
#include "base/lists.h"
#include "base/partial_text.h"
#include "base/path.h"
#include "base/regex.h"
#include "pins/copies.h"
#include "pins/sources.h"

namespace willrun::pins {
namespace {

bool is_requirements_file(std::string_view file) {
  return file.ends_with(".txt") && (contains(file, "requirements") || contains(file, "constraints"));
}

/// Spares most scripts from being walked.
bool may_acquire(std::string_view script) {
  const auto names_any = [&](std::string_view words) {
    return std::ranges::any_of(split_words(words), [&](std::string_view word) { return contains(script, word); });
  };
  return names_any("curl wget aria2c npm npx yarn cargo docker conda mamba") ||
         (names_any("pip uv poetry") && contains(script, "=="));
}

/// Whether a version is the whole of a variable's or a key's value, or an item of a list.
bool is_whole_value(Span span) {
  const std::string& text = span.file->text();
  return (span.offset == 0 || contains("=\"' [-v", text[span.offset - 1])) &&
         (span.end() == text.size() || contains("\"' ,]}\r\n", text[span.end()]));
}

/// Where the version that a command takes is written: in the command, or else in an assignment, a matrix or a file
/// that the job reads. The command itself when that is not clear.
Span origin(const Pin& pin, Span command, const Tree& tree, const Trace* trace, std::size_t& bytes_searched) {
  std::vector<Span> named;
  std::vector<Span> whole;
  const auto search = [&](const SourceFile& file) {
    bytes_searched += file.text().size();
    if (bytes_searched > limits::pin_search_bytes) return;
    for (const Span& span : occurrences(file, pin.version)) {
      if (is_in_comment(span)) continue;
      // After a space or a `^` it is more likely prose or a pattern.
      const bool attached = span.offset > 0 && contains("=@-_/v\"'", file.text()[span.offset - 1]);
      if ((attached || is_whole_value(span)) && line_names(span, pin.name)) named.push_back(span);
      if (is_whole_value(span)) whole.push_back(span);
    }
  };
  // Another package of the command may have the same version.
  for (const std::string& start : {pin.name + "==", pin.name + '@', std::string()}) {
    if (const std::size_t at = command.text().find(start + pin.version); at != std::string_view::npos)
      return Span::of(*command.file, command.offset + at + start.size(), pin.version.size());
  }
  search(*command.file);
  if (named.empty() && whole.empty() && trace) {
    for (const FileUse& use : trace->uses) {
      const SourceFile* file = use.interpreted || use.path.ends_with(".txt") ? tree.read(use.path) : nullptr;
      if (file) search(*file);
    }
  }
  const auto assigned = std::ranges::find_first_of(named, whole);
  if (assigned != named.end()) return *assigned;
  if (!named.empty()) return named.front();
  return whole.size() == 1 ? whole.front() : command;
}

class Collector {
 public:
  Collector(const CiModel& model, const Footprints& footprints)
      : model_(model), footprints_(footprints), tree_(model.tree()) {}

  Inventory collect(std::span<const JobInput> jobs) && {
    for (const JobInput& job : jobs) {
      if (job.footprint) read_footprint(*job.footprint);
    }
    add_unreached_files();
    for (const auto& [file, users] : files_) read_file(file, users);
    mark_varied_commands();
    read_workflows(model_.graph(), jobs, action_folders_, inventory_);
    add_loose_nightlies();
    merge_repeats();
    list_excess_ranges();
    inventory_.jobs.assign(jobs.begin(), jobs.end());
    add_index_settings(model_.graph(), inventory_);
    return std::move(inventory_);
  }

 private:
  /// The indexes of the pins from one way in which a command was seen to expand.
  struct Expansion {
    std::size_t first = 0;
    std::size_t end = 0;
  };

  void read_footprint(const Footprint& job) {
    for (const FileUse& use : job.uses) {
      if (use.is_directory() || use.kind == UseKind::reads || use.kind == UseKind::tests) continue;
      Jobs& users = files_[use.path];
      if (use.certainty >= Certainty::conditional) users.push_back(&job);
    }
    for (const auto& trace : job.traces) {
      for (std::size_t index = 0; index < trace->acquisitions.size(); ++index) {
        const Expansion& expansion = expand(*trace, index);
        for (std::size_t pin = expansion.first; pin < expansion.end; ++pin) {
          Jobs& users = inventory_.pins[pin].jobs;
          if (users.empty() || users.back() != &job) users.push_back(&job);
        }
      }
    }
  }

  const Expansion& expand(const Trace& trace, std::size_t index) {
    const Acquisition& command = trace.acquisitions[index];
    const auto [entry, added] = expansions_[{command.span.file, command.span.offset}].try_emplace(command.words);
    if (added) {
      entry->second.first = inventory_.pins.size();
      read_command(std::span(trace.acquisitions).subspan(index), &trace, true);
      entry->second.end = inventory_.pins.size();
    }
    return entry->second;
  }

  /// Reads the first of the commands.
  void read_command(std::span<const Acquisition> commands, const Trace* trace, bool reached) {
    const Acquisition& command = commands.front();
    if (!command.span) return;
    for (Pin& pin : pins_in_command(command.words)) {
      const bool was_within_limit = bytes_searched_ <= limits::pin_search_bytes;
      pin.span = origin(pin, command.span, tree_, trace, bytes_searched_);
      if (was_within_limit && bytes_searched_ > limits::pin_search_bytes) {
        inventory_.unknowns.push_back(
            {command.span,
             fmt::format("from here on, versions are not traced to where they are written: {} MiB have been searched",
                         limits::pin_search_bytes / limits::mebibyte)});
      }
      const bool inline_version = encloses(command.span, pin.span);
      if (!inline_version) pin.use = command.span;
      // Without a trace, a variable may have been overridden, as a Dockerfile's `ARG` often is.
      pin.reached = reached && (trace || inline_version);
      inventory_.pins.push_back(std::move(pin));
    }
    find_unverified(commands, reached, inventory_);
    for (const std::string& file : option_values(command.words, "-r --requirement -c --constraint")) {
      const Strings indexes = indexes_in(command.words);
      add_indexes(file_indexes_.try_emplace(std::string(path::name(file)), indexes).first->second, indexes);
    }
  }

  void read_written(const std::vector<Acquisition>& commands, bool reached) {
    for (std::size_t index = 0; index < commands.size(); ++index) {
      const Span span = commands[index].span;
      if (!expansions_.contains({span.file, span.offset}))
        read_command(std::span(commands).subspan(index), nullptr, reached);
    }
  }

  void add_unreached_files() {
    for (const std::string_view folder : split_words(ci_folders)) {
      for (const Entry& entry : tree_.under(folder)) files_.try_emplace(entry.path);
    }
    for (const Entry& entry : tree_.entries()) {
      if (!contains(entry.path, '/')) files_.try_emplace(entry.path);
    }
  }

  void read_file(std::string_view file, const Jobs& users) {
    const std::string_view name = path::name(file);
    if (name == "action.yml" || name == "action.yaml") action_folders_.emplace_back(path::parent(file));
    if (name == "package.json") return read_package_json(footprints_.document(std::string(file)), inventory_);
    const bool requirements =
        is_requirements_file(file) || (name.ends_with(".txt") && name != "CMakeLists.txt" && !users.empty());
    const bool python = name.ends_with(".py") && !name.starts_with("test_");
    const bool bash = name.ends_with(".sh") || name.ends_with(".bash");
    const bool wanted = requirements || python || bash || is_dockerfile(name) || name == "pyproject.toml";
    const SourceFile* source = wanted ? tree_.read(file) : nullptr;
    if (!source) return;
    if (requirements) return read_requirements(*source, users, indexes_for(name, users), inventory_);
    if (name == "pyproject.toml") return read_pyproject(*source, inventory_);
    if (is_dockerfile(name)) return read_written(dockerfile_commands(*source, inventory_.unknowns), !users.empty());
    if (bash && may_acquire(source->text()))
      read_written(written_commands(model_.script(*source), inventory_.unknowns), false);
    for (Pin& pin : written_nightlies(*source, inventory_.unknowns)) {
      // We follow a shell variable into commands, but cannot follow Python.
      if (python) pin.jobs = users;
      pin.reached = !pin.jobs.empty();
      pin.indexes = {std::string(unknown_text)};
      loose_nightlies_.push_back(std::move(pin));
    }
  }

  Strings indexes_for(std::string_view name, const Jobs& users) const {
    const auto known = file_indexes_.find(name);
    if (known != file_indexes_.end()) return known->second;
    // It is installed through another file, or by a program whose options we do not see.
    return users.empty() ? Strings() : Strings{std::string(default_index), std::string(unknown_text)};
  }

  /// A command that takes several versions of one thing does so on purpose.
  void mark_varied_commands() {
    std::map<std::pair<Span, std::string_view>, std::set<std::string_view>> versions;
    for (const Pin& pin : inventory_.pins) {
      if (pin.use) versions[{pin.use, pin.name}].insert(pin.version);
    }
    for (Pin& pin : inventory_.pins) pin.varied = pin.varied || (pin.use && versions[{pin.use, pin.name}].size() > 1);
  }

  /// Adds those that no command was seen to take.
  void add_loose_nightlies() {
    std::set<std::pair<const SourceFile*, int>> taken;
    for (const Pin& pin : inventory_.pins) {
      if (!nightly_date(pin.version)) continue;
      taken.emplace(pin.span.file, pin.span.line());
      // The variable may hold only the date of a longer version.
      std::erase_if(loose_nightlies_, [&](const Pin& loose) {
        return loose.span.file == pin.span.file && !loose.reached && pin.version.ends_with(loose.version);
      });
    }
    for (Pin& pin : loose_nightlies_) {
      if (!taken.contains({pin.span.file, pin.span.line()})) inventory_.pins.push_back(std::move(pin));
    }
  }

  void merge_repeats() {
    const auto key = [](const Pin& pin) { return std::tie(pin.name, pin.span, pin.version); };
    std::ranges::stable_sort(inventory_.pins, {}, key);
    std::vector<Pin> merged;
    for (Pin& pin : inventory_.pins) {
      if (merged.empty() || key(merged.back()) != key(pin)) {
        merged.push_back(std::move(pin));
        continue;
      }
      merged.back().reached = merged.back().reached || pin.reached;
      merged.back().varied = merged.back().varied || pin.varied;
      append(merged.back().jobs, pin.jobs);
      add_indexes(merged.back().indexes, pin.indexes);
      if (merged.back().address.empty()) merged.back().address = pin.address;
    }
    inventory_.pins = std::move(merged);
    std::ranges::stable_sort(inventory_.ranges, {}, [](const Range& each) { return std::tie(each.name, each.span); });
    std::ranges::stable_sort(inventory_.unverified, {},
                             [](const UnverifiedDownload& each) { return std::tie(each.fetch, each.url); });
  }

  /// Those that pins are not compared with. The ranges are sorted by name.
  void list_excess_ranges() {
    // A file that is listed already needs no second entry.
    std::set<const SourceFile*> listed;
    for (const Evidence& unknown : inventory_.unknowns) listed.insert(unknown.span.file);
    std::string_view name;
    std::size_t count = 0;
    for (const Range& range : inventory_.ranges) {
      count = std::exchange(name, range.name) == range.name ? count + 1 : 1;
      if (listed.contains(range.span.file)) continue;
      if (count == limits::versions_for_name + 1) {
        inventory_.unknowns.push_back(
            {range.span, fmt::format("`{}` has more than {} ranges, so no pin is compared with them", range.name,
                                     limits::versions_for_name)});
      }
      if (range.text.size() > limits::pin_word_bytes ||
          split_words(range.text, " ,|<>=!~^").size() > limits::bounds_in_series)
        inventory_.unknowns.push_back({range.span, "this range is too long to be compared with every pin"});
    }
  }

  const CiModel& model_;
  const Footprints& footprints_;
  const Tree& tree_;
  Inventory inventory_;
  /// The files that may hold a version, with the jobs that install or run each.
  std::map<std::string_view, Jobs> files_;
  std::map<std::pair<const SourceFile*, std::uint32_t>, std::map<Strings, Expansion>> expansions_;
  /// By the name of a requirements file, the indexes of the commands that install one of that name.
  TextMap<Strings> file_indexes_;
  std::size_t bytes_searched_ = 0;
  Strings action_folders_;
  std::vector<Pin> loose_nightlies_;
};

}  // namespace

bool is_dockerfile(std::string_view name) {
  return name.starts_with("Dockerfile") || name.ends_with(".Dockerfile") || name.ends_with(".dockerfile");
}

Inventory collect(const CiModel& model, const Footprints& footprints, std::span<const JobInput> jobs) {
  return Collector(model, footprints).collect(jobs);
}

std::vector<std::span<const Pin>> by_name(const Inventory& inventory) {
  std::vector<std::span<const Pin>> groups;
  for (auto first = inventory.pins.begin(); first != inventory.pins.end();) {
    const auto end = std::find_if(first, inventory.pins.end(), [&](const Pin& pin) { return pin.name != first->name; });
    groups.emplace_back(first, end);
    first = end;
  }
  return groups;
}

std::optional<Date> nightly_date(std::string_view version) {
  if (!contains(version, "dev") && !contains(version, "nightly")) return std::nullopt;
  static const Regex dated(R"((?:dev|nightly)[-_./]?(20\d{6}|20\d\d-\d\d-\d\d))");
  const auto match = dated.find(version);
  return match ? Date::parse((*match)[1]) : std::nullopt;
}

}  // namespace willrun::pins
