#include <fmt/format.h>

#include <map>

#include "base/lists.h"
#include "base/wording.h"
#include "rules/wiring/name_reads.h"
#include "rules/wiring/references.h"
#include "rules/wiring/undelivered.h"

namespace willrun::rules {
namespace {

/// Any other action may upload artifacts of its own.
bool uploads_nothing(const Uses& uses) {
  const std::string name = uses.remote_name();
  if (name.starts_with("actions/")) return !contains(name, "upload") && name != "actions/github-script";
  return name == "pypa/cibuildwheel" || std::ranges::any_of(split_words(after(name, '/'), "/-_"), [](auto word) {
           return is_listed(word, "setup install toolchain cache ccache login checkout");
         });
}

/// Lists the names, partly unknown if need be, under which jobs may upload.
class UploadIndex {
 public:
  explicit UploadIndex(const JobGraph& graph) : graph_(graph) {}

  const std::vector<Name>& of(const Job& job) {
    const auto [slot, is_new] = by_job_.try_emplace(&job);
    std::vector<Name>& names = slot->second;
    if (!is_new) return names;
    if (const Workflow* callee = graph_.callee(job)) {
      for (const Job& inner : callee->jobs) append(names, of(inner));
    } else if (job.uses) {
      names.push_back({std::string(unknown_text), job.uses->span});
    }
    for (const expr::Value& row : written_rows(job)) {
      GivenContext context({{"matrix", row}});
      std::vector<const Action*> seen;
      add_uploads(job.steps, context, seen, names);
    }
    std::ranges::stable_sort(names, {}, &Name::text);
    names.erase(std::ranges::unique(names, {}, &Name::text).begin(), names.end());
    return names;
  }

 private:
  void add_uploads(const std::vector<Step>& steps, GivenContext& context, std::vector<const Action*>& seen,
                   std::vector<Name>& names) const {
    for (const Step& step : steps) {
      if (!step.uses) continue;
      const Action* action = local_action(graph_, step);
      if (action && action->runtime.text == "composite" && action->problems.empty()) {
        if (add_unique(seen, action)) add_uploads(action->steps, context, seen, names);
      } else if (step.uses->remote_name() == "actions/upload-artifact" && !step.with["archive"]) {
        const std::string name = evaluate_text(step.with["name"], context);
        names.push_back({name.empty() ? "artifact" : name, step.span});
      } else if (step.uses->is_local() || !uploads_nothing(*step.uses)) {
        names.push_back({std::string(unknown_text), step.span});
      }
    }
  }

  const JobGraph& graph_;
  std::map<const Job*, std::vector<Name>> by_job_;
};

/// What a step asks for among the artifacts of its own run, with a pattern's `*` as an unknown part; or else empty.
std::string wanted_artifact(const Step& step, GivenContext& context) {
  if (step.with["run-id"] || step.with["repository"] || context.holds(step.condition) == Verdict::no) return {};
  if (step.with["name"]) return evaluate_text(step.with["name"], context);
  const std::string pattern = evaluate_text(step.with["pattern"], context);
  return contains_any(pattern, "?[{(!\\") ? std::string() : replace_all(pattern, "*", unknown_text);
}

std::optional<Finding> missing_artifact(const JobGraph& graph, JobRef ref, const Step& step, const std::string& wanted,
                                        UploadIndex& uploads) {
  const std::string sought = to_lower(trim(wanted));
  const auto fits = [&](const Name& name) { return text_equals(to_lower(trim(name.text)), sought) != Verdict::no; };
  std::vector<Name> earlier = uploads.of(*ref.job);
  for (const Job* ancestor : graph.ancestors(*ref.job)) append(earlier, uploads.of(*ancestor));
  if (std::ranges::any_of(earlier, fits)) return std::nullopt;
  const std::string shown = replace_all(wanted, unknown_text, "*");
  Finding finding{.severity = step.continue_on_error ? Severity::note : Severity::warning,
                  .span = step.with[step.with["name"] ? "name" : "pattern"].span(),
                  .message = fmt::format("`{}` downloads the artifact `{}`, which no job before it uploads",
                                         ref.job->id, abbreviated(shown)),
                  .help = "use the name of an upload, or upload the artifact in a job that this one needs",
                  .subjects = {shown},
                  .identity = fmt::format("artifact {} {}", ref.job->id, shown)};
  for (const Job& other : ref.workflow->jobs) {
    for (const Name& name : uploads.of(other)) {
      if (name.text == unknown_text || !fits(name)) continue;
      finding.evidence = {{name.span, fmt::format("`{}` uploads it, but may not have finished", other.id)}};
      finding.help = fmt::format("add `{}` to the `needs` of `{}`", other.id, ref.job->id);
      return finding;
    }
  }
  constexpr std::size_t most_uploads = 6;
  for (const Name& name : std::span(earlier).first(std::min(earlier.size(), most_uploads))) {
    finding.evidence.push_back(
        {name.span, fmt::format("this uploads `{}`", abbreviated(replace_all(name.text, unknown_text, "*")))});
  }
  return finding;
}

}  // namespace

void report_missing_artifacts(const JobGraph& graph, const Workflow& workflow, Findings& out) {
  // A called workflow shares the artifacts of its caller's run.
  if (workflow.trigger("workflow_call")) return;
  UploadIndex uploads(graph);
  for (const Job& job : workflow.jobs) {
    for (const Step& step : job.steps) {
      if (!step.uses || step.uses->remote_name() != "actions/download-artifact") continue;
      Strings seen;
      for (const expr::Value& row : written_rows(job)) {
        GivenContext context({{"matrix", row}});
        const std::string wanted = wanted_artifact(step, context);
        if (trim(wanted, unknown_text).empty() || !add_unique(seen, wanted)) continue;
        if (auto finding = missing_artifact(graph, {&workflow, &job}, step, wanted, uploads)) {
          out.push_back(std::move(*finding));
          break;
        }
      }
    }
  }
}

}  // namespace willrun::rules
