// Pins that the shape of a word gives away, in a script of any language.
#include <array>

#include "base/limits.h"
#include "base/lists.h"
#include "base/partial_text.h"
#include "base/path.h"
#include "base/regex.h"
#include "pins/sources.h"
#include "pins/survey/parts.h"

namespace willrun::pins {
namespace {

/// A word with its variables filled in, which knows where each piece of it is written.
struct FilledWord {
  struct Piece {
    std::size_t start = 0;
    Span span;
    bool is_variable = false;
  };

  std::string text;
  std::vector<Piece> pieces;
  std::size_t references = 0;
};

class WordFiller {
 public:
  explicit WordFiller(const SurveyedFile& file) {
    for (const NamedValue& value : file.values) own_[value.variable].push_back(value.span);
    for (const SurveyedFile* module : file.imports) {
      for (const NamedValue& value : module->values) imported_.try_emplace(value.variable, value.span);
    }
    is_python_ = file.syntax == SurveyedFile::Syntax::python;
  }

  FilledWord fill(Span word) const {
    FilledWord filled;
    add(word, filled);
    return filled;
  }

 private:
  /// The nearest assignment above the use. A function may also use one below it.
  Span value_of(std::string_view variable, Span use) const {
    const auto own = own_.find(variable);
    if (variable.empty()) return {};
    if (own == own_.end()) {
      const auto imported = imported_.find(variable);
      return imported == imported_.end() ? Span() : imported->second;
    }
    const auto below = std::ranges::partition_point(own->second, [&](Span each) { return each.end() <= use.offset; });
    if (below != own->second.begin()) return *std::prev(below);
    return own->second.size() == 1 && below->offset >= use.end() ? *below : Span();
  }

