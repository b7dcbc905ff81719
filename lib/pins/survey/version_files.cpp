// Files and keys whose only job is to hold a version.
#include "base/path.h"
#include "base/regex.h"
#include "pins/sources.h"
#include "pins/survey/parts.h"

namespace willrun::pins {
namespace {

/// What the one version in a file is of; empty for any other file.
std::string thing_in_file(std::string_view file) {
  const std::string_view name = path::name(file);
  if (name == ".nvmrc") return "node";
  if (path::stem(file) == "rust-toolchain") return "rust";
  if (!is_one_of(path::extension(file), {"", ".txt"})) return {};
  const std::string folder = normalized_name(path::name(path::parent(file)));
  if (folder == "pins" || folder.ends_with("-pins")) return usual_name(normalized_name(path::stem(file)));
  return name.ends_with("version") || name.ends_with(".txt") ? versioned_thing(path::stem(file)) : "";
}

void add_reference(std::optional<Pin> pin, Kind kind, std::vector<Pin>& into) {
  if (!pin) return;
  pin->kind = kind;
  into.push_back(std::move(*pin));
}

void read_hooks(const yaml::Node& repository, std::vector<Pin>& into) {
  static const Regex wrapping("^mirrors?-|(?:-pre-?commit|-mirror|-py)+$");
  const std::string& address = repository["repo"].text();
  const std::string name = wrapping.replace(normalized_name(without_suffix(path::name(address), ".git")), "", true);
  auto pin = value_pin(name, repository["rev"].scalar.span());
  if (!pin) return;
  // Many owners have a repository of this name.
  if (name == "pre-commit-hooks") pin->name = to_lower(path::name(path::parent(address))).append("/").append(name);
  pin->ref = pin->version;
  pin->address = address;
  // `pre-commit autoupdate --freeze` leaves the tag in a comment.
  if (const std::string_view tag = commented_version(pin->span); is_commit(pin->ref) && !tag.empty())
    pin->version = tag;
  add_reference(std::move(pin), Kind::hook, into);
}

void read_uses(const yaml::Node& uses, bool is_job, std::vector<Pin>& into) {
  const std::string_view target = before(uses.text(), '@');
  const std::string_view ref = after(uses.text(), '@');
  if (ref.empty()) return;
  if (is_job) {
    const std::string_view owner = before(target, '/');
    const std::string_view version = is_commit(ref) ? commented_version(uses.span) : "";
    into.push_back({.kind = Kind::action,
                    .name = to_lower(target.substr(0, target.find('/', owner.size() + 1))),
                    .version = std::string(version),
                    .span = uses.span,
                    .ref = std::string(ref)});
  } else if (target == "dtolnay/rust-toolchain" && contains(ref, '.')) {
    // This action has a branch for each Rust release.
    add_reference(value_pin("rust", uses.scalar.locate(target.size() + 1, ref.size())), Kind::runtime, into);
  }
}

}  // namespace

bool is_version_file(std::string_view file) {
  return path::name(file) == ".tool-versions" || !thing_in_file(file).empty();
}

void read_version_file(const SurveyedFile& file, std::vector<Pin>& into) {
  const std::string thing = thing_in_file(file.source->path());
  for (const std::string_view line : file.lines) {
    const auto words = split_words(line, " \t\"'=");
    const bool is_row = words.size() == 2 && (thing.empty() || words.front() == "channel");
    if (!is_row && (words.size() != 1 || file.lines.size() != 1)) continue;
    const std::string name = thing.empty() ? usual_name(to_lower(words.front())) : thing;
    if (auto pin = value_pin(name, file.span_of(words.back()))) into.push_back(std::move(*pin));
  }
}

void read_references(const yaml::Node& root, std::vector<Pin>& into) {
  for (const yaml::Node& repository : root["repos"].items) read_hooks(repository, into);
  for (const yaml::Node& step : root["runs"]["steps"].items) read_uses(step["uses"], false, into);
  for (const auto& [id, job] : root["jobs"].pairs) {
    read_uses(job["uses"], true, into);
    for (const yaml::Node& step : job["steps"].items) read_uses(step["uses"], false, into);
  }
}

}  // namespace willrun::pins
