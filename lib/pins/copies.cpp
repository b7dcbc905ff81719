#include "pins/copies.h"

#include <fmt/format.h>

#include <set>

#include "base/limits.h"
#include "base/lists.h"
#include "base/path.h"
#include "pins/sources.h"

namespace willrun::pins {

std::vector<Span> occurrences(const SourceFile& file, std::string_view version) {
  std::vector<Span> found;
  const std::string& text = file.text();
  if (version.empty()) return found;
  for (std::size_t at = text.find(version); at != text.npos && found.size() < limits::version_occurrences;
       at = text.find(version, at + version.size())) {
    const std::size_t end = at + version.size();
    const bool continues = is_digit(version.front()) && at > 0 && (is_digit(text[at - 1]) || text[at - 1] == '.');
    const bool continued =
        is_digit(text[end]) || (text[end] == '.' && is_digit(text[end + 1]) && std::ranges::count(version, '.') < 3);
    if (!continues && !continued) found.push_back(Span::of(file, at, version.size()));
  }
  return found;
}

bool line_names(Span span, std::string_view name) {
  const std::string line = normalized_name(span.file->line_text(span.line()));
  const std::string wanted = normalized_name(name);
  for (auto at = line.find(wanted); at != line.npos; at = line.find(wanted, at + 1)) {
    // `PYTORCH_VERSION` is about `torch`, but `torchaudio` is not.
    const std::string_view rest = std::string_view(line).substr(at + wanted.size());
    if (rest.empty() || !is_letter(rest.front()) || rest.starts_with("ver")) return true;
  }
  return false;
}

bool is_in_comment(Span span) {
  const std::size_t start = span.file->line_start(span.line());
  const std::string_view lead = std::string_view(span.file->text()).substr(start, span.offset - start);
  return trim(lead).starts_with('#') || contains(lead, " #");
}

Strings Documents::likely_documents(std::span<const Pin* const> pins) const {
  const auto& paths = paths_.get([&] {
    std::vector<std::string_view> documents;
    for (const Entry& entry : tree_.entries()) {
      if (entry.path.ends_with(".md") || entry.path.ends_with(".rst")) documents.emplace_back(entry.path);
    }
    return documents;
  });
  Strings likely{"README.md", "README.rst", "CONTRIBUTING.md"};
  Strings words{pins.front()->name};
  for (const Pin* pin : pins) {
    likely.push_back(path::join(path::parent(pin->span.path()), "README.md"));
    if (!is_workflow_path(pin->span.path())) append(words, split(path::stem(pin->span.path()), '_'));
  }
  for (const std::string& word : Strings(words)) {
    for (const std::string_view part : split(word, '-')) words.emplace_back(part);
  }
  sort_unique(words);
  for (const std::string& word : words) {
    Strings named;
    for (const std::string_view document : paths) {
      if (word.size() > 3 && contains(document, word)) named.emplace_back(document);
    }
    // A word in many paths, such as `test`, tells nothing.
    if (named.size() <= limits::documents_for_word) append(likely, named);
  }
  sort_unique(likely);
  return likely;
}

std::vector<Evidence> Documents::copies(std::span<const Pin* const> pins, std::span<const Range* const> ranges) const {
  Strings texts = versions_of(pins);
  texts.resize(std::min(texts.size(), limits::versions_for_name));
  for (const Range* range : ranges) add_unique(texts, range->text);
  std::vector<Evidence> found;
  for (const std::string& document : likely_documents(pins)) {
    const SourceFile* file = tree_.read(document);
    if (!file || file->path() != document) continue;
    for (const std::string& text : texts) {
      for (const Span& span : occurrences(*file, text)) {
        if (line_names(span, pins.front()->name)) found.push_back({span, fmt::format("a copy of `{}`", text)});
      }
    }
  }
  return found;
}

std::vector<Evidence> evidence_of(std::span<const Pin* const> pins) {
  std::vector<Evidence> evidence;
  for (const Pin* pin : pins) {
    const std::string& shown = pin->version.empty() ? pin->name : pin->version;
    const bool by_comment = pin->kind == Kind::action && !pin->version.empty() && !pin->span.text().ends_with(shown) &&
                            !contains(pin->span.text(), "@" + shown);
    evidence.push_back({pin->span, fmt::format("`{}`{}{}", shown, by_comment ? ", by its comment" : "",
                                               pin->reached ? "" : " (no job found that uses it)")});
    if (!pin->use) continue;
    const bool fetched = pin->kind != Kind::runner && pin->kind != Kind::runtime && pin->kind != Kind::image;
    add_unique(evidence, Evidence{pin->use, fmt::format("{} `{}`", fetched ? "fetches" : "uses", shown)});
  }
  return evidence;
}

Strings versions_of(std::span<const Pin* const> pins) {
  Strings versions;
  std::set<std::string_view> seen;
  for (const Pin* pin : pins) {
    if (seen.insert(pin->version).second) versions.push_back(pin->version);
  }
  return versions;
}

}  // namespace willrun::pins
