#include "pins/standing.h"

#include "base/path.h"
#include "base/regex.h"
#include "pins/sources.h"
#include "pins/survey/parts.h"

namespace willrun::pins {
namespace {

/// They say what part a thing plays, and not which thing it is.
constexpr std::string_view role_words =
    "checkpoint ckpt model weights dataset data engine server client backend database db driver compiler runtime "
    "framework platform library tool tools plugin cli sdk distro kernel core main head upstream baseline source "
    "merge fix bad good known whitelisted allowed config protocol language std cppstd ecma docs artifact chart "
    "container builder runner product bundle module repo branch fallback last first initial dev";

/// Enough of a line to judge a place by, however long the line is.
constexpr std::size_t judged_bytes = 400;

bool is_bound(Span span) {
  const std::size_t lead = std::min<std::size_t>(span.offset, 4);
  const std::string_view around = std::string_view(span.file->text()).substr(span.offset - lead, lead);
  static const Regex before_it(R"((?:[\^~]|[<>~!]=[ "']?|[\w"'][<>]|["'][<>] )v?$)");
  static const Regex within(R"(^["']?[\^~<>]=? ?v?\d)");
  return before_it.found_in(around) || within.found_in(span.text());
}

/// Text for people. What is printed into a file or a pipe may be installed from there.
bool is_label(const Pin& pin, std::string_view line) {
  static const Regex key(R"(^(?:- +)?(?:name|run-name|description):)");
  static const Regex message(R"(^(?:(?:- +)?run: +)?(?:echo|printf?|Write-Host|REM|::)[ (](?:[^|>&;\\]|>&2|\\.)*$)");
  // A matrix may have a key called `name`, whose value a command takes.
  const bool is_taken = pin.use && pin.use.line() != pin.span.line() && pin.span.text().size() * 2 > line.size();
  return (key.found_in(line) && !is_taken) || (message.found_in(line) && !contains(line, "::set-"));
}

bool shows_version(const Pin& pin) {
  const auto pieces = split_words(bare_version(pin.version), ".-_+");
  return pin.kind == Kind::action || pieces.empty() || !pin.parts.empty() || contains(pin.span.text(), pieces.front());
}

/// A hidden folder within one belongs to some other tool.
bool belongs_to_ci(std::string_view file) { return is_listed(before(file, '/'), ci_folders) && !contains(file, "/."); }

/// Tools look for these without being told to.
bool is_found_by_tools(std::string_view file) {
  return !contains(file, '/') && (is_version_file(file) || path::stem(file) == ".pre-commit-config");
}

/// The variable or key that a line gives a value, when its name says that this is a version.
std::string_view version_variable(std::string_view line) {
  static const Regex assigned(R"(^(?:(?:-|export|local|readonly|set|ARG|ENV) +)?["$]?(\w+)["]?\s*[:?= ])");
  static const Regex telling(R"((?i).(?:version|ver|tag|commit|rev|revision|sha)$)");
  const auto match = assigned.find(line);
  return match && telling.found_in((*match)[1]) ? (*match)[1] : "";
}

}  // namespace

Standings::Standings(const Inventory& inventory, std::string_view project) : project_(name_key(project)) {
  for (const JobInput& job : inventory.jobs) {
    if (!job.footprint) continue;
    for (const FileUse& use : job.footprint->uses) {
      if (use.kind != UseKind::tests && use.certainty >= Certainty::guessed) used_files_.insert(use.path);
    }
  }
  for (const Pin& pin : inventory.pins) {
    if (pin.kind != Kind::tool && pin.kind != Kind::git) sure_names_.insert(name_key(path::name(pin.name)));
  }
}

Standing Standings::of(const Pin& pin) {
  const std::string_view file = pin.span.path();
  const std::string_view line = trim(pin.span.file->line_text(pin.span.line()).substr(0, judged_bytes));
  if (is_bound(pin.span) || is_label(pin, line)) return Standing::none;
  if (!shows_version(pin)) return Standing::on_request;
  if (pin.jobs.empty() && !belongs_to_ci(file) && !used_files_.contains(file))
    return is_found_by_tools(file) ? Standing::supporting : Standing::on_request;
  return is_locked(*pin.span.file) || is_doubtful(pin, line) ? Standing::supporting : Standing::firm;
}

bool Standings::is_locked(const SourceFile& file) {
  static const Regex marks(
      R"((?im)\s# via\b|--hash=|^#.*(?:auto-?generated|generated (?:by|from|with)|pip[- ]compile|pip freeze))");
  // `poetry export` leaves no comment, but bounds Python on every line.
  static const Regex exported(R"((?:[\w.\[\],-]+==\S+ ; [^\n]*python_(?:full_)?version[^\n]*\n){8})");
  const auto [entry, added] = locks_.try_emplace(&file);
  if (added && path::extension(file.path()) == ".txt")
    entry->second = marks.found_in(file.text()) || exported.found_in(file.text());
  return entry->second;
}

bool Standings::is_doubtful(const Pin& pin, std::string_view line) {
  const std::string key = name_key(pin.name);
  const std::string_view variable = version_variable(line);
  // The version that the project gives itself.
  if (key == project_ && !variable.empty() && (pin.kind == Kind::tool || pin.kind == Kind::python)) return true;
  if (pin.kind != Kind::tool && pin.kind != Kind::git) return false;
  // A checkout of `4.2` follows a branch.
  if (line.starts_with("ref:") && pin.kind == Kind::tool && std::ranges::count(pin.version, '.') < 2) return true;
  if (sure_names_.contains(key) || !pin.address.empty()) return false;
  if (is_listed(pin.name, role_words)) return true;
  if (variable.empty()) return false;
  const Usage& usage = usage_in(*pin.span.file);
  const auto read = usage.only_in_paths.find(variable);
  if (read != usage.only_in_paths.end() && read->second) return true;
  // Several words of a variable's name may be a thing and a remark on it, unless they also stand by themselves.
  const bool is_respelled =
      !contains(name_key(variable), key) && pin.name == usual_name(before(to_lower(variable), '_'));
  return contains(pin.name, '-') && !is_respelled && !usage.names.contains(key);
}

const Standings::Usage& Standings::usage_in(const SourceFile& file) {
  static const Regex phrase(R"([A-Za-z][A-Za-z0-9]*(?:[-_][A-Za-z0-9]+)+)");
  static const Regex of_version(R"((?i)[-_](?:version|ver|tag|commit|rev|revision|sha)s?$)");
  static const Regex reference(R"(\$(?:\{\{\s*env\.|\{)?(\w+))");
  static const Regex local_path(R"([\s=:"']/[\w./-]*\$(?:\{\{\s*env\.|\{)?\w+)");
  constexpr std::size_t most_words = 4;
  const auto [entry, added] = usages_.try_emplace(&file);
  Usage& usage = entry->second;
  if (!added) return usage;
  for (const Regex::Match& match : phrase.find_all(file.text())) {
    if (of_version.found_in(match[0])) continue;
    const auto words = split_words(match[0], "-_");
    for (std::size_t first = 0; first < words.size(); ++first) {
      std::string name;
      for (std::size_t last = first; last < std::min(words.size(), first + most_words); ++last)
        usage.names.insert(name += to_lower(words[last]));
    }
  }
  std::set<const char*> path_ends;
  for (const Regex::Match& match : local_path.find_all(file.text())) {
    if (!match[0].starts_with("://")) path_ends.insert(match[0].data() + match[0].size());
  }
  for (const Regex::Match& match : reference.find_all(file.text())) {
    bool& only = usage.only_in_paths.try_emplace(match[1], true).first->second;
    only = only && path_ends.contains(match[0].data() + match[0].size());
  }
  return usage;
}

}  // namespace willrun::pins
