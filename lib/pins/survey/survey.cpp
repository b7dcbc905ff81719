// Joins what the readers find with what jobs were seen to take.
#include <set>

#include "base/lists.h"
#include "base/path.h"
#include "base/regex.h"
#include "pins/sources.h"
#include "pins/survey/parts.h"

namespace willrun::pins {
namespace {

using Line = std::pair<const SourceFile*, int>;

Line line_of(Span span) { return {span.file, span.line()}; }

/// False for one that could only be placed at the command or key that takes it.
bool is_placed(const Pin& pin) {
  return pin.kind == Kind::action || !pin.parts.empty() || pin.version.empty() ||
         (contains(pin.span.text(), pin.version) && !contains(pin.span.text(), '\n'));
}

/// Whether its name is only our guess from an address, which its maintainers' own name for it should replace.
bool is_named_by_address(const Pin& pin) { return pin.kind == Kind::download || pin.kind == Kind::git; }

class Survey {
 public:
  Survey(const CiModel& model, const Footprints& footprints, Inventory& inventory)
      : footprints_(footprints),
        users_(model.graph(), inventory.jobs),
        files_(read_surveyed_files(footprints, model.tree(), users_)),
        pins_(inventory.pins) {}

  void run() {
    std::erase_if(pins_, [](const Pin& pin) { return pin.name == action_runtime; });
    for (Pin& pin : pins_) {
      if (pin.kind == Kind::action || pin.kind == Kind::runner || pin.kind == Kind::image || pin.kind == Kind::runtime)
        give_jobs(pin, pin.reached);
    }
    const std::size_t collected = pins_.size();
    add_written();
    add_values();
    settle_unplaced();
    name_commits();
    drop_built_images();
    add_repeats(files_, pins_);
    for (Pin& pin : std::span(pins_).subspan(collected)) give_jobs(pin, true);
    std::erase_if(pins_, [](const Pin& pin) { return !pin.span; });
    std::ranges::stable_sort(pins_, {}, [](const Pin& pin) { return std::tie(pin.name, pin.span, pin.version); });
  }

 private:
  void give_jobs(Pin& pin, bool may_be_used) const {
    if (!may_be_used || !pin.span) return;
    pin.jobs = users_.of(pin.use ? pin.use : pin.span);
    // A command that a job runs would have been collected, unless it is Python's.
    pin.reached =
        pin.reached ||
        (!pin.jobs.empty() && (pin.kind == Kind::hook || pin.kind == Kind::action || pin.use.path().ends_with(".py")));
  }

  void add_written() {
    std::vector<Pin> written;
    for (const auto& [file_path, file] : files_) {
      if (is_version_file(file_path)) read_version_file(file, written);
      if (file.syntax == SurveyedFile::Syntax::yaml) read_references(footprints_.document(file_path), written);
      read_words(file, written);
      read_version_managers(file, written);
    }
    std::map<std::pair<Line, std::string>, std::vector<std::size_t>> known;
    for (std::size_t index = 0; index < pins_.size(); ++index)
      known[{line_of(pins_[index].span), pins_[index].version}].push_back(index);
    for (Pin& pin : written) {
      bool is_new = true;
      for (const Span place : with_parts(pin)) {
        for (const std::size_t index : known[{line_of(place), pin.version}]) {
          Pin& twin = pins_[index];
          // A nightly that no command was seen to take is named after its variable.
          if (twin.name != pin.name && !(nightly_date(pin.version) && !twin.use)) continue;
          twin.name = pin.name;
          if (!pin.parts.empty()) add_all_unique(twin.parts, with_parts(pin));
          if (twin.jobs.empty() && pin.use.path().ends_with(".py")) twin.jobs = users_.of(pin.use);
          is_new = false;
        }
      }
      if (is_new) pins_.push_back(std::move(pin));
    }
  }

  static std::vector<Span> with_parts(const Pin& pin) {
    std::vector<Span> places{pin.span};
    append(places, pin.parts);
    return places;
  }

