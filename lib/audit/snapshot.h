#pragma once

#include <memory>

#include "analysis/analysis.h"
#include "audit/policy.h"
#include "cache/results.h"

namespace willrun {

/// One state of a repository, with the policy that it is judged by. It is analyzed when that is first asked for.
class Snapshot {
 public:
  Snapshot(std::shared_ptr<const Tree> tree, Settings settings, Policy policy, Date as_of)
      : tree_(std::move(tree)), settings_(std::move(settings)), policy_(std::move(policy)), as_of_(as_of) {}

  const Tree& tree() const { return *tree_; }
  /// As they were given. Those of the analysis also have what it inferred.
  const Settings& settings() const { return settings_; }
  const Policy& policy() const { return policy_; }
  Date as_of() const { return as_of_; }
  const Analysis& analysis() const {
    return *analysis_->get([&] { return std::make_unique<const Analysis>(*tree_, settings_, as_of_); });
  }

 private:
  using LazyAnalysis = Lazy<std::unique_ptr<const Analysis>>;

  std::shared_ptr<const Tree> tree_;
  Settings settings_;
  Policy policy_;
  Date as_of_;
  std::unique_ptr<LazyAnalysis> analysis_ = std::make_unique<LazyAnalysis>();
};

/// The state that is audited, and the way to the earlier ones that it can be compared with.
class Revisions {
 public:
  virtual ~Revisions() = default;

  virtual const Snapshot& current() const = 0;
  /// Another commit's files; none for `HEAD` before the first commit. Throws `Error` for an unknown revision.
  virtual std::shared_ptr<const Tree> tree_at(const std::string& revision) const = 0;
  /// Other files, on the same day and with their own configuration, or with ours when that has a mistake.
  virtual Snapshot snapshot_of(std::shared_ptr<const Tree> files) const = 0;
  /// What earlier runs have worked out; null without a cache. It serves the snapshots that have a `cache_folder`.
  virtual cache::Results* results() const = 0;

  const Tree& tree() const { return current().tree(); }
  const Analysis& analysis() const { return current().analysis(); }
  const Policy& policy() const { return current().policy(); }
};

}  // namespace willrun
