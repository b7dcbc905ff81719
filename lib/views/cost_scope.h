#pragma once

#include <set>

#include "analysis/reach.h"

namespace willrun {

class Analysis;

/// Files, and folders that end in `/` and stand for all below them.
using PathSet = std::set<std::string, std::less<>>;

bool takes_in(const PathSet& paths, std::string_view file);

/// All that a job may use. It errs on the side of too much, where a footprint errs on the side of too little.
struct JobScope {
  PathSet paths;
  /// Set when the job may use files beyond `paths`.
  std::optional<Evidence> doubt;
  /// Whether it is there to choose or sum up other jobs, so that it is needed whenever they are.
  bool serves_others = false;

  bool is_judged() const { return !doubt && !serves_others; }
};

/// Each job's scope, worked out on first use. Safe to share between threads.
class JobScopes {
 public:
  explicit JobScopes(const Analysis& repo) : repo_(repo) {}

  const JobScope& of(JobRef job) const;
  bool has_pull_request_route(JobRef job) const;

 private:
  JobScope find(const JobReach& reach) const;

  const Analysis& repo_;
  Memo<const Job*, JobScope> scopes_;
};

}  // namespace willrun
