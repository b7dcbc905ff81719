#include "rules/types/contexts.h"

#include <array>

namespace willrun {
namespace {

struct ContextObject {
  std::string_view path;
  /// A member with a row of its own is an object, and one without a `:type` is text. `*` stands for all other names.
  std::string_view members;
};

// From languageservice/src/context-providers in actions/languageservices, and what actions/runner adds through
// `SetGitHubContext` and `SetRunnerContext`. To refresh it, compare it with those, and with `toJSON(github)` in a run.
constexpr std::array context_objects{
    ContextObject{"", "github runner job strategy steps needs jobs env vars secrets"},
    ContextObject{".github",
                  "action action_path action_ref action_repository action_status actor actor_id api_url "
                  "artifact_cache_size_limit:any artifacts artifacts_list base_ref env event event_name event_path "
                  "graphql_url head_ref host-workspace job job_workflow_ref job_workflow_sha output path ref ref_name "
                  "ref_protected:boolean ref_type repository repository_id repository_owner repository_owner_id "
                  "repository_visibility repositoryUrl retention_days run_attempt run_id run_number secret_source "
                  "server_url sha state step_summary token triggering_actor workflow workflow_ref workflow_sha "
                  "workspace"},
    ContextObject{".github.event", "inputs *:any"},
    ContextObject{".github.event.inputs", "*"},
    ContextObject{".runner", "arch debug environment name os temp tool_cache workspace"},
    ContextObject{".job",
                  "check_run_id:number container services status workflow_file_path workflow_ref workflow_repository "
                  "workflow_sha"},
    ContextObject{".job.container", "id network"},
    ContextObject{".job.services", "*"},
    ContextObject{".job.services.*", "id network ports"},
    ContextObject{".job.services.*.ports", "*"},
    ContextObject{".strategy", "fail-fast:boolean job-index:number job-total:number max-parallel:number"},
    ContextObject{".steps", "*"},
    ContextObject{".steps.*", "conclusion outcome outputs"},
    ContextObject{".steps.*.outputs", "*"},
    ContextObject{".needs", "*"},
    ContextObject{".needs.*", "outputs result"},
    ContextObject{".needs.*.outputs", "*"},
    ContextObject{".jobs", "*"},
    ContextObject{".jobs.*", "outputs result"},
    ContextObject{".jobs.*.outputs", "*"},
    ContextObject{".env", "*"},
    ContextObject{".vars", "*"},
    ContextObject{".secrets", "*"},
};

expr::Value context_sample(const std::string& path, std::string_view type) {
  const auto row = std::ranges::find(context_objects, path, &ContextObject::path);
  if (row == context_objects.end()) return ValueType::named(type.empty() ? "string" : type).as_sample();
  expr::Value::Object members;
  for (const std::string_view member : split_words(row->members)) {
    const std::string_view name = before(member, ':');
    members.emplace_back(name, context_sample(std::string(path).append(".").append(name), after(member, ':')));
  }
  return expr::Value::object(std::move(members));
}

}  // namespace

const expr::Value& fixed_contexts() {
  static const expr::Value contexts = context_sample("", "");
  return contexts;
}

ValueType inputs_type(const Workflow& workflow) {
  ValueType type;
  for (const Trigger& trigger : workflow.triggers) {
    const yaml::Node& declared = (*workflow.root)["on"][trigger.event]["inputs"];
    expr::Value::Object members;
    for (const Input& input : trigger.inputs) {
      // Only a dispatch input is text by default.
      if (trigger.event == "workflow_call" && !workflow.valid() && !declared[input.name.text].find("type")) continue;
      const bool is_text = is_one_of(input.type, {"choice", "environment"});
      members.emplace_back(input.name.text, ValueType::named(is_text ? "string" : input.type).as_sample());
    }
    type.add(expr::Value::object(std::move(members)));
  }
  return type;
}

}  // namespace willrun
