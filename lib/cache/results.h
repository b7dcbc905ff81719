#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "cache/store.h"
#include "source/tree.h"

namespace willrun::cache {

using Trees = std::vector<const Tree*>;

/// Answers about trees, for one thread of one run. An answer holds while each tree lists the same paths, and has the
/// same contents in every file that was read. Contents are compared, never times.
class Results {
 public:
  /// `circumstances` is all that every answer depends on, but for its question and its trees.
  Results(Store store, std::string circumstances)
      : store_(std::move(store)), circumstances_(std::move(circumstances)) {}

  std::optional<std::string> recall(std::string_view question, const Trees& trees);
  /// No other thread may be reading the trees.
  void keep(std::string_view question, const Trees& trees, std::string_view answer) const;

 private:
  Store store_;
  std::string circumstances_;
  /// The files behind the answers that were recalled. Later answers are built on those, and so depend on them unread.
  std::set<std::string> relied_on_;
};

}  // namespace willrun::cache
