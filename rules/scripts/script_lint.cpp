#include "rules/scripts/script_lint.h"

#include <fmt/format.h>

#include <map>
#include <set>
#include <tuple>

#include "base/lists.h"
#include "rules/registry.h"
#include "rules/scripts/kept_remarks.h"
#include "rules/scripts/placeholders.h"

namespace willrun::rules {
namespace {

using AskLinter = std::function<std::vector<Remarks>(const Linter&, std::span<const LintInput>)>;

std::string lint_help(const Linter& tool, const Remark& remark) {
  if (&tool != &shellcheck())
    return "change the script; if it is meant, end the line with `# willrun: ignore[script-lint]`";
  return fmt::format(
      "see https://www.shellcheck.net/wiki/{0}; if it is meant, put `# shellcheck disable={0}` above the command",
      remark.code);
}

/// Debian, Ubuntu and Alpine have one, and so the official images that are built on them. Red Hat's `sh` is bash.
bool has_plain_sh(std::string_view image) {
  if (is_listed(before(before(image, '@'), ':'), "buildpack-deps gcc golang node perl php python ruby rust"))
    return true;
  return std::ranges::any_of(split_words(image, "/:-_.0123456789"),
                             [](std::string_view word) { return is_listed(word, "alpine busybox debian ubuntu"); });
}

Finding lint_finding(const Linter& tool, const Remark& remark, const EmbeddedScript& script, Verdict holds) {
  const Excerpt& source = script.field->node->scalar;
  const std::string_view text = source.text();
  // The tools place what is missing at the very end, which in the workflow may be the next step.
  const std::size_t end = text.find_last_not_of(whitespace) + 1;
  const std::size_t offset = std::min(remark.offset, end - 1);
  const std::string_view marked = before(text.substr(offset, remark.length), '\n');
  const SourceFile lines("", remark.message.find(" line ") == text.npos ? "" : source.text());
  const std::string message = renumbered(remark.message, [&](int line) {
    return source.locate(std::min(lines.line_start(std::max(line, 1)), end - 1), 0).line();
  });
  const std::string level = remark.level.empty() ? "" : fmt::format(" ({})", remark.level);
  Finding finding{.severity = holds == Verdict::yes ? Severity::warning : Severity::note,
                  .span = source.locate(offset, marked.size()),
                  .message = fmt::format("{}{}{}: {}", tool.name, remark.code == tool.name ? "" : " " + remark.code,
                                         level, without_suffix(message, ".")),
                  .help = lint_help(tool, remark),
                  .subjects = {remark.code},
                  .identity = fmt::format("{}\n{}\n{}", remark.code, marked, trim(lines_around(text, offset, 0)))};
  if (holds == Verdict::maybe) {
    finding.message += fmt::format("; but {} did not see all the code that the script brings in", tool.name);
    finding.demotions.push_back({remark.code, "unseen-code", Demotion::Kind::doubt});
  }
  if (script.image && remark.code.starts_with("SC3")) {
    finding.evidence.push_back({script.image->span(), "in a container, the default shell is `sh`"});
    finding.help = "set `shell: bash` if the image has it, or keep to what POSIX sh can do";
    if (!has_plain_sh(script.image->text())) {
      finding.severity = Severity::note;
      finding.message += "; but the image's `sh` may be bash";
      finding.demotions.push_back({remark.code, "unknown-sh", Demotion::Kind::doubt});
    }
  }
  return finding;
}

void add_lint_findings(const Linter& tool, const std::vector<EmbeddedScript>& scripts, const AskLinter& ask,
                       Findings& out) {
  std::map<LintInput, std::vector<const EmbeddedScript*>> places;
  for (const EmbeddedScript& script : scripts) {
    if (script.dialect.language.empty() || !is_listed(script.dialect.language, tool.languages)) continue;
    places[{script.dialect, with_placeholders(*script.field)}].push_back(&script);
  }
  std::vector<LintInput> inputs;
  inputs.reserve(places.size());
  for (const auto& place : places) inputs.push_back(place.first);
  const std::vector<Remarks> answers = ask(tool, inputs);

  // Aliases, and shells that differ from row to row, lead to the same place more than once.
  std::set<std::pair<Span, std::string>> reported;
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    for (const EmbeddedScript* script : places.at(inputs[index])) {
      for (const Remark& remark : answers[index]) {
        const Verdict holds = holds_on_github(remark, answers[index], *script);
        if (holds == Verdict::no) continue;
        Finding finding = lint_finding(tool, remark, *script, holds);
        if (reported.emplace(finding.span, finding.message).second) out.push_back(std::move(finding));
      }
    }
  }
}

/// Equal lines draw equal remarks, which only their order in the file tells apart.
void number_repeats(Findings& findings) {
  sort_by_place(findings);
  std::map<std::pair<const SourceFile*, std::string>, int> seen;
  for (Finding& finding : findings)
    finding.identity += fmt::format("\n{}", ++seen[{finding.span.file, finding.identity}]);
}

void check_scripts(const Analysis& repo, Findings& out) {
  if (repo.settings().script_linters.empty()) return;
  const std::vector<EmbeddedScript> scripts = embedded_scripts(repo);
  const cache::Store store(repo.settings().cache_folder);
  for (const std::string& name : repo.settings().script_linters) {
    const Linter& tool = linter_named(name);
    if (is_installed(tool)) {
      add_lint_findings(tool, scripts, std::bind_front(recall_or_lint, store), out);
    } else if (!repo.graph().workflows().empty()) {
      // `check` has refused to start by now. A report or a comment is still worth having.
      out.push_back({.severity = Severity::note,
                     .span = Span::of(*repo.graph().workflows().front().file),
                     .message = fmt::format("no script was checked with `{}`, as it is not on PATH", name),
                     .help = "install it, or take it out of the configuration's `with`",
                     .subjects = {name}});
    }
  }
  number_repeats(out);
}

void check_example_script(const Analysis& repo, Findings& out) {
  const auto recorded = [](const Linter& /*tool*/, std::span<const LintInput> inputs) {
    constexpr std::string_view word = "$TARGET";
    return std::vector<Remarks>{{{inputs.front().text.find(word), word.size(), "SC2086", "info",
                                  "Double quote to prevent globbing and word splitting."}}};
  };
  add_lint_findings(shellcheck(), embedded_scripts(repo), recorded, out);
}

}  // namespace

