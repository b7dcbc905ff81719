// Values that are written under a name, and what such a name says.
#include "base/lists.h"
#include "base/path.h"
#include "base/regex.h"
#include "pins/sources.h"
#include "pins/survey/parts.h"

namespace willrun::pins {
namespace {

constexpr std::string_view runtimes = "python node go java ruby php dotnet rust swift zig dart flutter deno bun xcode";
constexpr std::string_view version_words = "version versions ver tag commit rev revision sha pin";
/// They tell which of a thing's versions it is.
constexpr std::string_view qualifiers =
    "prev previous old oldest min minimum max default base nightly stable latest pinned required expected supported "
    "gha ci pr build test git input inputs matrix windows linux macos";
/// With one of these, a name is that of a switch, of a part of a version or of the project's own.
constexpr std::string_view no_pin_words =
    "use skip no is has enable check force major minor patch new next current release cache api abi spec schema "
    "lockfile policy format run deployment";
/// The least version of one of these is what the product runs on, and nothing that CI fetches.
constexpr std::string_view platforms = "os sdk ios tvos watchos visionos iphoneos osx macosx android";
/// The version of one of these is a model of hardware.
constexpr std::string_view hardware = "soc chip chipset cpu gpu npu tpu mcu board device hardware hw arch";
constexpr std::string_view vague_names = "os package pkg image docker-image app project target system build wheel lib";

constexpr std::size_t sha256_digits = 64;

/// What an action sets up: `protoc` for `arduino/setup-protoc`, and `pnpm` for `pnpm/action-setup`.
std::string tool_of_action(std::string_view uses) {
  const auto segments = split(before(uses, '@'), '/');
  Strings words = words_of_name(segments.back());
  std::erase_if(words, [](const std::string& word) {
    return is_listed(word, "setup install installer action actions gha gh github get toolchain");
  });
  return usual_name(words.empty() ? to_lower(segments.front()) : join(words, "-"));
}

bool is_plain_name(std::string_view text) {
  static const Regex plain(R"([A-Za-z][\w.-]*)");
  return plain.matches_whole(text);
}

class KeyReader {
 public:
  explicit KeyReader(SurveyedFile& file) : file_(file) {}

  /// `context` is how expressions name the mapping's keys, and `owner` what a bare `version` in it belongs to.
  void read(const yaml::Node& node, std::string_view context, const std::string& owner) {
    for (const yaml::Node& item : node.items) read(item, context, owner);
    for (const auto& [key, value] : node.pairs) {
      const std::string& name = key.text();
      if (name == "exclude") continue;
      if (name == "inputs") {
        read_inputs(value);
        continue;
      }
      const std::string variable = context == "env" ? name : context.empty() ? "" : "matrix." + name;
      add(variable, thing_of(name, node, owner), value);
      read(value, name == "env" || name == "matrix" ? std::string_view(name) : context,
           name == "with" ? tool_of_action(node["uses"].text()) : "");
    }
  }

  /// A file that maps names to versions, and holds nothing else.
  void read_table(const yaml::Node& root) {
    for (const auto& [key, value] : root.pairs) add("", usual_name(normalized_name(key.text())), value);
  }

 private:
  void read_inputs(const yaml::Node& inputs) {
    const std::string_view own_path = file_.source->path();
    const std::string owner = path::stem(own_path) == "action" ? tool_of_action(path::parent(own_path)) : "";
    for (const auto& [name, input] : inputs.pairs) {
      for (const std::string_view key : {"default", "options"})
        add(key == "default" ? "inputs." + name.text() : "", thing_of(name.text(), {}, owner), input[key]);
    }
  }

  static std::string thing_of(const std::string& key, const yaml::Node& mapping, const std::string& owner) {
    if (key == "toolchain") return owner.empty() || contains(owner, "rust") ? "rust" : "";
    if (key == "ref") return normalized_name(path::name(mapping["repository"].text()));
    if (!key.ends_with("version")) return versioned_thing(key);
    // As in `{type: redis, version: 7.2}`.
    const std::string prefix(without_suffix(key, "version"));
    for (const char* sibling : {"type", "tool", "crate", "package", "operating_system", "os"}) {
      const std::string& named = mapping[prefix + sibling].text();
      if (is_plain_name(named) && !contains(named, "-latest")) return usual_name(normalized_name(named));
    }
    return prefix.empty() ? owner : versioned_thing(key);
  }

