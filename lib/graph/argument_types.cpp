#include "graph/argument_types.h"

#include <fmt/format.h>

#include "base/path.h"
#include "base/wording.h"
#include "workflow/literal.h"

namespace willrun {

void check_argument_types(const Job& job, const std::vector<Input>& declared, Problems& problems) {
  if (job.with.children.empty()) return;
  for (const Input& input : declared) {
    // Anything converts to a string.
    if (!is_one_of(input.type, {"boolean", "number"})) continue;
    const Field& argument = job.with[input.name.text];
    const auto literal = argument ? literal_of(*argument.node) : std::nullopt;
    const bool is_boolean = input.type == "boolean";
    if (!literal || literal->kind() == (is_boolean ? expr::Value::Kind::boolean : expr::Value::Kind::number)) continue;
    problems.push_back({argument.node->is_null() ? argument.key->span : argument.span(),
                        fmt::format("`{}` takes a {} for `{}`, not {}", path::name(job.uses->path), input.type,
                                    abbreviated(input.name.text), described(*literal)),
                        is_boolean ? "pass `true` or `false`, without quotes" : "pass a number, without quotes"});
  }
}

}  // namespace willrun
