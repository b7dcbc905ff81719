#include "graph/arguments.h"

#include <fmt/core.h>

#include <unordered_set>

#include "base/path.h"
#include "base/wording.h"

namespace willrun {
namespace {

constexpr std::size_t most_suggestions = 50;

void check_passed(const Job& job, const Field& passed, const std::vector<Input>& declared, std::string_view noun,
                  Problems& problems) {
  // `secrets: inherit`, or an expression.
  if (passed && passed.node->is_scalar()) return;
  const std::string_view callee = path::name(job.uses->path);
  std::unordered_set<std::string> given;
  for (const Field& argument : passed.children) {
    if (argument.name() == "<<" || contains(argument.name(), "${{")) return;
    given.insert(to_lower(argument.name()));
  }
  Strings names;
  Strings missing;
  for (const Input& input : declared) {
    names.push_back(input.name.text);
    if (given.erase(to_lower(input.name.text)) == 0 && input.required) missing.push_back(input.name.text);
  }
  if (!missing.empty()) {
    problems.push_back(
        {job.uses->span,
         fmt::format("`{}` requires the {}{} {}", callee, noun, missing.size() > 1 ? "s" : "", quoted_list(missing)),
         fmt::format("pass what is missing under `{}`, or remove `required: true`",
                     noun == "input" ? "with" : "secrets")});
  }
  for (const Field& argument : passed.children) {
    if (!given.contains(to_lower(argument.name()))) continue;
    std::string help = suggestion(argument.name(), names, problems);
    if (help.empty()) help = fmt::format("remove it, or declare it under `on.workflow_call.{}s`", noun);
    problems.push_back({argument.key->span,
                        fmt::format("`{}` declares no {} `{}`", callee, noun, abbreviated(argument.name())),
                        std::move(help)});
  }
}

}  // namespace

void check_arguments(const Job& job, const Trigger& declared, Problems& problems) {
  check_passed(job, job.with, declared.inputs, "input", problems);
  check_passed(job, job.secrets, declared.secrets, "secret", problems);
}

std::string suggestion(std::string_view name, const Strings& candidates, const Problems& problems) {
  return problems.size() < most_suggestions ? did_you_mean(name, candidates) : std::string();
}

}  // namespace willrun
