#include "report/markdown/comment.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "github/api.h"
#include "report/data/annotations.h"
#include "report/data/interchange.h"
#include "report/markdown/markdown.h"
#include "support/catch.h"

namespace willrun {
namespace {

Finding dotted_entry(const SourceFile& file) {
  const Span entry = Span::of(file, file.text().find("./src"), 5);
  return {.rule = "dead-path",
          .span = entry,
          .message = "`./src` matches 0% of {files}\n[x](y)",
          .help = "write `src/**`",
          .evidence = {{Span::of(file), "starts here"}},
          .fix = {{Span::of(file, entry.end(), 0), "/**"}, {Span::of(file, entry.offset, 2), ""}}};
}

}  // namespace

TEST_CASE("the comment's marker is that of the first release", "[comment]") {
  CHECK(report::comment_marker == "<!-- willrun:comment -->");
  CHECK(report::resolved_markdown().starts_with(report::comment_marker));
  CHECK(report::comment_markdown({}).empty());
}

TEST_CASE("repository text is written as code", "[comment]") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"`a.sh` is gone (moved), isn't it?", "`a.sh` is gone (moved), isn't it?"},
      {"ask @octocat about #1, GH-2 or www.example.com.", "ask `@octocat` about `#1`, `GH-2` or `www.example.com`."},
      {"<b> *x* :smile: &amp; \\`y`", "`<b>` `*x*` `:smile:` `&amp`; `\\y`"},
      {"`a`@b`c`", "``a`@b`c``"},
      {"an open `@quote", "an open `@quote`"},
      {"`#`#`[error]`\n", "``#`#`[error]\\n``"},
      {"runs `a`b.sh`, then (`c`)", "runs ``a`b.sh``, then (`c`)"},
      {"`echo `date` now` and `x`'s", "``echo `date` now`` and `x`'s"},
      {"``a`.sh` or `b``", "`` `a`.sh `` or `` b` ``"},
      {"step a`b runs `c`", "step ``a`b`` runs `c`"},
  };
  for (const auto& [message, markdown] : cases) CHECK(report::markdown_prose(message) == markdown);
  CHECK(report::markdown_code("`a``b") == "``` `a``b ```");
  CHECK(report::markdown_diff(" ::error::x\n+```\r\n", "") == "````diff\n \\x3a:error\\x3a:x\n+```\n````\n");
}

TEST_CASE("a comment stays under GitHub's limit and counts what it leaves out", "[comment]") {
  const SourceFile file("ci.yml", "paths:\n  - ./src\n");
  const std::string long_text(5'000, '`');
  Review review;
  for (int number = 0; number < 300; ++number) {
    const std::string name = fmt::format("{}{}", number, long_text);
    const std::vector<GapJob> jobs{
        {.workflow = "ci.yml", .id = name, .use = {{Span::of(file), name}}, .labels = {name}}};
    review.gaps.push_back({name, std::make_shared<std::vector<GapJob>>(jobs), {name}});
    review.shifts.push_back({"ci.yml", name, Verdict::yes, Verdict::no, {std::to_string(number)}});
    review.findings.push_back(dotted_entry(file));
    review.findings.push_back(dotted_entry(file));
    review.findings.back().message += std::to_string(number);
  }
  review.hints = review.gaps;
  const std::string text = report::comment_markdown(review);
  CHECK(text.size() < 65'536);
  CHECK(contains(text, "\n- and 291 more\n"));
  CHECK(contains(text, "\n  - and 291 more\n"));
  CHECK(contains(text, "  -  - ./src\n  +  - src/**\n"));
  CHECK(text.ends_with("</details>\n"));
}

TEST_CASE("an annotation is one line", "[comment]") {
  const SourceFile file("a,b:c.yml", "paths:\n  - ./src\n");
  Finding finding = dotted_entry(file);
  finding.severity = Severity::note;
  CHECK(report::finding_annotations({finding}) ==
        "::notice file=a%2Cb%3Ac.yml,line=2,col=5,title=willrun dead-path::`./src` matches 0%25 of {files}\\n[x](y)"
        "%0Aat a,b:c.yml:1: starts here%0Ahelp: write `src/**`\n");
}

TEST_CASE("evidence without a place is annotated without one", "[comment]") {
  const SourceFile file("ci.yml", "paths:\n  - ./src\n");
  Finding finding = dotted_entry(file);
  finding.evidence = {{.text = "they are siblings"}};
  CHECK(contains(report::finding_annotations({finding}), "%0Athey are siblings%0A"));
}

TEST_CASE("SARIF makes no link or placeholder of a message", "[comment]") {
  const SourceFile file("a b.yml", "paths:\n  - ./src\n");
  const auto log = nlohmann::json::parse(report::sarif_log({dotted_entry(file)}, {}, "1.0.0"));
  const auto& result = log["runs"][0]["results"][0];
  CHECK(result["message"]["text"] == "`./src` matches 0% of {{files}}\\\\n\\[x\\](y). Help: write `src/**`");
  CHECK(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "a%20b.yml");
  CHECK(result["locations"][0]["physicalLocation"]["region"]["endColumn"] == 10);
}

TEST_CASE("lintrunner gets one replacement a file, and none that JSON would spoil", "[comment]") {
  const SourceFile file("ci.yml", "paths:\n  - ./src\n");
  const SourceFile latin("latin.yml", "# caf\xE9\npaths:\n  - ./src\n");
  Findings findings{dotted_entry(file), dotted_entry(file), dotted_entry(latin)};
  findings[1].severity = Severity::note;
  const std::string output = report::lintrunner_lines(findings);
  std::vector<nlohmann::json> lines;
  for (const std::string_view line : split_lines(output)) lines.push_back(nlohmann::json::parse(line));
  REQUIRE(lines.size() == 3);
  lines[0].erase("description");
  CHECK(lines[0] == nlohmann::json::parse(R"({"path": "ci.yml", "line": 2, "char": 5, "code": "WILLRUN",
    "severity": "warning", "name": "dead-path", "original": "paths:\n  - ./src\n", "replacement": "paths:\n  - src/**\n"})"));
  CHECK(lines[1]["severity"] == "advice");
  CHECK(lines[1]["replacement"].is_null());
  CHECK(lines[2]["replacement"].is_null());
}

TEST_CASE("a rate limit says how long to wait", "[comment]") {
  const auto wait = [](const github::Response& response, int retries = 0) {
    using std::chrono::seconds;
    return github::rate_limit_wait(response, retries, seconds(1'000)).value_or(seconds(-1)).count();
  };
  CHECK(wait({403, {{"retry-after", "7"}, {"x-ratelimit-remaining", "0"}, {"x-ratelimit-reset", "1030"}}}) == 7);
  CHECK(wait({403, {{"x-ratelimit-remaining", "0"}, {"x-ratelimit-reset", "1030"}}}) == 30);
  CHECK(wait({403, {}, "You have exceeded a secondary rate limit"}) == 60);
  CHECK(wait({429}, 2) == 240);
  CHECK(wait({403, {{"x-ratelimit-remaining", "9"}, {"x-ratelimit-reset", "1030"}}}) == -1);
  CHECK(wait({200, {{"x-ratelimit-remaining", "0"}}}) == -1);
}

}  // namespace willrun
