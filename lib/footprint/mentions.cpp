#include "footprint/mentions.h"

#include "base/lists.h"
#include "base/path.h"

namespace willrun {
namespace {

/// The modules that one line of Python may import, as paths without an extension.
Strings imported_modules(std::string_view line) {
  const auto words = split_words(line, " \t,()");
  Strings modules;
  if (words.size() < 2) return modules;
  const std::string_view dotted = trim(words[1], ".");
  const std::string first = replace_all(dotted, ".", "/");
  modules.push_back(first);
  for (const std::string_view word : std::span(words).subspan(2)) {
    modules.push_back(words[0] == "from" ? path::join(first, word) : replace_all(word, ".", "/"));
  }
  return modules;
}

}  // namespace

Strings mentioned_files(const Tree& tree, const SourceFile& script) {
  Strings found;
  const auto consider = [&](std::string_view name) {
    // Nearly all are code, such as `self.name`.
    if (!tree.has_name(path::name(without_suffix(name, "/")))) return;
    for (const std::string_view base : {std::string_view(), path::parent(script.path())}) {
      const auto file = tree.resolve(path::join(base, name));
      if (file && tree.is_file(*file)) found.push_back(*file);
    }
  };
  const bool is_python = path::extension(script.path()) == ".py";
  for (const std::string_view written : split_lines(script.text())) {
    const std::string_view line = trim(written);
    if (is_python && (line.starts_with("import ") || line.starts_with("from "))) {
      for (const std::string& module : imported_modules(line)) {
        // The first part may name the installed package that the repository is.
        for (const std::string_view name : {std::string_view(module), after(module, '/')})
          consider(std::string(name) + ".py");
      }
    } else if (contains_any(line, "\"'") && !line.starts_with('#')) {
      for (const std::string_view word : split_words(line, " \t\"'`(),=[]{}")) {
        if (!contains_any(word, "./")) continue;
        if (contains(word, '/') || path::extension(word).size() > 1) consider(without_prefix(word, "/"));
        if (!is_python && word.starts_with('.')) consider(std::string(word) + ".js");
      }
    }
  }
  sort_unique(found);
  return found;
}

}  // namespace willrun
