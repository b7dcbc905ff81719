#include <fmt/format.h>

#include <map>

#include "base/regex.h"
#include "base/wording.h"
#include "rules/registry.h"
#include "rules/repeats.h"
#include "rules/safety/exposure.h"

namespace willrun::rules {
namespace {

/// Outsider's text in the result of an expression.
struct Taint {
  const OutsiderText* text = nullptr;
  /// In the script's own expression.
  TextFlow flow;
  /// The variable or input that it came through, if any.
  const Field* carrier = nullptr;
};

/// The places where `env.NAME` or `inputs.NAME` gets its value.
std::vector<const Field*> carriers_of(const TextFlow& flow, const ScriptHost& host, const InlineScript& script) {
  std::vector<const Field*> carriers;
  if (flow.path.size() != 2) return carriers;
  const std::string& name = flow.path[1];
  if (flow.path[0] == "inputs") {
    for (const Field* with : host.arguments) carriers.push_back(&(*with)[name]);
  } else if (flow.path[0] == "env") {
    for (const Field* env : {script.step ? &script.step->env : nullptr, script.job ? &script.job->env : nullptr,
                             host.workflow ? &host.workflow->env : nullptr}) {
      if (env && (*env)[name]) return {&(*env)[name]};
    }
  }
  return carriers;
}

std::vector<Taint> taints_of(const expr::Node& expression, const ScriptHost& host, const InlineScript& script) {
  std::vector<Taint> taints;
  for (const TextFlow& flow : text_flows(expression)) {
    for (const OutsiderText* text : outsider_texts_in(flow)) taints.push_back({text, flow});
    for (const Field* carrier : carriers_of(flow, host, script)) {
      for (const expr::Template::Hole& hole : carrier->content.holes) {
        for (const TextFlow& inner : text_flows(hole.expression)) {
          TextFlow outer = flow;
          outer.as_json = flow.as_json || inner.as_json;
          for (const OutsiderText* text : outsider_texts_in(inner)) taints.push_back({text, outer, carrier});
        }
      }
    }
  }
  return taints;
}

/// Reads a script from its start, to tell how the places of its holes are quoted.
class QuotingScan {
 public:
  explicit QuotingScan(const InlineScript& script) : script_(script) {}

  /// Whether text of this kind stays data there. Offsets must not decrease.
  bool keeps_as_data(std::size_t offset, const Taint& taint) {
    advance(offset);
    // JSON is a JavaScript literal, and no line of it can end a here-document.
    if (script_.language == "node") return taint.flow.as_json && open_quote_ == 0;
    return !delimiter_.empty() && (taint.flow.as_json || taint.text->shape != OutsiderText::Shape::lines);
  }

 private:
  void advance(std::size_t offset) {
    static const Regex quoted_here_document(R"((?:^|[^<])<<-? *['"\\]([\w-]+))");
    const std::string_view text = script_.code->text();
    for (; at_ < offset; ++at_) {
      const char letter = text[at_];
      if (contains("'\"`", letter) && (open_quote_ == 0 || open_quote_ == letter)) {
        open_quote_ = open_quote_ == 0 ? letter : '\0';
      }
      if (letter != '\n') continue;
      if (open_quote_ != '`') open_quote_ = 0;
      const std::string_view line = text.substr(line_start_, at_ - line_start_);
      line_start_ = at_ + 1;
      if (delimiter_.empty()) {
        if (const auto match = quoted_here_document.find(line)) delimiter_ = (*match)[1];
      } else if (trim(line) == delimiter_) {
        delimiter_ = {};
      }
    }
  }