  void add(Span written, FilledWord& into) const {
    static const Regex in_script(
        R"(\$\{\{\s*(?:env\.)?([\w.-]+)\s*\}\}|\$\{\{[^}]*\}\}|\$\{(\w+)(?:%%?@\*|:-[^}]*)?\}|\$\{[^}]*\}|\$(?:env:)?(\w+)|[$"'])");
    static const Regex in_python(R"(\{(?:\w+\.)*(\w+)\}|\{[^}]*\}|["'])");
    const std::string_view text = written.text();
    const bool is_variable = into.references > 0;
    std::size_t done = 0;
    const auto add_literal = [&](std::size_t end) {
      if (end == done || into.text.size() > limits::pin_word_bytes) return;
      into.pieces.push_back({into.text.size(), Span::of(*written.file, written.offset + done, end - done),
                             is_variable && end - done == text.size()});
      into.text += text.substr(done, end - done);
    };
    for (const Regex::Match& match : (is_python_ ? in_python : in_script).find_all(text)) {
      const auto at = static_cast<std::size_t>(match[0].data() - text.data());
      add_literal(at);
      done = at + match[0].size();
      if (is_one_of(match[0], {"\"", "'"})) continue;
      const std::string_view name = *std::max_element(match.begin() + 1, match.end());
      const Span value = ++into.references <= limits::versions_for_name ? value_of(name, written) : Span();
      if (value && value.length <= limits::pin_word_bytes) {
        add(value, into);
      } else {
        into.text += unknown_text;
      }
    }
    add_literal(text.size());
  }

  TextMap<std::vector<Span>> own_;
  TextMap<Span> imported_;
  bool is_python_ = false;
};

/// Places a pin at the pieces that hold its version, and at the variables that hold its start, as a folder named
/// after the series does.
void place_in(Pin& pin, const FilledWord& word) {
  const std::size_t start = word.text.rfind(pin.version);
  if (start == std::string::npos) return;
  const std::size_t end = start + pin.version.size();
  const std::string_view series = std::string_view(pin.version).substr(0, pin.version.find('.') + 2);
  for (const FilledWord::Piece& piece : word.pieces) {
    const std::size_t first = std::max(start, piece.start);
    const std::size_t last = std::min(end, piece.start + piece.span.length);
    if (first < last && !trim(std::string_view(word.text).substr(first, last - first), ".-_+v").empty()) {
      const Span span = Span::of(*piece.span.file, piece.span.offset + first - piece.start, last - first);
      (pin.span ? pin.parts.emplace_back() : pin.span) = span;
    } else if (piece.is_variable && contains(series, '.') && bare_version(piece.span.text()).starts_with(series)) {
      pin.parts.push_back(piece.span);
    }
  }
}

std::optional<Pin> requirement_in(std::string_view word) {
  static const Regex requirement(R"((?:^|[=(\[:])([A-Za-z][\w.-]*(?:\[[\w,-]*\])?==\d+\.[\w.+*!\x01-]*))");
  const auto match = requirement.find(word);
  if (!match) return {};
  const auto parsed = Requirement::parse((*match)[1]);
  return parsed ? parsed->pin() : std::nullopt;
}

std::optional<Pin> git_pin(std::string_view address, std::string_view ref) {
  static const Regex numbered(R"((?:^|[-_/])[vV]?(\d+(?:\.\d+)+[\w.+-]*)$)");
  const auto match = numbered.find(ref);
  const std::string name = normalized_name(without_suffix(path::name(without_suffix(address, "/")), ".git"));
  if ((!match && !is_commit(ref)) || !is_known(name) || name.empty() || !is_known(ref)) return {};
  return Pin{.kind = Kind::git,
             .name = usual_name(name),
             .version = std::string(match && !contains(ref, '/') ? (*match)[1] : ref),
             .ref = std::string(ref),
             .address = std::string(is_known(address) ? address : "")};
}

std::optional<Pin> address_in(std::string_view word) {
  static const Regex from_git(R"(git\+(https://[^@#]+)@([^#&]+))");
  static const Regex of_file(
      R"(https?://[^?#]*(?:/releases/download/[^?#]*|\.(?:tar\.\w+|tar|tgz|zip|7z|exe|msi|pkg|dmg|deb|rpm|whl|jar|run|sh))(?:\?.*)?$)");
  if (const auto match = from_git.find(word)) return git_pin((*match)[1], (*match)[2]);
  const auto match = of_file.find(word);
  return match ? download_pin((*match)[0]) : std::nullopt;
}

/// `name@version`, which belongs to whichever installer the line names.
std::optional<Pin> module_in(std::string_view word, std::string_view line) {
  static const Regex module(R"(^(@?[A-Za-z][\w./-]*)@(v?\d+(?:\.\d+)*(?:-[\w.-]+)?|[0-9a-f]{40})(?:\+sha.*)?$)");
  static const Regex installer(
      R"(\b(?:(go\s+(?:install|run|get))|(cargo\s+b?install)|(uvx|uv\s+tool)|(tool:)|npm|npx|yarn|pnpm|bunx?|corepack))");
  static const Regex major(R"(/v\d+$)");
  const auto match = module.find(word);
  const auto by = match && !contains(line, "uses:") ? installer.find(line) : std::nullopt;
  if (!by) return {};
  Pin pin{.kind = Kind::npm, .name = to_lower((*match)[1]), .version = std::string((*match)[2])};
  constexpr std::array kinds{Kind::go, Kind::cargo, Kind::python, Kind::tool};
  for (std::size_t index = 0; index < kinds.size(); ++index) {
    if (!(*by)[index + 1].empty()) pin.kind = kinds.at(index);
  }
  if (pin.kind == Kind::go) pin.name = path::name(major.replace(without_suffix(pin.name, "/..."), "", false));
  return pin;
}

/// `previous` is the word before it.
std::optional<Pin> image_in(std::string_view word, std::string_view previous, std::string_view line) {
  static const Regex image(R"((?i)(?:(\w*image\w*|--from)=)?((?:docker://)?[a-z][\w./-]*:\w[\w.-]*)(?:@sha256:\w+)?)");
  static const Regex key(R"((?i)[\w-]*(?:image|container)[\w-]*:)");
  static const Regex command(R"(\b(?:docker|podman)\s+(?:run|pull|create)\s)");
  const auto match = image.matches_whole(word) ? image.find(word) : std::nullopt;
  auto pin = match ? image_pin(without_prefix((*match)[2], "docker://")) : std::nullopt;
  if (!pin || line.starts_with("FROM ")) return pin;
  const bool is_operand =
      !previous.starts_with('-') || contains(previous, '=') || is_listed(previous, "--rm -d -i -t -it --privileged");
  const bool is_numbered =
      is_digit(bare_version(pin->version).front()) || (contains(pin->name, '/') && contains(pin->version, '.'));
  const bool is_image = !(*match)[1].empty() || key.matches_whole(previous) || (is_operand && command.found_in(line));
  return is_image && is_numbered ? pin : std::nullopt;
}

class WordReader {
 public:
  WordReader(const SurveyedFile& file, std::vector<Pin>& into) : file_(file), filler_(file), into_(into) {}

  void read(std::string_view line) {
    static const Regex telling(R"(==|@|://|\$|(?i:image|container|docker|podman|^FROM )|git )");
    static const Regex prose(R"(^(?:- )?(?:echo|printf|print|raise|assert|if:|name:|description:)[ (])");
    static const Regex script_word(R"(\\n|(?:\$\{\{[^}]*\}\}|\[[\w,-]+\]==|[^\s,;()\[\]|&\\<>`])+)");
    static const Regex python_word(R"((?:\[[\w,-]+\]==|[^\s,;()\[\]"'])+)");
    // What is printed into a file may be installed from there.
    if (!telling.found_in(line) || (prose.found_in(line) && !contains(line, "' >") && !contains(line, "\" >"))) return;
    const bool is_python = file_.syntax == SurveyedFile::Syntax::python;
    std::vector<FilledWord> words;
    for (const Regex::Match& match : (is_python ? python_word : script_word).find_all(line)) {
      // Outside its strings, Python's `==` compares.
      const std::string_view lead(line.data(), match[0].data());
      if (match[0].size() > limits::pin_word_bytes || lead.size() > limits::data_file_bytes) continue;
      if (!is_python || contains_any(lead, "\"'")) words.push_back(filler_.fill(file_.span_of(match[0])));
    }
    for (std::size_t index = 0; index < words.size(); ++index) read_word(words, index, line);
  }

 private:
  void read_word(const std::vector<FilledWord>& words, std::size_t index, std::string_view line) {
    const std::string& text = words[index].text;
    const std::string_view previous = index > 0 ? std::string_view(words[index - 1].text) : "";
    std::optional<Pin> pin;
    if (contains(text, "https://") || contains(text, "http://")) {
      if (file_.sets_up || contains(text, "git+")) pin = address_in(text);
      if (contains(line, "clone ")) cloned_ = {text, file_.span_of(line).line()};
    } else if (contains(text, "==")) {
      pin = requirement_in(text);
      if (pin && contains(file_.source->text(), "index-url")) pin->indexes = {std::string(unknown_text)};
    } else if (contains(text, ':')) {
      if (file_.sets_up) pin = image_in(text, previous, line);
    } else if (contains(text, '@')) {
      pin = module_in(text, line);
    } else if (is_listed(previous, "--branch -b") && contains(line, "clone ")) {
      const auto address = std::ranges::find_if(words, [](auto& word) { return word.text.starts_with("https://"); });
      if (address != words.end()) pin = git_pin(address->text, text);
    } else if (is_listed(previous, "checkout --hard") && file_.span_of(line).line() <= cloned_.second + clone_reach) {
      pin = git_pin(cloned_.first, text);
    }
    if (pin) place_in(*pin, words[index]);
    if (!pin || !pin->span) return;
    pin->use = file_.span_of(line);
    into_.push_back(std::move(*pin));
  }

  /// A checkout this many lines after a clone is taken to be in it.
  static constexpr int clone_reach = 6;

  const SurveyedFile& file_;
  WordFiller filler_;
  std::vector<Pin>& into_;
  /// The last address that was cloned, and its line.
  std::pair<std::string, int> cloned_;
};

}  // namespace

void read_words(const SurveyedFile& file, std::vector<Pin>& into) {
  WordReader reader(file, into);
  for (const std::string_view line : file.lines) reader.read(line);
}

}  // namespace willrun::pins
