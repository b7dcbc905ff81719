#pragma once

#include "workflow/reader.h"

/// The values, `include` entries and `exclude` entries of a matrix, one by one.
namespace willrun {

/// Whether it might turn out to be a list or a mapping.
bool is_opaque(const expr::Value& value);
/// An `include` or `exclude` entry is compared leaf by leaf, so it may name only a part of a value.
Verdict fits(const expr::Value& wanted, const expr::Value& actual);

/// Reports each fault of `strategy.matrix` where it is written.
void check_matrix(Reader& reader, const Field& matrix);

}  // namespace willrun