const Rule script_lint{
    .name = "script-lint",
    .summary = "shellcheck or pyflakes complains of a script in a workflow",
    .what =
        "With `--with shellcheck` or `--with pyflakes`, or `with` in the configuration: a warning for each thing that "
        "the tool says, at any of its levels, of a `run:` script or a script input in a workflow or a composite "
        "action. The subject is the tool's code; pyflakes has none, so its common messages get those of flake8. What "
        "only `${{ }}` or the job's environment causes is left out. It is a note when code that the tool did not "
        "see, such as a sourced file, may make it untrue, and for a bash feature in a container whose `sh` may be "
        "bash.",
    .why =
        "A script inside YAML is hidden from the editor and from the linters that check the repository's other code.",
    .fix =
        "Change the script. To keep it as it is, write `# shellcheck disable=CODE` above the command, or list the code "
        "as the `subject` of an entry in the configuration's `ignore`. A `.shellcheckrc` is not read.",
    .example = {{".github/willrun.yml", "with: [shellcheck]\n"}, {".github/workflows/ci.yml", R"(on: pull_request
jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - run: |
          make ${{ github.job }}
          rm -r $TARGET
)"}},
    .check = check_scripts};

const Rule& without_tools(const Rule& rule) {
  static const Rule recorded{.name = script_lint.name, .check = check_example_script};
  return &rule == &script_lint ? recorded : rule;
}

}  // namespace willrun::rules
