#include "pins/toolchain_files.h"

#include <array>

#include "base/limits.h"
#include "base/path.h"
#include "base/regex.h"
#include "deps/ecosystems/cargo_manifest.h"

namespace willrun::pins {
namespace {

struct LanguageRow {
  std::string_view title;
  std::string_view manifest;
};

/// In the order of `Language`.
constexpr auto language_rows = std::to_array<LanguageRow>(
    {{"Go", "go.mod"}, {"Python", "pyproject.toml"}, {"Node", "package.json"}, {"Rust", "Cargo.toml"}});

Span first_group_in(const SourceFile* file, const Regex& pattern) {
  const auto match = file ? pattern.find(without_prefix(file->text(), byte_order_mark)) : std::nullopt;
  if (!match) return {};
  return Span::of(*file, static_cast<std::size_t>((*match)[1].data() - file->text().data()), (*match)[1].size());
}

const yaml::Node& declared_range(const deps::Catalog& catalog, Language language, const std::string& manifest) {
  const yaml::Node& root = catalog.document(manifest).root;
  if (language == Language::python) return root["project"]["requires-python"];
  if (language == Language::node) return root["engines"]["node"];
  const yaml::Node& own = root["package"]["rust-version"];
  if (own["workspace"].text() != "true") return own;
  const std::string& workspace = catalog.derived<deps::cargo_files::read_crate>(manifest).root;
  return catalog.document(workspace).root["workspace"]["package"]["rust-version"];
}

}  // namespace

std::string_view title_of(Language language) { return language_rows.at(static_cast<std::size_t>(language)).title; }

std::string_view manifest_of(Language language) {
  return language_rows.at(static_cast<std::size_t>(language)).manifest;
}

std::optional<Version> toolchain_version(std::string_view request) {
  static const Regex form(R"(^(?:pypy-?|v)?(\d+(?:\.\d+){0,2})(?:\.[x*])*t?(?:-[a-z][\w.-]*)?$)");
  const auto match = form.find(request);
  return match ? Version::parse((*match)[1]) : std::nullopt;
}

bool ToolchainRange::excludes(const Version& version) const {
  if (text.size() > limits::pin_word_bytes) return false;
  const Scheme scheme = language == Language::node ? Scheme::semver : Scheme::pep440;
  const std::string range = language == Language::go || language == Language::rust ? ">=" + text : text;
  return (version.release.size() < 3 ? admits_series(range, version, scheme) : admits(range, version, scheme)) ==
         Verdict::no;
}

bool ToolchainRange::asks_for_newer_than(const Version& version) const {
  return std::ranges::any_of(split_words(text, " ,|<>=!~^"), [&](std::string_view word) {
    const auto bound = toolchain_version(word);
    return bound && *bound > version;
  });
}

std::optional<ToolchainRange> toolchain_range(const deps::Catalog& catalog, Language language,
                                              std::string_view folder) {
  const auto holder = catalog.folder_with(folder, manifest_of(language));
  if (!holder) return std::nullopt;
  const std::string manifest = path::join(*holder, manifest_of(language));
  if (language == Language::go) {
    static const Regex go_line(R"((?m)^[ \t]*go[ \t]+(\d[\w.]*))");
    const Span span = first_group_in(catalog.tree().read(manifest), go_line);
    return span ? std::optional(ToolchainRange{language, std::string(span.text()), span}) : std::nullopt;
  }
  const yaml::Node& range = declared_range(catalog, language, manifest);
  if (range.text().empty()) return std::nullopt;
  return ToolchainRange{language, range.text(), range.scalar.span()};
}

Span version_in_file(const Tree& tree, std::string_view file) {
  static const Regex one_word(R"(^\s*(\S+)\s*$)");
  return first_group_in(tree.read(file), one_word);
}

Span rust_channel(const deps::Catalog& catalog, std::string_view folder) {
  static const Regex channel(R"((?m)^[ \t]*channel[ \t]*=[ \t]*["']([^"']*))");
  for (;; folder = path::parent(folder)) {
    // rustup prefers the older name.
    for (const std::string_view name : {"rust-toolchain", "rust-toolchain.toml"}) {
      const SourceFile* file = catalog.tree().read(path::join(folder, name));
      if (!file) continue;
      if (const Span found = first_group_in(file, channel)) return found;
      const Span bare = version_in_file(catalog.tree(), file->path());
      return bare ? bare : Span::of(*file);
    }
    if (folder.empty()) return {};
  }
}

}  // namespace willrun::pins
