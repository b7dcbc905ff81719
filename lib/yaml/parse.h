#pragma once

#include "base/finding.h"
#include "yaml/node.h"

namespace willrun::yaml {

struct Document {
  /// Null after a syntax error or past a limit.
  Node root;
  /// What GitHub's reader refuses. Duplicate keys, merge keys and stray tags leave the rest of the tree readable.
  Problems problems;
};

Document parse(const SourceFile& file);
/// For YAML inside a scalar of another document; places are those in the outer file.
Document parse(const Excerpt& text);

}  // namespace willrun::yaml
