#include <fmt/format.h>

#include "base/limits.h"
#include "base/partial_text.h"
#include "base/path.h"
#include "base/regex.h"
#include "pins/sources.h"

namespace willrun::pins {
namespace {

/// Lists commands without deciding any condition, for the scripts and branches that no job reaches.
class CommandLister {
 public:
  explicit CommandLister(std::vector<Evidence>& unknowns) : unknowns_(unknowns) {}

  std::vector<Acquisition> commands;

  void read(const shell::Script& script) {
    script_ = &script;
    visit(script.commands);
  }

  /// With a second value, we cannot tell which one a later command sees.
  void set(const std::string& name, std::string value) {
    const auto [entry, added] = variables_.try_emplace(name, value);
    if (!added && entry->second != value) entry->second = unknown_text;
  }

 private:
  std::string expand(const shell::Word& word, shell::Range command) {
    std::string text;
    for (const shell::WordPart& part : word.parts) {
      const shell::Parameter* parameter = part.parameter.get();
      const bool plain = parameter && parameter->operation.empty() && !parameter->length && !parameter->indirect;
      const auto variable = plain ? variables_.find(parameter->name) : variables_.end();
      if (variable != variables_.end()) {
        text += variable->second;
      } else {
        text += part.kind == shell::WordPart::Kind::literal ? std::string_view(part.text) : unknown_text;
      }
      if (text.size() <= limits::pin_word_bytes) continue;
      unknowns_.push_back({script_->locate(command), "a word here is too long to be searched for a version"});
      return std::string(unknown_text);
    }
    return text;
  }

  void add(const shell::Simple& simple, shell::Range range) {
    for (const auto* assignments : {&simple.assignments, &simple.declarations}) {
      for (const shell::Assignment& assignment : *assignments) set(assignment.name, expand(assignment.value, range));
    }
    Strings words;
    for (const shell::Word& word : simple.words) {
      for (const shell::WordPart& part : word.parts) visit(part.commands);
      std::string text = expand(word, range);
      const bool wrapper = words.empty() && (!is_known(text) || text.starts_with('-') ||
                                             path::name(text).starts_with("python") || is_listed(text, "sudo retry"));
      if (!wrapper) words.push_back(std::move(text));
    }
    if (!words.empty()) commands.push_back({script_->locate(range), std::move(words), false});
  }

  void visit(const shell::Commands& list) {
    for (const shell::Command& command : list) {
      std::visit([&](const auto& node) { visit(node, command.range); }, command.node);
    }
  }

  template <typename Node>
  void visit(const Node& node, [[maybe_unused]] shell::Range range) {
    if constexpr (std::is_same_v<Node, shell::Simple>) add(node, range);
    if constexpr (std::is_same_v<Node, shell::Pipeline>) visit(node.stages);
    if constexpr (std::is_same_v<Node, shell::AndOr>) visit(node.operands);
    if constexpr (std::is_same_v<Node, shell::Case>) {
      for (const shell::Case::Arm& arm : node.arms) visit(arm.body);
    }
    if constexpr (std::is_same_v<Node, shell::If>) {
      for (const shell::If::Branch& branch : node.branches) {
        visit(branch.condition);
        visit(branch.body);
      }
      visit(node.otherwise);
    }
    if constexpr (requires { node.body; }) visit(node.body);
  }

  std::vector<Evidence>& unknowns_;
  const shell::Script* script_ = nullptr;
  TextMap<std::string> variables_;
};

/// The package that a variable's value is joined to, as in `torch=={VERSION}`, or else the variable.
std::string package_for(std::string_view text, std::string_view variable) {
  const auto match = Regex(R"(([\w.-]+)==[\w.]*["$]*\{?)" + Regex::escape(variable) + R"(\b)").find(text);
  return match ? normalized_name((*match)[1]) : std::string(variable);
}

}  // namespace

std::vector<Acquisition> written_commands(const shell::Script& script, std::vector<Evidence>& unknowns) {
  CommandLister lister(unknowns);
  lister.read(script);
  return std::move(lister.commands);
}

std::vector<Acquisition> dockerfile_commands(const SourceFile& file, std::vector<Evidence>& unknowns) {
  const Excerpt source = Excerpt::of(file);
  const std::string_view text = source.text();
  CommandLister lister(unknowns);
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = continued_line_end(text, start);
    const auto words = split_words(text.substr(start, end - start), " \t\n\\");
    if (words.empty()) continue;
    const std::string keyword = to_upper(words.front());
    const auto first = std::find_if(words.begin() + 1, words.end(), [](auto word) { return !word.starts_with("--"); });
    if (first == words.end() || !is_listed(keyword, "FROM RUN ARG ENV")) continue;
    const auto offset = static_cast<std::size_t>(first->data() - text.data());
    // `ARG` and `ENV` read as assignments, and `FROM` as a command of one word.
    const std::size_t count = lister.commands.size();
    lister.read(shell::parse(source.slice(offset, keyword == "FROM" ? first->size() : end - offset)));
    if (keyword == "FROM" && lister.commands.size() > count) {
      Strings& image = lister.commands.back().words;
      image.insert(image.begin(), {"docker", "pull"});
    } else if (keyword == "FROM") {
      lister.commands.push_back({source.locate(offset, first->size()), {"docker", "pull", std::string(*first)}});
    }
  }
  return std::move(lister.commands);
}

std::vector<Pin> written_nightlies(const SourceFile& file, std::vector<Evidence>& unknowns) {
  std::vector<Pin> found;
  const std::string_view text = file.text();
  if (!contains(text, "dev20")) return found;
  static const Regex nightly(R"((?:^\s*(?:export\s+)?(\w+)\s*[=:]\s*["']?|["']([\w.-]+)==)([\d.]*dev20\d{6,}))");
  bool in_docstring = false;
  for (const std::string_view line : split_lines(text)) {
    const bool has_quotes = contains(line, R"(""")");
    if (has_quotes && line.find(R"(""")") == line.rfind(R"(""")")) in_docstring = !in_docstring;
    if (in_docstring || has_quotes || !contains(line, "dev20")) continue;
    for (const Regex::Match& match : nightly.find_all(before(line, '#'))) {
      const Span span = Span::of(file, static_cast<std::size_t>(match[3].data() - text.data()), match[3].size());
      if (found.size() == limits::nightlies_in_file) {
        unknowns.push_back({span, fmt::format("only the first {} nightlies are read", limits::nightlies_in_file)});
        return found;
      }
      found.push_back({.name = match[1].empty() ? normalized_name(match[2]) : package_for(text, match[1]),
                       .version = std::string(match[3]),
                       .span = span});
    }
  }
  return found;
}

}  // namespace willrun::pins
