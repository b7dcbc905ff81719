#include <nlohmann/json.hpp>

#include "report/data/json.h"
#include "report/plan_wording.h"
#include "report/printable.h"
#include "report/text/snippet.h"
#include "report/text/text.h"
#include "support/catch.h"

namespace willrun {
namespace {

Span span_over(const SourceFile& file, std::string_view part) {
  return Span::of(file, file.text().find(part), part.size());
}

std::string snippet_of(const std::string& text, std::string_view part) {
  const SourceFile file("a", text);
  report::Screen screen(false);
  report::show_snippet(screen, span_over(file, part), report::Tone::plain);
  return screen.take();
}

struct ReportSamples {
  SourceFile file{"w/ci.yml", "on:\n  paths: [src/**]\njobs:\n  gpu:\n"};
  Span paths = span_over(file, "paths");
  Span job = span_over(file, "gpu");

  Audit audit() const {
    const Finding finding{
        .rule = "some-rule",
        .span = paths,
        .message = "leaves out `\x01/x.sh`",
        .help = "add it",
        .subjects = {"x.sh"},
        .evidence = {{job, "runs \x1b[2Jx.sh"}},
        .table = {.rows = {{"workflow", "push"}, {"a.yml", "yes"}, {"ci.yml", "no"}}, .marked_row = 2}};
    return {.as_of = Date::parse("2026-01-02").value(),
            .findings = {finding},
            .unknowns = {{job, "bad \xff byte"}},
            .hidden_notes = 2,
            .workflows = 3};
  }

