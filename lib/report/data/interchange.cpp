#include "report/data/interchange.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/lists.h"
#include "report/data/annotations.h"
#include "report/markdown/markdown.h"
#include "report/printable.h"
#include "report/rewrites.h"

namespace willrun::report {
namespace {

using Object = nlohmann::ordered_json;

constexpr std::size_t longest_rule_description = 1'023;
constexpr std::size_t most_sarif_results = 25'000;
constexpr std::size_t most_related_locations = 100;

std::string ascii_line(const Object& object, int indent,
                       Object::error_handler_t bad_bytes = Object::error_handler_t::replace) {
  return object.dump(indent, ' ', /*ensure_ascii=*/true, bad_bytes) + '\n';
}

std::string relative_uri(std::string_view path) {
  std::string uri;
  for (const char c : path) {
    const bool is_plain = is_word_character(c) || contains("/.-~", c);
    uri += is_plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return uri;
}

/// In a SARIF message, brackets make links and braces placeholders.
Object sarif_message(std::string_view text) {
  std::string escaped;
  for (const char c : printable(text)) {
    if (contains("[]\\", c)) escaped += '\\';
    if (contains("{}", c)) escaped += c;
    escaped += c;
  }
  return {{"text", escaped}};
}

Object sarif_place(Span span) {
  const Position start = span.position();
  const Position end = Span{span.file, span.end()}.position();
  return {
      {"artifactLocation", {{"uri", relative_uri(span.path())}, {"uriBaseId", "%SRCROOT%"}}},
      {"region",
       {{"startLine", start.line}, {"startColumn", start.column}, {"endLine", end.line}, {"endColumn", end.column}}}};
}

Object sarif_rule(const RuleText& rule) {
  const std::string_view first_paragraph = rule.what.substr(0, rule.what.find("\n\n"));
  return {{"id", rule.name},
          {"shortDescription", {{"text", log_text(rule.summary, longest_rule_description)}}},
          {"fullDescription", {{"text", log_text(replace_all(first_paragraph, "\n", " "), longest_rule_description)}}},
          {"help", {{"text", rule.help}, {"markdown", rule.help}}}};
}

Object sarif_result(const Finding& finding, const std::string& identity) {
  Object related = Object::array();
  for (const Evidence& link : finding.evidence) {
    if (!link.span || related.size() == most_related_locations) continue;
    related.push_back({{"id", related.size() + 1},
                       {"physicalLocation", sarif_place(link.span)},
                       {"message", sarif_message(link.text)}});
  }
  const std::string text =
      finding.help.empty() ? finding.message : fmt::format("{}. Help: {}", finding.message, finding.help);
  return {{"ruleId", finding.rule},
          {"level", name_of(finding.severity)},
          {"message", sarif_message(text)},
          {"locations", Object::array({Object{{"physicalLocation", sarif_place(finding.span)}}})},
          {"relatedLocations", std::move(related)},
          // GitHub's upload adds `primaryLocationLineHash`, and warns of any value but its own.
          {"partialFingerprints", {{"willrunFingerprint/v1", identity}}}};
}

bool survives_json(const std::string& text) {
  return ascii_line(text, -1) == ascii_line(text, -1, Object::error_handler_t::ignore);
}

/// lintrunner replaces the finding's whole file, and refuses two replacements of one file.
void add_replacement(Object& message, const Finding& finding, Strings& replaced) {
  if (finding.fix.empty() || has(replaced, finding.span.path())) return;
  const std::vector<Rewrite> files = rewrites_of(finding.fix);
  if (files.size() != 1 || files[0].path != finding.span.path() || !survives_json(files[0].after)) return;
  message["original"] = files[0].before;
  message["replacement"] = files[0].after;
  replaced.push_back(files[0].path);
}

}  // namespace

std::string sarif_log(const Findings& findings, const std::vector<RuleText>& rules, std::string_view version) {
  Object described = Object::array();
  for (const RuleText& rule : rules) described.push_back(sarif_rule(rule));
  // Code scanning refuses a run with too many results, so the least severe are left out.
  std::vector<const Finding*> kept;
  for (const Finding& finding : findings) kept.push_back(&finding);
  if (kept.size() > most_sarif_results) {
    std::ranges::stable_sort(kept, std::greater(), &Finding::severity);
    kept.resize(most_sarif_results);
  }
  Object results = Object::array();
  TextMap<int> occurrences;
  for (const Finding* finding : kept) {
    const std::string print = fingerprint(*finding);
    results.push_back(sarif_result(*finding, fmt::format("{}:{}", print, ++occurrences[print])));
  }
  Object run{
      {"tool", {{"driver", {{"name", "willrun"}, {"semanticVersion", version}, {"rules", std::move(described)}}}}},
      {"columnKind", "unicodeCodePoints"},
      {"results", std::move(results)}};
  return ascii_line({{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                     {"version", "2.1.0"},
                     {"runs", Object::array({std::move(run)})}},
                    2);
}

std::string lintrunner_lines(const Findings& findings) {
  std::string lines;
  Strings replaced;
  for (const Finding& finding : findings) {
    const Position start = finding.span.position();
    Object message{{"path", finding.span.path()},
                   {"line", start.line},
                   {"char", start.column},
                   {"code", "WILLRUN"},
                   {"severity", finding.severity == Severity::note ? "advice" : name_of(finding.severity)},
                   {"name", finding.rule},
                   {"original", nullptr},
                   {"replacement", nullptr},
                   {"description", finding_description(finding)}};
    add_replacement(message, finding, replaced);
    lines += ascii_line(message, -1);
  }
  return lines;
}

}  // namespace willrun::report
