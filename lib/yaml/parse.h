#pragma once

#include "base/finding.h"
#include "yaml/node.h"

namespace willrun::yaml {

struct Document {
  /// Null after a syntax error or past a limit.
  Node root;
  /// What GitHub's reader refuses. Bad keys, tags and recursive aliases leave the rest of the tree readable.
  Problems problems;
  /// Each `&name` that no alias refers to.
  std::vector<Span> unused_anchors;
};

Document parse(const SourceFile& file);
/// For YAML inside a scalar of another document; places are those in the outer file.
Document parse(const Excerpt& text);

}  // namespace willrun::yaml
