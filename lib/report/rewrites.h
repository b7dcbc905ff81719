#pragma once

#include <vector>

#include "base/finding.h"
#include "source/rewrite.h"

namespace willrun::report {

/// The files that one finding's fix changes, in the order of their paths.
inline std::vector<Rewrite> rewrites_of(std::vector<Edit> fix) {
  std::ranges::stable_sort(fix, [](const Edit& left, const Edit& right) { return left.span < right.span; });
  std::vector<Rewrite> files;
  for (const Edit& edit : fix) {
    const SourceFile& file = *edit.span.file;
    if (files.empty() || files.back().path != file.path()) files.push_back({file.path(), file.text(), file.text()});
    Rewrite& rewrite = files.back();
    // What follows this edit is still as it was, so its distance from the end holds.
    const std::size_t offset = rewrite.after.size() - (rewrite.before.size() - edit.span.offset);
    rewrite.after.replace(offset, edit.span.length, edit.replacement);
  }
  return files;
}

}  // namespace willrun::report
