#pragma once

#include <memory>

#include "analysis/analysis.h"
#include "rules/policy.h"

namespace willrun::cli {

/// One state of a repository, with its analysis and the policy that it is judged by.
class Snapshot {
 public:
  Snapshot(std::unique_ptr<const Tree> tree, Settings settings, rules::Policy policy, Date as_of)
      : tree_(std::move(tree)),
        policy_(std::move(policy)),
        analysis_(std::make_unique<Analysis>(*tree_, std::move(settings), as_of)) {}

  const Tree& tree() const { return *tree_; }
  const rules::Policy& policy() const { return policy_; }
  const Analysis& analysis() const { return *analysis_; }

 private:
  std::unique_ptr<const Tree> tree_;
  rules::Policy policy_;
  std::unique_ptr<const Analysis> analysis_;
};

}  // namespace willrun::cli