  const InlineScript& script_;
  std::size_t at_ = 0;
  std::size_t line_start_ = 0;
  char open_quote_ = 0;
  std::string_view delimiter_;
};

std::string variable_use(std::string_view language, std::string_view name) {
  if (language == "node") return fmt::format("`process.env.{}`", name);
  if (language.starts_with("python")) return fmt::format("`os.environ[\"{}\"]`", name);
  if (is_listed(language, "pwsh powershell")) return fmt::format("`$env:{}`", name);
  if (language == "cmd") return fmt::format("`!{}!`, after `setlocal EnableDelayedExpansion`,", name);
  return fmt::format("`\"${}\"`, outside single quotes,", name);
}

/// The last two names of the path, as in `ISSUE_TITLE`.
std::string variable_for(const TextFlow& flow) {
  Strings names = flow.path;
  std::erase_if(names, [](const std::string& name) { return is_listed(name, "* github event inputs env"); });
  if (names.size() > 2) names.erase(names.begin(), names.end() - 2);
  return names.empty() ? "EVENT_JSON" : to_upper(replace_all(join(names, "_"), "-", "_"));
}

std::string safe_spelling(const InlineScript& script, const expr::Template::Hole& hole, const Taint& taint) {
  const Strings& path = taint.flow.path;
  if (taint.flow.node == &hole.expression) {
    if (path[0] == "env") {
      return fmt::format("write {} instead", variable_use(script.language, taint.carrier->name()));
    }
    if (path == Strings{"github", "head_ref"}) {
      return fmt::format("write {} instead", variable_use(script.language, "GITHUB_HEAD_REF"));
    }
  }
  // A job that calls a workflow has no `env`.
  if (!script.step) return "have the script read it from the file `$GITHUB_EVENT_PATH`, with `jq -r`";
  const std::string name = variable_for(taint.flow);
  return fmt::format("add `{}: {}` to the step's `env`, and write {} in the script", name,
                     abbreviated(std::string_view(script.code->text()).substr(hole.offset, hole.length), 200),
                     variable_use(script.language, name));
}

Finding injection_finding(const InlineScript& script, const expr::Template::Hole& hole, const Taint& taint,
                          const InjectionRisk& exposure) {
  const std::string subject = script.code->text().substr(taint.flow.node->offset, taint.flow.node->length);
  Finding finding{.severity = exposure.severity,
                  .span = script.code->node->scalar.locate(taint.flow.node->offset, taint.flow.node->length),
                  .message = fmt::format("`{}` puts {} into the script, where it can run as code", abbreviated(subject),
                                         taint.text->what),
                  .help = safe_spelling(script, hole, taint),
                  .subjects = {subject},
                  .identity = join(taint.flow.path, ".")};
  if (taint.carrier) finding.evidence.push_back({taint.carrier->span(), "it gets that text here"});
  if (exposure.reason.span) finding.evidence.push_back(exposure.reason);
  return finding;
}

void find_injections(const JobGraph& graph, const ScriptHost& host, const InlineScript& script, Findings& found) {
  QuotingScan quoting(script);
  std::map<const OutsiderText*, InjectionRisk> exposures;
  for (const expr::Template::Hole& hole : script.code->content.holes) {
    std::optional<Finding> worst;
    for (const Taint& taint : taints_of(hole.expression, host, script)) {
      if (quoting.keeps_as_data(hole.offset, taint)) continue;
      const auto [known, is_new] = exposures.try_emplace(taint.text);
      if (is_new) known->second = exposure_of(graph, host, script, *taint.text);
      if (!worst || known->second.severity > worst->severity) {
        worst = injection_finding(script, hole, taint, known->second);
      }
    }
    if (worst) found.push_back(std::move(*worst));
  }
}

void check_script_injection(const Analysis& repo, Findings& out) {
  for (const ScriptHost& host : repo.derived<script_hosts>()) {
    Findings found;
    for (const InlineScript& script : host.scripts) find_injections(repo.graph(), host, script, found);
    add_once_each(std::move(found), out);
  }
}

}  // namespace

const Rule script_injection{
    .name = "script-injection",
    .summary = "Text that an outsider controls is expanded into a script",
    .what =
        "A `${{ }}` that puts a title, body, comment, branch name, commit message or author into `run:` or into an "
        "input that is a script, in a workflow or a local action. The text is followed through functions, whole "
        "objects, and one `env` variable or input. It is a warning, but only a note when no trigger brings that text, "
        "when the job's or step's condition admits only chosen people, and for a branch name under `pull_request`. "
        "Each value is reported once in a file.",
    .why =
        "GitHub pastes the text in before the script is parsed. A quote in a title breaks the step, and `$(...)` runs "
        "with the job's token and secrets.",
    .fix = "Pass the value through the step's `env`, and read the variable in the script, without `${{ }}`.",
    .example = {{".github/workflows/triage.yml", R"(on: issues
jobs:
  triage:
    runs-on: ubuntu-latest
    steps:
      - run: echo "New issue ${{ github.event.issue.title }}"
)"}},
    .check = check_script_injection};

}  // namespace willrun::rules