  /// A value that a known pin is made of takes no row of its own, and lends that pin its name if it needs one.
  void add_values() {
    std::map<Span, std::vector<std::size_t>> taking;
    for (std::size_t index = 0; index < pins_.size(); ++index) {
      for (const Span place : with_parts(pins_[index])) taking[place].push_back(index);
    }
    std::vector<Pin> free;
    std::map<std::pair<std::string, std::string>, Pin> as_written;
    // What a file's other values of the same name turned out to be.
    std::map<std::pair<const SourceFile*, std::string>, std::pair<Kind, std::string>> packages;
    for (const auto& [file_path, file] : files_) {
      for (const NamedValue& value : file.values) {
        std::optional<Pin> own = value_pin(value.thing, value.span);
        if (!own) continue;
        bool is_taken = false;
        // A quoted YAML value starts at its quote.
        const Span start = Span::of(*file.source, value.span.offset - std::min(value.span.offset, 1U));
        for (auto place = taking.lower_bound(start);
             place != taking.end() && place->first.file == file.source && place->first.offset < value.span.end();
             ++place) {
          for (const std::size_t index : place->second) {
            Pin& pin = pins_[index];
            if (pin.kind == Kind::runner || (pin.kind == Kind::image && path::name(pin.name) != own->name)) continue;
            is_taken = true;
            if (place->first != pin.span) continue;
            if (!is_named_by_address(pin)) {
              if (pin.kind != Kind::runtime) packages.try_emplace({file.source, own->name}, pin.kind, pin.name);
              continue;
            }
            as_written.try_emplace({pin.name, pin.version}, *own);
          }
        }
        if (!is_taken) free.push_back(std::move(*own));
      }
    }
    for (Pin& pin : pins_) {
      const auto written = is_named_by_address(pin) ? as_written.find({pin.name, pin.version}) : as_written.end();
      if (written == as_written.end()) continue;
      const Pin& value = written->second;
      if (name_key(value.name) != name_key(pin.name)) pin.name = value.name;
      if (pin.kind != Kind::download || !contains(value.version, pin.version)) continue;
      pin.version = bare_version(value.version);
      if (encloses(value.span, pin.span)) pin.span = value.span;
    }
    for (Pin& pin : free) {
      const auto package = packages.find({pin.span.file, pin.name});
      if (package != packages.end() && pin.kind == Kind::tool) {
        pin.name = package->second.second;
        if (package->second.first == Kind::image) pin.kind = Kind::image;
      }
      pins_.push_back(std::move(pin));
    }
  }

  /// Moves each to where its version was found to be written, by preference in the same file.
  void settle_unplaced() {
    std::map<std::pair<std::string, std::string_view>, std::vector<Pin*>> placed;
    const auto key = [](const Pin& pin) { return std::pair(name_key(pin.name), bare_version(pin.version)); };
    for (Pin& pin : pins_) {
      if (is_placed(pin)) placed[key(pin)].push_back(&pin);
    }
    for (Pin& pin : pins_) {
      if (is_placed(pin)) continue;
      // What is passed down through inputs may be known by the first word of its name, as `cni` is for `cni-plugins`.
      if (placed[key(pin)].empty() && is_named_by_address(pin)) {
        for (Pin* value : placed[{name_key(before(pin.name, '-')), bare_version(pin.version)}]) {
          if (value->kind != Kind::tool) continue;
          value->name = pin.name;
          placed[key(pin)].push_back(value);
        }
      }
      const std::vector<Pin*>& twins = placed[key(pin)];
      if (twins.empty()) {
        // A tag that is written nowhere is one that the job makes up.
        if (pin.kind == Kind::image && is_commit(pin.version)) pin.span = {};
        continue;
      }
      const Pin& twin =
          **std::ranges::max_element(twins, {}, [&](const Pin* each) { return each->span.file == pin.span.file; });
      pin.use = pin.span;
      pin.span = twin.span;
      pin.parts = twin.parts;
    }
  }

  /// An image is not fetched by the file that builds it.
  void drop_built_images() {
    static const Regex builds(R"(\b(?:docker|podman|buildah)\s+(?:buildx\s+|image\s+)?(?:build|bud)\s|^tags:)");
    static const Regex tag(R"((?:\s-t|\s--tag|^tags:)[\s=]+["']?([\w./:-]+))");
    std::set<std::tuple<const SourceFile*, std::string, std::string>> built;
    for (const auto& [file_path, file] : files_) {
      for (const std::string_view line : file.lines) {
        const auto command = builds.find(line);
        if (!command) continue;
        // A later command's `-t` asks for a terminal.
        const std::string_view rest(command->front().data(), line.data() + line.size());
        for (const Regex::Match& match : tag.find_all(rest.substr(0, rest.find_first_of(";&")))) {
          if (const auto image = image_pin(match[1])) built.emplace(file.source, image->name, image->version);
        }
      }
    }
    for (Pin& pin : pins_) {
      if (pin.kind == Kind::image && built.contains({pin.span.file, pin.name, pin.version})) pin.span = {};
    }
  }

  /// An action's commit has the version that a comment gives it anywhere.
  void name_commits() {
    std::map<std::string, std::string> versions;
    for (const Pin& pin : pins_) {
      if (pin.kind == Kind::action && is_commit(pin.ref) && !pin.version.empty())
        versions.try_emplace(pin.ref, pin.version);
    }
    for (Pin& pin : pins_) {
      if (pin.kind == Kind::action && pin.version.empty() && versions.contains(pin.ref))
        pin.version = versions.at(pin.ref);
    }
  }

  const Footprints& footprints_;
  PlaceUsers users_;
  SurveyedFiles files_;
  std::vector<Pin>& pins_;
};

}  // namespace

Inventory survey(const CiModel& model, const Footprints& footprints, Inventory collected) {
  Survey(model, footprints, collected).run();
  return collected;
}

}  // namespace willrun::pins
