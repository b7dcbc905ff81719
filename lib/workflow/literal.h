#pragma once

#include <optional>
#include <string>

#include "expr/value.h"
#include "yaml/node.h"

namespace willrun {

/// A scalar or a value that is left out, typed by YAML 1.2's core schema. Nothing for a collection or an expression,
/// except `${{ 'text' }}`, which GitHub reads as that text.
std::optional<expr::Value> literal_of(const yaml::Node& node);
/// For a message: "the text `30`", "`true`".
std::string described(const expr::Value& literal);

}  // namespace willrun
