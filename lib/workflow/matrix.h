#pragma once

#include <string>
#include <vector>

#include "expr/value.h"

namespace willrun {

struct MatrixRow {
  /// The `matrix` context: an object, null for a job without a matrix, or unknown.
  expr::Value values;
  /// What GitHub puts in parentheses after the job's name, such as `linux, 3.12`; may be partly unknown.
  std::string label;
  /// False when an unknown list, `include` or `exclude` decides whether this row exists.
  bool certain = true;
};

struct Matrix {
  /// Never empty. An unknown list counts as one unknown value, and a wholly unknown matrix as one unknown row.
  std::vector<MatrixRow> rows;
  /// Why GitHub would refuse it; there is then one unknown row.
  std::string error;
};

/// Takes the evaluated `strategy.matrix`; null gives the single row of a job without one.
Matrix expand_matrix(const expr::Value& matrix);

}  // namespace willrun
