// The other places where a known version is written, such as `python3.12` and a cache's key.
#include <set>

#include "base/limits.h"
#include "base/path.h"
#include "base/regex.h"
#include "pins/sources.h"
#include "pins/survey/parts.h"

namespace willrun::pins {
namespace {

constexpr CharacterSet digits = "0123456789";
constexpr CharacterSet numerals = "0123456789.";

std::string_view leading_number(std::string_view text) { return trim(text.substr(0, numerals.skip(text)), "."); }

/// Whether the text ends in the name, with only punctuation, a `v` or the word `version` after it.
bool ends_in_name(std::string_view lead, std::string_view name) {
  const auto hyphenated = [](std::string text) {
    std::ranges::replace_if(text, CharacterSet(" \t\"'=:@/([,$~^"), '-');
    return normalized_name(text);
  };
  const std::string words = '-' + hyphenated(replace_all(lead, "\\n", " "));
  return without_suffix(without_suffix(words, "-v"), "-version").ends_with('-' + hyphenated(std::string(name)));
}

/// `lead` and `rest` are the text before the number and from it on.
bool repeats(const Pin& pin, std::string_view lead, std::string_view rest, bool in_yaml) {
  const auto [name, whole] = listed_as(pin);
  const std::string_view version = bare_version(whole);
  if (!rest.starts_with(version)) return false;
  const std::string_view tail = rest.substr(version.size());
  const char next = tail.empty() ? ' ' : tail.front();
  if (is_letter(next) || is_digit(next) || (next == '.' && tail.size() > 1 && is_digit(tail[1]))) return false;
  if (pin.kind != Kind::runner && pin.kind != Kind::image) {
    // Neither a bound nor a package's classifier is a pin, and an image's tag is another thing's version.
    const bool is_tag = lead.ends_with(':') && pin.kind != Kind::runtime;
    return !is_tag && !lead.ends_with(":: ") && !trim(lead, " =").ends_with('>') && contains(version, '.') &&
           ends_in_name(lead, name);
  }
  const std::string start = std::string(name) + (pin.kind == Kind::runner ? '-' : ':');
  if (contains("-_", next) || !lead.ends_with(start) || (pin.kind == Kind::runner && !in_yaml)) return false;
  return lead.size() == start.size() || contains(" \"'[,=", lead[lead.size() - start.size() - 1]);
}

/// A series without its dot, as tags write it: `126` for 12.6. Empty for any other version.
std::string undotted(std::string_view version) {
  static const Regex series(R"(\d+(?:\.\d+)?)");
  return series.matches_whole(version) ? replace_all(version, ".", "") : "";
}

/// Whether the text ends in how a wheel's or a package's name starts for this thing: `cu126`, `cp312`, `openjdk-11`.
bool ends_in_tag_prefix(std::string_view lead, std::string_view name) {
  static const Regex word(R"((?:^|[^\w])([a-z]+)-?$)");
  static const std::map<std::string_view, std::string_view> prefixes{
      {"cuda", "cu cuda"}, {"python", "cp py python"}, {"java", "java jdk openjdk temurin"}};
  const auto own = prefixes.find(name);
  const auto match = own == prefixes.end() ? std::nullopt : word.find(lead);
  return match && is_listed((*match)[1], own->second);
}

/// Whether a script tests for the quoted number that comes after `lead`.
bool is_tested_for(std::string_view lead, std::string_view tail) {
  static const Regex test(R"((?:\s[=!]?=|\bgrep(?: -\w+)*) +["']v?$)");
  return !tail.empty() && contains("\"'", tail.front()) && test.found_in(lead);
}

/// The keys, functions and lists around a line, by indentation, which serves YAML, JSON and scripts alike.
class EnclosingKeys {
 public:
  /// Takes each line in order, and returns the nearest key above it that says what its values are.
  std::string_view enter(const SurveyedFile& file, std::string_view line) {
    static const Regex subject(R"(^["']?(?:language|lang|tool|runtime)["']?:\s*["']?([\w.-]+)["']?,?$)");
    static const Regex opening(
        R"(^["']?([\w.-]+)["']?:\s*[\[{|>]?-?$|^def (\w+)\(.*:$|^(\w+)(?::[^=]+)?\s*=\s*[\[({]$)");
    const std::string_view content = without_prefix(line, "- ");
    const std::string_view above = std::string_view(file.source->text()).substr(0, file.span_of(content).offset);
    const std::size_t indent = above.size() - (above.find_last_of("\r\n") + 1);
    while (!open_.empty() && open_.back().first >= indent) open_.pop_back();
    const std::string_view key = open_.empty() ? "" : open_.back().second;
    if (const auto match = opening.find(content)) {
      const std::string_view name = *std::max_element(match->begin() + 1, match->end());
      open_.emplace_back(indent, is_neutral(name) ? key : name);
    } else if (const auto named = subject.find(content)) {
      // It says what the keys beside it are about.
      open_.emplace_back(indent - std::min<std::size_t>(indent, 1), (*named)[1]);
    }
    return key;
  }

  static bool is_neutral(std::string_view key) { return is_listed(key, "default options value version versions else"); }

 private:
  std::vector<std::pair<std::size_t, std::string_view>> open_;
};

/// The key, variable or option whose value, or one of whose values, comes after `lead`.
std::string_view governing_name(std::string_view lead, std::string_view enclosing) {
  static const Regex earlier_values(R"((?:[\s"'\[,\\]|\bv?\d[\w.]*)*(?:\bv)?$)");
  static const Regex choice(R"(["']?\$\{\{[^}]*(?:&&|\|\||fromJ(?:SON|son)\()$)");
  static const Regex naming(
      R"((?:^|[^\w.-])(?:(?:-[DP])?([\w.-]+)\\?["']?\s*(?::-?|[:?=]?=\(?)|--([\w-]+)|for\s+(\w+)\s+in)$)");
  // An image's tag, or the end of a longer word.
  if (!lead.empty() && !contains(" \t\"'[(,=v", lead.back()) && !lead.ends_with(":-")) return {};
  const std::string head = choice.replace(earlier_values.replace(lead, "", false), "", false);
  const std::string_view named = trim(lead.substr(0, head.size()));
  if (named.empty() || named == "-" || named == "return") return enclosing;
  const auto match = naming.find(named);
  if (!match) return {};
  const std::string_view name = *std::max_element(match->begin() + 1, match->end());
  return EnclosingKeys::is_neutral(name) ? enclosing : name;
}

/// Whether a key's words have the thing's name. A whole number could count anything, so its key must say no more.
bool names_thing(std::string_view key, const Pin& pin) {
  Strings words = words_of_name(key);
  std::erase_if(words, [](const std::string& word) {
    return is_listed(word, "version versions ver matrix inputs env test default");
  });
  const std::string thing = name_key(pin.name);
  if (!contains(pin.version, '.')) return name_key(join(words, "")) == thing;
  for (auto first = words.begin(); first != words.end(); ++first) {
    std::string run;
    for (auto last = first; last != words.end(); ++last) {
      run += *last;
      if (name_key(run) == thing) return true;
    }
  }
  return false;
}

/// Whether the pin's whole version is a value here, under its thing's name or too long to be there by chance.
bool is_value_of(const Pin& pin, std::string_view key, std::string_view lead, std::string_view rest) {
  constexpr std::size_t distinctive_length = 14;
  const std::string_view version = bare_version(pin.version);
  if (pin.kind == Kind::runner || !rest.starts_with(version)) return false;
  const std::string_view tail = without_prefix(rest.substr(version.size()), ".x");
  if (!tail.empty() && !contains(" \t\r\"',;])}\\", tail.front())) return false;
  if (pin.kind != Kind::image && names_thing(key, pin)) return true;
  const std::string_view start = without_suffix(lead, "v");
  return version.size() >= distinctive_length && !start.ends_with("==") &&
         (start.empty() || contains(" \t\"'[,=", start.back()));
}

/// A number in a line, with the text before it and from it on.
struct Occurrence {
  const SurveyedFile& file;
  std::string_view number;
  std::string_view lead;
  std::string_view rest;
  std::string_view key;
  std::string_view enclosing;
};

bool is_place_of(const Pin& pin, const Occurrence& place, bool is_pinned_in_file) {
  const auto& [file, number, lead, rest, key, enclosing] = place;
  // A module that the product imports is versioned apart from the program of that name.
  if (path::name(file.source->path()) == "go.mod" && pin.kind != Kind::runtime && pin.kind != Kind::go) return false;
  if (repeats(pin, lead, rest, file.syntax == SurveyedFile::Syntax::yaml) || is_value_of(pin, key, lead, rest))
    return true;
  if (file.syntax == SurveyedFile::Syntax::manifest) return false;
  // `python3` is the name of a command.
  if (number == "3") return false;
  if (!contains(number, '.')) return number == undotted(pin.version) && ends_in_tag_prefix(lead, pin.name);
  // Each entry of a table, such as `PYTHON_VERSIONS = {"release": ["3.12"]}`, is about what the table is.
  if (contains(lead, '[') && is_value_of(pin, enclosing, lead, rest)) return true;
  return is_pinned_in_file && number == bare_version(pin.version) && is_tested_for(lead, rest.substr(number.size()));
}

/// What a manifest asks of those who build the project.
bool declares_minimum(std::string_view line) {
  static const Regex minimum(R"(^(?:[\w.]*\.)?(?:rust-version|msrv|min(?:imum)?[-_][\w-]+)\s*=|^go \d)");
  return minimum.found_in(line);
}

}  // namespace

void add_repeats(const SurveyedFiles& files, std::vector<Pin>& pins) {
  constexpr std::size_t longest_lead = 160;
  TextMap<std::vector<const Pin*>> by_number;
  std::set<std::tuple<Kind, std::string_view, std::string_view>> seen;
  std::set<std::tuple<const SourceFile*, int, std::string_view>> taken;
  std::set<std::tuple<const SourceFile*, std::string_view, std::string_view>> own;
  for (const Pin& pin : pins) {
    if (!pin.span) continue;
    const auto [name, version] = listed_as(pin);
    const std::string_view number = leading_number(bare_version(version));
    taken.emplace(pin.span.file, pin.span.line(), number);
    own.emplace(pin.span.file, pin.name, number);
    if (pin.kind == Kind::action || number.empty() || !seen.emplace(pin.kind, name, version).second) continue;
    for (const std::string& written : std::set{std::string(number), undotted(version)}) {
      std::vector<const Pin*>& alike = by_number[written];
      if (alike.size() < limits::version_occurrences) alike.push_back(&pin);
    }
  }
  std::vector<Pin> found;
  for (const auto& [file_path, file] : files) {
    const bool is_manifest = file.syntax == SurveyedFile::Syntax::manifest;
    if (!file.sets_up && !is_manifest) continue;
    EnclosingKeys keys;
    for (const std::string_view line : file.lines) {
      if (is_manifest && declares_minimum(line)) continue;
      const std::string_view enclosing = is_manifest ? "" : keys.enter(file, line);
      for (std::size_t at = digits.find(line); at < line.size(); at = digits.find(line, numerals.skip(line, at))) {
        const std::string_view number = leading_number(line.substr(at));
        const auto alike = by_number.find(number);
        const Span span = file.span_of(number);
        if (alike == by_number.end()) continue;
        const std::string_view lead = line.substr(0, at).substr(at - std::min(at, longest_lead));
        const std::string_view key = is_manifest ? "" : governing_name(lead, enclosing);
        const Occurrence place{file, number, lead, line.substr(at), key, enclosing};
        for (const Pin* pin : alike->second) {
          // Several runners may share a line, and a number.
          if (pin->kind != Kind::runner && taken.contains({span.file, span.line(), number})) continue;
          if (is_place_of(*pin, place, own.contains({span.file, pin->name, number})))
            found.push_back({.kind = pin->kind,
                             .name = pin->name,
                             .version = pin->version,
                             .span = span,
                             .series = pin->series,
                             .ref = pin->ref,
                             .address = pin->address,
                             .indexes = pin->indexes,
                             .conda = pin->conda});
        }
      }
    }
  }
  std::ranges::move(found, std::back_inserter(pins));
}

}  // namespace willrun::pins