  void add(const std::string& variable, const std::string& thing, const yaml::Node& value) {
    if (variable.empty() && thing.empty()) return;
    for (const yaml::Node& item : value.as_list()) {
      if (!item.is_scalar()) continue;
      // An input may take several versions, a line for each or as a list in JSON.
      const std::string_view written = item.scalar.span().text();
      const bool is_list = !thing.empty() && !contains(written, "${{") && contains_any(written, "\n[");
      for (const std::string_view part : is_list ? split_words(written, " \r\n[],\"'") : std::vector{written})
        file_.values.push_back({variable, thing, file_.span_of(trim(part, "\"'"))});
    }
  }

  SurveyedFile& file_;
};

bool is_table_of_versions(const yaml::Node& root) {
  return std::ranges::all_of(root.pairs, [](const yaml::Pair& pair) {
    return contains(pair.value.text(), '.') && is_digit(bare_version(pair.value.text()).front());
  });
}

}  // namespace

Strings words_of_name(std::string_view name) {
  static const Regex hump("([a-z])([A-Z][a-z])");
  const std::string spaced = to_lower(hump.replace(name, R"(\1-\2)", true));
  const auto words = split_words(spaced, "-_. ");
  return {words.begin(), words.end()};
}

std::string versioned_thing(std::string_view name) {
  Strings words = words_of_name(name);
  if (words.size() == 1) return is_listed(usual_name(words.front()), runtimes) ? usual_name(words.front()) : "";
  const auto has_any = [&](std::string_view listed) {
    return std::ranges::any_of(words, [&](const std::string& word) { return is_listed(word, listed); });
  };
  if (has_any("min minimum target") && has_any(platforms)) return {};
  std::erase_if(words, [](const std::string& word) { return is_listed(word, qualifiers); });
  if (words == Strings{"rust", "toolchain"} || words == Strings{"rustup", "toolchain"}) return "rust";
  if (words.empty() || !is_listed(words.back(), version_words)) return {};
  std::erase_if(words, [](const std::string& word) { return is_listed(word, version_words); });
  if (words.size() > 1 && is_listed(words.back(), "package pkg")) words.pop_back();
  if (has_any(no_pin_words) || (!words.empty() && is_listed(words.back(), hardware))) return {};
  const std::string thing =
      usual_name(!words.empty() && is_listed(words.back(), runtimes) ? words.back() : join(words, "-"));
  return thing.size() < 2 || is_listed(thing, vague_names) || is_generic_word(thing) ? "" : thing;
}

std::optional<Pin> value_pin(std::string_view thing, Span value) {
  static const Regex version(R"([0-9a-f]{7,40}|(?:[A-Za-z]+[-/_]?)?v?\d[\w.+~:-]*)");
  // A tag may be followed by its commit.
  const std::string_view text = before(value.text(), '@');
  if (thing.empty() || !is_plain_name(thing) || !version.matches_whole(text) || is_listed(text, "0 1 0.0.0")) return {};
  // Nor is a checksum, or the commit that stands for none.
  if (text.size() >= sha256_digits || trim(text, "0").empty()) return {};
  const bool is_runtime = is_listed(thing, runtimes);
  const bool is_number = is_digit(bare_version(text).front());
  if (is_runtime && !is_number && !text.starts_with("pypy") && !nightly_date(text)) return {};
  value.length = static_cast<std::uint32_t>(text.size());
  return Pin{.kind = is_runtime        ? Kind::runtime
                     : is_commit(text) ? Kind::git
                                       : Kind::tool,
             .name = std::string(thing),
             .version = std::string(without_suffix(text, ".x")),
             .span = value};
}

void read_assignments(SurveyedFile& file) {
  static const Regex assignment(
      R"((?:^(?:ENV|ARG)\s+(\w+)\s+|(?:^|[\s;("'$:])([A-Za-z_]\w*)(?::\s*str)?\s*[:?]?=\s?))"
      R"(f?["']?(\$\{\w+:?[-=]["']?)?((?:\$\{\{[^}]*\}\}|[^\s"';,)=])(?:\$\{\{[^}]*\}\}|[^\s"';,)])*))");
  for (const std::string_view line : file.lines) {
    if (!contains(line, '=') && !line.starts_with("ENV")) continue;
    for (const Regex::Match& match : assignment.find_all(line)) {
      const std::string_view name = match[1].empty() ? match[2] : match[1];
      const std::string_view value = match[3].empty() ? match[4] : without_suffix(match[4], "}");
      // Python's other names are arguments and passing values.
      const bool is_constant = file.syntax != SurveyedFile::Syntax::python || name == to_upper(name);
      file.values.push_back(
          {std::string(name), file.sets_up && is_constant ? versioned_thing(name) : "", file.span_of(value)});
    }
  }
}

void read_keys(const yaml::Node& root, SurveyedFile& file) {
  KeyReader reader(file);
  if (root.pairs.size() > 1 && is_table_of_versions(root)) return reader.read_table(root);
  reader.read(root, "", "");
}

}  // namespace willrun::pins
