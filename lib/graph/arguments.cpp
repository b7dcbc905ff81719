#include "graph/arguments.h"

#include <fmt/format.h>

#include "base/path.h"
#include "base/wording.h"

namespace willrun {
namespace {

// A file with this many problems gains nothing from more, and each costs a pass over the callee's names.
constexpr std::size_t most_problems = 1000;
constexpr std::size_t most_suggestions = 50;

void check_passed(const Job& job, const Field& passed, const Parameters& declared, std::string_view noun,
                  Problems& problems) {
  // `secrets: inherit`, or an expression.
  if (passed && passed.node->is_scalar()) return;
  const std::string_view callee = path::name(job.uses->path);
  std::unordered_set<std::string> given;
  for (const Field& argument : passed.children) {
    if (argument.name() == "<<" || contains(argument.name(), "${{")) return;
    given.insert(to_lower(argument.name()));
  }
  Strings missing;
  for (const std::string& name : declared.required) {
    if (!given.contains(to_lower(name))) missing.push_back(name);
  }
  if (!missing.empty()) {
    problems.push_back(
        {job.uses->span,
         fmt::format("`{}` requires the {}{} {}", callee, noun, missing.size() > 1 ? "s" : "", quoted_list(missing)),
         fmt::format("pass what is missing under `{}`, or remove `required: true`",
                     noun == "input" ? "with" : "secrets")});
  }
  for (const Field& argument : passed.children) {
    if (declared.lower_case_names.contains(to_lower(argument.name()))) continue;
    std::string help = suggestion(argument.name(), declared.names, problems);
    if (help.empty()) help = fmt::format("remove it, or declare it under `on.workflow_call.{}s`", noun);
    problems.push_back({argument.key->span,
                        fmt::format("`{}` declares no {} `{}`", callee, noun, abbreviated(argument.name())),
                        std::move(help)});
  }
}

}  // namespace

Parameters::Parameters(const std::vector<Input>& declared) {
  for (const Input& input : declared) {
    names.push_back(input.name.text);
    lower_case_names.insert(to_lower(input.name.text));
    if (input.required) required.push_back(input.name.text);
  }
}

void check_arguments(const Job& job, const CallInterface& declared, Problems& problems) {
  if (problems.size() >= most_problems) return;
  check_passed(job, job.with, declared.inputs, "input", problems);
  check_passed(job, job.secrets, declared.secrets, "secret", problems);
}

std::string suggestion(std::string_view name, const Strings& candidates, const Problems& problems) {
  return problems.size() < most_suggestions ? did_you_mean(name, candidates) : std::string();
}

}  // namespace willrun