  Plan plan() const {
    const JobPlan unit{.id = "unit", .runs = Verdict::yes, .checks = {"call / unit (3.12)"}};
    const JobPlan slow{.id = "slow", .runs = Verdict::no, .why = {{job, "its condition is false"}}};
    const JobPlan call{.id = "call", .runs = Verdict::yes, .why = {{job, "it has no condition"}}, .jobs = {unit, slow}};
    const JobPlan big{
        .id = "big", .runs = Verdict::maybe, .why = {{job, "it reads a variable"}}, .unknowns = {"vars.big"}};
    const ChangeGap gap{.file = "gpu/a.py",
                        .jobs = std::make_shared<std::vector<GapJob>>(1, GapJob{.workflow = "w/gpu.yml",
                                                                                .id = "gpu",
                                                                                .use = {{job, "tests gpu/"}},
                                                                                .why = {{paths, "no path matches"}},
                                                                                .labels = {"ciflow/gpu"}}),
                        .labels = {"ciflow/gpu"}};
    return {.event = Event{.base = "main", .fork = true}.changing({{"gpu/a.py"}}),
            .workflows =
                {{.file = "w/ci.yml", .starts = Verdict::yes, .listens = true, .jobs = {call, big}},
                 {.file = "w/gpu.yml", .listens = true, .why = {{paths, "no path matches"}}, .jobs = {{.id = "gpu"}}},
                 {.file = "w/nightly.yml", .jobs = {{.id = "unit"}}}},
            .gaps = {gap}};
  }
};

}  // namespace

TEST_CASE("printable text holds nothing that a terminal obeys", "[report]") {
  CHECK(report::printable("a\x1b[31m\r\n\x7f") == R"(a\x1b[31m\x0d\n\x7f)");
  CHECK(report::printable("\xc2\x9b") == R"(\u009b)");
  CHECK(report::printable(std::string{'\xe2', '\x80', '\xae'}) == R"(\u202e)");
  CHECK(report::printable("\x9b \xc0\x9b \xed\xa0\x80 \xe6\x97") == R"(\x9b \xc0\x9b \xed\xa0\x80 \xe6\x97)");
  CHECK(report::printable("\x01/é日") == "…/é日");
  CHECK(report::printed_width("\té日\x1b") == 11);
}

TEST_CASE("a snippet puts the caret under the span", "[report]") {
  CHECK(snippet_of("a\r\n\té日 key: 1\r\n", "key") == "    2 |     é日 key: 1\n      |         ^~~\n");
  CHECK(snippet_of("\xEF\xBB\xBFon: x", "") == "    1 | on: x\n      | ^\n");
  CHECK(snippet_of("", "").empty());
  CHECK(snippet_of("a: b\nc\n", "b\n") == "    1 | a: b\n      |    ^\n");
  CHECK(snippet_of("if: a\n  && b\n\n  && c\n", "a\n  && b\n\n  && c") ==
        "    1 | if: a\n      |     ^\n    2 |   && b\n      |   ~~~~\n    3 |\n    … |\n");

  const std::string wide = snippet_of(std::string(5000, 'a') + "key" + std::string(5000, 'b'), "key");
  CHECK(wide == "    1 | …" + std::string(40, 'a') + "key" + std::string(97, 'b') + "…\n      | " +
                    std::string(41, ' ') + "^~~\n");
}

TEST_CASE_METHOD(ReportSamples, "a finding reads like a compiler's", "[report]") {
  CHECK(report::check_text(audit(), {}) == R"(w/ci.yml:2:3: warning: leaves out `…/x.sh` [some-rule]
    2 |   paths: [src/**]
      |   ^~~~~
  w/ci.yml:4: runs \x1b[2Jx.sh
    workflow  push
    a.yml     yes
  > ci.yml    no
  help: add it

1 warning in 3 workflows; 2 hidden notes and 1 place that could not be followed (see --all).
)");
  CHECK(contains(report::check_text(audit(), {.all = true}), "Could not be followed:\n  w/ci.yml:4: bad \\xff byte\n"));
  CHECK(contains(report::check_text(audit(), {.colour = true}), "\x1b[1;33mwarning: \x1b[0m"));
  CHECK(report::check_text({.workflows = 1}, {}) == "No errors or warnings in 1 workflow.\n");
}

TEST_CASE_METHOD(ReportSamples, "JSON keeps text exact and replaces invalid bytes", "[report]") {
  const auto document = nlohmann::json::parse(report::check_json(audit()));
  auto finding = document["findings"][0];
  CHECK(finding["fingerprint"] == fingerprint(audit().findings[0]));
  finding.erase("fingerprint");
  CHECK(finding == nlohmann::json::parse(R"({"rule": "some-rule", "severity": "warning", "file": "w/ci.yml",
    "confidence": "high", "rank": 1,
    "line": 2, "column": 3, "message": "leaves out `…/x.sh`", "help": "add it", "subjects": ["x.sh"],
    "evidence": [{"file": "w/ci.yml", "line": 4, "text": "runs \u001b[2Jx.sh"}],
    "table": {"rows": [["workflow", "push"], ["a.yml", "yes"], ["ci.yml", "no"]], "marked_row": 2}})"));
  CHECK(document["as_of"] == "2026-01-02");
  CHECK(document["unknowns"][0]["text"] == "bad \xEF\xBF\xBD byte");

  const auto planned = nlohmann::json::parse(report::plan_json(plan()));
  CHECK(planned["workflows"][0]["jobs"][0]["jobs"][0]["checks"][0] == "call / unit (3.12)");
  CHECK(planned["workflows"][0]["jobs"][1]["unknowns"] == nlohmann::json::array({"vars.big"}));
  CHECK(planned["gaps"][0]["labels"] == nlohmann::json::array({"ciflow/gpu"}));
  CHECK(planned["hints"] == nlohmann::json::array());
}

TEST_CASE_METHOD(ReportSamples, "a plan leads with its gaps", "[report]") {
  CHECK(report::plan_text(plan(), {}) == R"(gap: `gpu.yml:gpu` runs `gpu/a.py`, but will not start
  help: ask a maintainer to add the label `ciflow/gpu`
  use: w/ci.yml:4: tests gpu/
  but: w/ci.yml:2: no path matches

A pull request to `main` from a fork that changes `gpu/a.py`:
  1 job will start, 1 may start, 1 skipped, in 1 of 3 workflows: ci.yml
  decide those that may start with --assume vars.big=VALUE
--why JOB explains one job; --all lists them all.
)");
  CHECK(contains(report::plan_text(plan(), {.all = true}),
                 "      yes   unit\n              check: call / unit (3.12)\n"));
  CHECK(report::settling_options({"vars.a", "x['$y']"}) == R"(--assume vars.a=VALUE --assume 'x['\''$y'\'']'=VALUE)");
}

TEST_CASE_METHOD(ReportSamples, "a plan stays short with many jobs and many files in one gap", "[report]") {
  Plan large = plan();
  large.gaps.resize(100, ChangeGap(large.gaps.front()));
  for (int index = 0; index < 300; ++index) {
    large.workflows[0].jobs.push_back({.id = std::to_string(index), .runs = verdict_of(index % 2 == 0)});
  }
  const std::string text = report::plan_text(large, {});
  CHECK(before(text, '\n').ends_with("and 97 more, but will not start"));
  CHECK(contains(text, "151 skipped"));
  CHECK(split_lines(text).size() == 9);
}

TEST_CASE_METHOD(ReportSamples, "jobs are found by id, file and caller", "[report]") {
  const Plan sample = plan();
  CHECK(report::find_jobs(sample, "UNIT").size() == 2);
  for (const char* name : {"call/unit", "ci.yml:unit", "w/ci.yml:call/unit"}) {
    const auto found = report::find_jobs(sample, name);
    REQUIRE(found.size() == 1);
    CHECK(found[0].id() == "call/unit");
  }
  CHECK_THROWS_WITH(report::find_jobs(sample, "slwo"), "no job is named `slwo`; did you mean `slow`?");
  CHECK(report::why_text(sample, report::find_jobs(sample, "slow"), {}).ends_with(R"(ci.yml:call/slow will not start
  the workflow will start
  `call` will start
    w/ci.yml:4: it has no condition
  `slow` will not start
    w/ci.yml:4: its condition is false
)"));
}

}  // namespace willrun
